"""Many runs in the window."""

import shutil

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QRect, Qt, QUrl
from PySide6.QtGui import QTextDocument
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QAbstractItemView, QAbstractSlider, QComboBox, QLineEdit

import edgestudio
from edgestudio.core.messages import InputError
from edgestudio.gui.canvas.canvas import Canvas
from edgestudio.gui.panels.pr_plot import Plots
from edgestudio.gui.panels.runs import Runs
from edgestudio.project.runs.patterns import with_pattern
from edgestudio.workspace.commands.opening import start_project
from tests.support.driving import project_of, wait_until
from tests.support.samples import SHAPE, ink, save


@pytest.fixture
def training(sample):
    for step, source in ((1, sample.poor), (2, sample.good), (10, sample.poor)):
        shutil.copytree(source, sample.root / f"ckpt/epoch_{step}")
    return with_pattern(project_of(sample), str(sample.root / "ckpt/epoch_{step}"))


def run_row(user, position, x=80):
    runs = user.window.panels[Runs].list
    return QPoint(x, runs.visualItemRect(runs.item(position)).center().y())


@pytest.mark.usefixtures("watchful")
def test_a_dropped_parent_is_a_series_that_grows_as_checkpoints_are_written(launch, sample, training):
    user = launch(project_of(sample))
    user.drop(sample.root / "ckpt")
    wait_until(user.dialog.go.isEnabled)
    user.click(user.dialog.go)
    user.return_to_window()
    assert [(run.name, run.training_step) for run in user.project.runs] == [
        ("epoch_1", 1),
        ("epoch_2", 2),
        ("epoch_10", 10),
    ]
    user.press("1")
    shutil.copytree(sample.good, sample.root / "ckpt/epoch_11")
    wait_until(lambda: len(user.workspace.shown.evaluation.ranked) == 4)
    user.press("Ctrl+Z")
    assert (len(user.project.runs), user.project.work) == (4, {})


def test_the_best_step_its_weakest_slice_and_its_worst_regression_by_mouse(launch, sample, training, answer):
    user = launch(training)
    user.push("Best")
    assert user.workspace.shown.result.name == "epoch_2"
    answer(sample.root / "tags.csv").write_text("image,line\na1,short\nb2,short\nc3,long\nd4,long")
    user.push("Slices")
    user.push("Import tags…")
    slices = user.window.centres["slices"]
    assert (slices.plot.titles[1], slices.table.item(1, 0).text()) == ("line: long (2)", "line: long")
    assert "too few to call one weak" in slices.weakest.text()
    user.click(slices.plot, slices.plot.row_area(1).center())
    truth = {image: sample.scenes[image].annotators for image in ("c3", "d4")}
    alone = edgestudio.evaluate(truth, {image: sample.scenes[image].good for image in truth})
    assert user.window.panels[Runs].entries[2].beneath == tuple(
        f"{value:.3f}" for value in (alone.ods, alone.ois, alone.ap)
    )
    compare = user.tab("Compare")
    user.click(compare.pages.tabBar(), compare.pages.tabBar().tabRect(2).center())
    user.click(compare.worse.grid, compare.worse.grid.cell(0).center())
    assert (user.view.image, user.view.region.box, user.view.centre) == ("d4", (10, 108, 105, 1), "picture")


def test_among_many_runs_one_is_diagnosed_when_it_is_looked_at(launch, sample):
    for step in range(1, 13):
        shutil.copytree(sample.good if step == 5 else sample.poor, sample.root / f"ckpt/epoch_{step}")
    user = launch(with_pattern(project_of(sample), str(sample.root / "ckpt/epoch_{step}")))
    first = user.workspace.shown.result
    assert first.diagnosis and not user.workspace.shown.evaluation.named("epoch_9").diagnosis
    while user.workspace.shown.result.name != "epoch_9":
        user.press("R")
    alone = launch(project_of(sample, "poor")).workspace.shown.result
    assert user.workspace.shown.result.diagnosis.costs == alone.diagnosis.costs
    assert user.workspace.shown.evaluation.named(first.name).diagnosis is first.diagnosis


