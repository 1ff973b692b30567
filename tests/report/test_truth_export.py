from dataclasses import replace

import numpy as np
import pytest
from scipy.io import loadmat, savemat

from edgestudio.core.messages import InputError
from edgestudio.evaluation.engine.batch import Batch
from edgestudio.files import writing
from edgestudio.project.data.dataset import open_dataset
from edgestudio.project.ids import ImageKey
from edgestudio.project.inputs import inputs_of
from edgestudio.project.model import Project
from edgestudio.project.options import DataSpec
from edgestudio.project.work.drawing import Annotator, Drawing
from edgestudio.project.work.image_work import ImageWork
from edgestudio.project.work.importing import read_colleague
from edgestudio.project.work.merging import merged
from edgestudio.project.work.strokes import pack
from edgestudio.report.data.truth import export_truth
from tests.support.samples import ink, save, save_bsds_truth

A1 = ImageKey(("a1",))


def exported(project, folder, form):
    export_truth(project, open_dataset(project), folder, form, inputs_of(project), Batch())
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
    return Project(
        DataSpec(str(sample.gt)), work={A1: ImageWork(drawings={"Annotator 2": Drawing((120, 160), pack([3, 4, 5]))})}
    )


@pytest.mark.parametrize("form", ["mat", "png"])
def test_an_export_comes_back_pixel_for_pixel(revised, tmp_path, form):
    assert truth_of(Project(DataSpec(str(exported(revised, tmp_path / "out", form))))) == truth_of(revised)


@pytest.mark.parametrize("form", ["png", "labelme"])
def test_what_was_drawn_beside_partial_files_joins_them(sample, tmp_path, form):
    gt = save(tmp_path / "partial/b2.png", ink(sample.scenes["b2"].annotators[0])).parent
    work = {A1: ImageWork(drawings={"added/1": Drawing((120, 160), pack([3, 4, 5]), done=True)})}
    project = Project(DataSpec(str(gt), str(sample.images)), work=work)
    (folder,) = exported(project, tmp_path / "out", form).iterdir()
    assert (folder.name, {path.stem for path in folder.iterdir()}) == ("Annotator 1", {"a1", "b2"})
    named = exported(replace(project, annotators={"added/1": Annotator("Ada")}), tmp_path / "named", form)
    assert {path.name for path in named.iterdir()} == {"Ada", "Annotator 1"}


def test_the_mat_file_is_shaped_as_in_bsds500(revised, tmp_path):
    cell = loadmat(exported(revised, tmp_path / "out", "mat") / "a1.mat")["groundTruth"]
    assert (cell.shape, cell.dtype) == ((1, 2), object)
    assert [one.dtype.names for one in cell[0]] == [("Segmentation", "Boundaries"), ("Boundaries",)]
    assert np.flatnonzero(cell[0, 1]["Boundaries"][0, 0]).tolist() == [3, 4, 5]


def test_pyedgeeval_reads_the_mat_file(revised, tmp_path):
    peer = pytest.importorskip("pyEdgeEval.datasets.bsds", reason="pyEdgeEval is in the benchmark group")
    boundaries = peer.load_bsds_gt_boundaries(str(exported(revised, tmp_path / "out", "mat") / "a1.mat"))
    assert [(one != 0).tolist() for one in boundaries] == truth_of(revised)["a1"]


def test_a_colleagues_export_brings_their_revisions_and_counts_no_annotator_twice(revised, tmp_path):
    theirs, mine = exported(revised, tmp_path / "colleague", "png"), replace(revised, work={})
    dataset = open_dataset(mine)
    joined = merged(mine, dataset.attachment, read_colleague(dataset, str(theirs)), "Bob", {}).project
    assert truth_of(joined) == truth_of(revised) != truth_of(mine)


def test_imported_truth_is_never_written_to(revised, sample):
    with pytest.raises(InputError, match="never written to"):
        exported(revised, sample.gt, "mat")


def files_under(folder):
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}


def test_a_second_export_leaves_nothing_of_the_first_and_all_that_the_user_added(revised, tmp_path):
    masked = replace(revised, work={A1: ImageWork(ignored=Drawing((120, 160), pack([1])))})
    out = exported(masked, tmp_path / "exports/out", "png")
    assert "out-ignore/a1.png" in files_under(out.parent)
    (out / "notes.txt").write_text("mine")
    save(out / "Annotator 2/b2.png", ink(np.eye(9)))
    annotators = {"Annotator 1": Annotator("Ada"), "Annotator 2": Annotator(scored=False)}
    exported(replace(revised, annotators=annotators), out, "png")
    expected = {f"out/Ada/{image}.png" for image in ("a1", "b2", "c3", "d4")}
    assert files_under(out.parent) == expected | {"out/notes.txt", "out/Annotator 2/b2.png"}


def test_the_users_own_folder_of_masks_stays(revised, tmp_path):
    mask = save(tmp_path / "out-ignore/a1.png", ink(np.eye(9)))
    exported(revised, tmp_path / "out", "mat")
    assert mask.exists()


def test_annotators_whose_names_differ_only_in_case_get_folders_that_do_not(revised, tmp_path):
    named = replace(revised, annotators={"Annotator 1": Annotator("ada"), "Annotator 2": Annotator("ADA")})
    assert {path.name for path in exported(named, tmp_path / "out", "png").iterdir()} == {"ada", "ADA 2"}


def test_images_that_would_be_one_file_are_refused_before_anything_is_written(sample, tmp_path, monkeypatch):
    if writing.ignores_case(sample.gt):
        pytest.skip("this drive cannot hold two names that differ only in case")
    save_bsds_truth(sample.gt / "A1.mat", sample.scenes["b2"].annotators)
    monkeypatch.setattr(writing, "ignores_case", lambda folder: True)
    with pytest.raises(InputError, match="differ only in case"):
        exported(Project(DataSpec(str(sample.gt))), tmp_path / "out", "mat")
    assert not (tmp_path / "out").exists()
