import json
import os
import subprocess
import sys
import threading
import time

import cv2
import numpy as np
import psutil
import pytest

from edgestudio.core.edges.matching import Matcher
from edgestudio.core.messages import Note
from edgestudio.core.protocol import preset
from edgestudio.core.stop import Cancelled
from edgestudio.evaluation.engine import batch
from edgestudio.evaluation.engine.batch import Batch
from edgestudio.evaluation.plan import evaluate_edges
from edgestudio.evaluation.survey import runs
from edgestudio.project.model import Project
from edgestudio.project.options import DataSpec
from edgestudio.project.runs.map_files import MapFiles
from edgestudio.project.runs.run import RunSpec
from tests.support.samples import COMMAND, load, save, save_bsds_truth
from tests.support.streets import write_streets


class Crowd:
    """A task that counts how many of it run at once."""

    origins = ()

    def __init__(self):
        self.present = set()

    def run(self, stop):
        self.present.add(threading.current_thread())
        time.sleep(0.05)
        count = len(self.present)
        self.present.remove(threading.current_thread())
        return count


@pytest.mark.parametrize(("cores", "spares", "at_once"), [(3, False, 3), (3, True, 2), (1, True, 1)])
def test_a_batch_can_leave_a_core_to_the_window(monkeypatch, cores, spares, at_once):
    monkeypatch.setattr(batch, "available_cores", lambda: cores)
    counts = batch.Batch(spares_a_core=lambda: spares).all("", dict.fromkeys(range(9), Crowd()))
    assert max(counts.values()) == at_once


def test_workers_are_fitted_to_the_free_memory(monkeypatch):
    memory = psutil.virtual_memory()._replace(available=2 << 30)
    monkeypatch.setattr(psutil, "virtual_memory", lambda: memory)
    assert [batch.Batch(8, largest_image=pixels).thread_count() for pixels in (10**5, 10**7, 2 * 10**8)] == [8, 2, 1]


@pytest.mark.parametrize("spoil", [lambda values: values.astype(np.float32) / 20 - 6, lambda values: values * np.nan])
def test_notes_and_refusals_do_not_depend_on_which_worker_is_quicker(cli, tmp_path, monkeypatch, spoil):
    write_streets(tmp_path, 3, (128, 256))
    for path in list((tmp_path / "pred").rglob("*.png")):
        np.save(path.with_suffix(".npy"), spoil(load(path)))
        path.unlink()
    command = "evaluate", "--gt", tmp_path, "--pred", tmp_path / "pred", "--protocol", "cityscapes", "--no-cache"
    compute, said = Batch._compute, []
    for reverse in (False, True):
        monkeypatch.setattr(Batch, "_compute", lambda *given, reverse=reverse: sorted(compute(*given), reverse=reverse))
        said.append(cli(*command, "--classes", "road,car", "--json"))
    assert said[0] == said[1] and ".npy" in said[0].out + said[0].err


def filled_discs(folder, annotators=1):
    disc = cv2.circle(np.zeros((200, 200), np.uint8), (100, 100), 70, 255, -1)
    save_bsds_truth(folder / "gt/a.mat", [np.roll(disc, shift, 0) > 0 for shift in range(annotators)])
    save(folder / "pred/a.png", cv2.GaussianBlur(np.roll(disc, 7, 1), (0, 0), 6))
    return (
        "evaluate",
        "--gt",
        folder / "gt",
        "--pred",
        folder / "pred",
        "--protocol=ceval",
        "--tolerance=3px",
        "--no-cache",
    )


@pytest.mark.parametrize("annotators", [1, 2])
def test_one_image_takes_two_cores_and_gives_the_same_counts(cli, tmp_path, monkeypatch, annotators):
    command, threads, match = filled_discs(tmp_path, annotators), set(), Matcher.match
    alone, meeting = cli.json(*command, "--workers", 1), threading.Barrier(2, timeout=30)

    def at_the_same_time(*given, **named):
        meeting.wait()
        threads.add(threading.get_ident())
        return match(*given, **named)

    monkeypatch.setattr(Matcher, "match", at_the_same_time)
    assert cli.json(*command, "--workers", 2) == alone and len(threads) == 2


def test_a_slow_image_is_announced_first_and_shows_progress_inside_it(cli, tmp_path, monkeypatch):
    command = filled_discs(tmp_path, 2)
    assert "minutes" not in cli(*command, "--thresholds", 1).err
    monkeypatch.setattr(runs, "LONG_SECONDS", 0.5)
    assert "--annotators union" in cli(*command, "--thresholds", 1).err
    monkeypatch.setattr("edgestudio.evaluation.engine.batch.SLOW_SECONDS", 0)
    events = []

    def progress(activity, done, total):
        if activity == "Scoring" and 0 < done < 1:
            events.append(done)
            batch.stop.set()

    batch = Batch(1, progress=progress, warn=events.append)
    project = Project(
        DataSpec(str(command[2])),
        (RunSpec("a", MapFiles(str(command[4]))),),
        preset("ceval").with_settings(tolerance="20px"),
    )
    with pytest.raises(Cancelled):
        evaluate_edges(project, batch)
    assert [type(one) for one in events] == [Note, float]


@pytest.mark.skipif(sys.platform == "win32", reason="Python cannot close a child's stream there")
def test_evaluate_works_with_standard_error_closed(sample):
    command = [
        *COMMAND,
        "evaluate",
        "--gt",
        sample.gt,
        "--pred",
        sample.good,
        "--canny",
        "sigma=2",
        "--images",
        sample.images,
    ]
    finished = subprocess.run([*command, "--json"], stdout=subprocess.PIPE, preexec_fn=lambda: os.close(2), check=True)
    assert len(json.loads(finished.stdout)["runs"]) == 2