def test_the_images_are_sorted_by_a_kind_of_error_once_the_next_run_is_diagnosed(launch, sample):
    for step in range(1, 13):
        shutil.copytree(sample.good, sample.root / f"ckpt/epoch_{step}")
    user = launch(with_pattern(project_of(sample), str(sample.root / "ckpt/epoch_{step}")))
    user.press("Y")
    worst_first = list(user.workspace.rows.order)
    assert worst_first != sorted(worst_first)
    user.press("R", "R", "R")
    assert list(user.workspace.rows.order) == worst_first


def test_binary_checkpoints_have_no_ap_in_the_series_or_the_slices(launch, sample):
    for image, scene in sample.scenes.items():
        save(sample.root / f"ckpt/epoch_1/{image}.png", ink(scene.good > 100))
    user = launch(with_pattern(project_of(sample), str(sample.root / "ckpt/epoch_{step}")))
    user.push("Slices")
    slices = user.window.centres["slices"]
    QTest.keyClick(slices.measure, Qt.Key.Key_End)
    wait_until(lambda: "binary" in slices.weakest.text())
    assert (slices.weakest.text(), slices.table.item(1, 2).text()) == ("ckpt is binary, so it has no AP.", "–")
    assert user.window.panels[Runs].entries[0].figures[2] == "–"


def test_the_slider_carries_the_picture_and_a_dot_hides_its_run(launch, training):
    user = launch(training)
    user.wheel((40, 40), 3)
    seen = user.view.image, user.canvas.transform, user.workspace.rows.order.tolist()
    QTest.keyClick(user.window.panels[Plots].series.slider, Qt.Key.Key_Right)
    assert user.settle().canvas.content.scene.title.startswith("ckpt, step 2 at ")
    assert (user.view.image, user.canvas.transform, user.workspace.rows.order.tolist()) == seen
    user.click(user.window.panels[Runs].list.viewport(), run_row(user, 3, x=26))
    user.press("R")
    assert (user.project.hidden_runs, user.workspace.shown.result.name) == (("epoch_10",), "epoch_1")
    user.push("OIS")
    assert user.window.panels[Runs].entries[1].name == "step 2"


def test_tags_and_comments_are_found_by_the_filter(launch, sample):
    user = launch(project_of(sample, "good"))
    first = user.view.image
    user.press("Ctrl+G")
    user.type("Fog", user.dialog.value.lineEdit())
    user.return_to_window()
    user.press("J", "C")
    user.type("foggy here")
    second = user.view.image
    user.type("fog", user.window.images.filter)
    assert {user.workspace.rows.image(row) for row in range(len(user.workspace.rows.order))} == {first, second}


def geometry(user):
    kinds = QAbstractButton, QAbstractItemView, QAbstractSlider, QLineEdit, QComboBox, Canvas
    controls = [one for kind in kinds for one in user.window.findChildren(kind) if one.isVisible()]
    places = {one: QRect(one.mapTo(user.window, QPoint()), one.size()) for one in controls}
    places[user.window.images.table].setHeight(0)  # notes take their room from its lower end
    rows = [user.workspace.rows.image(row) for row in range(len(user.workspace.rows.order))]
    return places, rows, [entry.name for entry in user.window.panels[Runs].entries], user.canvas.transform


