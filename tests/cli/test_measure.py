import csv
import html
import json
import re
import shlex
import sys

import numpy as np
import pytest

import edgestudio
from edgestudio.project.arguments import with_options
from edgestudio.project.ids import ImageKey
from edgestudio.project.model import Project
from edgestudio.project.options import DataSpec
from edgestudio.project.storage.project_file import write_project
from edgestudio.project.work.drawing import Annotator, Drawing, Label
from edgestudio.project.work.image_work import ImageWork
from edgestudio.project.work.strokes import Stroke
from tests.support.samples import ink, save
from tests.support.shapes import SHAPES, SIDE, bar, disc, photo_of, write_parts
from tests.support.streets import write_streets

CANNY = "--detector", "canny:high=50"


@pytest.fixture
def parts(tmp_path):
    return write_parts(tmp_path / "parts")


@pytest.fixture
def measured(cli, parts):
    def images(*options, status=0):
        outcome = cli("measure", "--images", parts, *options, "--json")
        assert outcome.status == status, outcome.err
        return json.loads(outcome.out)["images"]

    return images


def passing(images):
    return {image for image, found in images.items() if found["passed"]}


def rows_of(path):
    return list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))


@pytest.mark.parametrize("detector", ["canny:high=50", "canny", "ridge", "sobel"])
def test_each_kind_of_detector_gives_the_known_sizes(measured, detector):
    images = measured("--detector", detector)
    assert [images["empty"][key] for key in ("count", "length", "width_mean", "width_max")] == [0, 0, 0, 0]
    assert [images[name]["length"] for name in ("thin", "wide")] == pytest.approx([160, 120], rel=0.03)
    assert [images[name]["width_mean"] for name in ("thin", "wide")] == pytest.approx([4, 8], abs=0.4)
    (part,) = images["disc"]["lines"]
    assert (part["closed"], part["width_max"], part["diameter"]) == (True, None, pytest.approx(100, abs=0.1))


@pytest.mark.parametrize("folder", ["discs", "lines"])
def test_the_reference_parts_have_their_sizes(cli, data, folder):
    images = cli.json("measure", "--images", data / "parts" / folder, *CANNY)["images"]
    for image, expected in json.loads((data / "parts/expected.json").read_text())[folder].items():
        for figure, value in expected.items():
            allowed = {"count": 0, "diameter": 0.1, "width_mean": 0.4, "length": 0.03 * value}[figure]
            assert images[image][figure] == pytest.approx(value, abs=allowed)


def test_with_a_scale_sizes_limits_and_the_shortest_line_are_in_millimetres(measured):
    images = measured(*CANNY, "--mm-per-pixel", 0.05, "--min-length", 7, "--limit", "width_max<=0.21", status=1)
    assert (images["thin"]["length"], images["wide"]["count"]) == (pytest.approx(8, abs=0.1), 0)
    assert images["disc"]["lines"][0]["area"] == pytest.approx(np.pi * 2.5**2, rel=0.01)
    assert passing(images) == {"empty", "thin", "wide"}


def test_a_photo_without_the_figure_of_a_limit_fails(measured):
    assert passing(measured(*CANNY, "--limit", "diameter>=99", "--limit", " diameter ≤ 101 px", status=1)) == {"disc"}
    assert passing(measured(*CANNY, "--limit", "width_max<=6", status=1)) == {"empty", "thin"}


def reasons_of(images):
    return {image: " ".join(found["reasons"]) for image, found in images.items()}


def test_a_thin_line_does_not_pass_a_width_limit_for_what_lies_beside_it(measured, parts):
    thin = bar(160, 4, centre=(120, 25))
    others = {"band": bar(900, 30), "area": bar(900, 200, centre=(120, 240)), "hole": disc(100)}
    for name, other in others.items():
        save(parts / f"{name}.png", photo_of(np.minimum(thin, other)))
    reasons = reasons_of(measured(*CANNY, "--limit", "width_max<=6", status=1))
    assert "greatest width is 30" in reasons["band"] and not reasons["thin"]
    assert "cannot be measured" in reasons["area"] and "cannot be measured" in reasons["hole"]
    assert passing(measured(*CANNY, "--limit", "width_max<=6", "--limit", "diameter<=101", status=1)) == {"hole"}


