import random
import subprocess
import sys
from dataclasses import replace

import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QLabel

from edgestudio.evaluation.batch import Batch
from edgestudio.evaluation.scoring import evaluate_project
from edgestudio.gui.error_handler import show_errors_in
from edgestudio.project.storage.project_file import read_project
from edgestudio.workspace.preferences import recent_projects
from tests.driving import project_of, spin
from tests.samples import COMMAND, load, save, work_in

KEYS = [*"JKNYRSVFWGUQOB[]1234PLIETMAD", "Esc", "Return", "Ctrl+1", "Ctrl+2", "Ctrl+3", "Ctrl+B", "F5"]


@pytest.mark.parametrize("seed", range(6))
def test_random_actions_end_with_the_scores_of_a_fresh_evaluation(launch, sample, seed):
    chance = random.Random(seed)
    user = launch(project_of(sample, "good", "poor"), settle=False)

    def change_protocol():
        user.press("Ctrl+P", settle=False)
        control = chance.choice([user.dialog.preset, *user.dialog.choices.values()])
        QTest.keyClick(control, chance.choice([Qt.Key.Key_Up, Qt.Key.Key_Down]))
        if user.project.protocol.benchmark:  # which these files are not
            QTest.keyClick(user.dialog.preset, Qt.Key.Key_Home)
        QTest.keyClick(user.dialog, Qt.Key.Key_Escape)
        user.return_to_window()

    def reopen():
        nonlocal user
        user.quit()
        saved = user.project
        user = launch(recent_projects()[0], settle=False)
        assert user.project == saved

    def switch_tab():
        tabs = user.window.tabs[user.view.mode].tabBar()
        QTest.mouseClick(tabs, Qt.MouseButton.LeftButton, pos=tabs.tabRect(chance.randrange(tabs.count())).center())

    def spot():
        return user.place_of((chance.randrange(160), chance.randrange(120)))

    actions = {
        lambda: user.press(chance.choice(KEYS), settle=False): 16,
        lambda: user.drag(user.canvas, spot(), spot(), spot()): 8,
        lambda: user.press(chance.choice(["Ctrl+Z", "Ctrl+Z", "Ctrl+Y"]), settle=False): 3,
        lambda: user.press("Ctrl+.", settle=False): 2,
        lambda: save(sample.good / "b2.png", chance.choice([*sample.scenes.values()]).good): 1,
        switch_tab: 2,
        change_protocol: 2,
        reopen: 0.4,
    }
    for action in chance.choices(list(actions), list(actions.values()), k=120):
        action()
        spin(chance.choice([0, 0, 0.003, 0.04]))
    user.press("Ctrl+1", "F5")
    fresh = evaluate_project(user.project, Batch())
    assert [one.scores for one in user.workspace.runs] == [one.scores for one in fresh.results]
    assert user.workspace.notice is None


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


@pytest.mark.parametrize("theme", ["Light theme", "Dark theme"])
def test_everything_fits_a_small_screen(launch, sample, theme):
    project = project_of(sample, "good", "poor")
    user = launch(replace(project, runs=(replace(project.runs[0], name="a long name " * 9), project.runs[1])))
    user.choose(theme)
    for key in ("Ctrl+1", "Ctrl+2", "Ctrl+3"):
        user.press(key)
        tabs = user.window.tabs[user.view.mode]
        for title in map(tabs.tabText, range(tabs.count())):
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
