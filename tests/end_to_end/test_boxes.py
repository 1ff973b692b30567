"""A review of boxes, by mouse and keys."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt

from edgestudio.gui.boxes.curves import BoxCurves, BoxSliders
from edgestudio.gui.boxes.lists import BoxLists
from edgestudio.project.arguments import with_options
from edgestudio.project.model import Project
from tests.support.boxes import generated, write
from tests.support.driving import cell, wait_until


def drawn(user, canvas=0):
    return {one.name: len(one.boxes) for one in user.window.viewer.canvases[canvas].content.scene.objects}


def slide(user, slider, share):
    """Drags its handle to that share of its width."""
    handle = QPoint(7 + (slider.width() - 14) * slider.value() // slider.maximum(), slider.height() // 2)
    user.drag(slider, handle, QPoint(share * slider.width(), handle.y()))
    user.settle()


def click_row(user, table, text):
    (item,) = table.findItems(text, Qt.MatchFlag.MatchExactly)
    table.scrollToItem(item)
    user.click(table.viewport(), cell(table, item.row()).center())
    return [table.item(item.row(), column).text() for column in range(1, table.columnCount())]


def test_rooms_is_dropped_reviewed_and_reported(launch, cli, data, answer, tmp_path):
    folder = data / "boxes/rooms"
    expected = cli.json("boxes", "--gt", folder / "ground-truth", "--pred", folder / "detection-results", "--diagnose")
    user = launch()
    user.drop(folder)
    wait_until(user.dialog.go.isEnabled)
    user.push("Open")
    user.return_to_window()
    window, rows = user.window, user.workspace.rows
    assert click_row(user, window.panels[BoxLists].classes, "All classes")[1] == "0.310"
    assert user.view.image == rows.image(0) and user.workspace.inspection.opened.picture.shape == (480, 640, 3)

    (chair,) = [one for one in expected["classes"] if one["name"] == "chair"]
    assert click_row(user, window.panels[BoxLists].classes, "chair") == [str(chair["truth"]), f"{chair['ap_area']:.3f}"]
    slide(user, window.panels[BoxSliders].score, -1)
    assert np.ravel(window.panels[BoxCurves].marker.getData()) == pytest.approx(
        [chair["recall"][-1], chair["precision"][-1]]
    )
    assert np.ravel(window.panels[BoxCurves].break_even.getData()) == pytest.approx([chair["bep"]] * 2)
    slide(user, window.panels[BoxSliders].iou, 2)
    assert window.panels[BoxCurves].marker.getData()[0] < 0.05
    user.press("Ctrl+Z")

    click_row(user, window.panels[BoxLists].classes, "All classes")
    errors = user.tab("Errors")
    duplicates = expected["errors"]["duplicate"]
    assert click_row(user, errors.table, "duplicate") == [str(duplicates["count"]), f"{duplicates['gain']:+.3f}"]
    assert len(errors.grid.source.tiles) == duplicates["count"] and list(drawn(user)) == ["false"]
    user.click(errors.grid, errors.grid.cell(1).center())
    user.press("2")
    tile = errors.grid.source.tiles[1]
    assert [(one.verdict, one.region) for one in user.work(tile.image).verdicts] == [("model wrong", tile.region.box)]

    user.push("Confusion")
    matrix = window.centres["confusion"].matrix
    mistakes = matrix.counts[:-1, :-1] * ~np.eye(len(matrix.counts) - 1, dtype=bool)
    assert mistakes.sum() == expected["errors"]["wrong class"]["count"]
    user.click(matrix, matrix.cell(*np.unravel_index(mistakes.argmax(), mistakes.shape)).center())
    assert len(errors.grid.source.tiles) == mistakes.max() >= len(user.workspace.rows.order) > 0
    assert user.view.centre == "picture"

    answer(tmp_path / "r.html")
    user.choose("Report…")
    user.push("Export…")
    user.push("Close")
    assert f"{tile.image}: model wrong" in (tmp_path / "r.html").read_text("utf-8")


def test_two_runs_side_by_side_without_photos_and_a_verdict_that_is_kept(launch, tmp_path):
    truth, found = generated()
    runs = [
        write(tmp_path / name, "text", {k: v[:count] for k, v in found.items()}) for name, count in (("a", 4), ("b", 1))
    ]
    options = {"boxes": True, "gt": write(tmp_path / "gt", "coco", truth), "pred": list(map(str, runs))}
    user = launch(with_options(Project(), options))
    slide(user, user.window.panels[BoxSliders].score, -1)
    user.press("W", "P", "Ctrl+2", "Shift+G", "Shift+G")
    for pane, count in enumerate((4, 1)):
        boxes = drawn(user, pane)
        assert (boxes.get("right", 0) + boxes.get("false", 0), boxes.get("right", 0) + boxes["missed"]) == (count, 5)
    user.press("R", "1")
    image, path = user.view.image, user.workspace.document.path
    user.quit()
    again = launch(path)
    assert [(one.verdict, one.run.id) for one in again.work(image).verdicts] == [("fine", "b")]
    assert (again.view.mode, again.workspace.shown.run.name) == ("boxes", "b")


def test_the_images_with_a_kind_of_error_are_those_of_the_run_on_screen(launch, tmp_path):
    truth, _ = generated()
    perfect = {image: [(*box, 0.9) for box in boxes] for image, boxes in truth.items()}
    runs = [write(tmp_path / f"misses in {image}", "text", perfect | {image: perfect[image][1:]}) for image in "23"]
    options = {"boxes": True, "gt": write(tmp_path / "gt", "coco", truth), "pred": list(map(str, runs))}
    user = launch(with_options(Project(), options))
    click_row(user, user.tab("Errors").table, "missed")
    assert user.view.slice_filter.images == ("2",)
    user.press("R")
    assert user.view.slice_filter.images == ("3",)