def test_a_diameter_limit_holds_all_round_every_outline(measured, parts):
    ys, xs = np.mgrid[:SIDE, :SIDE] - 120
    shapes = {
        "oval": np.hypot(xs / 1.03, ys / 0.97) - 50,
        "chipped": np.maximum(disc(100), -disc(24, (170, 120))),
        "square": bar(88, 88),
        "cut": np.minimum(disc(100), disc(100, (235, 235))),
    }
    for name, distances in shapes.items():
        save(parts / f"{name}.png", photo_of(distances))
    images = measured(*CANNY, "--limit", "diameter>=99.5", "--limit", "diameter<=102", status=1)
    reasons = reasons_of(images)
    assert passing(images) == {"disc"} and images["square"]["diameter"] is None
    assert "narrowest is 9" in reasons["oval"] and "widest is 10" in reasons["oval"]
    assert "not round" in reasons["chipped"] and "not round" in reasons["square"] and "border" in reasons["cut"]


def test_an_outline_that_is_open_inside_the_photo_fails_a_diameter_limit(measured):
    images = measured(*CANNY, "--roi", "20,20,100,200", "--limit", "diameter<=102", status=1)
    assert "not closed" in reasons_of(images)["disc"]


def test_a_photo_with_no_picture_fails_and_a_clean_surface_passes(measured, parts):
    noise = np.random.default_rng(0).integers(0, 9, (SIDE, SIDE))
    for name, levels in {"black": 0 * noise, "dark": noise, "white": 255 - noise // 4, "grey": 128 + 0 * noise}.items():
        save(parts / f"{name}.png", levels.astype(np.uint8))
    save(parts / "backlit.png", np.where(disc(20) < 0, 0, 255).astype(np.uint8))
    images = measured(*CANNY, "--limit", "count<=1", status=1)
    assert passing(images) == {*SHAPES, "backlit"} and "no picture" in images["dark"]["error"]


@pytest.mark.parametrize("limits", [(), ("--limit", "count<=5")])
def test_a_photo_that_cannot_be_read_fails_and_the_rest_are_measured(measured, parts, limits):
    (parts / "=broken.png").write_bytes((parts / "thin.png").read_bytes()[:300])
    images = measured(*CANNY, *limits, "--report", parts.parent / "x.csv", status=1)
    assert {images[image]["passed"] for image in SHAPES} == {True if limits else None}
    assert "broken.png" in images["=broken"]["error"]
    row = rows_of(parts.parent / "x.csv")[0]
    assert (row["image"], row["length"], row["passed"]) == ("'=broken", "", "False")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (("--limit", "width_max<0.3"), "cannot be read"),
        (("--limit", "width_max<=0,3"), "cannot be read"),
        (("--limit", "length<=nan"), "cannot be read"),
        (("--limit", "depth<=1"), "names no figure"),
        (("--limit", "length<=1mm"), "--mm-per-pixel"),
        (("--mm-per-pixel", 0), "scale"),
        (("--bridge", -1), "widest gap"),
        (("--at", 2), "threshold"),
        (("--roi", "1,2,3"), "region of interest"),
        (("--report", "x.xlsx"), "lines:x.csv"),
        (("--report", "x.csv", "--report", "lines:x.csv"), "both"),
        (("--detector", "ridge"), "one run"),
    ],
)
def test_a_bad_setting_is_refused_before_any_work(cli, parts, home, options, cause):
    assert cause in cli.refusal("measure", "--images", parts, *CANNY, *options)
    assert not list(home.rglob("results"))


def test_only_the_region_is_measured(measured, tmp_path):
    left = np.zeros((SIDE, SIDE), bool)
    left[:, :120] = True
    for options in (("--roi", "0,0,120,240"), ("--keep", save(tmp_path / "left.png", ink(left)))):
        assert measured(*CANNY, *options)["thin"]["length"] == pytest.approx(80, abs=3)
    assert not passing(measured(*CANNY, "--roi", "500,0,9,9", status=1))


def test_a_photo_without_a_map_fails(measured, tmp_path):
    save(tmp_path / "maps/thin.png", ink(SHAPES["thin"] < 0))
    images = measured("--pred", tmp_path / "maps", status=1)
    assert {image for image, found in images.items() if found["passed"] is False} == set(SHAPES) - {"thin"}
    assert images["thin"]["width_mean"] == pytest.approx(4, abs=0.4)


