"""From a key or mouse event to the painted answer. Each figure is the 90th percentile, unless it names another."""

import subprocess
import sys
import time
from dataclasses import replace
from functools import partial
from itertools import chain, cycle

import cv2
import numpy as np
from PySide6.QtCore import Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from edgestudio.gui.app import prepare
from edgestudio.project.data.dataset import Dataset
from edgestudio.project.model import Project
from edgestudio.project.options import DataSpec
from edgestudio.project.runs.map_files import MapFiles
from edgestudio.project.runs.run import RunSpec
from edgestudio.project.work.attachment import Attachment
from edgestudio.project.work.strokes import Stroke
from edgestudio.workspace.annotate import annotation
from edgestudio.workspace.annotate.view import AnnotateView
from edgestudio.workspace.preferences import recent_projects
from edgestudio.workspace.studio import tuning
from edgestudio.workspace.studio.mode import StudioView
from tests.benchmarks.measuring import HED, PHOTOS, PIDINET, TRUTH, Figure, mosaic, seconds
from tests.support.driving import LEFT, PLAIN, User, spin, wait_until
from tests.support.samples import load, save

BSDS = Project(
    DataSpec(str(TRUTH), str(PHOTOS)), (RunSpec("HED", MapFiles(str(HED))), RunSpec("PiDiNet", MapFiles(str(PIDINET))))
)
# The raw maps without NMS keep every core busy for as long as a measurement takes.
BUSY = replace(BSDS, runs=(*BSDS.runs, RunSpec("raw", MapFiles(str(PIDINET)), nms="none")))

_FIRST_PAINT = """
import os
from edgestudio.cli.main import main
from edgestudio.gui.window import Window
Window.paintEvent = lambda *_: os._exit(0)
main()
"""


def latency(act, answer=None, times=20, pause=0.06):
    """Milliseconds until `answer()` has changed and the window is painted."""
    spent = []
    for _ in range(times):
        spin(pause)
        before, start = answer and answer(), time.perf_counter()
        act()
        wait_until(lambda before=before: answer is None or answer() != before)
        spin()
        spent.append(time.perf_counter() - start)
    return 1000 * np.percentile(spent, 90)


def longest_stall(during):
    ticks, timer = [], QTimer(interval=2)
    timer.timeout.connect(lambda: ticks.append(time.perf_counter()))
    timer.start()
    during()
    timer.stop()
    return 1000 * np.diff(ticks).max()


def title(user):
    scene = user.canvas.content.scene
    return user.workspace.inspection.opened.name, scene.title


def pressing(user, key):
    return partial(user.press, key, settle=False)


def threshold_latency(user, times=80, pause=0.06):
    keys = cycle("[" * 10 + "]" * 10)
    return latency(lambda: user.press(next(keys), settle=False), partial(title, user), times, pause)


def busy_user():
    user = User(BUSY, use_cache=False)
    wait_until(lambda: user.workspace.shown.result and user.workspace.shown.result.scores)
    return user


def during_a_batch():
    user = busy_user()
    yield Figure("Longest stall during a batch", longest_stall(partial(spin, 4)), "ms", 50)
    yield Figure("Next image, with its overlay", latency(pressing(user, "J"), partial(title, user)), "ms", 100)
    yield Figure("A threshold step", threshold_latency(user), "ms", 16)
    yield Figure("  after a pause", threshold_latency(user, times=20, pause=0.3), "ms", 16)
    assert not user.workspace.scoreboard.is_final
    user.press("Ctrl+.", settle=False)
    yield Figure("Cancel", seconds(lambda: wait_until(lambda: not user.workspace.scoreboard.queue.running)), "s", 1)
    user.quit()

    user = busy_user()
    user.press("Ctrl+2", settle=False)
    yield Figure("A Canny preview, with its errors", canny_latency(user), "ms", 50)
    user.press("Ctrl+1", settle=False)
    spin(1)
    assert not user.workspace.scoreboard.is_final
    yield Figure("Quit", seconds(user.quit), "s", 1)


def canny_latency(user):
    slider = user.window.tabs["canny"].widget(0).widget().values["canny"].dials["Sigma"].slider
    wait_until(lambda: user.canvas.content.scene.stages)
    return latency(partial(QTest.keyClick, slider, Qt.Key.Key_Right), partial(title, user), pause=0.4)


