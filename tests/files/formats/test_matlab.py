import numpy as np
import pytest
from pymatreader import read_mat
from scipy.io import savemat

from edgestudio.files.formats.containers import image_arrays
from edgestudio.files.formats.matlab import read_matlab


@pytest.mark.parametrize("is_compressed", [True, False])
def test_arrays_inside_cells_and_structs_keep_their_keys(tmp_path, is_compressed):
    planes = np.arange(48.0).reshape(4, 3, 4)
    cells, structs = np.empty(2, object), np.empty(2, [("edge", object), ("name", object)])
    cells[:], structs[:] = [planes[0], {"inner": planes[1]}], [(planes[2], "a"), (planes[3], "b")]
    content = {
        "cells": cells,
        "structs": structs,
        "one": {"edge": planes[0], "more": cells},
        "none": np.empty(0, object),
    }
    savemat(path := tmp_path / "a.mat", content, do_compression=is_compressed)
    found, expected = image_arrays(read_matlab(path)), image_arrays(read_mat(path))
    assert list(found) == list(expected) and len(found) == 7
    assert all(np.array_equal(found[key], expected[key]) for key in found)
    assert np.array_equal(found["structs.edge.2"], planes[3])