def test_ground_truth_gives_the_bias(cli, parts, tmp_path):
    for name in ("thin", "wide"):
        save(tmp_path / f"gt/{name}.png", ink(SHAPES[name] < 0))
    content = cli.json("measure", "--images", parts, "--gt", tmp_path / "gt", *CANNY, "--min-length", 140)
    assert content["images"]["wide"]["true_length"] == pytest.approx(120, abs=9)
    assert content["accuracy"]["bias"] == pytest.approx(-120 / 280, abs=0.03)
    assert "rests on only 2 photos" in cli.text("measure", "--images", parts, "--gt", tmp_path / "gt", *CANNY)


def test_strokes_are_measured_by_label_and_an_image_without_any_fails(cli, parts, tmp_path):
    strokes = Stroke(((10, 10), (40, 50)), "1"), Stroke(((200, 10), (220, 10)))
    work = {ImageKey(("empty",)): ImageWork(drawings={"added/1": Drawing((SIDE, SIDE), strokes=strokes)})}
    project = Project(
        DataSpec(images=str(parts)),
        work=work,
        annotators={"added/1": Annotator("Ada")},
        labels=(Label("1", "crack", "#ff0000"),),
        mm_per_pixel=0.5,
    )
    write_project(project, file := tmp_path / "p.edgestudio")
    outcome = cli("measure", file, "--annotator", "Ada", "--report", f"lines:{tmp_path / 'x.csv'}")
    assert outcome.status == 1 and "Measured 1 image. 3 could not be measured." in outcome.out
    assert [(row["label"], float(row["length"])) for row in rows_of(tmp_path / "x.csv")] == [("crack", 25), ("", 10)]


def test_one_class_is_measured_at_a_time(cli, tmp_path):
    write_streets(tmp_path, 1, (128, 256), photos=True)
    project = with_options(Project(), {"gt": tmp_path, "pred": [str(tmp_path / "pred")], "protocol": "cityscapes"})
    write_project(project, file := tmp_path / "p.edgestudio")
    assert "One class" in cli.refusal("measure", file)
    road, car = (cli.json("measure", file, "--classes", name, "--min-length", 10) for name in ("road", "car"))
    assert road["source"].endswith("class road") and road["images"] != car["images"]


def test_the_report_opens_with_the_verdict_and_its_command_repeats_it(cli, parts, tmp_path):
    markup = "&amp;wide" if sys.platform == "win32" else "<b>wide"
    (parts / "wide.png").rename(parts / f"{markup}.png")
    options = "--mm-per-pixel", 0.03, "--bridge", 0.2, "--roi", "5,5,230,230", "--limit", "width_max<=0.2"
    reports = [part for name in ("x.html", "x.pdf", "x.json") for part in ("--report", tmp_path / name)]
    assert cli("measure", "--images", parts, "--detector", "ridge", *options, *reports).status == 1
    page = (tmp_path / "x.html").read_text("utf-8")
    assert re.search("<h2[^>]*>(.*)</h2>", page)[1] == "2 of 4 images passed." and markup not in page
    assert page.count("data:image/jpeg") == 3 and (tmp_path / "x.pdf").read_bytes().startswith(b"%PDF")
    command = shlex.split(html.unescape(re.search('class="code">(.*)</p>', page)[1]))
    again = json.loads(cli(*command[1:], "--json").out)
    assert again["images"] == json.loads((tmp_path / "x.json").read_text())["images"]


def test_python_gives_what_the_command_gives(measured, parts, tmp_path):
    found = edgestudio.measure(parts, detector="canny:high=50", mm_per_pixel=0.5, limits=["length<=70"])
    assert (found.unit, found.passed, found.failed) == ("mm", False, ["disc", "thin"])
    assert found.images["thin"].lines[0].points.shape[1] == 2
    found.save(tmp_path / "x.json")
    expected = measured(*CANNY, "--mm-per-pixel", 0.5, "--limit", "length<=70", status=1)
    assert json.loads((tmp_path / "x.json").read_text())["images"] == expected
