"""Classes and masks in the window."""

from dataclasses import replace

import cv2
import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from edgestudio.core.protocol import preset
from edgestudio.gui.panels.classes import Classes
from edgestudio.project.model import Project
from edgestudio.project.options import DataSpec
from edgestudio.project.runs.map_files import MapFiles
from edgestudio.project.runs.run import RunSpec
from edgestudio.workspace.annotate.view import AnnotateView
from tests.support.driving import cell, project_of, wait_until
from tests.support.samples import save
from tests.support.streets import write_streets


def pick(user, name):
    table = user.window.panels[Classes].table
    (item,) = table.findItems(name, Qt.MatchFlag.MatchExactly)
    table.scrollToItem(item)
    user.click(table.viewport(), cell(table, item.row()).center())
    return [table.item(item.row(), column).text() for column in (1, 2, 3)]


def test_a_dropped_benchmark_is_reviewed_class_by_class(launch, cli, tmp_path, answer):
    write_streets(tmp_path, 3, (256, 512), photos=True)
    expected = cli.run(tmp_path, tmp_path / "pred", "--protocol", "cityscapes")
    user = launch()
    user.drop(tmp_path)
    wait_until(user.dialog.go.isEnabled)
    user.push("Open")
    user.return_to_window()
    for own in (expected["classes"][13], expected["classes"][0]):
        assert pick(user, own["name"]) == [f"{own['scores'][key]:.3f}" for key in ("ods", "ois", "ap")]
        counts = own["images"][user.view.image][user.workspace.shown.result.best_index]
        assert (len(user.marks("hit")), len(user.marks("missed"))) == (counts[2], counts[1] - counts[0])
        assert user.workspace.shown.result.diagnosis and user.workspace.inspection.opened.photo.shape[:2] == (128, 256)
    assert f"{expected['scores']['ods']:.3f}" in user.window.panels[Classes].mean.text()
    user.workspace.show(shows="classes")
    user.settle()
    assert user.marks("car") and user.marks("road")
    answer(tmp_path / "t.md")
    user.choose("Table…")
    user.push("Export…")
    user.push("Close")
    assert f"**{expected['scores']['ods']:.3f}** |\n" in (tmp_path / "t.md").read_text("utf-8")


def test_drawing_on_one_class_keeps_the_truth_of_the_others(launch, tmp_path):
    write_streets(tmp_path, 1, (256, 512))
    runs = (RunSpec("run", MapFiles(str(tmp_path / "pred"))),)
    user = launch(Project(DataSpec(str(tmp_path / "gtFine")), runs, replace(preset("cityscapes"), thresholds=3)))

    def truth_counts():
        return {one.class_name: int(one.results[0].totals[0, 1]) for one in user.workspace.shown.whole.parts}

    before = truth_counts()
    pick(user, "car")
    user.press("P")
    user.workspace.choose(AnnotateView, snap=False)
    user.stroke((20, 122), (40, 122))
    after = truth_counts()
    assert after == before | {"car": before["car"] + 21}


def test_a_note_leads_from_filled_masks_to_their_outlines_and_overlap(launch, tmp_path):
    for number, image in enumerate("abc"):
        for folder, radius in (("gt", 40), ("pred", 39 - 5 * ((number + 1) % 3))):
            save(
                tmp_path / folder / f"{image}.png",
                cv2.circle(np.zeros((120, 160), np.uint8), (80, 60), radius, 255, -1),
            )
    user = launch(Project(DataSpec(str(tmp_path / "gt")), (RunSpec("run", MapFiles(str(tmp_path / "pred"))),)))
    for _ in ("truth", "run"):
        user.push("Score the regions' outlines")
    assert user.project.data.gt_regions and user.project.runs[0].source.options.pred_regions
    user.pick(user.window.images.overlap, "Dice")
    rows = user.workspace.rows
    assert [rows.image(row) for row in range(3)] == ["b", "a", "c"] and "Dice" in rows.columns
    user.workspace.show(shows="masks")
    user.settle()
    both, rest = len(user.marks("both")), len(user.marks("only the ground truth"))
    assert rows.figures["Dice"].values[rows.index_of[user.view.image]] == pytest.approx(2 * both / (2 * both + rest))


def test_a_preset_that_does_not_fit_the_files_is_undone_from_its_message(launch, sample):
    user = launch(project_of(sample, "good"))
    scores = user.workspace.shown.result.scores
    user.choose("Protocol…")
    QTest.keyClick(user.dialog.preset, Qt.Key.Key_End)
    assert "ODS" not in user.settle().dialog.outcome.text()
    user.push("Close")
    assert "another protocol" in user.window.banner.texts[0]
    user.push("Undo the change")
    assert (user.workspace.shown.result.scores, user.window.banner.texts) == (scores, [])