def last_step_latency(user):
    tuning.start_with(user.workspace, "Dark lines")
    user.workspace.choose(StudioView, step=2)
    slider = user.settle().window.tabs["canny"].widget(0).widget().values["min-area"].dials["Pixels"].slider
    step = partial(QTest.keyClick, slider, Qt.Key.Key_Right)
    return latency(step, lambda: user.canvas.content.scene, 10, 0.4)


def scissors_latency(user, stride=1):
    """The cursor ends 100 strides to the right of the click."""
    user.press("I")
    user.workspace.choose(AnnotateView, snap=False)  # or the line would rest on a stroke while the cursor moves on
    user.tap((200, 160))
    spots = iter([(200 + 5 * stride * step, 160 + 3 * stride * step) for step in range(1, 21)])
    taken = latency(lambda: user.hover(next(spots)), lambda: user.window.viewer.tool.preview()[0].pixels.tolist())
    user.press("Esc")
    return taken


def editing_latencies(user):
    """Among 2,000 strokes, of 12 corners each."""
    opened, chance = user.workspace.inspection.opened, np.random.default_rng(0)
    starts = chance.integers(200, np.array(opened.shape[::-1]) - 200, (2000, 1, 2))
    paths = starts + chance.integers(-15, 16, (2000, 12, 2)).cumsum(axis=1)
    strokes = [Stroke(tuple(map(tuple, path))) for path in paths.tolist()]
    annotation.revise(user.workspace, opened, "Strokes", lambda drawing: drawing.with_strokes(strokes))
    user.press("Z")
    x, y = strokes[0].points[5]
    user.wheel((x, y), 8)
    user.tap((x, y))
    user.drag(user.canvas, user.place_of((x, y)), user.place_of((x + 9, y)), release=False)
    places = iter([user.place_of((x + 12 + 2 * step, y + step)) for step in range(20)])
    drag = latency(
        lambda: QTest.mouseMove(user.canvas, next(places)), lambda: user.window.viewer.tool.shapes()[1].points.tolist()
    )
    yield Figure("A vertex drag among 2,000 strokes at 12 megapixels", drag, "ms", 16)
    scene, start = user.canvas.content.scene, time.perf_counter()
    QTest.mouseRelease(user.canvas, LEFT, PLAIN, user.place_of((x + 50, y + 20)))
    wait_until(lambda: user.canvas.content.scene is not scene)
    yield Figure("  from letting go to the new picture", 1000 * (time.perf_counter() - start), "ms")


def saved_project():
    user = User(BSDS).settle()
    user.quit()
    start = time.perf_counter()
    user = User(recent_projects()[0])
    wait_until(lambda: user.workspace.scoreboard.is_final and user.workspace.shown.evaluation.ranked)
    yield Figure("A saved project shows its scores", time.perf_counter() - start, "s", 2)
    user.settle()
    yield Figure("A threshold step with no batch", threshold_latency(user), "ms", 16)
    user.press("O", "P")
    rows = iter(range(20, 300, 14))

    def stroke():
        y = next(rows)
        user.drag(user.canvas, user.place_of((20, y)), user.place_of((200, y)))

    scores = latency(stroke, lambda: user.workspace.shown.result.scores, 10, 1.5)
    yield Figure("A stroke, to the data set's new score", scores, "ms", 300)
    yield Figure("The scissors follow the cursor", scissors_latency(user), "ms", 30)
    user.press("Ctrl+2")
    yield Figure("A pipeline's last slider, with its errors", last_step_latency(user), "ms", 50)
    user.quit()


def huge_photo(folder, scratch):
    photo = save(scratch / "large/50mp.jpg", cv2.resize(load(folder / "images/m.jpg"), (8660, 5774)))
    user = User(Project(DataSpec(images=str(photo)))).settle()
    slider = user.window.tabs["canny"].widget(0).widget().values["canny"].dials["Sigma"].slider
    step = partial(QTest.keyClick, slider, Qt.Key.Key_Right)
    yield Figure("A slider at 50 megapixels, to the draft", latency(step, partial(title, user), 10, 0.4), "ms", 300)
    user.settle()
    whole = seconds(lambda: (step(), wait_until(lambda: user.canvas.content.scene.title == user.project.pipeline.name)))
    yield Figure("  to the whole photo", whole, "s")
    user.quit()


