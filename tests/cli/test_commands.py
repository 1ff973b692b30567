import json
import re
import signal
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

from edgestudio.core.edges.nms import apply_nms
from edgestudio.core.metrics.error_kinds import KINDS
from tests.support.samples import COMMAND, load, write_set


def test_the_json_has_its_promised_keys(cli, sample):
    result = cli.json("evaluate", *sample.options, "--diagnose", "--at", 0.123)
    run, _ = result["runs"]
    assert (result["format"], len(result["thresholds"]), result["protocol"]["tolerance_pixels"]) == (1, 99, [1.5, 1.5])
    assert [(one["name"], one["nms"]) for one in result["runs"]] == [("good", "none"), ("poor", "hed")]
    assert set(run["scores"]) >= {"ods", "ods_threshold", "ods_precision", "ods_recall", "ods_on_grid", "ois", "bep"}
    assert set(run["scores"]) >= {"ois_mean", "ap", "ap_voc11", "ap_area", "ap_steps", "r50", "crispness"}
    assert {kind: set(cost) for kind, cost in run["errors"].items()} == {k: {"false", "missed", "gain"} for k in KINDS}
    found, truth, hits, predicted = np.sum(list(run["images"].values()), axis=0)[11]
    assert (run["at"]["precision"], run["at"]["recall"]) == approx((hits / predicted, found / truth))


@pytest.mark.parametrize("options", [[], ["--annotators", "each"], ["--matcher", "distance"]])
def test_the_diagnosis_adds_up_to_the_counts(cli, sample, options):
    run = cli.run(sample.gt, sample.poor, "--diagnose", "--tolerance", "2px", *options)
    index = round(run["scores"]["ods_on_grid_threshold"] * 100) - 1
    found, truth, hits, predicted = np.sum(list(run["images"].values()), axis=0)[index]
    sums = [sum(cost[side] for cost in run["errors"].values()) for side in ("false", "missed")]
    assert sums == [predicted - hits, truth - found]


def test_a_run_against_itself_has_an_interval_of_no_width(cli, sample):
    (difference,) = cli.json("evaluate", "--gt", sample.gt, *["--pred", f"same={sample.poor}"] * 2)["differences"]
    assert [difference[key] for key in ("ods", "ois", "ap")] == [{"value": 0, "low": 0, "high": 0}] * 3


def test_the_table_shows_scores_protocol_and_differences(cli, sample):
    text, ods = cli.text("evaluate", *sample.options), cli.run(sample.gt, sample.good)["scores"]["ods"]
    assert all(part in text for part in (f"{ods:.3f}", "poor − good", "(1.5 px)", "4 images, 2 annotators each"))


def test_each_row_of_the_sensitivity_table_is_that_settings_score(cli, sample):
    rows = {row["label"]: row["scores"] for row in cli.run(sample.gt, sample.poor, "--sensitivity")["sensitivity"]}
    for label in ("matcher distance", "annotators union", "NMS rcf", "NMS none", "tolerance 2px"):
        assert rows[label] == cli.run(sample.gt, sample.poor, *f"--{label.lower()}".split())["scores"]


def test_options_override_a_preset(cli, sample):
    protocol = cli.json("evaluate", *sample.options, "--protocol", "crack", "--tolerance", "0.01")["protocol"]
    assert [protocol[key] for key in ("name", "matcher", "tolerance_base")] == ["custom", "distance", "diagonal"]


def test_canny_with_low_and_high_scores_that_very_setting(cli, sample):
    (run,) = cli.json("evaluate", *sample.options[:4], "--canny", "sigma=1,low=30,high=60")["runs"]
    assert (run["setting"]["low"], run["setting"]["f"]) == (30, approx(run["scores"]["ods"], abs=0.02))


def test_tune_finds_a_setting_and_says_where_it_was_tuned(cli, sample):
    assert "images that it was tuned on" in cli.text("tune", *sample.options[:4])
    halves = "--gt", sample.gt / "[ab]*.mat", "--test-gt", sample.gt / "[cd]*.mat"
    tuned = cli.json("tune", "--images", sample.images, "--test-images", sample.images, *halves)
    assert tuned["tuned"]["f"] == approx(max(trial["f"] for trial in tuned["trials"]), abs=0.005)
    assert [[note["code"] for note in tuned[side]["notes"]] for side in ("tuned", "test")] == [["tuned-here"], []]
    alone = cli.json("evaluate", "--images", sample.images, "--gt", halves[3], "--detector", tuned["detector"])
    assert tuned["test"]["scores"] == alone["runs"][0]["scores"]


