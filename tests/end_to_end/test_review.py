import shutil
import threading

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel
from pytest import approx

import edgestudio
from edgestudio.evaluation.edges import scoring
from edgestudio.evaluation.engine.tasks import ScoreTask
from edgestudio.gui.dialogs.export.choice import ExportChoice
from edgestudio.gui.dialogs.export.dialog import ExportDialog
from edgestudio.gui.panels.canvas_bars import ThresholdBar
from edgestudio.gui.panels.pr_plot import Plots
from edgestudio.gui.panels.runs import Runs
from edgestudio.project.model import Project
from edgestudio.project.options import DataSpec
from edgestudio.project.runs.map_files import MapFiles
from edgestudio.project.runs.run import RunSpec
from edgestudio.project.storage.project_file import read_project
from edgestudio.workspace.preferences import recent_projects
from edgestudio.workspace.scenes import runs as run_scenes
from edgestudio.workspace.wording import shown_text
from tests.support.driving import project_of, wait_until
from tests.support.samples import load, save, work_in


def assert_picture_agrees_with_counts(user):
    result = user.workspace.shown.result
    _, _, hits, predicted = result.by_image[user.view.image].counts[user.workspace.shown.threshold_index(result)]
    assert (len(user.marks("hit")), len(user.marks("false"))) == (hits, predicted - hits)


def test_browsing_bsds500_while_both_runs_are_scored(launch, data, tmp_path, monkeypatch):
    """Each step of the user lets five more maps be scored."""
    for truth in sorted((data / "bsds500/groundTruth/test").glob("*.mat"))[:20]:
        for source in (truth, data / f"bsds500/images/test/{truth.stem}.jpg"):
            (tmp_path / source.suffix[1:]).mkdir(exist_ok=True)
            shutil.copy(source, tmp_path / source.suffix[1:])
    runs = tuple(RunSpec(name, MapFiles(str(data / "runs" / name))) for name in ("hed-nms", "pidinet"))
    turns, score = threading.Semaphore(5), ScoreTask.run
    with monkeypatch.context() as patch:
        patch.setattr(scoring, "UPDATE_SECONDS", 0)
        patch.setattr(ScoreTask, "run", lambda task, stop: turns.acquire(timeout=60) and score(task, stop))
        user = launch(Project(DataSpec(str(tmp_path / "mat"), str(tmp_path / "jpg")), runs), settle=False)
        slider, seen = user.window.panels[ThresholdBar].slider, set()
        wait_until(lambda: any(result.scores and result.is_partial for result in user.workspace.shown.results))
        for step in range(5):
            assert not user.workspace.scoreboard.is_final
            user.press("J", settle=False)
            wait_until(lambda: user.workspace.inspector.is_current)
            user.wheel((100, 100), 2)
            QTest.keyClick(slider, Qt.Key.Key_Left if step % 2 else Qt.Key.Key_Right)
            seen.add(user.workspace.inspection.opened.name)
            turns.release(5)
        turns.release(40)
        hed, pidinet = user.settle().window.panels[Runs].entries
    assert len(seen) == 5
    assert hed.values == approx((0.7565, 0.7712, 0.7783), abs=0.0005)
    alone = edgestudio.evaluate(tmp_path / "mat", data / "runs/pidinet", cache=False)
    assert pidinet.values == (alone.ods, alone.ois, alone.ap)
    assert_picture_agrees_with_counts(user)


def test_a_review_from_the_keyboard_survives_quitting(launch, sample):
    user = launch(project_of(sample, "good", "poor"))
    assert user.view.image == "d4"  # the worst
    user.press("Shift+S", "Home")
    assert user.view.image == "a1"
    whole = user.canvas.transform.m11()
    user.press("J", "N")
    region = user.view.region
    assert (user.view.image, region) == ("b2", user.workspace.inspection.regions[0])
    user.press("N", "Shift+N", "3", "C")
    assert user.view.region == region and user.canvas.transform.m11() > whole
    user.type("jk 1 not keys")
    user.press("Esc", "2", "Ctrl+Z")
    assert [(one.verdict, one.comment, one.region) for one in user.work("b2").verdicts] == [
        ("truth wrong", "jk 1 not keys", region.box)
    ]
    user.press("Ctrl+Shift+Z")
    verdicts = user.work("b2").verdicts
    assert [one.verdict for one in verdicts] == ["truth wrong", "model wrong"]
    assert "1 reviewed (25%)" in user.window.images.progress.text()
    user.quit()
    again = launch(recent_projects()[0])
    assert again.work("b2").verdicts == verdicts
    again.press("/")
    again.type("B")
    assert (again.view.image, again.window.images.model.rowCount()) == ("b2", 1)


