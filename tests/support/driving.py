"""Drives the real window with mouse and key events."""

import gc
import sys
import time

import pytest
from PySide6.QtCore import QEvent, QEventLoop, QMimeData, QPoint, QPointF, Qt, QTimer, QTimerEvent, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QKeySequence, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QDialog, QMainWindow, QTabWidget

from edgestudio.gui.dialogs import choosers
from edgestudio.gui.modes import MODES
from edgestudio.gui.window import Window
from edgestudio.project.model import Project
from edgestudio.project.options import DataSpec
from edgestudio.project.runs.map_files import MapFiles
from edgestudio.project.runs.run import RunSpec
from edgestudio.workspace.jobs import watching
from edgestudio.workspace.jobs.scoreboard import SLIDER_PAUSE_MS
from edgestudio.workspace.workspace import Workspace

LEFT, PLAIN = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier


def project_of(sample, *runs, truth=True):
    data = DataSpec(str(sample.gt) if truth else None, str(sample.images))
    return Project(data, tuple(RunSpec(run, MapFiles(str(sample.root / run))) for run in runs))


def spin(seconds=0.0):
    """Unlike `QTest.qWait`, this lets the workers have the interpreter."""
    end = time.perf_counter() + seconds
    while True:
        QApplication.processEvents()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        if time.perf_counter() >= end:
            return
        time.sleep(0.0005)


def open_windows():
    shown = [f"{type(one).__name__} {one.windowTitle()!r}" for one in QApplication.topLevelWidgets() if one.isVisible()]
    return (
        f"shown: {shown}; active: {QApplication.activeWindow()}; focused: {QApplication.focusWindow()}; "
        f"modal: {QApplication.activeModalWidget()}; popup: {QApplication.activePopupWidget()}"
    )


def wait_until(condition, seconds=60):
    """Sleeps until the next event. A tick wakes it for conditions that come true without one."""
    end, tick = time.perf_counter() + seconds, QTimer(interval=5)
    tick.start()
    try:
        while not condition():
            assert time.perf_counter() < end, f"the window never got there; {open_windows()}"
            QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
            QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    finally:
        tick.stop()


