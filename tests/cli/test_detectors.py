import json

import cv2
import numpy as np
import pytest
from onnx import helper
from pytest import approx

from edgestudio.evaluation.engine import tasks
from edgestudio.evaluation.engine.batch import BYTES_A_PIXEL, Batch
from edgestudio.evaluation.engine.memory import available_memory
from tests.support.models import save_edge_model, save_model
from tests.support.samples import load, save


def scored(cli, sample, *options):
    (run,) = cli.json("evaluate", "--gt", sample.gt, "--images", sample.images, *options)["runs"]
    return run | {"codes": [note["code"] for note in run["notes"]]}


def test_a_pipeline_scores_as_the_maps_that_detect_writes(cli, sample):
    text = "median:size=3 | sobel:sigma=1 | min-area:pixels=30"
    run = scored(cli, sample, "--detector", f"mine={text}")
    cli.text("detect", "--images", sample.images, "--detector", text, sample.out)
    assert run["name"] == "mine" and run["scores"]["ods"] == approx(
        cli.run(sample.gt, sample.out, "--nms", "hed")["scores"]["ods"], abs=0.01
    )
    soft = load(sample.out / "a1.png")
    cli.text("detect", "--images", sample.images, "--detector", text, "--at", 0.1, sample.out)
    assert np.array_equal(load(sample.out / "a1.png"), np.where(soft > 25, 255, 0))
    assert "inputs" in cli.refusal("detect", "--images", sample.images, "--detector", text, sample.images)


def test_tune_searches_only_what_the_text_leaves_unset(cli, sample):
    tuned = cli.json("tune", *sample.options[:4], "--detector", "median:size=3 | sobel")
    assert len(tuned["trials"]) > 1 and all("size=3 " in trial["detector"] for trial in tuned["trials"])
    assert tuned["tuned"]["f"] == approx(max(trial["f"] for trial in tuned["trials"]))
    assert scored(cli, sample, "--detector", tuned["detector"])["setting"]["f"] == tuned["tuned"]["f"]


def test_a_12_bit_photo_under_the_white_of_16_draws_a_note(cli, sample):
    plain = scored(cli, sample, "--detector", "canny:precision=float")
    for image, scene in sample.scenes.items():
        save(sample.images / f"{image}.png", scene.photo * np.uint16(16))
    assert "dim-photo" in scored(cli, sample, "--canny", "white=65535")["codes"]
    deep = scored(cli, sample, "--detector", "canny:precision=float")
    assert deep["codes"] == ["white-level"] and deep["scores"]["ods"] == approx(plain["scores"]["ods"], abs=0.005)


@pytest.mark.parametrize("size", [("height", "width"), (120, 160), (48, 64)])
def test_a_model_gives_its_own_map_padded_whole_or_in_tiles(cli, sample, tmp_path, size):
    model = save_edge_model(tmp_path / "m.onnx", size)
    cli.text("detect", "--images", sample.images, "--model", model, "--model-input", "bytes", sample.out)
    green = sample.scenes["a1"].photo[..., 1].astype(np.float32)
    logits = 0.02 * np.hypot(cv2.Sobel(green, -1, 1, 0), cv2.Sobel(green, -1, 0, 1)) - 4
    assert np.abs(load(sample.out / "a1.png") - 255 / (1 + np.exp(-logits)))[1:-1, 1:-1].max() < 0.51


def test_a_models_input_is_found_and_its_bytes_are_the_cache_key(cli, sample, tmp_path):
    model = save_edge_model(tmp_path / "m.onnx")
    found = scored(cli, sample, "--model", model)
    wrong = scored(cli, sample, "--model", model, "--model-input", "unit", "--model-output", "fused")
    assert "model-input" in found["codes"] and found["scores"]["ods"] > wrong["scores"]["ods"] + 0.2
    save_edge_model(model, bias=-2)
    assert scored(cli, sample, "--model", model)["images"] != found["images"]
    assert "--model-input" in cli.refusal("detect", "--images", sample.images, "--model", model, sample.out)


