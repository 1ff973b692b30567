"""Truth from LabelMe, CVAT and COCO."""

import base64
import json

import cv2
import numpy as np
import pytest
from PIL import Image
from pycocotools import mask as coco_mask

from edgestudio.core.masks.boundaries import rim_rule
from edgestudio.core.messages import InputError
from edgestudio.files.origins import Part
from edgestudio.files.photos import Photo
from edgestudio.files.truth import TruthReading, read_truth
from edgestudio.project.data.dataset import open_dataset
from edgestudio.project.model import Project
from edgestudio.project.options import DataSpec
from tests.support.samples import ink, save

FILLED = TruthReading(fills_shapes=True)
LINE, SQUARE = [[10, 108], [114, 108]], [[20, 20], [60, 20], [60, 50], [20, 50]]
BLOB = np.zeros((120, 160), bool)
BLOB[20:51, 20:61] = True


def labelme(path, *shapes, **keys):
    shapes = [{"label": "edge", "shape_type": kind, "points": points, **dict(*more)} for kind, points, *more in shapes]
    path.parent.mkdir(exist_ok=True)
    path.write_text(json.dumps({"imageHeight": 120, "imageWidth": 160, "shapes": shapes} | keys))
    return path


def cvat(path, images):
    body = "".join(f'<image name="{name}" width="160" height="120">{shapes}</image>' for name, shapes in images.items())
    path.parent.mkdir(exist_ok=True)
    path.write_text(f'<?xml version="1.0" encoding="utf-8"?><annotations>{body}</annotations>', "utf-8")
    return path


def coco(path, segmentations):
    images = [{"id": n, "file_name": name, "height": 120, "width": 160} for n, name in enumerate(segmentations)]
    annotations = [
        {"image_id": n, "category_id": 3, "segmentation": one} for n, one in enumerate(segmentations.values())
    ]
    path.write_text(
        json.dumps({"images": images, "annotations": annotations, "categories": [{"id": 3, "name": "crack"}]})
    )
    return path


def encoded(pixels):
    return base64.b64encode(cv2.imencode(".png", pixels)[1]).decode()


def runs_of(flat):
    return np.diff([0, *np.flatnonzero(np.diff(flat, prepend=False)), len(flat)]).tolist()


def blob_in_each_form(folder):
    rle = coco_mask.encode(np.asfortranarray(BLOB, np.uint8))
    patch = np.pad(np.ones((31, 41), bool), 2)
    box = '<box label="b" xtl="25" ytl="15" xbr="55" ybr="55" rotation="90"/>'
    runs = ", ".join(map(str, runs_of(patch.ravel())))
    mask = f'<mask label="m" rle="{runs}" left="18" top="18" width="45" height="35"/>'
    xml = cvat(folder / "c.xml", {"polygon": '<polygon points="20,20;60,20;60,50;20,50"/>', "box": box, "mask": mask})
    masks = {"text": rle | {"counts": rle["counts"].decode()}, "list": rle | {"counts": runs_of(BLOB.T.ravel())}}
    return [
        labelme(folder / "polygon.json", ("polygon", SQUARE), ("point", [[3, 3]])),
        labelme(folder / "rectangle.json", ("rectangle", [[60, 50], [20, 20]])),
        labelme(folder / "oriented.json", ("oriented_rectangle", SQUARE)),
        labelme(folder / "mask.json", ("mask", [[18, 18], [62, 52]], {"mask": encoded(patch.astype(np.uint8))})),
        *(Part(xml, name) for name in ("polygon", "box", "mask")),
        *(Part(coco(folder / "coco.json", masks), name) for name in masks),
    ]


def test_every_closed_shape_is_outlined_or_filled(tmp_path):
    for origin in blob_in_each_form(tmp_path):
        assert np.array_equal(read_truth(origin)[0].edges, rim_rule(BLOB)), origin
        assert np.array_equal(read_truth(origin, FILLED)[0].edges, BLOB), origin


