"""Forty runs of 200 images, and a grid of 2,000."""

from itertools import cycle
from statistics import mean

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from edgestudio.gui.panels.pr_plot import Plots
from edgestudio.gui.panels.runs import Runs
from edgestudio.project.model import Project
from edgestudio.project.options import DataSpec
from edgestudio.project.runs.map_files import MapFiles
from edgestudio.project.runs.patterns import with_pattern
from edgestudio.project.runs.run import RunSpec
from edgestudio.workspace.commands.review import set_baseline
from tests.benchmarks.measuring import ALONE, PHOTOS, TRUTH, Figure, checkpoints, command, ten_times
from tests.benchmarks.window import in_a_window, latency, longest_stall
from tests.support.driving import User, spin, wait_until


def measure(scratch):
    folder = checkpoints(scratch, 40)
    singles = [
        command("evaluate", "--gt", TRUTH, "--pred", folder / f"epoch_{step}", *ALONE) for step in (4, 12, 20, 28, 36)
    ]
    together = command("evaluate", "--gt", TRUTH, "--runs", folder / "epoch_{step}", "--workers", 1)
    yield Figure("40 runs of 200 images", together.seconds, "s")
    yield Figure("  against 40 single runs", together.seconds / (40 * mean(one.seconds for one in singles)), "×", 1)
    yield from in_a_window(forty_runs(folder), grid(scratch))


def forty_runs(folder):
    user = User(with_pattern(Project(DataSpec(str(TRUTH), str(PHOTOS))), str(folder / "epoch_{step}")))
    wait_until(
        lambda: user.workspace.shown.evaluation.ranked and user.workspace.shown.evaluation.ranked[-1].intervals, 600
    )
    user.press("Ctrl+.")
    user.click(user.window.panels[Plots].tabs.tabBar(), user.window.panels[Plots].tabs.tabBar().tabRect(0).center())
    letters, baselines = cycle([Qt.Key.Key_1, Qt.Key.Key_Backspace]), cycle(user.workspace.shown.results[1:])

    def shown():
        return user.window.panels[Runs].entries[0].beneath

    filtering = latency(lambda: QTest.keyClick(user.window.images.filter, next(letters)), shown, pause=0.3)
    yield Figure("40 runs: from a change of filter to its scores", filtering, "ms", 100)
    user.tab("Compare")
    difference = user.window.panels[Runs].selection.text
    choosing = latency(lambda: set_baseline(user.workspace, next(baselines).run.variant_id), difference, pause=0.3)
    yield Figure("40 runs: from a change of baseline to its scores", choosing, "ms", 100)
    user.quit()


def grid(scratch):
    many = ten_times(scratch)
    user = User(Project(DataSpec(str(many / "mat"), str(many / "jpg")), (RunSpec("HED", MapFiles(str(many / "png"))),)))
    wait_until(lambda: user.workspace.scoreboard.is_final and user.workspace.shown.evaluation.ranked, 600)
    user.press("Ctrl+.", "Shift+G")
    bar = user.window.centres["grid"].area.verticalScrollBar()

    def scroll():
        while bar.value() < bar.maximum():
            bar.triggerAction(bar.SliderAction.SliderPageStepAdd)
            spin(0.1)

    yield Figure("The grid of 2,000 images: longest stall while it scrolls", longest_stall(scroll), "ms", 50)
    user.quit()
