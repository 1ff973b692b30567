"""400 runs of a few images, where the cost of each run counts for more than that of each image."""

import shutil
import time

import numpy as np

from edgestudio.project.model import Project
from edgestudio.project.options import DataSpec
from edgestudio.project.runs.patterns import with_pattern
from tests.benchmarks.measuring import HED, IDS, TRUTH, Figure, command
from tests.benchmarks.window import in_a_window
from tests.support.driving import User, spin
from tests.support.samples import load, save

RUNS, IMAGES = 400, 3


def measure(scratch):
    truth, pattern = scratch / "many/truth", scratch / "many/epoch_{step}"
    truth.mkdir(parents=True)
    for image in IDS[:IMAGES]:
        shutil.copy(TRUTH / f"{image}.mat", truth)
        edges = load(HED / f"{image}.png")
        for step in range(RUNS):
            save(scratch / f"many/epoch_{step}/{image}.png", (edges * (1 - step / RUNS / 2)).astype(np.uint8))
    spent = command("evaluate", "--gt", truth, "--runs", pattern, "--no-cache").seconds
    yield Figure("400 runs: the command", spent, "s")
    yield from in_a_window(opened(with_pattern(Project(DataSpec(str(truth))), str(pattern)), spent))


def opened(project, of_command):
    start, user = time.perf_counter(), User(project, use_cache=False)
    board = user.workspace.scoreboard
    while not (board.is_final and board.evaluation.has_scores):
        spin(0.05)
    yield Figure("  the window has every score, against it", (time.perf_counter() - start) / of_command, "×", 1.5)
    while board.queue.running:
        spin(0.05)
    yield Figure("  and has nothing left to do", (time.perf_counter() - start) / of_command, "×", 1.5)
    user.quit()