def test_a_coco_polygon_is_filled_as_coco_fills_it_and_keeps_its_points_and_label(tmp_path):
    flat = [20.5, 20, 90, 31.2, 55, 80]
    (annotation,) = read_truth(Part(coco(tmp_path / "c.json", {"a.jpg": [flat]}), "a.jpg"), FILLED)
    assert np.array_equal(annotation.edges, coco_mask.decode(coco_mask.frPyObjects([flat], 120, 160))[..., 0])
    assert [(shape.label, shape.points.ravel().tolist()) for shape in annotation.shapes] == [("crack", flat)]


@pytest.mark.parametrize("width", [1, 2, 3, 6])
def test_lines_take_their_width(tmp_path, width):
    (annotation,) = read_truth(labelme(tmp_path / "x.json", ("line", LINE)), TruthReading(width=width))
    assert annotation.edges[:, 50].sum() == width


def test_polygons_are_outlined_or_filled_as_suits_the_protocol(cli, sample):
    truth = labelme(sample.t / "a1.json", ("polygon", SQUARE))
    maps = save(sample.p / "a1.png", ink(BLOB))
    assert "outlined-polygons" not in cli.run(truth, maps, "--as-is", "regions-map")["codes"]
    assert cli.run(truth, maps, "--protocol", "crack")["scores"]["ods"] == 1
    assert cli.run(truth, maps, "--protocol", "crack", "--gt-shapes", "outline")["scores"]["ods"] < 0.9
    assert cli.questions(truth, maps, "--protocol", "ceval", "--as-is", "regions-map") == ["outlined-polygons"]


def test_an_ignored_shape_is_an_ignored_region(cli, sample):
    truth = labelme(sample.t / "a1.json", ("line", LINE), ("polygon", SQUARE, {"label": "__ignore__"}))
    plain, mask = labelme(sample.plain / "a1.json", ("line", LINE)), save(sample.root / "m.png", ink(BLOB))
    counts = cli.run(truth, sample.good)["images"]
    assert counts == cli.run(plain, sample.good, "--mask", mask)["images"] != cli.run(plain, sample.good)["images"]


@pytest.mark.parametrize("suffix", [".jpg", ".png"])
@pytest.mark.parametrize("tool", ["labelme", "cvat"])
def test_photos_beside_a_tools_files_are_photos(sample, suffix, tool):
    for image, scene in sample.scenes.items():
        save(sample.work / f"{image}{suffix}", scene.photo)
    if tool == "labelme":
        labelme(sample.work / "b2.json", ("line", LINE))
    else:
        cvat(sample.work / "annotations.xml", {f"b2{suffix}": '<polyline points="10,108;114,108"/>'})
    for images in (None, str(sample.work)):
        dataset = open_dataset(Project(DataSpec(str(sample.work), images)))
        assert (dataset.scored, list(dataset.photos), dataset.notes) == (["b2"], list(sample.scenes), ())


def test_files_of_many_images_are_annotators_or_tasks_and_may_name_folders(cli, sample):
    line = '<polyline points="10,108;114,108"/>'
    for who in ("ada", "bo"):
        cvat(sample.people / f"{who}.xml", {f"photos/{image}.jpg": line for image in sample.scenes})
    assert list(cli.json("agreement", "--gt", sample.people)["annotators"]) == ["ada", "bo"]
    assert list(cli.run(sample.people, sample.good)["images"]) == list(sample.scenes)
    nested = cvat(sample.root / "nested.xml", {"s1/f_1.jpg": line, "s2\\f_1.jpg": ""})
    assert open_dataset(Project(DataSpec(str(nested)))).scored == ["s1/f_1", "s2/f_1"]


def test_a_manifest_beside_pictures_of_truth_changes_nothing(cli, sample):
    clean = cli.run(sample.gt, sample.good)
    coco(sample.gt / "_annotations.coco.json", {"a1.jpg": [[1, 1, 9, 1, 9, 9]]})
    (sample.gt / "a1.mat.aux.xml").write_text("<PAMDataset/>")
    assert cli.run(sample.gt, sample.good) == clean


