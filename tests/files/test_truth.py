"""Each way of saving ground truth gives the clean result, a note or a refusal."""

import json
import shutil

import cv2
import numpy as np
import pytest
from PIL import Image
from scipy.io import savemat

from edgestudio.files.truth import read_truth
from tests.support.samples import ink, save, save_bsds_truth, scene, write_set

EDGES = scene(0).annotators[0]


def coloured(ground, colour):
    return np.where(EDGES[..., None], np.uint8(colour), np.uint8(ground))


@pytest.mark.parametrize(
    ("name", "pixels"),
    [
        ("ones.png", EDGES.astype(np.uint8)),
        ("on white.bmp", 255 - ink(EDGES)),
        ("deep.tif", EDGES * np.uint16(300)),
        ("float.tif", EDGES.astype(np.float32)),
        ("blue on black.png", coloured([0, 0, 0], [90, 0, 0])),
        ("red on white.png", coloured([255, 255, 255], [0, 0, 255])),
        ("black on nothing.png", coloured([0, 0, 0, 0], [0, 0, 0, 255])),
        ("opaque.png", coloured([0, 0, 0, 255], [9, 200, 9, 255])),
        ("ringing.jpg", ink(EDGES)),
        ("ringing on white.jpg", 255 - ink(EDGES)),
    ],
)
def test_the_edge_is_the_ink(tmp_path, name, pixels):
    (annotation,) = read_truth(save(tmp_path / name, pixels))
    assert np.array_equal(annotation.edges, EDGES)
    assert annotation.findings == ({"lossy"} if name.endswith("jpg") else set())


@pytest.mark.parametrize(
    "contents",
    [
        {"groundTruth": {"Boundaries": EDGES}},
        {"groundTruth": np.array([[{"Boundaries": ink(EDGES)}]], object)},
        {"groundTruth": EDGES * 1.0},
        {"anything": EDGES},
    ],
)
def test_a_mat_file_in_each_shape(tmp_path, contents):
    savemat(tmp_path / "x.mat", contents)
    (annotation,) = read_truth(tmp_path / "x.mat")
    assert np.array_equal(annotation.edges, EDGES)
    assert annotation.edges.flags.c_contiguous


def test_labelme_lines_and_outlines(tmp_path):
    shapes = [
        {"shape_type": "polygon", "points": [[1, 1], [6, 1], [6, 4], [1, 4]]},
        {"shape_type": "linestrip", "points": [[0.4, 7.5], [5, 7], [10, 7]]},
    ]
    (tmp_path / "x.json").write_text(json.dumps({"imageHeight": 9, "imageWidth": 10, "shapes": shapes}), "utf-8-sig")
    expected = np.zeros((9, 10), bool)
    expected[1:5, 1:7], expected[2:4, 2:6], expected[7] = True, False, True
    assert np.array_equal(read_truth(tmp_path / "x.json")[0].edges, expected)


def as_pictures(sample, pattern):
    for image, one in sample.scenes.items():
        for number, edges in enumerate(one.annotators, 1):
            save(sample.pictures / pattern.format(image=image, number=number), ink(edges))
    return sample.pictures


@pytest.mark.parametrize(
    "pattern", ["{image}.{number}.png", "{image}_{number}.png", "{image}-0{number}.PNG", "person {number}/{image}.png"]
)
def test_annotators_as_pictures(cli, tmp_path, pattern):
    sample = write_set(tmp_path, ("11125-1", "11125-2", "im_3.v1", "图 4"))
    run = cli.run(as_pictures(sample, pattern), sample.good)
    assert (run["images"], run["annotator_range"]) == (cli.run(sample.gt, sample.good)["images"], [2, 2])


def test_a_trailing_number_with_nothing_to_compare_is_asked_about(cli, sample):
    command = ["agreement", "--gt", as_pictures(sample, "{image}_{number}.png")]
    assert "--gt-layout" in cli.refusal(*command)
    assert cli.json(*command, "--gt-layout", "annotators")["f"] == cli.json("agreement", "--gt", sample.gt)["f"]
    assert "more than one annotator" in cli.refusal(*command, "--gt-layout", "images")


