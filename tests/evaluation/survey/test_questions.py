"""Files with several readings get no score until the user has chosen, at the command line and in Python."""

import json
import re
import shlex

import cv2
import numpy as np
import pytest
from pytest import approx
from scipy.io import savemat

import edgestudio
from edgestudio.project.model import Project
from edgestudio.project.options import DataSpec
from edgestudio.project.runs.map_files import MapFiles
from edgestudio.project.runs.run import RunSpec
from edgestudio.project.storage.project_file import write_project
from tests.support.documents import only
from tests.support.samples import SHAPE, ink, save

QUICK = "--thresholds", 5
ROWS, COLUMNS = np.indices(SHAPE)


def lines(scene):
    return ink(scene.annotators[0])


def thick(scene):
    return cv2.dilate(lines(scene), np.ones((3, 3)))


def filled(scene):
    outside = cv2.floodFill(lines(scene), None, (0, 0), 255)[1]
    return ~outside


def only_b2(change):
    return lambda scene, image: change(scene.good) if image == "b2" else scene.good


def good(scene, image):
    return scene.good


def half_thick(scene, image):
    return cv2.dilate(lines(scene), np.ones((3, 3))) * (COLUMNS % 50 < 45) // np.uint8(2) + scene.good // 3


def write(sample, truth=lines, edge_map=good):
    for image, scene in sample.scenes.items():
        save(sample.truth / f"{image}.png", truth(scene))
        sample.maps.mkdir(exist_ok=True)
        np.save(sample.maps / image, edge_map(scene, image))
    return sample.truth, sample.maps


