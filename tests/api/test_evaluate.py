import ctypes
import pickle
import re
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from dataclasses import asdict
from multiprocessing import get_context
from pathlib import Path
from unittest.mock import Mock

import cv2
import numpy as np
import pytest

import edgestudio
from tests.support.samples import ink, save


def test_paths_arrays_and_the_evaluator_give_the_command_lines_scores(cli, sample):
    scenes = sample.scenes
    meter = edgestudio.Evaluator(tolerance="3px")
    for scene in scenes.values():
        meter.update((scene.poor / 255)[None].tolist(), np.stack(scene.annotators))
    sides = [
        (sample.gt, str(sample.poor)),
        (sample.gt, {image: scene.poor for image, scene in scenes.items()}),
        ([scene.annotators for scene in scenes.values()], [scene.poor for scene in scenes.values()]),
    ]
    expected = cli.run(sample.gt, sample.poor, "--tolerance", "3px")["scores"]
    for result in (meter.compute(), *(edgestudio.evaluate(*pair, tolerance="3px") for pair in sides)):
        assert asdict(result.scores) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("probabilities", "cause"),
    [
        (np.eye(4) * [600, 700, 800, 900], "no known range"),
        (np.full((4, 4), np.nan), "NaN"),
        (np.zeros((4, 5)), "5×4"),
        ("x", "array"),
    ],
)
def test_the_evaluator_adds_no_map_that_it_refuses(probabilities, cause):
    meter = edgestudio.Evaluator()
    with pytest.raises(edgestudio.InputError, match=cause):
        meter.update(probabilities, np.eye(4))
    with pytest.raises(edgestudio.InputError, match="nothing to score"):
        meter.compute()


def test_arrays_are_never_paired_with_files_by_position(sample):
    with pytest.raises(edgestudio.InputError, match="never by position"):
        edgestudio.evaluate(sample.gt, [scene.good for scene in sample.scenes.values()])


def test_no_qt_is_imported(sample):
    program = (
        "import sys, edgestudio, edgestudio.cli.main; edgestudio.evaluate(*sys.argv[1:]);"
        "print([name for name in sys.modules if name.startswith(('PySide', 'pyqtgraph', 'matplotlib'))])"
    )
    assert subprocess.check_output([sys.executable, "-c", program, sample.gt, sample.good], text=True).strip() == "[]"


def test_a_process_pool_can_do_the_work(sample):
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        result = edgestudio.evaluate(sample.gt, sample.poor, executor=pool, cache=False)
    assert result.scores == edgestudio.evaluate(sample.gt, sample.poor).scores


@pytest.mark.skipif(
    sys.platform == "win32" and hasattr(ctypes.cdll.ntdll, "wine_get_version"),
    reason="dask waits for ever for the coarse ticks of Windows' clock, which wine's lacks",
)
def test_a_dask_cluster_can_do_the_work(sample):
    from distributed import Client

    with Client(n_workers=1, threads_per_worker=1, dashboard_address=None, host="127.0.0.1") as client:
        result = edgestudio.evaluate(sample.gt, sample.poor, executor=client.get_executor(), cache=False)
        assert all(client.run(lambda: "edgestudio.evaluation.engine.tasks" in sys.modules).values())
    assert result.scores == edgestudio.evaluate(sample.gt, sample.poor).scores


def documented(word):
    page = (Path(__file__).parents[2] / "docs/python.md").read_text("utf-8")
    (code,) = [code for code in re.findall(r"```python\n(.*?)```", page, re.DOTALL) if word in code]
    return code


def test_the_documented_processes_count_a_repeated_image_once(sample):
    def batch(*names):
        return names, [sample.scenes[n].poor / 255 for n in names], [sample.scenes[n].annotators for n in names]

    def gather(meters, own):
        (other := edgestudio.Evaluator()).update_batch(*batch("c3", "d4", "a1")[1:], images=["c3", "d4", "a1"])
        meters[:] = pickle.loads(pickle.dumps([own, other]))

    writer, dist = Mock(), Mock(get_world_size=lambda: 2, get_rank=lambda: 0, all_gather_object=gather)
    names = {"edgestudio": edgestudio, "meter": edgestudio.Evaluator(), "batches": [batch("a1", "b2")]}
    exec(documented("merge"), names | {"dist": dist, "writer": writer, "epoch": 3})
    writer.add_scalar.assert_any_call("edges/ods", edgestudio.evaluate(sample.gt, sample.poor).ods, 3)
    assert writer.add_image.call_args.args[1].shape == (120, 160, 3)


