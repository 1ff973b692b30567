import csv
from dataclasses import replace

import numpy as np
from PySide6.QtTest import QTest

from edgestudio.project.measuring import MeasureSpec
from edgestudio.workspace.annotate.view import AnnotateView
from edgestudio.workspace.preferences import recent_projects
from tests.support.driving import LEFT, PLAIN, project_of
from tests.support.samples import save

FIRST = "Annotator 1"


def line(y, xs):
    return {y * 160 + x for x in xs}


def rows_of(path):
    with path.open(encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def polyline(user, *corners):
    user.press("L")
    user.tap(*corners)
    user.press("Return")


def test_strokes_are_selected_reshaped_relabelled_and_kept(launch, sample):
    user = launch(project_of(sample, truth=False))
    polyline(user, (10, 100), (50, 100), (90, 100))
    polyline(user, (10, 20), (90, 20))
    for name in ("crack", "joint"):
        user.click(user.tab("Strokes").add)
        user.enter(name)
    user.press("Z")
    user.stroke((50, 100), (50, 90), (50, 80))
    assert user.strokes()[0].points == ((10, 100), (50, 80), (90, 100))
    user.press("1")
    user.stroke((30, 20), (35, 25), (40, 30))
    user.from_menu((60, 30), "Label", "joint")
    assert user.marks("joint") == line(30, range(20, 101))

    user.stroke((150, 5), (100, 60), (45, 110))
    user.press("Del")
    assert user.strokes() == []
    user.press("Ctrl+Z", "Ctrl+Z")
    strokes = user.strokes()
    assert [stroke.label for stroke in strokes] == ["crack", None]
    crack = user.marks("crack")
    user.quit()
    again = launch(recent_projects()[0])
    assert (again.strokes(), again.marks("crack"), again.marks(FIRST)) == (strokes, crack, line(30, range(20, 101)))


def test_vertices_come_and_go_and_strokes_split_join_and_widen(launch, sample):
    user = launch(project_of(sample, truth=False))
    polyline(user, (10, 100), (90, 100))
    user.press("Z")
    QTest.mouseDClick(user.canvas, LEFT, PLAIN, user.place_of((40, 100)))
    assert user.settle().strokes()[0].points == ((10, 100), (40, 100), (90, 100))
    user.from_menu((40, 100), "Remove this vertex")
    user.from_menu((60, 100), "Split here")
    assert [stroke.points for stroke in user.strokes()] == [((10, 100), (60, 100)), ((60, 100), (90, 100))]
    user.press("E")
    user.stroke((30, 95), (30, 105))
    assert len(user.strokes()) == 3
    user.press("Z", "Ctrl+A")
    user.push("Join")
    assert len(user.strokes()) == 1 and user.marks(FIRST) == line(100, range(10, 91))
    user.type("3", user.tab("Strokes").width_field)
    assert user.marks(FIRST) == {pixel for y in (99, 100, 101) for pixel in line(y, range(9, 92))}


def test_one_drag_mends_a_detour_of_imported_truth_and_the_rest_keeps_its_pixels(launch, sample, tmp_path):
    truth = sample.scenes["a1"].annotators[0].copy()
    truth[112, 10:40] = truth[112, 60:100] = truth[102, 40:60] = truth[103:112, 39] = truth[103:112, 60] = True
    mended = sample.scenes["a1"].annotators[0].copy()
    mended[112, 10:100] = True
    project = project_of(sample, truth=False)
    gt = save(tmp_path / "own/a1.png", truth.astype(np.uint8) * 255).parent
    user = launch(replace(project, data=replace(project.data, gt=str(gt))))
    user.press("Shift+P")
    user.stroke((30, 112), (50, 112), (70, 112))
    assert user.marks(FIRST) == set(np.flatnonzero(mended).tolist())


def test_prelabelling_spares_what_is_done_and_keeps_its_threshold(launch, sample):
    user = launch(project_of(sample, "good", truth=False))
    user.workspace.edit(replace(user.project, measuring=MeasureSpec(min_length=20)), "Shortest line")
    user.press("A")
    threshold, offered = user.view.threshold, user.marks("to adopt")
    user.stroke((5, 104), (40, 110), (59, 112))
    taken = offered & line(108, range(60))
    assert len(taken) > 20 and user.marks(FIRST) == taken and user.marks("to adopt") == offered - user.marks(FIRST)
    user.push("Done, next")
    assert (user.view.image, user.view.threshold) == ("b2", threshold) and threshold is not None
    user.press("Esc")
    user.push("All images not done")
    assert user.marks(FIRST) and not user.marks("to adopt")
    assert user.workspace.rows.marks == dict.fromkeys(sample.scenes, "drawn") | {"a1": "done"}
    user.press("K", "Ctrl+Z")
    assert (user.marks(FIRST), user.workspace.rows.marks) == (taken, {"a1": "done"})


def test_people_have_their_own_progress_and_colour_and_reach_a_consensus(launch, sample, answer, tmp_path):
    user = launch(project_of(sample, truth=False))
    user.press("P")
    for name, rows in ((None, (20, 60)), ("Second", (20, 60)), ("Third", (20, 100))):
        if name:
            user.click(user.tab("Annotators").add)
            user.enter(name)
            assert user.workspace.rows.marks == {}
        for y in rows:
            user.stroke((10, y), (y + 40, y))
        user.press("D")
    colours = {layer.name: layer.colour for layer in user.canvas.content.scene.layers}
    panel = user.tab("Agreement")
    table = answer(tmp_path / "agreement.csv")
    user.push("Export…")
    assert float(rows_of(table)[0]["f"]) == user.workspace.shown.evaluation.agreement.overall.f

    def agreed_rows():
        return {pixel // 160 for pixel in user.marks("Consensus")}

    user.click(panel.consensus)
    assert agreed_rows() == {20, 60}
    user.press("N")
    assert (user.view.of(AnnotateView).dispute.box[1], user.view.of(AnnotateView).dispute.votes) == (100, 1)
    user.press("Y", "X")
    assert agreed_rows() == {20, 100} and user.view.of(AnnotateView).dispute is None

    people = user.tab("Annotators")
    user.click(people.table.viewport(), people.table.visualItemRect(people.table.item(0, 0)).center())
    user.click(people.remove)
    del colours[FIRST]
    assert {one.name: one.colour for one in user.canvas.content.scene.layers if one.name != "Consensus"} == colours


def test_a_polygon_is_ignored_on_every_image(launch, sample):
    user = launch(project_of(sample, "good"))
    user.press("Shift+M")
    user.tap((5, 104), (120, 104), (120, 112), (5, 112), (5, 104))
    user.push("Ignore on all images")
    user.press("J")
    assert user.marks("ignored") == {pixel for y in range(104, 113) for pixel in line(y, range(5, 121))}
    assert all(user.work(image).ignored for image in sample.scenes)


def test_a_correction_keeps_the_order_of_images_and_the_way_to_its_comment(launch, sample):
    user = launch(project_of(sample, "good"))
    order = [user.workspace.rows.image(row) for row in range(len(sample.scenes))]
    user.press("N", "C")
    user.type("a true edge")
    box = user.view.region.box
    user.press("Esc", "P")
    user.stroke((box[0], box[1]), (box[0] + box[2] - 1, box[1]))
    user.press("Ctrl+1")
    scores = user.workspace.rows.figures["F"].values
    assert user.workspace.rows.names[scores.argmin()] != order[0] == user.view.image
    user.tap((box[0] + 5, box[1]))
    assert user.window.verdict_bar.comment.text() == "a true edge"
    user.press("J")
    assert user.view.image == order[1]