def test_the_slider_the_marker_and_the_overlay_share_one_threshold(launch, sample):
    user = launch(project_of(sample, "poor"))
    slider, plot = user.window.panels[ThresholdBar].slider, user.window.panels[Plots].pr_plot.plot
    user.wheel((40, 40), 3)
    transform = user.canvas.transform
    assert transform.map(40.5, 40.5) == approx(user.place_of((40, 40)).toTuple(), abs=1)
    recall, precision = user.workspace.shown.result.curve()
    user.drag(plot.viewport(), plot.rect().center(), plot.position_of(recall[-1], precision[-1]).toPoint())
    user.settle()
    assert slider.value() == user.workspace.shown.threshold_index(user.workspace.shown.result) > 80
    assert_picture_agrees_with_counts(user)
    user.press("[", "V", "Shift+V")
    assert_picture_agrees_with_counts(user)
    assert user.canvas.transform == transform


def test_the_canvas_paints_errors_tells_their_kind_and_obeys_the_legend(launch, sample):
    user = launch(project_of(sample, "good"))

    def colour():
        return user.canvas.grab().toImage().pixelColor(user.place_of((30, 108))).name()

    assert colour() == "#ff8a1e"
    user.hover((30, 108))
    assert user.window.status.message.text() == "x 30 y 108 · 0.78 · false positive, spurious"
    user.push("false positive")
    assert colour() != "#ff8a1e"


def test_a_kind_filters_the_overlay_and_sorts_the_images(launch, sample):
    user = launch(project_of(sample, "good"))
    chart = user.tab("Errors").chart
    user.click(chart, chart.row_of("absent").center())
    assert (user.view.sort, user.view.image, user.marks("false")) == ("absent", "d4", set())
    assert {pixel % 160 for pixel in user.marks("missed")} <= {20, 21}
    grid = user.tab("Gallery").grid
    user.click(grid, grid.cell(1).center())
    assert (user.view.image, user.view.region.kind) == ("c3", "absent")
    user.press("2")
    assert [grid.verdict_on(tile) for tile in grid.source.tiles[:2]] == [None, "model wrong"]
    user.press("Ctrl+2")
    assert (user.view.sort, user.view.descending) == ("F", False)  # the worst image comes first again


def test_comparing_two_runs(launch, sample, cli):
    user = launch(project_of(sample, "good", "poor"))
    compare = user.tab("Compare")
    ods = cli.json("evaluate", *sample.options)["differences"][0]["ods"]
    assert f"ΔODS\t{-ods['value']:+.3f} [{-ods['high']:+.3f}, {-ods['low']:+.3f}]" in compare.intervals.text()
    rows = user.workspace.rows
    user.click(
        compare.scatter.plot.viewport(),
        compare.scatter.plot.position_of(rows.other_f[0], rows.figures["F"].values[0]).toPoint(),
    )
    assert user.view.image == "a1"
    for event, run in ((QTest.keyPress, "poor"), (QTest.keyRelease, "good")):
        event(user.window.windowHandle(), Qt.Key.Key_X)
        assert user.settle().canvas.content.scene.title.startswith(run)
    user.press("W")
    user.wheel((40, 40), 2)
    assert user.window.viewer.canvases[1].transform.m11() == user.canvas.transform.m11()
    user.push("Only one right")
    assert 108 * 160 + 30 in user.marks("only poor right")