@pytest.mark.parametrize("orientation", [3, 6])
@pytest.mark.parametrize("size_from", ["keys", "imagePath", "imageData"])
def test_labelme_lies_on_the_upright_photo(sample, orientation, size_from):
    upright, exif = sample.scenes["a1"].photo, Image.Exif()
    exif[0x0112] = orientation
    path = sample.root / "a1.png"
    Image.fromarray(np.rot90(upright[..., ::-1], {3: 2, 6: 1}[orientation])).save(path, exif=exif)
    sources = {"imagePath": "..\\a1.png", "imageData": base64.b64encode(path.read_bytes()).decode()}
    keys = {"imageHeight": None, "imageWidth": None, size_from: sources[size_from]} if size_from in sources else {}
    dataset = open_dataset(Project(DataSpec(str(labelme(sample.t / "a1.json", ("line", LINE), **keys)), str(path))))
    assert np.array_equal(dataset.photos["a1"].load(dataset.truth["a1"].load().shape), upright)
    assert not np.array_equal(Photo(path).load(), upright)
    assert [note.code for note in dataset.notes] == ["rotated"]


BOMB = '<!DOCTYPE annotations [<!ENTITY a "aaaaaaaaaa"><!ENTITY b "&a;&a;&a;&a;&a;&a;">]><annotations>&b;</annotations>'
HUGE = '<annotations><image name="a1" width="50000" height="50000"/></annotations>'


@pytest.mark.parametrize(
    ("write", "cause"),
    [
        (
            lambda folder: labelme(folder / "a1.json", ("line", [[1, None], [5, 5]])),
            "shape 1, has a coordinate that is null",
        ),
        (lambda folder: labelme(folder / "a1.json", imageHeight=None, imagePath="gone.jpg"), "gone.jpg is not there"),
        (lambda folder: labelme(folder / "a1.json", ("cuboid", SQUARE)), "'cuboid'"),
        (lambda folder: (folder / "a1.json").write_text('{"shapes": []}', "utf-16"), "not UTF-8"),
        (lambda folder: (folder / "a.xml").write_text(BOMB), "entities"),
        (lambda folder: (folder / "a.xml").write_text(HUGE), "over the limit"),
        (lambda folder: (folder / "a.xml").write_text("<annotations><track/></annotations>"), "CVAT for images"),
        (lambda folder: (folder / "a.xml").write_text("<annotations><image"), "is not XML"),
        (
            lambda folder: cvat(
                folder / "a.xml", {"a1": '<mask rle="9999999999" left="0" top="0" width="2" height="2"/>'}
            ),
            "runs",
        ),
        (lambda folder: cvat(folder / "a.xml", {"a1": '<polyline points="1,5,2,5;3,5,4,5"/>'}), "not a number"),
        (lambda folder: coco(folder / "c.json", {"a1.jpg": []}), "edgestudio boxes"),
        (lambda folder: coco(folder / "c.json", {"a1.jpg": {"size": [50000, 50000], "counts": [1]}}), "50000×50000"),
        (lambda folder: coco(folder / "c.json", {"a1.jpg": {"size": [120, 160], "counts": [1, 99999]}}), "runs"),
        (lambda folder: coco(folder / "c.json", {"a1.jpg": {"size": [120, 160], "counts": "0ooooo2"}}), "runs"),
        (lambda folder: coco(folder / "c.json", {"a1.jpg": {"size": [120, 160], "counts": "55"}}), "runs"),
        (lambda folder: coco(folder / "c.json", {"a1.jpg": [[0, 0, 1e9, 0, 5, 5]]}), "far outside"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, write, cause):
    write(tmp_path)
    with pytest.raises(InputError, match=cause):
        open_dataset(Project(DataSpec(str(tmp_path)))).truth["a1"].load()