def test_the_documented_validation_loop_runs(sample, capsys):
    loop = documented("Evaluator")
    pairs = [(scene.poor, scene.annotators) for scene in sample.scenes.values()]
    exec(loop, {"validation_set": pairs, "predict": lambda photo: photo / 255})
    assert f"ODS {edgestudio.evaluate(sample.gt, sample.poor).ods:.3f}" in capsys.readouterr().out


@pytest.mark.parametrize("channels", [1, 3])
def test_a_picture_with_a_channel_axis_is_one_picture(sample, channels):
    scene = sample.scenes["a1"]
    truth, edge_map = ink(scene.annotators[0]), scene.poor / 255
    expected = edgestudio.evaluate(truth, edge_map)
    deep_truth, deep_map = (np.dstack([plane] * channels) for plane in (truth, edge_map))
    meter = edgestudio.Evaluator()
    meter.update(deep_map, deep_truth)
    pairs = [(deep_truth, deep_map), (truth, deep_map), (deep_truth, edge_map), (truth, edge_map[None])]
    pairs += [([deep_truth], [deep_map]), ({"0": deep_truth}, {"0": deep_map})]
    for result in (meter.compute(), *(edgestudio.evaluate(*pair) for pair in pairs)):
        assert np.array_equal(list(result.images.values()), [expected.images["0"]])


def test_annotators_on_the_last_axis_are_read_as_such_or_refused_where_they_could_be_colours(sample):
    scene = sample.scenes["a1"]
    expected = edgestudio.evaluate(scene.annotators, scene.good).scores
    assert edgestudio.evaluate(np.dstack(scene.annotators), scene.good).scores == expected
    with pytest.raises(edgestudio.InputError, match="A×H×W"):
        edgestudio.evaluate(np.dstack([*scene.annotators, scene.good > 0]), scene.good)


@pytest.mark.parametrize(
    ("truth", "edge_map", "code"),
    [
        (lambda s: np.mean(s.annotators, axis=0), lambda s: s.good, "soft-truth"),
        (lambda s: s.annotators[0] * np.repeat([1, 2], 80), lambda s: s.good, "soft-truth"),
        (lambda s: cv2.dilate(ink(s.annotators[0]), np.ones((3, 3))), lambda s: s.good, "thick-truth"),
        (lambda s: s.annotators[0] & False, lambda s: s.good, "empty-truth"),
        (lambda s: s.annotators[0], lambda s: ink(s.good > 60), "binary"),
        (lambda s: s.annotators[0], lambda s: np.roll(s.good, (9, 12), (0, 1)), "shifted"),
        (lambda s: s.annotators[0], lambda s: s.good // 20, "squeezed-curve"),
    ],
)
def test_each_door_gives_the_same_warnings(cli, sample, truth, edge_map, code):
    meter = edgestudio.Evaluator(nms="none", as_is="all")
    truths = {image: truth(scene) for image, scene in sample.scenes.items()}
    maps = {image: edge_map(scene) for image, scene in sample.scenes.items()}
    sample.truth.mkdir()
    for image in sample.scenes:
        meter.update(maps[image] / 255, truths[image])
        np.save(sample.truth / image, truths[image])
        save(sample.maps / f"{image}.png", maps[image])
    run = cli.run(sample.truth, sample.maps, "--nms", "none", "--as-is", "all")
    codes = {note["code"] for note in (*run["notes"], *run["curve_flags"])}
    assert code in codes
    for result in (meter.compute(), edgestudio.evaluate(truths, maps, nms="none", as_is="all")):
        assert {note.code for note in (*result.notes, *result.curve_flags)} == codes


def test_the_evaluator_inverts_dark_maps(sample):
    meter, scene = edgestudio.Evaluator(), sample.scenes["a1"]
    meter.update((255 - scene.poor) / 255, scene.annotators)
    assert "inverted" in [note.code for note in meter.compute().notes]
    assert meter.compute().scores == edgestudio.evaluate(scene.annotators, scene.poor).scores