def test_dropped_folders_are_previewed_and_a_remedy_is_one_click(launch, sample):
    (sample.good / "b2.png").unlink()
    user = launch()
    user.drop(sample.images, sample.gt, sample.good)
    wait_until(user.dialog.go.isEnabled)
    assert user.dialog.summary.text() == "4 photos · ground truth for 4 images, 2 annotators each · good: 3 maps"
    user.push("Open")
    assert user.workspace.shown.result.scores is None
    user.push("Score the rest")
    assert len(user.workspace.shown.result.images) == 3
    assert any("were left out" in label.text() for label in user.window.notes.findChildren(QLabel))


def test_a_bad_file_marks_its_row_and_the_rest_goes_on(launch, sample):
    (sample.good / "b2.png").write_text("damaged")
    user = launch(project_of(sample, "good"))
    assert user.workspace.shown.result.images == ("a1", "c3", "d4")
    assert "b2.png is damaged" in user.window.images.model.failure("b2")


def test_a_change_of_protocol_is_scored_and_explained(launch, sample):
    user = launch(project_of(sample, "poor"))
    user.press("Ctrl+P")
    dialog = user.dialog
    user.type("2", dialog.tolerance)
    assert "2px" in dialog.problem.text()
    user.type("3px", dialog.tolerance)
    assert user.workspace.shown.result.scores == edgestudio.evaluate(sample.gt, sample.poor, tolerance="3px").scores
    assert "custom · 3 px" in user.window.status.protocol.text()
    user.push("Close")
    user.choose("Why does my number differ?")
    table = user.dialog.table
    rows = {table.item(row, 0).text(): table.item(row, 2).text() for row in range(table.rowCount())}
    assert rows["tolerance 2px"] == f"{edgestudio.evaluate(sample.gt, sample.poor, tolerance='2px').ods:.3f}"


@pytest.mark.usefixtures("watchful")
def test_only_a_file_that_changed_on_disk_is_scored_again(launch, sample, monkeypatch):
    user = launch(project_of(sample, "good", "poor"), use_cache=False)
    before, scored, run = user.workspace.shown.result.scores, [], ScoreTask.run
    monkeypatch.setattr(ScoreTask, "run", lambda task, stop: scored.append(task.source.origin) or run(task, stop))
    path = save(sample.good / "d4.png", sample.scenes["a1"].good)
    wait_until(lambda: user.workspace.shown.result.scores not in (None, before))
    assert_picture_agrees_with_counts(user.settle())
    assert scored == [path]


def test_files_that_come_just_before_a_stroke_are_still_noticed(launch, sample):
    user = launch(project_of(sample, "good"))
    user.press("P")
    shutil.copy(sample.gt / "a1.mat", sample.gt / "e5.mat")
    shutil.copy(sample.good / "a1.png", sample.good / "e5.png")
    user.stroke((10, 108), (114, 108))
    wait_until(lambda: "e5" in user.workspace.shown.result.images)
    assert [note.code for note in user.settle().workspace.shown.result.notes] == ["revised-truth"]


