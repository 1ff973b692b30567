import numpy as np
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QInputDialog
from pytest import approx

from edgestudio.evaluation.tuning import RATIOS, SIGMAS
from edgestudio.workspace.modes import CANNY
from tests.driving import project_of
from tests.samples import load, save


def test_one_dropped_photo_is_tuned_and_the_copied_code_gives_the_preview(launch, sample):
    user, path = launch(), save(sample.deep / "照片.png", sample.scenes["a1"].photo * np.uint16(16))
    user.drop(path)
    setting = user.tab("Setting")
    for field, text in ((setting.white, "4095"), (setting.dials["Sigma"].number, "1.2")):
        user.type(text, field)
    user.type("22", setting.dials["High"].number)
    assert user.project.canny.low == approx(8.8)
    menu = setting.copy.menu()
    menu.popup(QPoint(0, 0))
    user.click(menu, menu.actionGeometry(menu.actions()[0]).center())
    copied = {}
    exec(QApplication.clipboard().text(), copied)
    assert user.marks("edges") == set(np.flatnonzero(copied["detect_edges"](load(path)))) != set()


def test_handles_stages_contact_sheet_undo_and_export_need_no_truth(launch, sample, answer):
    user = launch(project_of(sample, truth=False))
    setting, sheet, start = user.tab("Setting"), user.window.contact_sheet.grid.source, user.project.canny
    user.push("Pin four")
    before, plot = [tile.pixels for tile in sheet.tiles], setting.histogram
    user.drag(plot.viewport(), *(plot.position_of(high, 1).toPoint() for high in (50, 20, 3)))
    assert user.settle().project.canny.high == approx(3, abs=1)
    assert [np.array_equal(tile.pixels, old) for tile, old in zip(sheet.tiles, before, strict=True)] == [False] * 4
    answer(sample.out)
    user.push("Export maps…")
    assert set(np.flatnonzero(load(sample.out / "a1.png"))) == user.marks("edges")
    pictures = set()
    for _ in CANNY.views:
        user.press("V")
        pictures.add(bytes(user.canvas.grab().toImage().bits()))
    assert len(pictures) == len(CANNY.views) - 1  # without truth, the errors are the edges
    user.press("Ctrl+Z")
    assert user.project.canny == start
    user.push("Otsu")
    assert user.project.canny.ratio == 0.5
    assert 0.7 < len(user.marks("edges")) / sample.scenes["a1"].annotators[0].sum() < 1.3


def test_a_dragged_slider_queues_no_stale_work(launch, sample):
    user = launch(project_of(sample, truth=False))
    slider, titles = user.tab("Setting").dials["Sigma"].slider, set()
    user.workspace.inspector.changed.connect(lambda: titles.add(user.workspace.inspection.own.title))
    for _ in range(60):
        QTest.keyClick(slider, Qt.Key.Key_Right)
    assert user.settle().canvas.content.scene.title == user.project.canny.name
    assert len(titles) <= 2


def test_the_search_sets_a_setting_that_is_kept_as_a_marked_run(launch, sample, monkeypatch):
    user = launch(project_of(sample, "good"))
    user.press("Ctrl+2")
    panel = user.tab("Search")
    user.click(panel.start)
    assert "tuned on" in panel.outcome.text()
    assert user.workspace.operating_point.f == approx(max(one.f for one in panel.search.trials.values()), abs=0.005)
    user.click(panel.heat_map, panel.heat_map.cell((1, 3)).center())
    assert (user.project.canny.sigma, user.project.canny.ratio) == (SIGMAS[1], RATIOS[3])
    assert user.workspace.inspection.own.point.f == approx(user.workspace.rows.figures["F"].values[3])
    monkeypatch.setattr(QInputDialog, "getText", lambda *_, **__: ("Mine", True))
    user.click(user.tab("Setting").keep)
    user.press("Ctrl+1", "R")
    assert (user.workspace.result.name, [note.code for note in user.workspace.result.notes]) == ("Mine", ["tuned-here"])


def test_a_photo_that_cannot_be_read_says_so(launch, sample):
    (sample.images / "a1.png").write_text("damaged")
    assert "a1.png is damaged" in launch(project_of(sample, truth=False)).canvas.content.problem