def test_nms_writes_each_map(cli, sample):
    cli.text("nms", sample.poor, sample.out, "--nms", "rcf")
    for image, scene in sample.scenes.items():
        assert np.array_equal(load(sample.out / f"{image}.png"), apply_nms(scene.poor, "rcf"))
    assert "never written to" in cli.refusal("nms", sample.poor, sample.poor)


def test_the_demo_scores_as_its_readme_says(cli, tmp_path, monkeypatch):
    (command,) = [line for line in cli.text("demo", tmp_path).splitlines() if "evaluate" in line]
    monkeypatch.chdir(tmp_path)
    runs = cli.json(*command.split()[1:])["runs"]
    assert [(run["nms"], run["notes"], 0.6 < run["scores"]["ods"] < 0.95) for run in runs] == [
        ("none", [], True),
        ("hed", [], True),
    ]
    cli.text(*command.split()[1:], "--report", "figure.svg")
    assert "Simulated annotators" in (tmp_path / "figure.svg").read_text()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--pred", "nowhere"], "nowhere does not exist"),
        (["--at", "50"], "out of range"),
        (["--tolerance", "2"], "2px"),
        (["--canny", "sigma=99"], "sigma"),
        (["nothing.edgestudio"], "Cannot read nothing.edgestudio"),
    ],
)
def test_bad_options_are_refused(cli, sample, options, cause):
    assert cause in cli.refusal("evaluate", *sample.options, *options)


@pytest.fixture
def coco(tmp_path):
    box = {"image_id": 1, "category_id": 5, "bbox": [0, 0, 10, 10]}
    truth = {"images": [{"id": 1}], "categories": [{"id": 5, "name": "cat"}], "annotations": [box]}
    (tmp_path / "gt.json").write_text(json.dumps(truth))

    def command(**changes):
        (tmp_path / "pred.json").write_text(json.dumps([box | {"score": 0.9, "bbox": [0, 0, 10, 6]} | changes]))
        return "boxes", "--gt", tmp_path / "gt.json", "--pred", tmp_path / "pred.json"

    return command


def test_boxes(cli, coco, tmp_path):
    assert [cli.json(*coco(), "--iou", iou)["map_area"] for iou in (0.5, 0.7)] == [1, 0]
    cli.text(*coco(), "--report", tmp_path / "boxes.svg")
    assert "[AP=1.000] cat" in (tmp_path / "boxes.svg").read_text()


@pytest.mark.parametrize("change", [{"image_id": 2}, {"category_id": 6}, {"bbox": [0, 0, -1, 1]}, {"score": None}])
def test_bad_boxes_are_refused(cli, coco, change):
    assert next(iter(change)) in cli.refusal(*coco(**change))


@pytest.mark.skipif(sys.platform != "linux", reason="/dev/full is Linux's")
def test_a_full_disk_under_standard_output_gets_a_message(sample):
    with Path("/dev/full").open("w") as full:
        finished = subprocess.run([*COMMAND, "evaluate", *sample.options], stdout=full, stderr=subprocess.PIPE)
    assert finished.stderr.startswith(b"Error: [Errno 28] No space left")
    assert finished.returncode


@pytest.mark.skipif(sys.platform == "win32", reason="SIGINT cannot be sent there")
def test_ctrl_c_ends_a_batch_quietly(tmp_path, home):
    sample = write_set(tmp_path, [f"image{number}" for number in range(60)])
    arguments = ["evaluate", *sample.options, "--sensitivity", "--thresholds", "9999"]
    listening = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # a background job inherits "ignore"
    with subprocess.Popen([*COMMAND, *arguments], stderr=subprocess.PIPE, text=True, preexec_fn=listening) as process:
        while not (home / "cache/results").exists() and process.poll() is None:
            time.sleep(0.01)
        process.send_signal(signal.SIGINT)
        assert (process.communicate(timeout=30)[1].strip(), process.returncode) == ("Interrupted.", 130)


def test_the_other_forms_of_ap_are_printed_on_request(cli, sample):
    arguments = "evaluate", "--gt", sample.gt, "--pred", sample.good
    assert "AP 11-point" not in cli.text(*arguments)
    assert "AP 11-point" in cli.text(*arguments, "--all-scores")


def test_help_lists_each_option_once_under_a_heading(cli):
    sections = dict(section.split(":\n", 1) for section in cli.text("evaluate", "--help").split("\n\n")[2:])
    found = [
        (option, heading) for heading, text in sections.items() for option in re.findall(r"\n  (--[\w-]+)", f"\n{text}")
    ]
    assert len(dict(found)) == len(found) > 50
    assert {("--pred", "Runs"), ("--tolerance", "Protocol"), ("--resize", "How predictions are read")} <= set(found)