class User:
    def __init__(self, source=None, **options):
        self.workspace = Workspace(MODES, **options)
        self.workspace.jobs.kernels_ready.set()
        self.window = Window(self.workspace)
        self.window.resize(1366, 768)
        self.window.show()
        self.return_to_window()
        self.canvas = self.window.viewer.canvas
        if source is not None:
            (self.workspace.document.start if isinstance(source, Project) else self.workspace.document.open)(source)

    @property
    def view(self):
        return self.workspace.view

    @property
    def project(self):
        return self.workspace.project

    @property
    def dialog(self):
        (dialog,) = [one for one in self.window.findChildren(QDialog) if one.isVisible()]
        return dialog

    def marks(self, name):
        return {pixel for one in self.canvas.content.scene.layers if one.name == name for pixel in one.pixels.tolist()}

    def work(self, image=None):
        return self.workspace.work.on(image or self.view.image)

    def strokes(self, image=None):
        return [stroke for drawing in self.work(image).drawings.values() for stroke in drawing.strokes]

    def settle(self):
        """Panels ask for their pictures a moment after a change."""
        while True:
            wait_until(lambda: self.workspace.is_idle)
            spin(0.04)
            if self.workspace.is_idle:
                return self

    def return_to_window(self):
        """Asks again and again, because a job that ends may open a dialog meanwhile."""

        def activate():
            self.window.activateWindow()
            return self.window.isActiveWindow()

        wait_until(activate)

    def press(self, *keys, settle=True):
        for key in keys:
            QTest.keySequence(self.window.windowHandle(), QKeySequence(key))
            if settle:
                self.settle()

    def type(self, text, field=None):
        if field:
            field.setFocus()
            field.selectAll()
        QTest.keyClicks(field or QApplication.focusWidget(), text)
        QTest.keyClick(field or QApplication.focusWidget(), Qt.Key.Key_Return)
        self.settle()

    def enter(self, text):
        """Answers the dialog that asks for a name."""
        self.type(text, self.dialog.field)
        self.return_to_window()

    def click(self, widget, at=None):
        assert widget.isVisible() and widget.isEnabled()
        QTest.mouseClick(widget, LEFT, PLAIN, widget.rect().center() if at is None else at)
        self.settle()

    def push(self, text):
        def buttons():
            return [
                found
                for found in self.window.findChildren(QAbstractButton)
                if found.text() == text and found.isVisible()
            ]

        wait_until(buttons, 10)  # a panel that was hidden is filled a moment after it appears
        (button,) = buttons()
        self.click(button, QPoint(8, button.height() // 2))

    def choose(self, text):
        action = self.window.menus.by_text[text]
        menu = next(owner for owner in action.associatedObjects() if owner.inherits("QMenu"))
        menu.popup(QPoint(0, 0))
        self.click(menu, menu.actionGeometry(action).center())
        self.return_to_window()

    def export(self, entry, form):
        """Exports from the dialog of a menu's entry, closes it, and returns what it said."""
        self.choose(entry)
        dialog = self.dialog
        self.push(form)
        self.click(dialog.go)
        said = dialog.outcome.text
        self.push("Close")
        self.return_to_window()
        return said

    def pick(self, button, *texts):
        """From a button's menu."""
        button.menu().popup(QPoint(0, 0))
        self._follow_menu(texts)

    def _follow_menu(self, texts):
        menu = None
        for text in texts:
            wait_until(lambda above=menu: QApplication.activePopupWidget() not in (None, above), 10)
            menu = QApplication.activePopupWidget()
            (action,) = [one for one in menu.actions() if one.text() == text]
            self.click(menu, menu.actionGeometry(action).center())

    def tab(self, title):
        tabs: QTabWidget = self.window.tabs[self.view.mode]
        index = [tabs.tabText(i) for i in range(tabs.count())].index(title)
        self.click(tabs.tabBar(), tabs.tabBar().tabRect(index).center())
        return tabs.widget(index).widget()

    def place_of(self, spot):
        return self.canvas.transform.map(QPointF(spot[0] + 0.5, spot[1] + 0.5)).toPoint()

    def hover(self, spot):
        QTest.mouseMove(self.window.windowHandle(), self.canvas.mapTo(self.window, self.place_of(spot)))

    def tap(self, *spots):
        for spot in spots:
            self.hover(spot)
            self.click(self.canvas, self.place_of(spot))

    def from_menu(self, spot, *texts):
        """Right-clicks there, and picks an entry, or one of a submenu."""
        QTest.mouseClick(self.canvas, Qt.MouseButton.RightButton, PLAIN, self.place_of(spot))
        self._follow_menu(texts)
        self.return_to_window()

    def drag(self, widget, *places, release=True):
        QTest.mousePress(widget, LEFT, PLAIN, places[0])
        for place in places[1:]:
            QTest.mouseMove(widget, place)
        if release:
            QTest.mouseRelease(widget, LEFT, PLAIN, places[-1])

    def stroke(self, *spots):
        self.drag(self.canvas, *map(self.place_of, spots))
        self.settle()

    def wheel(self, spot, notches):
        place = QPointF(self.place_of(spot))
        event = QWheelEvent(
            place, place, QPoint(), QPoint(0, 120 * notches), Qt.MouseButton.NoButton, PLAIN, Qt.ScrollPhase(0), False
        )
        QApplication.sendEvent(self.canvas, event)

    def drop(self, *paths):
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
        QApplication.sendEvent(self.window, QDragEnterEvent(QPointF(9, 9), Qt.DropAction.CopyAction, data, LEFT, PLAIN))
        QApplication.sendEvent(self.window, QDropEvent(QPointF(9, 9), Qt.DropAction.CopyAction, data, LEFT, PLAIN))
        self.settle()

    def quit(self):
        if self.workspace.jobs.is_closed:
            return
        while popup := QApplication.activePopupWidget():  # left open by a test that failed
            popup.close()
        for dialog in self.window.findChildren(QDialog):
            dialog.reject()
        if self.window.isVisible():
            self.return_to_window()
            self.press("Ctrl+Q", settle=False)
        assert not self.window.isVisible()
        assert self.workspace.jobs.close(10)
        self.window.deleteLater()
        spin()


class HurriedUser(User):
    """Does not sit out the short pauses that the window makes for a hand that may go on moving."""

    def settle(self):
        workspace, quiet_turns = self.workspace, 0
        owners = self.window, workspace.scoreboard, workspace.measurer
        while quiet_turns < 3:  # a layout, and the painting that follows it, take a turn each
            spin()
            quiet_turns = 0 if workspace.jobs.busy else quiet_turns + 1
            wait_until(lambda: not workspace.jobs.busy)
            timers = [timer for owner in owners for timer in owner.findChildren(QTimer)] if quiet_turns % 2 else []
            for timer in sorted(filter(is_short_pause, timers), key=QTimer.remainingTime):
                if timer.isActive():
                    QApplication.sendEvent(timer, QTimerEvent(timer.timerId()))
                    quiet_turns = 0
        return self


def is_short_pause(timer):
    return timer.isActive() and timer.isSingleShot() and timer.interval() <= SLIDER_PAUSE_MS


@pytest.fixture
def collected_at_the_end(qtbot):
    """As in the application, a worker must never collect Qt objects. A leaked window fails the test."""
    modules = len(sys.modules)
    gc.disable()
    yield
    gc.collect()
    gc.enable()
    if len(sys.modules) > modules:
        gc.freeze()  # or every later collection would walk through what was imported
    assert not [one for one in QApplication.topLevelWidgets() if isinstance(one, QMainWindow | QDialog)]


@pytest.fixture
def launch(collected_at_the_end):
    """Opens a project or a project file in a new window. An exception in a slot fails the test."""
    users = []

    def open_window(source=None, settle=True, **options):
        users.append(HurriedUser(source, **options))
        return users[-1].settle() if settle else users[-1]

    yield open_window
    for user in users:
        user.quit()
    users.clear()


@pytest.fixture
def watchful(monkeypatch):
    """The window looks for changed files many times a second."""
    monkeypatch.setattr(watching, "PAUSE_MS", 30)


@pytest.fixture
def answer(monkeypatch):
    """Stands in for the system's file dialogs."""

    def with_path(path):
        for chooser in ("folder", "file", "new_file", "new_folder"):
            monkeypatch.setattr(choosers, chooser, lambda *_: path)
        monkeypatch.setattr(choosers, "files", lambda *_: [path])
        return path

    return with_path


def cell(table, row, column=0):
    return table.visualItemRect(table.item(row, column))
