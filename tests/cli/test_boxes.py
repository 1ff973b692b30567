"""Boxes in every form, and the right answers on real sets."""

import json
import re
import shlex
from dataclasses import replace
from html import unescape

import pytest

from edgestudio.project.arguments import with_options
from edgestudio.project.ids import ImageKey, RunKey
from edgestudio.project.model import Project
from edgestudio.project.storage.project_file import write_project
from edgestudio.project.work.image_work import ImageWork, Verdict
from tests.support.boxes import coco, generated, write, write_photos
from tests.support.documents import compiled


@pytest.fixture
def score(cli, tmp_path):
    def of_results(results, *options, run=cli.json):
        (tmp_path / "results.json").write_text(json.dumps(results))
        return run(
            "boxes",
            "--gt",
            write(tmp_path / "truth", "coco", generated()[0]),
            "--pred",
            tmp_path / "results.json",
            *options,
        )

    return of_results


@pytest.mark.parametrize("of_truth", ["coco", "voc", "cvat", "text", "yolo"])
@pytest.mark.parametrize("of_run", ["coco", "text", "yolo"])
def test_every_pair_of_forms_gives_the_same_ap(cli, score, tmp_path, of_truth, of_run):
    truth, found = generated()
    expected = score(coco(found, has_tables=False), "--coco")
    paths = "--gt", write(tmp_path / "gt", of_truth, truth), "--pred", write(tmp_path / "run", of_run, found)
    result = cli.json("boxes", *paths, "--images", write_photos(tmp_path / "images"), "--coco")
    assert {one["name"]: one["ap_area"] for one in result["classes"]} == {
        one["name"]: one["ap_area"] for one in expected["classes"]
    }
    assert 0.2 < result["map_area"] < 0.8 and not result["notes"]
    assert result["coco"]["ap50"] == expected["coco"]["ap50"]


def test_stems_serve_as_image_ids_even_where_they_could_be_ids(score):
    rows, stems = coco(generated()[1], has_tables=False), dict(enumerate(generated()[1], 1))
    expected = score(rows)["map_area"]
    for kind in (str, int):
        assert score([row | {"image_id": kind(stems[row["image_id"]])} for row in rows])["map_area"] == expected


def test_a_class_offset_is_named_and_can_be_applied(cli, score):
    right, from_zero = (coco(generated()[1], first, has_tables=False) for first in (1, 0))
    assert "--class-offset 1" in score(from_zero, run=cli.refusal)
    assert score(from_zero, "--class-offset", 1)["map_area"] == score(right)["map_area"]


def test_an_offset_among_known_classes_is_asked_about(cli, score):
    from_zero = [row for row in coco(generated()[1], 0, has_tables=False) if row["category_id"]]
    assert "--class-offset 1" in score(from_zero, run=cli.refusal)
    for answer in (("--as-is", "class-offset"), ("--class-offset", 0)):
        assert [note["code"] for note in score(from_zero, *answer)["notes"]] == ["class-offset"]


@pytest.mark.parametrize(
    ("side", "line", "cause"),
    [
        ("gt", "cat 0.9 1 2 30 40", "line 1"),
        ("gt", "cat 50 50 20 20", "ends before it begins"),
        ("gt", "0 0.1 0.1 0.2 0.2 0.3 0.1", "line 1"),
        ("run", "cat 1 2 30 40", "class score x1"),
        ("run", "cat nan 1 2 30 40", "not finite"),
    ],
)
def test_a_bad_row_is_named(cli, tmp_path, side, line, cause):
    for name, boxes in zip(("gt", "run"), generated(), strict=True):
        write(tmp_path / name, "text", boxes)
    (tmp_path / side / "2.txt").write_text(line)
    refusal = cli.refusal("boxes", "--gt", tmp_path / "gt", "--pred", tmp_path / "run")
    assert "2.txt" in refusal and cause in refusal


def test_yolo_says_what_it_lacks(cli, tmp_path):
    truth, found = generated()
    command = "boxes", "--gt", write(tmp_path / "gt", "text", truth), "--pred", write(tmp_path / "run", "yolo", found)
    assert "--images" in cli.refusal(*command)
    (tmp_path / "data.yaml").unlink()
    command += "--images", write_photos(tmp_path / "images")
    assert "--class-names" in cli.refusal(*command)
    (tmp_path / "names").write_text("Cat\ntraffic_light\nfox\n")
    assert [note["code"] for note in cli.json(*command, "--class-names", tmp_path / "names")["notes"]] == [
        "unknown-classes"
    ]


def test_reports_tables_and_bundles_of_boxes(cli, tmp_path):
    truth, found = generated()
    runs = (
        f"a_1={write(tmp_path / 'a', 'text', found)}",
        f"b={write(tmp_path / 'b', 'yolo', {k: v[:2] for k, v in found.items()})}",
    )
    options = {"gt": write(tmp_path / "gt", "coco", truth), "pred": runs, "images": write_photos(tmp_path / "images")}
    project = with_options(Project(), options | {"boxes": True, "iou": 0.4, "coco": True})
    work = {ImageKey(("2",)): ImageWork((Verdict("model wrong", "<b>", RunKey("b"), (4, 10, 30, 50)),))}
    write_project(replace(project, work=work), tmp_path / "p.edgestudio")
    reports = [f"--report={tmp_path / name}" for name in ("r.html", "t.tex", "f.pdf")] + [
        f"--report=report:{tmp_path}/r.pdf"
    ]
    result = cli.json("evaluate", tmp_path / "p.edgestudio", *reports)
    best, page = result["runs"][0], (tmp_path / "r.html").read_text("utf-8")
    assert (
        f"a_1 scores VOC mAP {best['map_area']:.3f} at IoU 0.4" in page
        and "2: model wrong" in page
        and "<b>" not in page
    )
    assert cli.json(*shlex.split(unescape(re.search(r"edgestudio boxes [^<]*", page)[0]))[1:]) == result
    text = compiled(tmp_path, r"\input{t}")
    assert all(part in text for part in ("VOC mAP, IoU 0.4", "COCO AP75", f"{best['coco']['ap']:.3f}"))
    (tmp_path / "r.json").write_text(json.dumps(result))
    assert cli.text("table", tmp_path / "p.edgestudio", tmp_path / "r.json").count(f"{best['map_area']:.3f}") == 2
    cli.text("bundle", tmp_path / "p.edgestudio", tmp_path / "b.zip")
    assert cli.json("boxes", tmp_path / "b.zip") == result
    assert "inputs" in cli.refusal("boxes", tmp_path / "p.edgestudio", "--report", tmp_path / "gt/boxes.json")


@pytest.mark.parametrize(
    ("name", "gt", "pred", "voc"),
    [
        ("rooms", "truth.json", "results.json", 0.3105),
        ("rooms", "ground-truth", "detection-results", 0.3105),
        ("voc100", "instances_default.json", "results.json", 0.6109),
        ("voc100", "instances_default.json", "coco_dets.json", 0.6109),
        ("voc100", "annotations.xml", "coco_dets.json", 0.6109),
        ("coco", "truth.json", "results.json", None),
    ],
)
def test_real_sets_give_the_published_figures(cli, data, name, gt, pred, voc):
    result = cli.json("boxes", "--gt", data / "boxes" / name / gt, "--pred", data / "boxes" / name / pred, "--coco")
    assert result["coco"] == pytest.approx(json.loads((data / "boxes/expected.json").read_text())[name], abs=1e-6)
    assert voc is None or result["map_area"] == pytest.approx(voc, abs=5e-5)
