import shutil
from pathlib import Path

import numpy as np
import pytest

import edgestudio
from tests.support.samples import load, save

RELEASED = Path(__file__).parents[1] / "released"


def teach(cli, sample, path, *options):
    return cli.json("teach", *sample.options[:4], "--network", "resnet18", "--protocol", "crack", *options, path)


def test_the_estimate_is_the_score_that_the_taught_photos_get(cli, sample, hub):
    taught = teach(cli, sample, sample.root / "net.onnx")
    (run,) = cli.json("evaluate", *sample.options[:4], "--protocol", "crack", "--model", taught["file"])["runs"]
    assert run["setting"] == pytest.approx({key: taught["held_out"][key] for key in ("precision", "recall", "f")})
    assert taught["threshold"] == taught["held_out"]["threshold"] and taught["held_out"]["f"] > 0.9
    assert [note["files"] for note in run["notes"] if note["code"] == "held-out"] == [list(sample.scenes)]


def test_what_is_learnt_by_heart_does_not_count_even_in_a_copy_of_the_photo(cli, tmp_path):
    for name, seed in (("a", 0), ("copy of a", 0), ("b", 1)):
        random = np.random.default_rng(seed)
        save(tmp_path / f"photos/{name}.png", random.integers(0, 256, (40, 40), np.uint8))
        save(tmp_path / f"truth/{name}.png", (random.random((40, 40)) < 0.01).astype(np.uint8) * 255)
    data, model = (
        ("--images", tmp_path / "photos", "--gt", tmp_path / "truth", "--protocol", "pixel"),
        "noise.edgemodel",
    )
    held_out = cli.json("teach", *data, tmp_path / model)["held_out"]
    cli.text("detect", *data[:2], "--model", tmp_path / model, tmp_path / "maps")
    (scored,) = cli.json("evaluate", *data, "--model", tmp_path / model)["runs"]
    by_heart = cli.run(tmp_path / "truth", tmp_path / "maps", *data[4:])
    assert max(held_out["f"], scored["scores"]["ods"]) < 0.15 and by_heart["scores"]["ods"] > 0.5


def test_measuring_says_which_lengths_are_held_out_and_its_bias_follows_from_them(cli, sample, tmp_path):
    data, model = sample.options[:4], tmp_path / "taught.edgemodel"
    cli.text("teach", *data, model)
    content = cli.json("measure", *data, "--model", model)
    held_out, true = (
        sum(image[key] for image in content["images"].values()) for key in ("held_out_length", "true_length")
    )
    assert content["accuracy"]["bias"] == pytest.approx(held_out / true - 1, abs=1e-5)
    assert "differs from the one in the table" in cli.text("measure", *data, "--model", model)


def test_one_photo_gives_no_estimate_and_the_same_file_each_time(cli, sample, hub, tmp_path):
    (tmp_path / "model.safetensors").write_bytes(hub.content)
    one = "--images", sample.images, "--gt", next(sample.gt.glob("a1*"))
    assert "no estimate" in cli.text("teach", *one, "--network", tmp_path, tmp_path / "a.onnx")
    assert cli.json("teach", *one, "--network", "resnet18", tmp_path / "b.onnx")["held_out"] is None
    assert (tmp_path / "a.onnx").read_bytes() == (tmp_path / "b.onnx").read_bytes()


def test_a_failed_download_and_wrong_names_are_messages(cli, sample, hub):
    hub.status, data = 404, sample.options[:4]
    assert "Cannot download" in cli.refusal("teach", *data, "--network", "resnet18", sample.root / "a.onnx")
    assert "no network resnet50" in cli.refusal("teach", *data, "--network", "resnet50", sample.root / "a.onnx")
    assert "--network resnet18" in cli.refusal("teach", *data, sample.root / "a.onnx")


def test_trees_that_a_release_wrote_give_the_map_that_they_gave_then(cli, sample):
    cli.text("detect", "--images", sample.images / "b2.png", "--model", RELEASED / "taught.edgemodel", sample.out)
    assert np.array_equal(load(sample.out / "b2.png"), load(RELEASED / "taught-map.png"))


def test_three_real_cracks_teach_the_real_network(cli, data, real_network, tmp_path):
    for name in ("001", "040", "079"):
        shutil.copy(data / f"cracks/tune/{name}.mat", tmp_path)
    reading = "--images", data / "cracks/images", "--gt-label", 2, "--protocol", "crack"
    taught = cli.json("teach", *reading, "--gt", tmp_path, "--network", real_network, tmp_path / "taught/three.onnx")
    assert taught["held_out"]["f"] >= 0.81  # the benchmark wants 0.86 on 39 other photos, and this within 0.05


def test_a_model_is_taken_as_a_prediction_and_in_a_pattern(cli, sample):
    for step in (1, 2):
        shutil.copy(RELEASED / "taught.edgemodel", sample.root / f"epoch_{step}.edgemodel")
    data = "--images", sample.images, "--gt", sample.gt / "b2.mat"
    (named,) = cli.json("evaluate", *data, "--model", RELEASED / "taught.edgemodel")["runs"]
    given = "--pred", RELEASED / "taught.edgemodel", "--runs", sample.root / "epoch_{step}.edgemodel"
    scores = {run["name"]: run["scores"]["ods"] for run in cli.json("evaluate", *data, *given)["runs"]}
    assert scores == dict.fromkeys(("taught", "epoch_1", "epoch_2"), named["scores"]["ods"])
    result = edgestudio.evaluate(sample.gt / "b2.mat", RELEASED / "taught.edgemodel", images=sample.images)
    assert result.scores.ods == named["scores"]["ods"]
