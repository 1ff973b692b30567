"""Starts the window, and ends it with nothing lost and nothing left running."""

import gc
import os
import signal
import sys
import time
import traceback
from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from types import TracebackType
from typing import Any

from pyqtgraph.util.garbage_collector import GarbageCollector
from PySide6.QtCore import QEvent, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

from edgestudio import __version__
from edgestudio.core.messages import InputError
from edgestudio.files.folders import user_folder
from edgestudio.files.writing import write_file
from edgestudio.gui.dialogs.export.dialog import show_export_dialog
from edgestudio.gui.dialogs.file_flows import open_file, take_dropped
from edgestudio.gui.modes import MODES
from edgestudio.gui.theme import THEMES
from edgestudio.gui.widgets.painting import png_of
from edgestudio.gui.window import Window
from edgestudio.project.arguments import with_options
from edgestudio.project.inputs import inputs_of
from edgestudio.project.model import Project
from edgestudio.project.storage.bundle import is_bundle
from edgestudio.workspace import preferences
from edgestudio.workspace.commands import opening
from edgestudio.workspace.commands.opening import start_project
from edgestudio.workspace.notice import Notice
from edgestudio.workspace.workspace import Workspace

SCREENSHOT_SIZE = QSize(1366, 768)
QUIT_SECONDS = 0.6


class _Application(QApplication):
    files_arrived = Signal(list)

    def event(self, event: QEvent) -> bool:
        """macOS sends a file that was double-clicked as an event, and not as an argument."""
        if isinstance(event, QFileOpenEvent):
            self.files_arrived.emit([Path(event.file())])
        return super().event(event)


def run_window(
    project: Project | None,
    project_file: Path | None,
    screenshot: Path | None,
    options: Mapping[str, Any],
) -> None:
    """Runs the window until it closes. With no project, it opens the most recent one, or else the demo."""
    application = _Application(["edgestudio"])
    application.setApplicationName("EdgeStudio")
    application.setDesktopFileName("edgestudio")
    prepare(application)
    workspace = Workspace(MODES, options.get("workers"), not options.get("no_cache"), autosave=screenshot is None)
    is_light = application.styleHints().colorScheme() == Qt.ColorScheme.Light
    theme = options.get("theme") or preferences.recall("theme", "light" if is_light else "dark")
    workspace.show(theme=theme if theme in THEMES else "dark")
    window = Window(workspace)
    show_errors_in(workspace)
    application.files_arrived.connect(partial(take_dropped, workspace, window), Qt.ConnectionType.QueuedConnection)
    room = application.primaryScreen().availableSize()
    window.resize(SCREENSHOT_SIZE if screenshot else QSize(1600, 940).boundedTo(room))
    if screenshot or window.size() != room:
        window.show()
    else:
        window.showMaximized()
    application.processEvents()
    workspace.jobs.warm_up()
    if project_file and not project:
        try:
            open_file(workspace, window, project_file, partial(with_options, options=options))
        except InputError as error:
            workspace.refuse(error)
    else:
        _begin(workspace, project, project_file, screenshot is not None)
    if workspace.project.is_empty and workspace.project.has_imported:
        show_export_dialog(workspace, window, "figure")
    for number in (signal.SIGINT, signal.SIGTERM):  # Python sees them whenever a timer fires
        signal.signal(number, lambda *_: application.exit(130))
    if screenshot:
        _exit_when_idle(application, workspace)
    status = application.exec()
    window.viewer.tool.finish()
    workspace.document.flush()
    window.resumer.remember()
    picture = png_of(window.grab()) if screenshot and not status else None
    window.hide()
    ended = workspace.jobs.close(QUIT_SECONDS)
    if screenshot and picture:
        write_file(screenshot, picture, inputs_of(workspace.project, project_file))
        if workspace.scoreboard.error:
            raise workspace.scoreboard.error
    if not ended:  # a thread is inside a library that cannot be interrupted; all its writes are atomic
        os._exit(status)
    sys.exit(status)


def prepare(application: QApplication) -> None:
    application.setStyle("Fusion")
    # A worker that runs Python would otherwise hold the window up for 5 ms at each of its many small calls.
    # Windows waits for whole milliseconds, and would spin on less.
    sys.setswitchinterval(0.001 if sys.platform == "win32" else 0.0003)
    # The collector must never destroy Qt objects from a worker's thread.
    application.setProperty("collector", GarbageCollector(interval=0.25))
    gc.freeze()


def _begin(workspace: Workspace, project: Project | None, project_file: Path | None, is_screenshot: bool) -> None:
    if project and project_file and not is_bundle(project_file):
        workspace.document.open(project_file)
        workspace.document.edit(project, "Options from the command line")
    elif project and not project.is_empty:
        start_project(workspace, project)
    elif project and project.has_imported:
        workspace.document.edit(project, "Import curves")
    elif not is_screenshot and (recent := preferences.recent_projects()):
        try:
            workspace.document.open(recent[0])
        except InputError as error:
            workspace.refuse(error)
    else:
        opening.open_demo(workspace)


def _exit_when_idle(application: QApplication, workspace: Workspace) -> None:
    """Exits after three idle checks in a row, since panels ask for their pictures a moment after a change."""
    looks: list[bool] = []

    def look() -> None:
        looks.append(workspace.is_idle)
        if looks[-3:] == [True] * 3:
            application.exit(0)

    timer = QTimer(application, interval=80)
    timer.timeout.connect(look)
    timer.start()


def show_errors_in(workspace: Workspace) -> None:
    previous = sys.excepthook

    def handle(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        if isinstance(error, InputError):
            workspace.refuse(error)
            return
        previous(kind, error, trace)
        log = user_folder("log") / "errors.log"
        with suppress(OSError):
            log.parent.mkdir(parents=True, exist_ok=True)
            with log.open("a", encoding="utf-8", errors="replace") as file:
                print(time.strftime("%F %T"), __version__, "".join(traceback.format_exception(error)), file=file)
        text = f"EdgeStudio met an error of its own: {kind.__name__}: {error}. The details are in {log}."
        is_repeat = workspace.notice and workspace.notice.text.startswith(text)  # showing it may raise it again
        if not is_repeat:
            workspace.notice = Notice(text)  # before saving, which redraws the window too
            workspace.notify(Notice(f"{text} Your work is saved." if workspace.document.flush() else text))

    sys.excepthook = handle
