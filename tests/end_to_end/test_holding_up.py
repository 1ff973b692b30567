import subprocess
import sys
from dataclasses import replace
from itertools import product

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QAbstractButton, QLabel

from edgestudio.gui.app import show_errors_in
from edgestudio.project.storage.project_file import read_project
from tests.support.driving import project_of, spin
from tests.support.samples import COMMAND, load, work_in


def test_an_unexpected_exception_is_logged_and_shown_and_the_work_is_saved(launch, sample, home, monkeypatch):
    user = launch(project_of(sample, "good"))
    with monkeypatch.context() as patch:
        patch.setattr(sys, "excepthook", lambda *_: None)
        show_errors_in(user.workspace)
        user.press("1", settle=False)
        QTimer.singleShot(0, lambda: 1 / 0)
        user.settle()
    assert "ZeroDivisionError" in (home / "log/errors.log").read_text()
    assert "Your work is saved" in user.window.banner.texts[0]
    assert work_in(read_project(user.workspace.document.path)[0], "d4").verdicts[0].verdict == "fine"


def test_everything_fits_a_small_screen(launch, sample):
    project = project_of(sample, "good", "poor")
    user = launch(replace(project, runs=(replace(project.runs[0], name="a long name " * 9), project.runs[1])))
    for theme, key in product(("Dark theme", "Light theme"), ("Ctrl+1", "Ctrl+2", "Ctrl+3", "Ctrl+4")):
        user.choose(theme)
        user.press(key)
        tabs = user.window.tabs[user.view.mode]
        for title in map(tabs.tabText, filter(tabs.isTabVisible, range(tabs.count()))):
            assert user.tab(title).width() <= tabs.width()
            assert (user.window.size().toTuple(), user.canvas.width() > 600) == ((1366, 768), True)
            texts = [*user.window.findChildren(QAbstractButton), *user.window.findChildren(QLabel)]
            whole = [one for one in texts if one.isVisible() and type(one).__name__ != "Line" and one.text()]
            assert [one.text() for one in whole if one.width() < one.minimumSizeHint().width()] == []


@pytest.mark.parametrize("with_data", [True, False], ids=["data", "demo"])
def test_a_screenshot_waits_for_the_overlay(sample, tmp_path, with_data):
    arguments = ["open", *(sample.options if with_data else []), "--screenshot", tmp_path / "shot.png"]
    subprocess.run([*COMMAND, *arguments], check=True, timeout=120)
    picture = load(tmp_path / "shot.png")[..., :3]
    assert picture.shape == (768, 1366, 3)
    assert (picture[100:650, 340:1000] == (0x1E, 0x8A, 0xFF)).all(axis=2).sum() > 100


def test_a_gallery_that_just_fills_its_tab_does_not_toggle_the_scroll_bar_without_end(launch, sample):
    """A scroll bar narrows the tiles, and so can make them fit without it."""
    user = launch(project_of(sample, "good"))
    gallery = user.tab("Gallery")
    del gallery.grid.source.tiles[6:]
    gallery.grid.source.changed.emit()
    area, splitter = user.window.tabs["review"].currentWidget(), user.window.splitters["right"]
    scrolls, top = [], splitter.sizes()[0]
    for position in range(top - 40, top + 100, 4):
        splitter.moveSplitter(position, splitter.count() - 1)
        spin()
        scrolls.append(area.verticalScrollBar().isVisible())
        assert gallery.grid.cell(5).bottom() < gallery.grid.height()
    assert scrolls == sorted(scrolls) and set(scrolls) == {False, True}
