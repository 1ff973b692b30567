"""Projects with many drawn images: opening one in the window, and saving a stroke."""

import json
import os
import subprocess
import sys
import time
from dataclasses import replace
from functools import cache
from pathlib import Path
from statistics import median

from PySide6.QtWidgets import QApplication

from edgestudio.core.geometry.lines import through
from edgestudio.core.maps import pixels_of
from edgestudio.files.truth import read_truth
from edgestudio.gui.app import prepare
from edgestudio.project.data.dataset import open_dataset
from edgestudio.project.model import Project
from edgestudio.project.options import DataSpec
from edgestudio.project.storage.project_file import write_project
from edgestudio.project.work.drawing import Annotator, Drawing
from edgestudio.project.work.image_work import ImageWork
from edgestudio.project.work.strokes import pack
from edgestudio.workspace import document
from edgestudio.workspace.annotate import annotation
from tests.benchmarks.measuring import IDS, PHOTOS, TRUTH, Figure
from tests.support.driving import User, wait_until

COUNTS = 20, 2000, 20_000


def measure(scratch):
    program = "import sys, tests.benchmarks.projects as p; p.open_and_draw(sys.argv[1])"
    costs = {}
    for count in COUNTS:
        path = drawn_project(scratch / f"drawn{count}", count)
        costs[count] = cost = json.loads(subprocess.check_output([sys.executable, "-c", program, path]))
        is_budgeted = count == 2000
        yield Figure(f"{count:,} drawn images: the file", path.stat().st_size / 1e6, "MB")
        yield Figure("  from opening to the first picture", cost["opening"], "s", 3 if is_budgeted else None)
        yield Figure("  peak memory", cost["megabytes"], "MB", 600 if is_budgeted else None)
        yield Figure("  from a stroke to the disk", cost["to disk"], "s", 1)
        yield Figure("    against 20 images", cost["to disk"] / costs[20]["to disk"], "×", 1.25)
        yield Figure("    processor time of the stroke in the window", cost["window"] * 1000, "ms")
        yield Figure("    processor time of the save", cost["save"] * 1000, "ms")


@cache
def traced(image):
    annotators = read_truth(TRUTH / f"{image}.mat")
    drawings = (Drawing(drawn.edges.shape, pack(pixels_of(drawn.edges)), done=True).traced() for drawn in annotators)
    return ImageWork(drawings={f"added/{number}": drawing for number, drawing in enumerate(drawings, 1)})


def drawn_project(folder, count):
    """The test set's photos under as many names as it takes, each with all its annotators' lines as strokes."""
    (folder / "photos").mkdir(parents=True)
    images = {f"{number:05}": IDS[number % len(IDS)] for number in range(count)}
    for name, image in images.items():
        (folder / f"photos/{name}.jpg").symlink_to(PHOTOS / f"{image}.jpg")
    project = Project(DataSpec(images=str(folder / "photos")))
    files = open_dataset(project).attachment.images
    work = {files[name].key(): traced(image) for name, image in images.items()}
    annotators = {f"added/{number}": Annotator(f"Annotator {number}") for number in range(1, 9)}
    write_project(replace(project, work=work, annotators=annotators), folder / "p.edgestudio")
    return folder / "p.edgestudio"


def open_and_draw(path):
    """The annotators' agreement is still being scored in the background, as it is after a first opening."""
    prepare(QApplication([]))
    user, saves, strokes, waits = User(), [], [], []
    workspace = user.workspace

    def timed_write(*arguments):
        start = time.thread_time()
        saved = write_project(*arguments)
        saves.append(time.thread_time() - start)
        return saved

    document.write_project = timed_write
    start = time.perf_counter()
    workspace.document.open(Path(path))
    wait_until(lambda: workspace.inspection and workspace.inspection.opened.can_edit, 300)
    opening = time.perf_counter() - start
    for row in range(7):
        wait_until(lambda: workspace.inspector.is_current)
        start, processor = time.perf_counter(), time.thread_time()
        annotation.draw(workspace, workspace.inspection.opened, through([(10, 20 * row), (150, 20 * row + 9)]))
        strokes.append(time.thread_time() - processor)
        wait_until(lambda: workspace.document.is_saved)
        waits.append(time.perf_counter() - start)
    megabytes = int(Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0]) / 1024
    cost = {"opening": opening, "megabytes": megabytes, "to disk": median(waits)}
    print(json.dumps(cost | {"window": median(strokes), "save": median(saves)}), flush=True)
    os._exit(0)
