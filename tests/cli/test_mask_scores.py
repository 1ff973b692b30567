"""Thick ground truth under the protocols for masks: their form of AP, and the scores of crack and vessel papers."""

import csv
import json
import shutil

import cv2
import numpy as np
import pytest
from pytest import approx

import edgestudio
from edgestudio.core.protocol import preset
from edgestudio.project.setups import TableSetup
from edgestudio.project.storage.project_file import read_project
from edgestudio.report.tables.arranging import paper_table
from edgestudio.report.tables.sheets import sheet_from_json
from tests.support.samples import load, save


@pytest.fixture
def masks(tmp_path):
    """Four thick lines. `sure` is nearly binary and nearly right, `unsure` is blurred and noisy, `hard` is binary."""
    random = np.random.default_rng(0)
    for number in range(4):
        truth = cv2.line(np.zeros((40, 48), np.uint8), (4, 6 + 2 * number), (44, 30 - number), 255, 4)
        noise = random.random(truth.shape)
        sure = np.where((truth > 0) ^ (noise < 0.01), 250 + 5 * noise, 3 * noise)
        unsure = cv2.GaussianBlur(truth, (0, 0), 3) * 0.6 + 100 * noise**3
        for name, pixels in (("gt", truth), ("sure", sure), ("unsure", unsure), ("hard", np.roll(truth, 1, 0))):
            save(tmp_path / name / f"{number}.png", pixels.astype(np.uint8))
    (tmp_path / "tags.csv").write_text("image,eye\n0,left\n1,left\n2,left\n")
    return tmp_path


def arguments(folder, *runs, protocol="pixel"):
    predictions = (f"--pred={folder / run}" for run in runs)
    return "evaluate", "--gt", folder / "gt", "--protocol", protocol, "--thresholds", 5, *predictions


def test_vessels_get_the_scores_of_their_definitions(cli, data):
    folder = data / "masks/vessels"
    for name, expected in json.loads((folder / "expected.json").read_text()).items():
        run = cli.run(folder / "truth", folder / name, "--protocol", "pixel", "--overlap")
        assert {key: (run["scores"] | run["overlap"])[key] for key in expected} == approx(expected, abs=0.002)


@pytest.mark.parametrize("protocol", ["crack", "pixel"])
def test_intervals_differences_and_slices_have_the_protocols_form_of_ap(cli, masks, protocol):
    result = cli.json(*arguments(masks, "unsure", "sure", protocol=protocol), "--tags", masks / "tags.csv")
    (unsure, sure), (difference,) = result["runs"], result["differences"]
    assert sure["slices"] and "short-curve" not in [flag["code"] for flag in sure["curve_flags"]]
    for scored in (sure, *sure["slices"]):
        span = scored["intervals"]["ap"]
        assert 0.85 < span["low"] <= scored["scores"]["ap"] == scored["scores"]["ap_area"] <= span["high"]
    gap = sure["scores"]["ap"] - unsure["scores"]["ap"]
    assert difference["ap"]["low"] <= difference["ap"]["value"] == gap <= difference["ap"]["high"]


def test_python_has_the_protocols_form_of_ap(cli, masks):
    sure, unsure = (edgestudio.evaluate(masks / "gt", masks / run, "pixel", thresholds=5) for run in ("sure", "unsure"))
    meter = edgestudio.Evaluator("pixel", thresholds=5)
    for path in (masks / "sure").iterdir():
        meter.update(load(path) / 255, load(masks / "gt" / path.name))
    assert meter.compute().ap == sure.ap == sure.scores.ap_area
    (difference,) = cli.json(*arguments(masks, "unsure", "sure"))["differences"]
    assert vars(edgestudio.compare(sure, unsure).ap) == approx(difference["ap"])


def test_a_binary_run_has_no_ap_and_no_difference_in_ap(cli, masks):
    command = *arguments(masks, "sure", "hard"), "--tags", masks / "tags.csv"
    result = cli.json(*command, f"--report={masks / 's.csv'}")
    hard, (difference,) = result["runs"][1], result["differences"]
    for scored in (hard, *hard["slices"]):
        assert scored["scores"]["ap"] is scored["scores"]["ap_area"] is scored["intervals"]["ap"] is None
    assert difference["ap"] is None and not difference["significant"]["ap"] and difference["ods"]
    rows = {row["run"]: row for row in csv.DictReader((masks / "s.csv").read_text("utf-8-sig").splitlines())}
    assert (rows["hard"]["ap"], float(rows["hard"]["ods_mean"])) == ("", hard["scores"]["ods_mean"])
    assert next(line for line in cli.text(*command).splitlines() if "hard − sure" in line).rstrip().endswith("–")


def test_in_python_a_binary_run_has_no_ap_and_no_crispness(masks):
    sure, hard = (edgestudio.evaluate(masks / "gt", masks / run, "pixel", thresholds=5) for run in ("sure", "hard"))
    assert hard.ap is edgestudio.compare(sure, hard).ap is None
    assert hard.scores.crispness is None and sure.scores.crispness
    assert "ap" not in hard.to_dict() and "ap=None" in repr(hard)
    meter = edgestudio.Evaluator("pixel", thresholds=5)
    meter.update(load(masks / "hard/0.png") / 255, load(masks / "gt/0.png"))
    assert meter.compute().ap is meter.compute().scores.crispness is None