def test_what_is_no_model_of_images_is_refused(cli, sample, tmp_path):
    def refusal(model, *options):
        return cli.refusal("evaluate", *sample.options[:4], "--model", model, *options)

    same, pool = (
        [helper.make_node("Identity", ["image"], ["out"])],
        [helper.make_node("GlobalMaxPool", ["image"], ["out"])],
    )
    (tmp_path / "text.onnx").write_text("weights")
    assert "not an ONNX model" in refusal(tmp_path / "text.onnx")
    assert "does not take one image" in refusal(save_model(tmp_path / "a.onnx", same, (1, 9), {"out": (1, 9)}))
    assert "not one edge map" in refusal(save_model(tmp_path / "b.onnx", pool, (1, 3, 8, 8), {"out": (1, 3, 1, 1)}))
    assert "not one edge map" in refusal(
        save_model(tmp_path / "c.onnx", same, (1, 3, "h", "w"), {"out": (1, 3, "h", "w")})
    )
    assert "side, fused" in refusal(save_edge_model(tmp_path / "d.onnx"), "--model-output", "7")


def test_teaching_is_repeatable_and_says_where_it_flatters(cli, sample, tmp_path):
    one, two = tmp_path / "one.edgemodel", tmp_path / "two.edgemodel"
    for path in (one, two):
        cli.text("teach", "--images", sample.images, "--gt", next(sample.gt.glob("a1*")), path)
    run = scored(cli, sample, "--model", one)
    assert one.read_bytes() == two.read_bytes() and run["scores"]["ods"] > 0.8
    assert [(note["code"], note["files"]) for note in run["notes"]] == [("tuned-here", ["a1"])]
    document = json.loads(one.read_text())
    for change, cause in (({"format": 2}, "newer"), ({"trees": document["trees"][:-900]}, "damaged")):
        two.write_text(json.dumps(document | change))
        assert cause in cli.refusal("evaluate", *sample.options[:4], "--model", two)


def test_a_detector_run_has_as_many_workers_as_fit(cli, sample, monkeypatch):
    counts, thread_count = [], Batch.thread_count
    monkeypatch.setattr("edgestudio.evaluation.engine.batch.available_memory", lambda: 2 * 120 * 160 * BYTES_A_PIXEL)
    monkeypatch.setattr(Batch, "thread_count", lambda self: counts.append(thread_count(self)) or counts[-1])
    scored(cli, sample, "--canny", "sigma=2", "--workers", 8)
    assert counts[-1] == 2


def test_running_out_of_memory_is_a_message(cli, sample, monkeypatch):
    monkeypatch.setattr(tasks, "prepare", lambda *_: np.empty(1 << 60, np.uint8))
    assert "a1.png needs more memory" in cli.refusal("evaluate", *sample.options[:4], "--sobel", "--workers", 1)


@pytest.mark.parametrize(
    ("group", "folder", "limit", "used"),
    [
        ("0::/job/step", "job", "memory.max", "anon"),
        ("4:memory:/job/step", "memory/job", "memory.limit_in_bytes", "total_rss"),
    ],
)
def test_a_containers_or_a_jobs_quota_counts(tmp_path, monkeypatch, group, folder, limit, used):
    inside = f"sys/fs/cgroup/{folder}"
    for name, text in {
        "proc/self/cgroup": group,
        f"{inside}/{limit}": "5000\n",
        f"{inside}/memory.stat": f"file 900\n{used} 2000\n",
    }.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    assert available_memory(tmp_path) == 3000
    monkeypatch.setenv("SLURM_MEM_PER_NODE", "1")
    assert available_memory(tmp_path) < 0


def test_a_pipeline_holds_on_real_cracks(cli, data):
    reading = "--images", data / "cracks/images", "--gt", data / "cracks/test", "--gt-label", 2, "--protocol", "crack"
    pipeline = "flatten:sigma=25 | ridge:sigma=3 | min-area:pixels=200"
    (run,) = cli.json("evaluate", *reading, "--detector", pipeline)["runs"]
    assert run["scores"]["ods"] >= 0.76


def test_median_with_lab_canny_on_bsds500(cli, data):
    sets = "--images", data / "bsds500/images/test", "--gt", data / "bsds500/groundTruth/test/1*.mat"
    (run,) = cli.json("evaluate", *sets, "--detector", "median:size=7 | canny:sigma=2,ratio=0.5,channel=lab")["runs"]
    assert run["image_count"] == 82 and run["scores"]["ods"] >= 0.63


@pytest.mark.parametrize(
    ("short", "text"), [(["--canny", "sigma=1"], "canny:sigma=1"), (["--sobel"], "sobel"), (["--prewitt"], "prewitt")]
)
def test_the_short_flags_are_spellings_of_detector(cli, sample, short, text):
    for image, scene in sample.scenes.items():
        save(sample.images / f"{image}.png", scene.photo * np.uint16(16))
    assert scored(cli, sample, *short) == scored(cli, sample, "--detector", text)
