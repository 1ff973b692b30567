import re
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from dataclasses import asdict
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import pytest

import edgestudio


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
    [(np.full((4, 4), 255), "divide"), (np.full((4, 4), np.nan), "within"), (np.zeros((4, 5)), "5×4"), ("x", "array")],
)
def test_the_evaluator_never_guesses(probabilities, cause):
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


def test_a_dask_cluster_can_do_the_work(sample):
    from distributed import Client

    with Client(n_workers=2, threads_per_worker=1, dashboard_address=None, host="127.0.0.1") as client:
        result = edgestudio.evaluate(sample.gt, sample.poor, executor=client.get_executor(), cache=False)
        assert all(client.run(lambda: "edgestudio.evaluation.tasks" in sys.modules).values())
    assert result.scores == edgestudio.evaluate(sample.gt, sample.poor).scores


def test_the_documented_validation_loop_runs(sample, capsys):
    page = (Path(__file__).parents[1] / "docs/python.md").read_text("utf-8")
    (loop,) = [code for code in re.findall(r"```python\n(.*?)```", page, re.DOTALL) if "Evaluator" in code]
    pairs = [(scene.poor, scene.annotators) for scene in sample.scenes.values()]
    exec(loop, {"validation_set": pairs, "predict": lambda photo: photo / 255})
    assert f"ODS {edgestudio.evaluate(sample.gt, sample.poor).ods:.3f}" in capsys.readouterr().out