def test_seeds_of_binary_runs_have_no_mean_ap(cli, masks):
    for seed, source in enumerate(("gt", "hard")):
        shutil.copytree(masks / source, masks / f"seed{seed}")
    (group,) = cli.json(*arguments(masks), "--runs", masks / "seed{seed}")["groups"]
    assert group["mean"]["ap"] is group["std"]["ap"] is None and group["std"]["ods"] > 0


@pytest.mark.parametrize(("tolerance", "form"), [(2, "area"), (3, "bsds")])
def test_an_earlier_project_of_the_crack_protocol_is_still_that_protocol(tmp_path, tolerance, form):
    settings = {"nms": "none", "thin": False, "matcher": "distance", "tolerance": tolerance, "tolerance_base": "pixels"}
    stored = {"application": "EdgeStudio", "format": 2, "protocol": settings}
    (tmp_path / "p.edgestudio").write_text(json.dumps(stored))
    expected = preset("crack").with_settings(tolerance=f"{tolerance}px", ap_form=form)
    assert read_project(tmp_path / "p.edgestudio")[0].protocol == expected


def test_miou_is_at_the_best_common_threshold_unless_one_is_given(masks):
    def miou(**at):
        return edgestudio.evaluate(masks / "gt", masks / "unsure", "pixel", thresholds=3, overlap=True, **at).overlap

    given = [miou(at=at) for at in (0.25, 0.5, 0.75)]
    assert miou()["miou"] == max(scores["miou"] for scores in given) > min(scores["miou"] for scores in given)
    assert miou()["aiu"] == approx(np.mean([scores["iou"] for scores in given]))


def test_a_perfect_mask_has_a_bf_of_1_at_0_px(cli, masks):
    options = "--protocol=crack", "--tolerance=0px", "--overlap"
    overlap = cli.run(masks / "gt", shutil.copytree(masks / "gt", masks / "copy"), *options)["overlap"]
    assert [overlap[key] for key in ("bf", "miou", "aiu", "distance", "hd95")] == [1, 1, 1, 0, 0]


def test_a_papers_table_takes_the_least_distance_as_the_best(cli, masks):
    result = cli.json(*arguments(masks, "sure", "hard"), "--overlap")
    table = paper_table([sheet_from_json("", result)], TableSetup(columns=("distance",), percent=True))
    (best,) = [line.cells[0].text for line in table.lines if line.cells[0].rank == 0]
    assert best == f"{min(run['overlap']['distance'] for run in result['runs']):.2f}"


@pytest.mark.parametrize("size", [(24, 20), (120, 100)])
def test_a_resized_binary_mask_stays_one_point(cli, masks, size):
    for path in (masks / "hard").iterdir():
        save(path, cv2.resize(load(path), size, interpolation=cv2.INTER_NEAREST_EXACT))
    run = cli.run(masks / "gt", masks / "hard", "--protocol", "pixel", "--resize")
    assert all(counts == counts[:1] * 255 for counts in run["images"].values())
    assert run["scores"]["ods"] > 0.7


def test_a_thin_binary_line_survives_shrinking():
    truth, edges = np.zeros((40, 40), np.uint8), np.zeros((80, 80), np.uint8)
    cv2.line(truth, (3, 5), (35, 28), 255)
    cv2.line(edges, (6, 10), (70, 56), 255)
    assert edgestudio.evaluate(truth, edges, tolerance="1.5px", resize=True).scores.ods_recall > 0.9


def test_thick_ground_truth_gets_a_row_for_the_pixel_protocol(cli, masks):
    options = "--protocol", "bsds", "--nms", "hed", "--thresholds", 3, "--sensitivity"
    rows = {row["label"]: row["scores"] for row in cli.run(masks / "gt", masks / "sure", *options)["sensitivity"]}
    assert rows["protocol pixel"] == cli.run(masks / "gt", masks / "sure", "--protocol", "pixel")["scores"]


def test_the_advice_for_thick_ground_truth_is_a_protocol_and_not_nms(cli, masks):
    command = *arguments(masks, "sure", protocol="bsds"), "--nms", "hed", "--diagnose"
    assert "NMS radius" not in (text := cli.text(*command)) and "crack or pixel protocol" in text
    assert "NMS radius" in cli.text(*command, "--thin-gt")


def test_with_classes_the_slices_include_agreement(cli, tmp_path):
    for number in range(4):
        labels = np.zeros((40, 48), np.uint8)
        labels[5:15, 5:20], labels[22:34, 8:30] = 1, 2
        other = np.where(np.arange(48) < 28 - 6 * number, labels, 0).astype(np.uint8)
        for folder, pixels in (("gt/anna", labels), ("gt/ben", other), ("pred", labels)):
            save(tmp_path / folder / f"{number}.png", pixels)
    run = cli.run(tmp_path / "gt", tmp_path / "pred", "--classes", "all", "--pred-regions", "--slices")
    assert [part["images"] for part in run["slices"] if part["column"] == "agreement"] == [["3"], ["2"], ["1"], ["0"]]
