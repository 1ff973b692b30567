import threading

import cv2
import numpy as np
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from pytest import approx

from edgestudio.core.maps import mask_of, pixels_of, within
from edgestudio.detectors.canny import RATIOS, SIGMAS
from edgestudio.gui.panels.runs import Runs
from edgestudio.gui.studio.contact_sheet import ContactSheet
from edgestudio.gui.widgets.painting import png_of
from edgestudio.workspace.preferences import recent_projects
from edgestudio.workspace.studio import draft
from edgestudio.workspace.studio.mode import Studio
from tests.support.driving import project_of, wait_until
from tests.support.models import save_edge_model
from tests.support.samples import load, save


def pick(user, button, text):
    menu = button.menu()
    menu.popup(QPoint(0, 0))
    user.click(menu, menu.actionGeometry(next(one for one in menu.actions() if one.text() == text)).center())
    user.return_to_window()


def test_steps_are_added_moved_switched_off_searched_and_kept(launch, sample):
    user = launch(project_of(sample))
    user.press("Ctrl+2")
    setting = user.tab("Setting")
    steps = setting.steps
    assert not steps.list.isVisible()
    for title in ("Flatten the lighting", "Sobel", "Drop small pieces", "Median"):
        pick(user, steps.add, title)
    user.click(steps.moves[-1])
    user.type("3", setting.values["median"].dials["Size"].number)
    user.click(steps.list.viewport(), steps.list.visualItemRect(steps.list.item(1)).topLeft() + QPoint(10, 8))
    assert user.project.pipeline.name == "median + Sobel + min-area"
    user.press("V", "V", "V")
    assert np.array_equal(user.canvas.content.scene.base, cv2.medianBlur(sample.scenes[user.view.image].photo, 3))
    panel = user.tab("Search")
    user.click(panel.start)
    assert panel.table.isVisible() and user.workspace.operating_point.f == approx(
        float(panel.table.item(0, 3).text()), abs=0.001
    )
    rows = user.workspace.rows
    assert user.workspace.inspection.scene.point.f == approx(rows.figures["F"].values[rows.index_of[user.view.image]])
    pipeline = user.project.pipeline
    user.quit()
    assert launch(recent_projects()[0]).project.pipeline == pipeline and pipeline.off == (1,)


def test_the_contact_sheet_takes_the_centre_and_heeds_what_is_ignored(launch, sample, answer):
    user = launch(project_of(sample, truth=False))
    user.press("Shift+M")
    user.tap((0, 0), (79, 0), (79, 119), (0, 119), (0, 0))
    user.press("Ctrl+2")
    pick(user, user.tab("Setting").steps.start, "Edges in any light")
    edges = user.marks("edges")
    assert min(pixel % 160 for pixel in edges) >= 80 and len(user.marks("ignored")) == 80 * 120
    answer(sample.out)
    user.push("Export edges…")
    assert set(np.flatnonzero(load(sample.out / "a1.png"))) == edges
    user.push("Pin four")
    user.push("Enlarge")
    first, *_, last = [canvas for canvas in user.window.panels[ContactSheet].enlarged.canvases if canvas.isVisible()]
    before = last.transform
    user.drag(first, QPoint(50, 50), QPoint(90, 70))
    assert last.transform != before and set(first.content.scene.layers[0].pixels) == edges


def test_a_dropped_model_is_picked_by_its_maps_and_prelabels(launch, sample, tmp_path):
    user = launch(project_of(sample, truth=False))
    user.drop(save_edge_model(tmp_path / "net.onnx"))
    grid = user.dialog.grid
    assert len(grid.source.tiles) == 5
    user.click(grid, grid.cell(0).center())
    user.return_to_window()
    user.press("A")
    user.push("This image")
    assert [(run.name, run.source.options.model_input) for run in user.project.runs] == [("net", "bytes")]
    user.push("Done, next")
    assert any("came from the run net" in note.message for note in user.workspace.shown.result.notes)


def test_a_detector_is_taught_from_what_is_done_and_taught_again(launch, sample):
    user = launch(project_of(sample, truth=False))
    user.press("A")
    user.push("This image")
    user.push("Done, next")
    user.push("Teach")
    user.push("Teach without it")
    user.return_to_window()
    first, truth = user.project.runs[0].source, sample.scenes[user.view.image].annotators[0]
    assert within(pixels_of(truth), mask_of(list(user.marks("to adopt")), truth.shape), 2).mean() > 0.8
    assert [note.files for note in user.workspace.shown.result.notes if note.code == "tuned-here"] == [("a1",)]
    user.push("This image")
    user.push("Done, next")
    user.push("Teach")
    assert [run.source != first for run in user.project.runs] == [True]
    user.press("Ctrl+Z")
    assert user.project.runs[0].source == first and not user.workspace.shown.result.run.error


def test_one_dropped_photo_is_tuned_and_the_copied_code_gives_the_preview(launch, sample):
    user, path = launch(), save(sample.deep / "照片.png", sample.scenes["a1"].photo * np.uint16(16))
    user.drop(path)
    setting = user.tab("Setting")
    user.type("65535", setting.values["canny"].white)
    assert "reaches only" in user.canvas.content.problem and not user.marks("edges")
    user.type("0", setting.values["canny"].white)
    assert user.project.pipeline.canny.white == "auto"
    user.type("1.2", setting.values["canny"].dials["Sigma"].number)
    user.type("22", setting.values["canny"].dials["High"].number)
    assert user.project.pipeline.canny.low == approx(8.8)
    user.push("Export detector…")
    user.push("Copy code")
    copied = {}
    exec(QApplication.clipboard().text(), copied)
    assert user.marks("edges") == set(np.flatnonzero(copied["detect_edges"](load(path)))) != set()