@pytest.mark.parametrize(
    ("name", "write"),
    [
        ("pairs.lst", lambda rows: "\n".join(map(" ".join, rows)).encode()),
        ("windows.txt", lambda rows: "\r\n".join(map("\t".join, rows)).replace("/", "\\").encode("utf-8-sig")),
        ("pairs.json", lambda rows: json.dumps(rows[::-1]).encode()),
    ],
)
def test_a_list_gives_photos_and_truth(cli, tmp_path, name, write):
    sample = write_set(tmp_path / "my set")
    (tmp_path / name).write_bytes(write([[f"my set/images/{i}.png", f"my set/gt/{i}.mat"] for i in sample.scenes]))
    listed, clean = (
        cli.json("evaluate", "--sobel", *data)["runs"][0]["images"]
        for data in (["--gt", tmp_path / name], ["--gt", sample.gt, "--images", sample.images])
    )
    assert listed == clean


def test_a_bsds500_tree_asks_for_its_split(cli, sample):
    for split in ("test", "val"):
        shutil.copytree(sample.gt, sample.BSDS500 / "data/groundTruth" / split)
    assert "test, val" in cli.refusal("evaluate", "--gt", sample.BSDS500, "--pred", sample.good)


@pytest.mark.parametrize(
    ("change", "code"),
    [
        (lambda edges: [edges, edges], "duplicate-annotators"),
        (lambda edges: [cv2.dilate(ink(edges), np.ones((3, 3)))], "thick-truth"),
        (lambda edges: [edges * np.arange(1, 161)], "soft-truth"),
    ],
)
def test_doubtful_truth_draws_its_note(cli, sample, change, code):
    save_bsds_truth(sample.gt / "b2.mat", change(sample.scenes["b2"].annotators[0]))
    (note,) = cli.run(sample.gt, sample.good)["notes"]
    assert (note["code"], note["files"]) == (code, [str(sample.gt / "b2.mat")])


def test_a_label_that_no_image_has_draws_a_note(cli, sample):
    assert cli.run(sample.gt, sample.good, "--gt-label", 9)["codes"] == ["empty-truth"]


def test_thin_gt_mends_thick_truth(cli, sample):
    for image, one in sample.scenes.items():
        save(sample.thick / f"{image}.png", cv2.dilate(ink(one.annotators[0]), np.ones((3, 3))))
    answers = ["--protocol", "bsds"], ["--thin-gt"]
    thick, thinned = (cli.run(sample.thick, sample.good, *more)["scores"]["ods"] for more in answers)
    assert thick < 0.5 < 0.8 < thinned


def test_a_turned_photo_draws_a_note(cli, sample):
    exif = Image.Exif()
    exif[0x0112] = 6
    (sample.images / "a1.png").unlink()
    Image.fromarray(sample.scenes["a1"].photo).save(sample.images / "a1.jpg", exif=exif)
    (run,) = cli.json("evaluate", "--gt", sample.gt, "--images", sample.images, "--sobel")["runs"]
    assert [note["code"] for note in run["notes"]] == ["rotated"]


def test_one_mask_serves_all_images_or_each_has_its_own(cli, sample):
    mask = np.zeros((120, 160), np.uint8)
    mask[104:] = 255
    save(sample.masks / "a1.png", mask)
    one, each = (cli.run(sample.gt, sample.good, "--mask", path) for path in (sample.masks / "a1.png", sample.masks))
    assert one["scores"]["ods_precision"] == 1
    assert (each["images"]["a1"], each["codes"]) == (one["images"]["a1"], ["mask-missing"])
    assert each["images"]["b2"] != one["images"]["b2"]


def test_a_damaged_truth_file_is_named(cli, sample):
    path = sample.gt / "c3.mat"
    path.write_bytes(path.read_bytes()[:300])
    assert f"{path} is damaged" in cli.refusal("evaluate", *sample.options)
