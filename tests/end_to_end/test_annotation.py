import numpy as np
import pytest
from PySide6.QtTest import QTest

import edgestudio
from edgestudio.project.storage.project_file import read_project
from edgestudio.workspace.preferences import recent_projects
from tests.support.disks import full_disk
from tests.support.driving import LEFT, PLAIN, project_of, wait_until
from tests.support.samples import work_in

FIRST = "Annotator 1"


def line(y, xs):
    return {y * 160 + x for x in xs}


def stored(project, image="a1"):
    return {pixel for one in work_in(project, image).drawings.values() for pixel in one.pixel_array.tolist()}


def test_every_tool_draws_and_the_pixels_survive_quitting(launch, sample):
    user = launch(project_of(sample, truth=False))
    user.press("P")
    user.stroke((10, 110), (30, 110), (60, 110))
    expected = line(110, range(10, 61))
    assert user.marks(FIRST) == expected

    user.press("L")
    user.tap((61, 111), (90, 110), (90, 100))  # the first snaps to the pen's end
    user.press("Return")
    expected |= line(110, range(60, 91)) | {y * 160 + 90 for y in range(100, 110)}
    assert user.marks(FIRST) == expected
    user.tap((100, 100), (140, 100))
    user.press("Esc")
    assert user.marks(FIRST) == expected

    user.press("I")
    circle = np.flatnonzero(sample.scenes["a1"].annotators[0][50, 95:]) + 95
    radius = circle[1] - 120
    user.tap((circle[0], 50), (120, 50 - radius))
    user.press("Return")
    ys, xs = np.divmod(list(user.marks(FIRST) - expected), 160)
    assert len(ys) > radius and np.abs(np.hypot(xs - 120, ys - 50) - radius).max() < 2.5

    user.press("T")
    user.tap((xs[0], ys[0]))
    assert user.marks(FIRST) == expected

    user.press("E")
    user.stroke((30, 104), (30, 116))
    assert line(110, range(27, 34)) <= expected - user.marks(FIRST) <= line(110, range(25, 36))
    user.press("J", "Ctrl+Z")
    assert (user.view.image, user.marks(FIRST)) == ("a1", expected)

    user.press("A")
    user.tap((45, 20))
    ((adoption,),) = [drawing.adopted for drawing in user.work().drawings.values()]
    assert adoption.run.id == "Canny (live)" and len(user.marks(FIRST) - expected) > 30

    user.press("M")
    user.stroke((150, 10), (150, 30))
    pixels, ignored = user.marks(FIRST), user.marks("ignored")
    assert 20 * 160 + 150 in ignored
    user.quit()
    again = launch(recent_projects()[0])
    assert (again.marks(FIRST), again.marks("ignored")) == (pixels, ignored)


def test_zooming_in_the_middle_of_a_stroke_keeps_it_one_line(launch, sample):
    user = launch(project_of(sample, truth=False))
    user.press("P")
    user.drag(user.canvas, user.place_of((40, 60)), user.place_of((50, 60)), release=False)
    user.wheel((50, 60), 5)
    QTest.mouseRelease(user.canvas, LEFT, PLAIN, user.place_of((58, 60)))
    assert user.settle().marks(FIRST) == line(60, range(40, 59))


def test_only_images_that_were_annotated_are_scored(launch, sample):
    user = launch(project_of(sample, "good", truth=False))
    user.press("P")
    assert user.workspace.dataset.scored == []
    user.press("D")
    assert user.workspace.shown.result.images == ("a1",)
    assert "more than one annotator" in user.tab("Agreement").reason.text()
    user.stroke((10, 108), (39, 108))
    user.click(user.tab("Annotators").add)
    user.enter("Second")
    user.press("Ctrl+B")
    user.stroke((10, 109), (24, 109))
    assert [layer.name for layer in user.canvas.content.scene.layers] == ["Second"]
    assert user.workspace.shown.evaluation.agreement.overall.f == pytest.approx(2 / 3)


def test_a_correction_changes_the_scores_and_never_the_imported_files(launch, sample):
    files = {path: path.read_bytes() for path in sample.gt.iterdir()}
    user, original = launch(project_of(sample, "good")), edgestudio.evaluate(sample.gt, sample.good).scores
    user.press("P")
    assert line(108, range(10, 115)) <= user.marks("false")
    user.stroke((10, 108), (114, 108))
    assert user.window.images.progress.text() == "4 · 1 revised"
    result = user.workspace.shown.result
    assert not user.marks("false") and result.scores.ods > original.ods
    assert [note.code for note in result.notes] == ["revised-truth"]
    user.push("Score the original")
    assert (user.workspace.shown.result.scores, user.workspace.shown.result.notes) == (original, ())
    user.tab("Annotators")
    user.push("Score revisions")
    user.push("Revert")
    assert (user.project.work, user.workspace.shown.result.scores) == ({}, original)
    user.press("A")
    user.tap((50, 108))
    assert "came from the run good" in user.workspace.shown.result.notes[-1].message
    assert {path: path.read_bytes() for path in sample.gt.iterdir()} == files


def test_an_annotator_can_be_left_out_of_the_scores(launch, sample):
    user = launch(project_of(sample, "good"))
    user.press("Ctrl+3")
    table = user.tab("Annotators").table
    user.click(table.viewport(), table.visualItemRect(table.item(1, 3)).center())
    alone = {image: scene.annotators[0] for image, scene in sample.scenes.items()}
    assert user.workspace.shown.result.scores == edgestudio.evaluate(alone, sample.good).scores


def test_a_full_disk_keeps_the_work_and_offers_another_place(launch, sample, answer, tmp_path):
    user = launch(project_of(sample, truth=False))
    user.press("P")

    with full_disk():
        user.stroke((10, 110), (60, 110))
        wait_until(lambda: any("Your work is not saved" in text for text in user.window.banner.texts))
    elsewhere = answer(tmp_path / "elsewhere.edgestudio")
    user.settle().push("Save elsewhere…")
    assert (stored(read_project(elsewhere)[0]), user.window.banner.texts) == (
        line(110, range(10, 61)),
        [f"Saved {elsewhere}"],
    )
