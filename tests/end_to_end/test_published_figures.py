"""The figures of the papers, of the Berkeley benchmark, and of an independent implementation of the protocol."""

import json

import numpy as np
import pytest
from pytest import approx

import edgestudio
from edgestudio.files.formats.benchmark_text import read_curve
from edgestudio.files.truth import read_truth

KEYS = ("ods", "ois", "ois_mean", "ap", "ap_voc11", "ap_area", "ap_steps")
SETTINGS = {
    "": (0.7565, 0.7712, 0.7792, 0.7783, 0.7442, 0.7827, 0.7822),
    "--annotators union": (0.4842, 0.4976, 0.4944, 0.3584, 0.3871, 0.3616, 0.3615),
    "--annotators majority": (0.6727, 0.7057, 0.7055, 0.6860, 0.6739, 0.6862, 0.6859),
    "--annotators each": (0.6512, 0.6667, 0.6649, 0.6515, 0.6298, 0.6531, 0.6528),
    "--protocol nyud": (0.7854, 0.8037, 0.8106, 0.8242, 0.8143, 0.8297, 0.8291),
    "--tolerance 2px": (0.6615, 0.6664, 0.6763, 0.6132, 0.6197, 0.6170, 0.6165),
    "--tolerance 0px": (0.2509, 0.2527, 0.2546, 0.1161, 0.1563, 0.1198, 0.1198),
    "--no-thin": (0.7237, 0.7326, 0.7430, 0.7331, 0.7255, 0.7331, 0.7331),
    "--matcher distance": (0.7943, 0.8093, 0.8166, 0.8336, 0.8231, 0.8437, 0.8429),
    "--matcher distance --annotators union --tolerance-base longer-side --no-thin": (
        (0.7449, 0.7692, 0.7747, 0.7776, 0.7380, 0.7807, 0.7803)
    ),
    "--thresholds 999": (0.7566, 0.7715, 0.7796, 0.7834, 0.7462, 0.7884, 0.7877),
    "--protocol ceval": (0.5698, 0.5802, 0.5876, 0.5781, 0.5627, 0.5680, 0.5680),
}


def headline(run):
    return [run["scores"][key] for key in ("ods", "ois", "ap")]


def test_hed_and_pidinet_on_bsds500(cli, data, tmp_path):
    truth, reference = data / "bsds500/groundTruth/test", data / "reference/hed-nms-eval"
    runs = ["--pred", data / "runs/hed-nms", "--pred", data / "runs/pidinet"]
    result = cli.json("evaluate", "--gt", truth, *runs, "--report", tmp_path)
    hed, pidinet = result["runs"]
    assert headline(hed) == approx([0.7888, 0.8058, 0.8100], abs=0.0003)
    assert hed["scores"]["r50"] == approx(0.897, abs=0.001)
    assert headline(pidinet) == approx([0.8066, 0.8228, 0.8345], abs=0.001)
    assert (hed["nms"], pidinet["nms"], hed["notes"], pidinet["notes"]) == ("none", "hed", [], [])
    assert result["differences"][0]["ods"]["low"] > 0

    ours = np.array(list(hed["images"].values()))
    theirs = np.array([np.loadtxt(reference / f"{image}_ev1.txt")[:, 1:] for image in hed["images"]])
    assert ours.shape == (200, 99, 4)
    assert np.array_equal(ours[..., 1::2], theirs[..., 1::2])
    assert (ours[..., 0] >= theirs[..., 0]).all()

    exported = np.loadtxt(tmp_path / "hed-nms/eval_bdry.txt")
    assert exported == approx(np.loadtxt(reference / "eval_bdry.txt"), abs=0.001)
    curve, totals = read_curve(tmp_path / "hed-nms"), ours.sum(axis=0)
    assert list(curve.recall) == (totals[:, 0] / totals[:, 1]).tolist()
    assert [curve.ods, curve.ois, curve.ap] == headline(hed)


@pytest.mark.parametrize("form", ["png", "ucm2"])
def test_the_benchmarks_own_example(cli, data, form):
    folder = data / "reference/bsds-bench"
    run = cli.run(folder / "groundTruth", folder / form, "--thresholds", 5)
    assert headline(run) == approx([0.7046, 0.7087, 0.3076], abs=0.0005)
    assert run["notes"] == []


@pytest.mark.parametrize("options", SETTINGS)
def test_each_setting_on_the_first_twenty_images(cli, data, tmp_path, options):
    truth = tmp_path / "twenty.lst"
    truth.write_text("\n".join(sorted(map(str, (data / "bsds500/groundTruth/test").glob("*.mat")))[:20]))
    run = data / "runs" / ("pidinet" if "ceval" in options else "hed-nms")
    scores = cli.run(truth, run, *options.split())["scores"]
    assert [scores[key] for key in KEYS] == approx(SETTINGS[options], abs=0.0005)
    if not options:
        assert (scores["r50"], scores["bep"]) == approx((0.8764, 0.7546), abs=0.0005)


def test_annotator_agreement(cli, data):
    agreement = cli.json("agreement", "--gt", data / "bsds500/groundTruth/test")
    assert [agreement[key] for key in ("f", "recall", "precision")] == approx([0.803, 0.7235, 0.9014], abs=0.001)
    assert agreement["notes"] == []


