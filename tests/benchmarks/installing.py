"""The first score after installing, when no kernel is compiled yet."""

import os
import subprocess
import sys
import tempfile
from functools import partial
from statistics import median

from tests.benchmarks.measuring import Figure, command, seconds
from tests.support.samples import COMMAND

_UNTIL_A_SCORE = """
import psutil, os
from edgestudio.cli.main import main
from edgestudio.workspace.jobs.scoreboard import Scoreboard
def show(board, evaluation, is_scored, show=Scoreboard._show):
    show(board, evaluation, is_scored)
    if is_scored and evaluation.has_scores:
        for child in psutil.Process().children():
            child.kill()
        os._exit(0)
Scoreboard._show = show
main()
"""


def cold(scratch, *arguments):
    def once():
        folder = tempfile.mkdtemp(dir=scratch)
        environment = os.environ | {"EDGESTUDIO_HOME": folder, "NUMBA_CACHE_DIR": folder}
        return seconds(partial(subprocess.run, arguments, env=environment, check=True, capture_output=True))

    return median(once() for _ in range(3))


def measure(scratch):
    command("demo", scratch / "demo")
    run = min((scratch / "demo/runs").iterdir())
    evaluating = cold(scratch, *COMMAND, "evaluate", "--gt", scratch / "demo/truth", "--pred", run)
    yield Figure("Nothing compiled: the command scores a run of the demo", evaluating, "s", 10)
    yield Figure("  the window shows the demo's scores", cold(scratch, sys.executable, "-c", _UNTIL_A_SCORE), "s", 10)
