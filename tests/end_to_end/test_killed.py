"""The application is killed at one line after another of a save. `EDGESTUDIO_TEST_KILLS` says how often."""

import os
import subprocess
import sys
from itertools import count
from pathlib import Path

from PySide6.QtWidgets import QApplication

from edgestudio.project.storage.project_file import read_project, write_project
from edgestudio.workspace import document
from tests.support.driving import User, project_of, wait_until

KILLS = int(os.environ.get("EDGESTUDIO_TEST_KILLS", 3))


def strokes_in(path):
    works = read_project(path)[0].work.values()
    return [stroke for work in works for drawing in work.drawings.values() for stroke in drawing.strokes]


def draw_until_killed(path, share):
    """The second stroke's save counts the lines that it runs, and the third's stops after that share of them."""
    _application = QApplication([])
    user, lines, last = User(Path(path)).settle(), count(), None

    def trace(frame, event, _):
        if event == "line" and next(lines) == last:
            print("saving", flush=True)
            sys.stdin.read()
        is_saving = frame.f_code.co_name in ("_write_changes", "write_changes", "write", "connected")
        return trace if is_saving else None

    def traced(*arguments):
        sys.settrace(trace)
        try:
            return write_project(*arguments)
        finally:
            sys.settrace(None)

    user.press("Ctrl+3", "P")
    for save in (write_project, traced, traced):
        document.write_project = save
        left, right = divmod(len(user.strokes()), 24)
        user.stroke((10, 5 * left), (150, 5 * right))  # nearer ends would snap together, and repeat a stroke
        wait_until(lambda: user.workspace.document.is_saved)
        if save is traced:
            lines, last = count(), int(share * next(lines))


def test_a_process_killed_while_saving_leaves_every_earlier_stroke(launch, sample, tmp_path):
    path, was_whole = tmp_path / "p.edgestudio", set()
    write_project(project_of(sample, truth=False), path)
    program = "import sys, tests.end_to_end.test_killed as t; t.draw_until_killed(sys.argv[1], float(sys.argv[2]))"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "cwd": Path(__file__).parents[2]}
    for kill in range(1, KILLS + 1):
        before = strokes_in(path)
        with subprocess.Popen([sys.executable, "-c", program, path, str(0.99 * kill / KILLS)], **pipes) as process:
            said = process.stdout.readline()
            process.kill()
        after = strokes_in(path)
        assert (said.strip(), after[: len(before)]) == (b"saving", before)
        was_whole.add({2: False, 3: True}[len(after) - len(before)])
    assert was_whole == {False, True}
    user = launch(path)
    user.press("P")
    user.stroke((10, 90), (60, 90))
    wait_until(lambda: len(strokes_in(path)) == len(after) + 1)
    assert not [*tmp_path.glob(".*.part"), *tmp_path.glob("*-journal")]