def test_canny(cli, data):
    folders = ["--images", data / "bsds500/images/test", "--gt", data / "bsds500/groundTruth/test"]
    (run,) = cli.json("evaluate", *folders, "--canny", "sigma=2.5,ratio=0.5")["runs"]
    assert run["scores"]["ods"] == approx(0.611, abs=0.002)


def test_every_saved_form_gets_its_outcome(cli, data):
    cases = data / "cases"
    clean = {"gt": cases / "clean/gt", "pred": cases / "clean/pred"}
    clean_run = cli.run(**clean)
    outcomes = json.loads((cases / "expected.json").read_text())
    assert (len(outcomes), clean_run["notes"]) == (19, [])
    for name, outcome in outcomes.items():
        gt, pred = (clean | {name.partition("-")[0]: cases / name}).values()
        if outcome.startswith("refuse:"):
            assert outcome[7:] in cli.refusal("evaluate", "--gt", gt, "--pred", pred), name
            continue
        if name in ("gt-averaged", "gt-thick"):
            assert outcome[5:] in cli.questions(gt, pred), name
            continue
        run = cli.run(gt, pred)
        assert run["codes"] == outcome.split("note:")[1:], name
        if outcome.startswith("same"):
            assert run["scores"]["ods"] == approx(clean_run["scores"]["ods"], abs=0.002), name


def test_pascal(cli, data):
    folder = data / "other/pascal"
    run = cli.run(folder / "PASCAL val2012 subset refined GT", folder / "RCN_results_on_PASCAL_val")
    assert (headline(run), run["codes"]) == (approx([0.7912, 0.7944, 0.6964], abs=0.001), [])


@pytest.mark.parametrize(
    ("variant", "figures", "is_short"),
    [("fused", [0.8743, 0.8842, 0.9236], False), ("gf", [0.8978, 0.9165, 0.0906], True)],
)
def test_deepcrack(cli, data, variant, figures, is_short):
    folder = data / "other/deepcrack"
    run = cli.run(folder / "*_label_viz.png", folder / f"*_{variant}.png", "--protocol", "crack", "--ap-form", "bsds")
    assert (headline(run), run["codes"]) == (approx(figures, abs=0.001), [])
    assert ("short-curve" in [flag["code"] for flag in run["curve_flags"]]) == is_short


def test_deepcracks_one_folder_is_seven_runs(cli, data):
    folder = data / "other/deepcrack"
    result = cli.json("evaluate", "--gt", folder / "*_label_viz.png", "--pred", folder, "--protocol", "crack")
    assert [run["name"].split()[-1] for run in result["runs"]] == ["fused", "gf", *(f"side{n}" for n in range(1, 6))]


def test_udeds_two_forms_hold_the_same_pixels(cli, data):
    folder = data / "other/uded"
    for png in sorted((folder / "gt").iterdir()):
        assert np.array_equal(read_truth(png)[0].edges, read_truth(folder / "gt_mat" / f"{png.stem}.mat")[0].edges)
    (run,) = cli.json("evaluate", "--gt", folder / "gt", "--images", folder / "imgs", "--sobel")["runs"]
    assert (run["image_count"], run["annotator_range"]) == (6, [1, 1])


def test_crackforests_outlines_raise_a_question(cli, data):
    folder = data / "other/crackforest"
    command = ["evaluate", "--gt", folder / "groundTruth", "--images", folder / "image", "--sobel"]
    assert "--gt-label 2" in cli.refusal(*command)
    answers = ["--as-is", "outline-truth"], ["--gt-label", 2, "--protocol", "crack"]
    runs = [cli.json(*command, *more)["runs"][0] for more in answers]
    assert [run["image_count"] for run in runs] == [5, 5]
    assert ["outline-truth" in [note["code"] for note in run["notes"]] for run in runs] == [True, False]


@pytest.mark.parametrize(("run", "nms"), [("hed-nms", "none"), ("pidinet", "hed")])
def test_no_clean_image_draws_a_note_on_its_own(data, run, nms):
    for truth in sorted((data / "bsds500/groundTruth/test").glob("*.mat")):
        pred = data / "runs" / run / f"{truth.stem}.png"
        result = edgestudio.evaluate(truth, pred, thresholds=2, cache=False)
        assert (result.protocol.nms, {note.code for note in result.notes} - {"nms-unsure"}) == (nms, set()), pred


def test_every_field_case_gets_its_outcome(cli, data, monkeypatch):
    cases = json.loads((data / "field-cases/expected.json").read_text())
    true_of_them = {"binary", "lossy"}
    assert len(cases) == 25
    for name, case in cases.items():
        monkeypatch.chdir(data / "field-cases" / name)
        if "refuse" in case:
            assert case["refuse"] in cli.refusal("evaluate", *case["args"]).rpartition(".jpg")[2], name
            continue
        if case.get("note") in ("mask-hides-truth", "outlined-polygons"):  # superseded by the default cases
            continue
        (run,) = cli.json("evaluate", *case["args"])["runs"]
        codes = {note["code"] for note in run["notes"]}
        assert "note" not in case or case["note"] in codes, name
        if "like" in case:
            (plain,) = cli.json("evaluate", *case["like"])["runs"]
            assert run["scores"]["ods"] == approx(case["ods"], abs=0.005), name
            assert run["scores"]["ods"] == approx(plain["scores"]["ods"], abs=0.005), name
            assert codes - {case.get("note")} == {note["code"] for note in plain["notes"]}, name
        else:
            assert codes - {case["note"]} <= true_of_them, name
