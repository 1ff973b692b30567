import shutil
import zipfile

import onnx
import pytest
from onnx import helper

from edgestudio.project.arguments import with_options
from edgestudio.project.model import Project
from edgestudio.project.runs.model_file import model_file
from edgestudio.project.storage.project_file import write_project
from tests.support.models import save_edge_model, save_model
from tests.support.samples import load, save


def scored(cli, sample, model, *options):
    (run,) = cli.json("evaluate", *sample.options[:4], "--model", model, "--thresholds", 19, *options)["runs"]
    return run | {"codes": [note["code"] for note in run["notes"]]}


def counts(cli, sample, model):
    return scored(cli, sample, model, "--model-input", "bytes", "--model-output", "fused")["images"]


def in_parts(folder, bias, in_one=True):
    folder.mkdir(exist_ok=True)
    model = onnx.load(save_edge_model(folder / "net.onnx", bias=bias))
    parts = {"all_tensors_to_one_file": in_one, "location": "net.onnx.data", "size_threshold": 0}
    onnx.save(model, folder / "net.onnx", save_as_external_data=True, **parts)
    return folder / "net.onnx"


def with_outputs(path, nodes, outputs, **weights):
    """The edge model, whose `side` is the gradient's magnitude and whose `fused` is logits, with other outputs."""
    graph = onnx.load(save_edge_model(path)).graph
    weights |= {tensor.name: onnx.numpy_helper.to_array(tensor) for tensor in graph.initializer}
    return save_model(
        path, [*graph.node, *nodes], (1, 3, "h", "w"), dict.fromkeys(outputs, (1, 1, "h", "w")), **weights
    )


@pytest.mark.parametrize("in_one", [True, False])
def test_weights_come_from_beside_the_model_and_not_from_the_working_folder(cli, sample, tmp_path, monkeypatch, in_one):
    late, whole = in_parts(tmp_path / "late", -4, in_one), save_edge_model(tmp_path / "whole.onnx")
    monkeypatch.chdir(in_parts(tmp_path / "early", -9, in_one).parent)
    assert counts(cli, sample, late) == counts(cli, sample, whole)


def test_new_weights_under_the_same_model_are_watched_and_scored_again(cli, sample, tmp_path):
    model, other = in_parts(tmp_path / "a", -4), in_parts(tmp_path / "b", -7)
    before = counts(cli, sample, model)
    shutil.copy(f"{other}.data", f"{model}.data")
    assert before != counts(cli, sample, model) == counts(cli, sample, other)
    assert model_file(str(model)).files == (str(model), f"{model}.data")


def test_a_bundle_holds_the_weights_beside_the_model(cli, sample, tmp_path):
    model = in_parts(tmp_path / "a", -4)
    options = {"gt": str(sample.gt), "images": str(sample.images), "model": [str(model)], "model_input": "bytes"}
    write_project(with_options(Project(), options), tmp_path / "p.edgestudio")
    cli.text("bundle", tmp_path / "p.edgestudio", tmp_path / "all.zip")
    with zipfile.ZipFile(tmp_path / "all.zip") as bundle:
        (name,) = [name for name in bundle.namelist() if name.endswith(".onnx")]
        assert f"{name}.data" in bundle.namelist()


def test_weights_that_are_cut_or_missing_are_named(cli, sample, tmp_path):
    model = in_parts(tmp_path / "a", -4)
    weights, command = model.with_name("net.onnx.data"), ("evaluate", *sample.options[:4], "--model", model)
    weights.write_bytes(weights.read_bytes()[:-3])
    assert "net.onnx.data is damaged" in cli.refusal(*command)
    weights.unlink()
    assert "net.onnx.data, which is not there" in cli.refusal(*command)


@pytest.mark.parametrize("gain", [0.004, 0.02, 0.3, 5])
def test_a_faint_photo_is_on_the_scale_of_the_others(cli, sample, tmp_path, gain):
    model = with_outputs(tmp_path / "m.onnx", [helper.make_node("Mul", ["side", "by"], ["out"])], ["out"], by=gain)
    save(sample.images / "b2.png", sample.scenes["a1"].photo // 8)
    cli.text("detect", "--images", sample.images, "--model", model, "--model-input", "bytes", sample.out)
    usual, faint = (load(sample.out / f"{image}.png")[1:-1, 1:-1].mean() for image in ("a1", "b2"))
    assert usual > 5 and 6 < usual / faint < 9


@pytest.mark.parametrize("outputs", [("edges", "noise"), ("noise", "edges")])
def test_the_output_that_shows_edges_is_found_and_named(cli, sample, tmp_path, outputs):
    nodes = [helper.make_node("Identity", ["fused"], ["edges"]), helper.make_node("Sin", ["side"], ["noise"])]
    run = scored(cli, sample, with_outputs(tmp_path / "m.onnx", nodes, outputs), "--model-input", "bytes")
    assert run["codes"] == ["model-output"] and "edges was taken" in run["notes"][0]["message"]
    assert run["scores"]["ods"] > 0.8


def test_a_huge_fixed_input_is_refused_before_it_runs(cli, sample, tmp_path):
    model = save_edge_model(tmp_path / "m.onnx", (30_000, 30_000))
    assert "30,000×30,000, over the limit" in cli.refusal("evaluate", *sample.options[:4], "--model", model)
