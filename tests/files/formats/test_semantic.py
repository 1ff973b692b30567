import numpy as np
import pytest
from scipy.io import savemat
from scipy.sparse import csc_matrix

from edgestudio.files.formats.semantic import class_boundary


@pytest.mark.parametrize("categories", [[15], [5, 5, 9, 15, 15], [15, 9] * 10, [*range(1, 21), 15]])
def test_boundaries_by_class_are_those_by_instance(tmp_path, categories):
    instances = np.zeros((40, 160), np.uint8)
    for index in range(len(categories)):
        instances[10:30, 10 + 6 * index] = index + 1
    by_instance = [instances == number for number in range(1, len(categories) + 1)]
    by_class = [np.append(0, categories)[instances] == number for number in range(1, 21)]
    for name, planes in (("sbd", by_instance), ("seal", by_class)):
        cell = np.empty((len(planes), 1), object)
        cell[:, 0] = [csc_matrix(plane) for plane in planes]
        record = {"Segmentation": instances, "Categories": categories, "Boundaries": cell}
        savemat(tmp_path / f"{name}.mat", {"GTinst": record})
        edges, _ = class_boundary(tmp_path / f"{name}.mat", None, "seal-sbd", 15)
        assert np.array_equal(edges, by_class[14][5:-5, 5:-5])
