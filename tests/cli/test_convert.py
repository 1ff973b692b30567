import json
import shutil

import numpy as np
import pytest
from PIL import Image
from pycocotools.coco import COCO
from scipy.io import loadmat, savemat

from edgestudio.core.maps import pixels_of
from edgestudio.project.data.dataset import open_dataset
from edgestudio.project.model import Project
from edgestudio.project.options import TRUTH_FORMS, DataSpec
from edgestudio.project.storage.project_file import write_project
from edgestudio.project.work.drawing import Annotator, Drawing, Label
from edgestudio.project.work.image_work import ImageWork
from edgestudio.project.work.importing import drawings_of
from edgestudio.project.work.strokes import Stroke, pack
from tests.support.samples import save

SHAPE = (120, 160)
STROKES = (
    Stroke(((5, 5), (60, 17), (61, 60)), "first"),
    Stroke(((100, 10), (150, 30)), None, 6),
    Stroke(((80, 60), (140, 70), (100, 110), (80, 60)), "first", filled=True),
    Stroke(((9, 100),)),
)


def read(folder, **reading):
    return {
        image: source.load() for image, source in open_dataset(Project(DataSpec(str(folder), **reading))).truth.items()
    }


def same(one, other):
    return one.keys() == other.keys() and all(np.array_equal(one[image].maps, other[image].maps) for image in one)


def project_file(path, data, annotator, work, **more):
    key = next(iter(open_dataset(Project(data)).attachment.images.values())).key()
    write_project(Project(data, work={key: work}, annotators={annotator: Annotator()}, **more), path)
    return path


@pytest.mark.parametrize("form", TRUTH_FORMS)
def test_bsds500_is_read_back_pixel_for_pixel(cli, data, tmp_path, form):
    (tmp_path / "gt").mkdir()
    for path in sorted((data / "bsds500/groundTruth/test").glob("*.mat"))[:60:20]:
        shutil.copy(path, tmp_path / "gt")
    cli.text("convert", "--gt", tmp_path / "gt", "--to", form, tmp_path / "out")
    original, written = read(tmp_path / "gt"), read(tmp_path / "out")
    assert same(original, written) and all(original[image].scored == written[image].scored for image in original)


@pytest.mark.parametrize("form", ["labelme", "cvat", "coco"])
def test_lines_widths_areas_labels_and_ignored_regions_survive(cli, sample, tmp_path, form):
    drawing, ignored = Drawing(SHAPE, strokes=STROKES), Drawing(SHAPE, pack(np.arange(160 * 118, 160 * 120)))
    work, labels = (
        ImageWork(drawings={"added/1": drawing}, ignored=ignored),
        (Label("first", "<crack> & é", "#ff0000"),),
    )
    path = project_file(tmp_path / "p.edgestudio", DataSpec(images=str(sample.images)), "added/1", work, labels=labels)
    cli.text("convert", path, "--to", form, tmp_path / "out")
    (source,) = open_dataset(Project(DataSpec(str(tmp_path / "out")))).truth.values()
    truth = source.load()
    assert truth.scored == ("Annotator 1",) and np.array_equal(pixels_of(truth.maps[0]), drawing.pixel_array)
    assert np.array_equal(pixels_of(truth.ignore), ignored.pixel_array)
    assert (
        sorted(stroke.label for stroke in drawings_of(source)["Annotator 1"].strokes)
        == ["<crack> & é"] * 2 + ["edge"] * 2
    )


@pytest.mark.parametrize("options", [(), ("--gt-shapes", "fill")])
def test_filled_polygons_survive_coco_and_its_own_library_opens_them(cli, tmp_path, options):
    shapes = [{"label": "spall", "shape_type": "polygon", "points": [[20.3, 20], [90, 31.7], [55, 80]]}]
    (tmp_path / "gt").mkdir()
    (tmp_path / "gt/a.json").write_text(json.dumps({"shapes": shapes, "imageHeight": 120, "imageWidth": 160}))
    cli.text("convert", "--gt", tmp_path / "gt", *options, "--to", "coco", tmp_path / "out")
    filled, coco = read(tmp_path / "gt", gt_shapes="fill"), COCO(next((tmp_path / "out").rglob("*.json")))
    assert same(filled, read(tmp_path / "out", gt_shapes="fill"))
    assert np.array_equal(coco.annToMask(coco.anns[1]), filled["a"].maps[0]) and coco.cats[1]["name"] == "spall"


def test_shapes_are_turned_as_labelme_will_turn_their_photo(cli, tmp_path):
    tags, truth = Image.Exif(), np.zeros(SHAPE, np.uint8)
    tags[274], truth[10, 20:50], truth[60:70, 100:120] = 6, 255, 255
    (tmp_path / "photos").mkdir()
    Image.fromarray(truth).save(tmp_path / "photos/a.jpg", exif=tags)
    gt = save(tmp_path / "gt/a.png", truth).parent
    cli.text("convert", "--gt", gt, "--images", tmp_path / "photos", "--to", "labelme", tmp_path / "out")
    assert np.array_equal(read(tmp_path / "out")["a"].maps[0], np.rot90(truth, -1) > 0)
    (written,) = (tmp_path / "out").rglob("*.json")
    assert (written.parent / json.loads(written.read_text())["imagePath"]).samefile(tmp_path / "photos/a.jpg")


@pytest.mark.parametrize("label", [None, 2])
def test_an_edited_mat_keeps_what_is_still_true(cli, tmp_path, label):
    edges, cell = np.eye(*SHAPE, dtype=bool), np.empty((1, 2), object)
    cell[0, :] = [{"Segmentation": edges + np.uint16(1), "Boundaries": edges, "by": by} for by in ("one", "two")]
    (tmp_path / "gt").mkdir()
    savemat(tmp_path / "gt/a.mat", {"groundTruth": cell, "camera": np.array([[1.5], [2]]), "mean": edges * 0.5})
    drawing = Drawing(SHAPE, strokes=STROKES[:1], done=True)
    work, data = ImageWork(drawings={"Annotator 2": drawing}), DataSpec(str(tmp_path / "gt"), gt_label=label)
    cli.text(
        "convert", project_file(tmp_path / "p.edgestudio", data, "Annotator 2", work), "--to", "mat", tmp_path / "out"
    )
    written = loadmat(tmp_path / "out/a.mat")
    kept, edited = (record[0, 0] for record in written["groundTruth"][0])
    assert written["camera"].tolist() == [[1.5], [2]] and "mean" not in written
    assert (kept["by"], edited["by"]) == ("one", "two") and np.array_equal(kept["Segmentation"], edges + 1)
    assert np.array_equal(pixels_of(edited["Boundaries"]), drawing.pixel_array)
    if label:
        assert np.array_equal(edited["Segmentation"], edited["Boundaries"] + 1)
    else:
        assert "Segmentation" not in edited.dtype.names
