from dataclasses import replace

import numpy as np
import pytest
from scipy.io import loadmat, savemat

from edgestudio.core.messages import InputError
from edgestudio.evaluation.batch import Batch
from edgestudio.project.dataset import open_dataset
from edgestudio.project.drawing import Drawing, pack
from edgestudio.project.model import DataSpec, Project
from edgestudio.report import exchange


def exported(project, folder, form):
    exchange.export_truth(project, open_dataset(project), folder, form, Batch())
    return folder


def truth_of(project):
    return {
        image: [one.tolist() for one in source.load().maps] for image, source in open_dataset(project).truth.items()
    }


@pytest.fixture
def revised(sample):
    cell = np.empty((1, 2), object)
    for i, edges in enumerate(sample.scenes["a1"].annotators):
        cell[0, i] = {"Segmentation": np.full(edges.shape, 7, np.uint16), "Boundaries": edges}
    savemat(sample.gt / "a1.mat", {"groundTruth": cell})
    return Project(DataSpec(str(sample.gt)), drawings={"a1": {"Annotator 2": Drawing((120, 160), pack([3, 4, 5]))}})


@pytest.mark.parametrize("form", ["mat", "png"])
def test_an_export_comes_back_pixel_for_pixel(revised, tmp_path, form):
    assert truth_of(Project(DataSpec(str(exported(revised, tmp_path / "out", form))))) == truth_of(revised)


def test_the_mat_file_is_shaped_as_in_bsds500(revised, tmp_path):
    cell = loadmat(exported(revised, tmp_path / "out", "mat") / "a1.mat")["groundTruth"]
    assert (cell.shape, cell.dtype) == ((1, 2), object)
    assert [one.dtype.names for one in cell[0]] == [("Segmentation", "Boundaries"), ("Boundaries",)]
    assert np.flatnonzero(cell[0, 1]["Boundaries"][0, 0]).tolist() == [3, 4, 5]


def test_pyedgeeval_reads_the_mat_file(revised, tmp_path):
    peer = pytest.importorskip("pyEdgeEval.datasets.bsds", reason="pyEdgeEval is in the benchmark group")
    boundaries = peer.load_bsds_gt_boundaries(str(exported(revised, tmp_path / "out", "mat") / "a1.mat"))
    assert [(one != 0).tolist() for one in boundaries] == truth_of(revised)["a1"]


def test_a_colleagues_export_becomes_more_annotators(revised, tmp_path):
    theirs, own = exported(revised, tmp_path / "colleague", "png"), replace(revised, drawings={})
    joined = exchange.with_drawings(own, exchange.import_annotators(own, open_dataset(own), str(theirs), Batch()))
    assert truth_of(joined)["a1"] == truth_of(own)["a1"] + truth_of(revised)["a1"]


def test_imported_truth_is_never_written_to(revised, sample):
    with pytest.raises(InputError, match="never written to"):
        exported(revised, sample.gt, "mat")