@pytest.mark.usefixtures("watchful")
def test_no_message_note_or_finished_job_moves_a_control_or_a_row(launch, sample, answer):
    user = launch(project_of(sample, "good", "poor"))
    user.press("J")
    places, *rest = geometry(user)

    def assert_still():
        now, *now_rest = geometry(user.settle())
        assert now_rest == rest
        assert {control: now[control] for control in places} == places

    answer(sample.root / "out.csv")
    assert user.export("Numbers…", "Scores of each run, as CSV").startswith("Wrote")
    assert user.window.banner.texts == []  # the dialog has said it
    user.press("Ctrl+Shift+C")
    assert "on the clipboard" in user.window.banner.texts[0]
    assert_still()
    user.workspace.refuse(InputError("A long problem. " * 30))
    assert_still()
    version, (first, *_, last) = user.workspace.scoreboard.files_version, rest[0]
    save(sample.good / f"{last}.png", np.zeros(SHAPE, np.uint8))
    save(sample.good / f"{first}.jpg", sample.scenes[first].good)
    wait_until(lambda: user.workspace.scoreboard.files_version != version)
    assert_still()
    assert user.workspace.shown.notes and not user.workspace.rows.is_sorted
    header = user.window.images.table.horizontalHeader()
    user.click(header.viewport(), QPoint(header.sectionViewportPosition(1) + 9, 9))
    assert user.workspace.rows.image(0) == last


def test_six_linked_panes_and_the_grid(launch, training):
    user = launch(training)
    menu = user.window.legend.panes.menu()
    for position in range(5):
        menu.popup(QPoint())
        user.click(menu, menu.actionGeometry(menu.actions()[position]).center())
    user.return_to_window()
    user.wheel((40, 40), 2)
    canvases = user.window.viewer.canvases
    titles = [one.content.scene.title.split(" at ")[0] for one in canvases if one.isVisible()]
    assert titles == ["ckpt, step 1", "Photo", "Ground truth", "ckpt, step 1", "ckpt, step 2", "ckpt, step 10"]
    assert len({one.transform.m11() for one in canvases}) == 1
    user.press("Shift+G")
    grid, third = user.window.centres["grid"], user.workspace.rows.image(2)
    assert grid.picture(third) is not None and not user.window.images.isVisible()
    user.click(grid.area.viewport(), grid.area.cell(2).center())
    assert (user.view.image, user.view.centre) == (third, "picture")


def test_a_project_reopens_where_it_was_left_and_its_folder_offers_it(launch, sample):
    user = launch(project_of(sample, "good", "poor"))
    user.press("R", "S", "J", "2", "F2")
    user.window.splitters["whole"].moveSplitter(400, 1)
    left, file = user.settle().view, user.workspace.document.path
    user.quit()
    user = launch()
    start_project(user.workspace, project_of(sample))
    user.settle().push("Open")
    assert user.workspace.document.path == file
    assert (user.view.image, user.view.run, user.view.sort) == (left.image, left.run, left.sort)
    assert (user.window.legend.zoom.text(), user.window.images.width()) == ("100%", 400)


def test_the_display_changes_the_picture_and_no_score(launch, sample):
    user = launch(project_of(sample, "good"))
    scores, before = (
        user.workspace.shown.result.scores,
        user.canvas.grab().toImage().pixelColor(user.place_of((100, 100))),
    )
    QTest.keyClick(user.window.legend.display.sliders["Brightness"], Qt.Key.Key_End)
    after = user.settle().canvas.grab().toImage().pixelColor(user.place_of((100, 100)))
    assert after.lightness() > before.lightness() + 40
    assert user.workspace.shown.result.scores is scores


def test_help_has_the_manual(launch):
    user = launch()
    user.window.menus.by_text["Manual"].trigger()
    page = user.settle().dialog.text
    assert "Open the demo" in page.toPlainText()
    picture = page.document().resource(QTextDocument.ResourceType.ImageResource, QUrl("pictures/review.png"))
    assert picture.width() > 0 and page.horizontalScrollBar().maximum() == 0
    user.dialog.close()


def test_no_key_has_two_actions_in_any_mode(launch, sample):
    user = launch(project_of(sample, "good", "poor"))
    for mode in ("Ctrl+1", "Ctrl+2", "Ctrl+3"):
        user.press(mode)
        keys = [key.toString() for one in user.window.actions() if one.isEnabled() for key in one.shortcuts()]
        assert len(keys) == len(set(keys)) > 50