def test_handles_stages_contact_sheet_undo_and_export_need_no_truth(launch, sample, answer):
    user = launch(project_of(sample, truth=False))
    setting, sheet, start = (
        user.tab("Setting"),
        user.window.panels[ContactSheet].grid.source,
        user.project.pipeline.canny,
    )
    user.push("Pin four")
    before, plot = [tile.pixels for tile in sheet.tiles], setting.histogram
    user.drag(plot.viewport(), *(plot.position_of(high, 1).toPoint() for high in (50, 20, 3)))
    assert user.settle().project.pipeline.canny.high == approx(3, abs=1)
    assert [np.array_equal(tile.pixels, old) for tile, old in zip(sheet.tiles, before, strict=True)] == [False] * 4
    answer(sample.out)
    user.push("Export edges…")
    assert set(np.flatnonzero(load(sample.out / "a1.png"))) == user.marks("edges")
    pictures = set()
    for _ in user.workspace.mode.views(user.project):
        user.press("V")
        pictures.add(png_of(user.canvas.grab()))
    assert len(pictures) == len(user.workspace.mode.views(user.project))
    user.press("Ctrl+Z")
    assert user.project.pipeline.canny == start
    user.push("Otsu")
    assert user.project.pipeline.canny.ratio == 0.5
    assert 0.7 < len(user.marks("edges")) / sample.scenes["a1"].annotators[0].sum() < 1.3


def test_a_dragged_slider_queues_no_stale_work(launch, sample):
    user = launch(project_of(sample, truth=False))
    slider, titles = user.tab("Setting").values["canny"].dials["Sigma"].slider, set()
    user.workspace.inspector.changed.connect(lambda: titles.add(user.workspace.inspection.scene.title))
    for _ in range(60):
        QTest.keyClick(slider, Qt.Key.Key_Right)
    assert user.settle().canvas.content.scene.title == user.project.pipeline.name
    assert len(titles) <= 2


def test_the_search_sets_a_setting_that_is_kept_as_a_marked_run(launch, sample):
    user = launch(project_of(sample, "good"))
    user.press("Ctrl+2")
    panel = user.tab("Search")
    user.click(panel.start)
    assert "tuned on" in panel.outcome.text()
    assert user.workspace.operating_point.f == approx(max(one.f for one in panel.search.trials.values()), abs=0.005)
    user.click(panel.heat_map, panel.heat_map.cell((1, 3)).center())
    assert (user.project.pipeline.canny.sigma, user.project.pipeline.canny.ratio) == (SIGMAS[1], RATIOS[3])
    assert user.workspace.inspection.scene.point.f == approx(user.workspace.rows.figures["F"].values[3])
    user.click(user.tab("Setting").keep)
    user.enter("Mine")
    user.press("Ctrl+1", "R")
    assert (user.workspace.shown.result.name, [note.code for note in user.workspace.shown.result.notes]) == (
        "Mine",
        ["tuned-here"],
    )


def test_a_score_on_other_images_needs_no_search_to_stay(launch, sample):
    user = launch(project_of(sample))
    user.press("Ctrl+2")
    panel = user.tab("Search")
    panel.search.score_on(user.project.data)
    user.press("J")
    assert "on the same images" in panel.outcome.text()


def test_a_photo_that_cannot_be_read_says_so(launch, sample):
    (sample.images / "a1.png").write_text("damaged")
    assert "a1.png is damaged" in launch(project_of(sample, truth=False)).canvas.content.problem


def test_search_finds_automatic_thresholds_for_photos_of_unlike_exposure(launch, sample):
    random = np.random.default_rng(0)
    for (image, scene), gain in zip(sample.scenes.items(), (1, 0.08, 1, 0.08), strict=True):
        noisy = (scene.photo + random.normal(0, 25, scene.photo.shape[:2])[..., None]).clip(0, 255)
        save(sample.images / f"{image}.png", np.rint(noisy * gain).astype(np.uint8))
    user = launch(project_of(sample))
    user.press("Ctrl+2")
    panel = user.tab("Search")
    user.click(panel.start)
    assert user.project.pipeline.canny.auto != "off" and user.project.pipeline.name in panel.outcome.text()


def test_a_huge_photo_answers_a_slider_with_a_draft_of_the_part_on_screen(launch, sample, monkeypatch):
    may_finish, scenes = threading.Event(), Studio.scenes
    monkeypatch.setattr(Studio, "scenes", lambda *arguments: may_finish.wait(30) and scenes(*arguments))
    monkeypatch.setattr(draft, "HUGE", 10_000)
    monkeypatch.setattr(draft, "DRAFTED", 4_800)
    may_finish.set()
    user = launch(project_of(sample, truth=False))
    slider = user.tab("Setting").values["canny"].dials["Sigma"].slider
    may_finish.clear()
    QTest.keyClick(slider, Qt.Key.Key_Left)
    wait_until(lambda: user.canvas.content.scene.title == f"{user.project.pipeline.name} (draft)")
    drafted, (outline,) = user.marks("edges"), user.canvas.content.scene.shapes
    may_finish.set()
    assert user.settle().canvas.content.scene.title == user.project.pipeline.name
    assert outline.boxes[0][0] == (40, 30, 80, 60)
    well_inside = set(np.arange(120 * 160).reshape(120, 160)[38:82, 48:112].ravel().tolist())
    assert drafted & well_inside == user.marks("edges") & well_inside != set()


def test_the_list_of_methods_grows_to_show_a_run_that_is_kept(launch, sample):
    user = launch(project_of(sample, "good", "poor"))
    user.press("Ctrl+2")
    user.click(user.tab("Setting").keep)
    user.enter("Mine")
    runs = user.settle().window.panels[Runs]
    assert len(runs.entries) == 4 and runs.list.verticalScrollBar().maximum() == 0