def large_images(scratch):
    folder = mosaic(scratch)
    photo = save(scratch / "large/12mp.jpg", cv2.resize(load(folder / "images/m.jpg"), (4240, 2830)))
    user = User(Project(DataSpec(images=str(photo)))).settle()
    yield Figure("A Canny preview at 12 megapixels", canny_latency(user), "ms", 300)
    yield Figure("A pipeline's last slider at 12 megapixels", last_step_latency(user), "ms", 300)
    yield Figure("The scissors at 12 megapixels", scissors_latency(user, 2), "ms", 30)
    yield Figure("  up to 2,300 px from the click", scissors_latency(user, 20), "ms", 30)
    yield from editing_latencies(user)
    user.quit()
    yield from huge_photo(folder, scratch)

    user = User(
        Project(DataSpec(str(folder / "gt"), str(folder / "images")), (RunSpec("m", MapFiles(str(folder / "pred"))),))
    )
    wait_until(lambda: user.window.status.activity.text().startswith("Scoring"))
    spin(3)
    user.press("Ctrl+.", settle=False)
    stopping = seconds(lambda: wait_until(lambda: not user.workspace.scoreboard.queue.running))
    yield Figure("The mosaic: cancel in the middle of it", stopping, "s", 1)
    user.press("F5")
    yield Figure("The mosaic: a threshold step", latency(pressing(user, "["), partial(title, user), pause=0.5), "ms")
    notches = cycle([1] * 10 + [-1] * 10)
    yield Figure("The mosaic: a step of zoom or pan", latency(lambda: user.wheel((900, 900), next(notches))), "ms")
    user.quit()


def large_tables():
    """The counts of the 200 images stand for 20,000, in 10 runs."""
    user = User(BSDS).settle()
    board = user.workspace.scoreboard
    small = board.evaluation
    copies = {f"{image}-{copy}": image for image in small.dataset.truth for copy in range(100)}

    def copied(by_image):
        return {name: by_image[image] for name, image in copies.items()}

    results = [
        replace(
            one,
            run=replace(
                one.run,
                name=f"{one.name} {copy}",
                spec=replace(one.run.spec, id=f"{one.name} {copy}"),
                maps=copied(one.run.maps),
            ),
            by_image=copied(one.by_image),
            images=tuple(copies),
            diagnosis=None,
        )
        for copy in range(5)
        for one in small.results
    ]
    dataset = Dataset(
        copied(small.dataset.truth),
        copied(small.dataset.photos),
        attachment=Attachment(copied(small.dataset.attachment.images)),
    )
    board.evaluation = replace(small, dataset=dataset, results=tuple(results))
    board.changed.emit()
    images, letters = user.settle().window.images, cycle([Qt.Key.Key_1, Qt.Key.Key_Backspace])
    assert images.model.rowCount() == 20_000
    for name, act, answer in (
        ("scroll", partial(QTest.keyClick, images.table.verticalScrollBar(), Qt.Key.Key_PageDown), None),
        ("sort", pressing(user, "S"), lambda: images.model.sorted_by),
        ("filter", lambda: QTest.keyClick(images.filter, next(letters)), images.model.rowCount),
        ("another run", pressing(user, "R"), lambda: images.model.rows.figures["F"].values.sum()),
    ):
        yield Figure(f"20,000 images and 10 runs: {name}", latency(act, answer), "ms")
    user.quit()


def measure(scratch):
    start = partial(subprocess.run, [sys.executable, "-c", _FIRST_PAINT, "open", "--gt", TRUTH, "--pred", HED])
    yield Figure("Window visible, median", np.median([seconds(partial(start, check=True)) for _ in range(5)]), "s", 2)
    yield from in_a_window(during_a_batch(), saved_project(), large_images(scratch), large_tables())


def in_a_window(*measurements):
    if QApplication.instance() is None:
        prepare(QApplication([]))
    errors = []
    sys.excepthook = lambda *error: errors.append(error)  # Qt would print one in a slot, and go on
    try:
        for figure in chain(*measurements):
            if errors:
                raise errors[0][1]
            yield figure
    finally:
        sys.excepthook = sys.__excepthook__
