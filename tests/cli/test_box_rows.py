"""Detections in rows of text, in the layouts that tools write them."""

import json

import pytest
from pytest import approx

from edgestudio.files.boxes.forms import box_role
from tests.support.boxes import generated, write

LAYOUTS = {
    "score second": "{of} {score} {cx} {cy} {w} {h}",
    "score in percent": "{of} {cx} {cy} {w} {h} {percent}",
    "score second, in percent": "{of} {percent} {cx} {cy} {w} {h}",
    "all in percent": "{of} {cx100} {cy100} {w100} {h100} {percent}",
    "box in percent": "{of} {score} {cx100} {cy100} {w100} {h100}",
    "corners as shares": "{of} {x1} {y1} {x2} {y2} {score}",
    "corner and size": "{of} {score} {left} {top} {width} {height}",
    "corners, then the score": "{of} {left} {top} {right} {bottom} {score}",
}


def write_rows(folder, form, found, sizes):
    folder.mkdir()
    for image, boxes in found.items():
        (across, down), lines = sizes[image], []
        for of, left, top, width, height, score in boxes:
            shares = {"x1": left / across, "y1": top / down, "w": width / across, "h": height / down}
            shares |= {"x2": shares["x1"] + shares["w"], "y2": shares["y1"] + shares["h"]}
            shares |= {"cx": shares["x1"] + shares["w"] / 2, "cy": shares["y1"] + shares["h"] / 2}
            numbers = shares | {f"{key}100": 100 * share for key, share in shares.items()}
            numbers |= {"left": left, "top": top, "width": width, "height": height}
            numbers |= {"right": left + width - 1, "bottom": top + height - 1}
            lines.append(form.format(of=of, score=score, percent=100 * score, **numbers))
        (folder / f"{image}.txt").write_text("\n".join(lines))
    return folder


@pytest.fixture
def command(tmp_path):
    """The command that scores the generated detections, or others, written in a form."""
    truth, detections = generated()
    gt = write(tmp_path / "gt", "coco", truth)
    gt.write_text(gt.read_text().replace('"width": 200, "height": 100', '"width": 640, "height": 480'))

    def with_rows(name, form, found=detections):
        rows = write_rows(tmp_path / name, form, found, dict.fromkeys(found, (640, 480)))
        return "boxes", "--gt", gt, "--class-offset", 1, "--pred", rows

    return with_rows


@pytest.mark.parametrize("name", LAYOUTS)
def test_each_layout_gives_the_same_map(cli, command, name):
    expected = cli.json(*command("yolo", "{of} {cx} {cy} {w} {h} {score}"))
    result = cli.json(*command("other", LAYOUTS[name]))
    assert result["map_area"] == expected["map_area"] > 0.2
    assert [note["code"] for note in result["notes"]] == ([] if name == "score in percent" else ["box-layout"])


@pytest.mark.parametrize("name", ["score second", "score in percent", "all in percent", "corner and size"])
def test_real_detections_keep_their_map_in_other_layouts(cli, data, tmp_path, name):
    folder = data / "boxes/rooms"
    images = {image["id"]: image for image in json.loads((folder / "truth.json").read_text())["images"]}
    stems, found = {key: image["file_name"].rpartition(".")[0] for key, image in images.items()}, {}
    for row in json.loads((folder / "results.json").read_text()):
        found.setdefault(stems[row["image_id"]], []).append((row["category_id"], *row["bbox"], row["score"]))
    sizes = {stems[key]: (image["width"], image["height"]) for key, image in images.items()}
    rows = write_rows(tmp_path / "rows", LAYOUTS[name], found, sizes)
    assert cli.json("boxes", "--gt", folder / "truth.json", "--pred", rows)["map_area"] == approx(0.3105, abs=5e-4)


def test_too_few_boxes_to_tell_raise_a_question_that_the_option_answers(cli, command):
    arguments = command("few", LAYOUTS["score second"], {"1": [generated()[0]["1"][3] + (0.1,)]})
    refusal = cli.refusal(*arguments)
    assert all(part in refusal for part in ("box-layout", "--box-layout score-cxcywh", "--box-layout cxcywh-score"))
    assert cli.json(*arguments, "--box-layout", "score-cxcywh")["map_area"] > 0
    assert cli.json(*arguments, "--box-layout", "cxcywh-score")["map_area"] == 0


def test_a_detector_that_finds_nothing_is_scored_and_not_asked_about(cli, command):
    found = {image: [(0, 10 * place, 80, 5, 5, 0.9) for place in range(9)] for image in generated()[0]}
    result = cli.json(*command("poor", "{of} {cx} {cy} {w} {h} {score}", found))
    assert (result["map_area"], result["notes"]) == (0, [])


def test_boxes_in_percent_ask_for_the_photos_where_sizes_are_not_known(cli, command, tmp_path):
    rows = command("run", LAYOUTS["all in percent"])[-1]
    refusal = cli.refusal("boxes", "--gt", write(tmp_path / "text", "text", generated()[0]), "--pred", rows)
    assert "percent" in refusal and "--images" in refusal


@pytest.mark.parametrize(
    ("form", "cause"),
    [
        ("{of} {cx} {cy} {w} {h}", "save_conf=True"),
        ("{of} {x1} {y1} {x2} {y1} {x2} {y2} {x1} {y2} {score}", "oriented box"),
        ("{of} {x1} {y1} {cx} {y1} {x2} {y1} {x2} {y2} {x1} {y2} {score}", "a segment"),
        ("{of} {cx} {cy} {w} {h} {score} 7", "id of a track"),
    ],
)
def test_other_rows_of_ultralytics_are_named(cli, command, form, cause):
    assert cause in cli.refusal(*command("run", form))


def test_the_ids_of_tracks_are_not_taken_for_scores(cli, command):
    found = {image: [(*box, track) for track, box in enumerate(boxes, 1)] for image, boxes in generated()[0].items()}
    assert "save_conf=True" in cli.refusal(*command("run", "{of} {cx} {cy} {w} {h} {score}", found))


@pytest.mark.parametrize("comment", ["# class x1 y1 x2 y2", "\n  # made on 2024 05 17 10 30"])
def test_a_first_line_that_is_a_comment_does_not_hide_what_a_folder_holds(tmp_path, comment):
    folders = [write(tmp_path / name, "text", boxes) for name, boxes in zip(("a", "b"), generated(), strict=True)]
    for path in tmp_path.glob("*/*.txt"):
        path.write_text(f"{comment}\n{path.read_text('utf-8-sig')}")
    assert list(map(box_role, folders)) == ["gt", "run"]