def test_cancel_stops_a_batch_and_resume_finishes_it(launch, sample, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(ScoreTask, "run", lambda task, stop: [stop.check() for _ in iter(int, 1)])
        user = launch(project_of(sample, "good"), settle=False)
        wait_until(lambda: user.window.status.activity.text().startswith("Scoring"))
        user.push("Cancel")
    assert user.workspace.shown.result.scores is None
    user.push("Resume")
    assert len(user.workspace.shown.result.images) == 4


def test_moved_data_is_located_again_without_loss(launch, sample, answer, tmp_path):
    user, path = launch(project_of(sample, "good")), answer(tmp_path / "p.edgestudio")
    user.press("4", "Ctrl+S")
    user.quit()
    answer(shutil.move(sample.root, tmp_path / "moved") / "gt")
    again = launch(path)
    again.push("Locate…")
    assert (len(again.workspace.shown.result.images), again.work("d4").verdicts[0].verdict) == (4, "ambiguous")


def test_two_windows_on_one_project_both_keep_their_work(launch, sample, answer, tmp_path):
    first, path = launch(project_of(sample, "good")), answer(tmp_path / "p.edgestudio")
    first.press("Ctrl+S")
    second = launch(path)
    for user, key in ((first, "1"), (second, "2")):
        user.return_to_window()
        user.press(key, "Ctrl+S")
    saved = [
        work_in(read_project(one)[0], "d4").verdicts[0].verdict for one in (path, tmp_path / "p (copy 1).edgestudio")
    ]
    assert saved == ["fine", "model wrong"]
    assert "(copy 1)" in second.window.banner.texts[0]


def test_exports_and_imports_from_the_menu(launch, sample, answer, tmp_path):
    user = launch(project_of(sample, "good"))
    report = answer(tmp_path / "r.html")
    user.choose("Report…")
    user.push("Export…")
    user.push("Close")
    user.return_to_window()
    assert f"{user.workspace.shown.result.scores.ods:.3f}" in report.read_text("utf-8")
    view = answer(tmp_path / "view.png")
    user.export("Pictures…", "This image, whole and at full resolution")
    assert np.array_equal(load(view)[108, 30], [0x1E, 0x8A, 0xFF])
    user.press("Ctrl+Shift+C")
    assert QApplication.clipboard().image().pixelColor(30, 108).name() == "#ff8a1e"
    answer(tmp_path / "bench")
    user.export("Numbers…", "Scores as the benchmark's eval_bdry files")
    user.choose("Published curves…")
    own, imported = user.window.panels[Runs].entries
    assert (imported.figures, "as published" in imported.details) == (own.figures, True)


def test_an_export_is_reported_while_another_export_dialog_is_open(launch, sample, answer, tmp_path):
    user = launch(project_of(sample, "good"))
    user.choose("Numbers…")
    user.choose("Report…")
    answer(tmp_path / "r.html")
    dialog = user.window.findChild(ExportDialog)
    user.click(dialog.go)
    assert dialog.outcome.text.startswith("Wrote") and user.workspace.notice is None
    assert user.window.findChild(ExportChoice).outcome.text == ""


def test_the_errors_of_an_image_are_not_shown_under_the_next_run(launch, sample, monkeypatch):
    user, may_go_on = launch(project_of(sample, "good", "poor")), threading.Event()
    errors, regions = user.tab("Errors"), run_scenes.error_regions
    first = errors.chart.here
    monkeypatch.setattr(run_scenes, "error_regions", lambda *given: may_go_on.wait(30) and regions(*given))
    user.press("R", settle=False)
    wait_until(lambda: errors.chart.overall is user.workspace.shown.result.diagnosis.costs)
    meanwhile = errors.chart.here
    may_go_on.set()
    user.settle()
    assert first and meanwhile == {} and errors.chart.here not in ({}, first)


def test_the_selected_image_stays_in_sight_when_its_table_shrinks(launch, sample):
    user = launch(project_of(sample, "good"))
    user.press("J", "J", "J")
    table = user.window.images.table
    user.window.images.setFixedHeight(user.window.images.height() - table.viewport().height() + 60)
    user.settle()
    assert table.viewport().rect().contains(table.visualRect(table.currentIndex()))


def test_a_folder_of_runs_given_as_one_run_is_told_where_it_goes(launch, sample):
    for run in ("good", "poor"):
        shutil.copytree(sample.root / run, sample.root / "all" / run)
    error = launch(project_of(sample, "all")).workspace.shown.run.error
    assert "choose Many runs" in shown_text(error, in_data_dialog=True)


def test_an_ap_that_is_low_because_the_curve_starts_late_is_explained(launch, sample):
    for image, scene in sample.scenes.items():
        save(sample.sure / f"{image}.png", np.where(scene.good > 200, 255, scene.good).astype(np.uint8))
    user = launch(project_of(sample, "sure", "good"))
    assert ["AP only over R" in entry.details for entry in user.window.panels[Runs].entries] == [True, False]
    assert user.tab("Scores").short_curve.isVisible()
    user.press("R")
    assert not user.tab("Scores").short_curve.isVisible()