KINDS = {
    "thick-truth": (thick, good),
    "soft-truth": (lambda scene: lines(scene) // np.where(COLUMNS < 80, 1, 3).astype(np.uint8), good),
    "regions-truth": (filled, good),
    "regions-map": (lines, lambda scene, image: filled(scene)),
    "class-numbers": (lines, lambda scene, image: np.where(scene.good > 60, 3, COLUMNS < 9)),
    "mixed-polarity": (lines, only_b2(lambda pixels: 255 - pixels)),
    "mixed-range": (lines, lambda scene, image: scene.good / (255 if image == "b2" else 1)),
    "unknown-range": (lines, lambda scene, image: scene.good / 50),
    "nms-unsure": (lines, lambda scene, image: half_thick(scene, image).astype(np.uint8)),
    "padded": (lines, lambda scene, image: np.pad(scene.good, ((0, 8), (0, 32)))),
}


@pytest.mark.parametrize("code", KINDS)
def test_each_answer_that_the_message_names_gives_a_score(cli, sample, code):
    truth, maps = write(sample, *KINDS[code])
    message = cli.refusal("evaluate", "--gt", truth, "--pred", maps, *QUICK)
    answers = re.findall(r"^  To .*, use (--.*)\.$", message, re.MULTILINE)
    assert re.findall(r"\[([a-z-]+)\] ", message) == [code] and len(answers) >= 2
    scores = {cli.run(truth, maps, *QUICK, *shlex.split(answer))["scores"]["ods"] for answer in answers}
    assert len(scores) > 1


def test_all_questions_come_at_once_and_name_their_runs(cli, sample):
    truth, maps = write(sample, thick, only_b2(lambda pixels: 255 - pixels))
    for image, scene in sample.scenes.items():
        save(sample.padded / f"{image}.png", np.pad(scene.good, 4))
    message = cli.refusal("evaluate", "--gt", truth, "--pred", maps, "--pred", sample.padded, "--pred", sample.good)
    asked = re.findall(r"^(?:About (\w+): )?\[([a-z-]+)\]", message, re.MULTILINE)
    assert asked == [("", "thick-truth"), ("maps", "mixed-polarity"), ("padded", "padded")]


def test_python_names_the_keywords_and_takes_a_given_protocol_as_the_answer(sample):
    truth, maps = write(sample, thick)
    with pytest.raises(edgestudio.InputError, match=r"(?s)protocol='pixel'.*thin_gt=True.*as_is='thick-truth'"):
        edgestudio.evaluate(truth, maps)
    given, kept = (
        edgestudio.evaluate(truth, maps, **answer) for answer in ({"protocol": "bsds"}, {"as_is": "thick-truth"})
    )
    assert given.scores == kept.scores and [note.code for note in given.notes] == ["thick-truth"]


@pytest.mark.parametrize("protocol", ["crack", "pixel"])
def test_thick_ground_truth_is_nothing_to_mention_under_its_own_protocols(cli, sample, protocol):
    assert cli.run(*write(sample, thick), "--protocol", protocol, *QUICK)["codes"] == []


def test_blank_ground_truth_does_not_outvote_the_rest():
    truth = [np.zeros((30, 30), bool) for _ in range(40)]
    for index in (0, 5, 9):
        truth[index][10:14] = True
    with pytest.raises(edgestudio.InputError, match="thick-truth"):
        edgestudio.evaluate(truth, [np.eye(30)] * 40)


@pytest.mark.parametrize("command", ["agreement", "tune"])
def test_the_other_commands_that_score_ask_too(cli, sample, command):
    for image, scene in sample.scenes.items():
        for annotator in (1, 2):
            save(sample.truth / f"{image}_{annotator}.png", np.roll(thick(scene), annotator))
    assert "[thick-truth]" in cli.refusal(command, "--gt", sample.truth, "--images", sample.images)


def test_a_stored_answer_holds_for_its_own_files_only(cli, sample, tmp_path):
    truth, maps = write(sample, thick, KINDS["class-numbers"][1])
    run = RunSpec("old", MapFiles(str(maps)), answered=("all",))
    write_project(Project(DataSpec(str(truth)), (run,), answered=("all",)), path := tmp_path / "p.edgestudio")
    assert len(cli.json("evaluate", path, *QUICK)["runs"]) == 1
    assert "About new: [class-numbers]" in cli.refusal("evaluate", path, "--pred", f"new={maps}")
    assert "[thick-truth]" in cli.refusal("evaluate", path, "--gt", truth / "*.png")


def test_the_command_in_a_report_holds_the_answers(cli, sample, tmp_path):
    truth, maps = write(sample, *KINDS["soft-truth"])
    project = only(tmp_path, "To repeat this")
    cli.run(truth, maps, project, "--as-is", "soft-truth", *QUICK, "--report", tmp_path / "r.html")
    assert "--as-is soft-truth" in (tmp_path / "r.html").read_text("utf-8")


def test_a_switch_that_is_given_both_ways_is_refused(cli, sample):
    assert "--thin takes one value" in cli.refusal("evaluate", *sample.options, "--thin", "--no-thin")


def test_a_value_that_a_detector_is_given_twice_is_refused(cli, sample):
    assert "sigma twice" in cli.refusal("evaluate", *sample.options, "--canny", "sigma=1,sigma=2")


def test_a_pattern_over_several_folders_does_not_pick_one_in_silence(cli, sample):
    for folder in ("one", "two"):
        for image, scene in sample.scenes.items():
            save(sample.runs / folder / f"{image}.png", scene.good)
    assert cli.questions(sample.gt, sample.runs / "*/*.png") == ["several-folders"]


def sigmoid(values):
    return 1 / (1 + np.exp(-values))


def with_stray(values, stray):
    values[3, 3:6] = stray
    return values


READ = {
    "strays above": (lambda pixels: with_stray(pixels / 255, 300), [], 0.005),
    "strays below": (lambda pixels: with_stray(pixels / 255, -7), [], 0),
    "strays among bytes": (lambda pixels: with_stray(pixels * 1.0, -9999), [], 0),
    "ringing bytes": (lambda pixels: np.where((np.roll(pixels, 1, 0) > 0) & (pixels == 0), -20.0, pixels), [], 0),
    "sigmoid twice": (lambda pixels: sigmoid(pixels / 255), [], 0.001),
    "sigmoid twice, in bytes": (lambda pixels: np.rint(255 * sigmoid(pixels / 255)).astype(np.uint8), [], 0.01),
    "sigmoid twice, dark": (lambda pixels: sigmoid(1 - pixels / 255), [], 0.001),
    "padded on two sides": (lambda pixels: np.pad(pixels, ((0, 8), (0, 0))), ["--crop", "top-left"], 0),
    "padded on four sides": (lambda pixels: np.pad(pixels, ((3, 4), (16, 16)), "reflect"), ["--crop", "centre"], 0),
}


@pytest.mark.parametrize("form", READ)
def test_a_form_with_one_reading_gives_the_clean_score(cli, sample, form):
    change, options, slack = READ[form]
    truth, maps = write(sample, edge_map=lambda scene, image: change(scene.good))
    clean = cli.run(truth, sample.good, "--thresholds", 6)["scores"]["ods"]
    assert cli.run(truth, maps, "--thresholds", 6, *options)["scores"]["ods"] == approx(clean, abs=slack)


def test_void_in_matlab_files_is_ignored_even_where_a_file_has_no_edge(cli, sample):
    void, sample.scenes["b2"].annotators[0][:] = ROWS > 100, False
    truth, maps = write(sample)
    sample.mat.mkdir()
    for image, scene in sample.scenes.items():
        savemat(sample.mat / f"{image}.mat", {"gt": np.where(void, 255, scene.annotators[0]).astype(np.uint8)})
    masked = cli.run(truth, maps, *QUICK, "--mask", save(sample.root / "void.png", ink(void)))
    assert cli.run(sample.mat, maps, *QUICK)["images"] == masked["images"]


def test_an_object_that_fills_most_of_its_image_is_still_the_foreground(cli, sample):
    large = ink(COLUMNS > 30)
    truth, maps = write(sample, filled, lambda scene, image: large if image == "b2" else filled(scene))
    save(truth / "b2.png", large)
    run = cli.run(truth, maps, "--protocol", "pixel", "--thresholds", 1)
    assert run["images"]["b2"] == [[np.count_nonzero(large)] * 4]


def test_every_default_case_gets_its_outcome(cli, data, monkeypatch):
    cases = json.loads((data / "default-cases/expected.json").read_text())
    assert len(cases) == 31
    for name, case in cases.items():
        monkeypatch.chdir(data / "default-cases" / name)
        outcome = cli("evaluate", *case["args"], "--json")
        if outcome.status or "like" not in case:
            assert (outcome.status, outcome.out) == (2, "") and case["ask"] in outcome.err, name
            continue
        (run,), slack = json.loads(outcome.out)["runs"], case.get("slack", 0.005)
        (plain,) = cli.json("evaluate", *case["like"])["runs"]
        assert run["scores"]["ods"] == approx(plain["scores"]["ods"], abs=slack), name
        assert "setting_f" not in case or run["setting"]["f"] == approx(plain["setting"]["f"], abs=slack), name
        if name != "depth-as-photo":  # its figure was recorded with a white of 65,535, which is no longer the default
            assert run["scores"]["ods"] == approx(case["ods"], abs=slack), name
