"""What one feature does while another is under way."""

from dataclasses import replace

import numpy as np
import pytest

from edgestudio.project.storage.project_file import read_project, write_project
from edgestudio.workspace.commands import opening
from edgestudio.workspace.preferences import recent_projects
from tests.support.driving import project_of, wait_until
from tests.support.samples import save, work_in


def test_an_unfinished_line_stays_in_the_project_that_it_was_begun_in(launch, sample, tmp_path):
    first, second = tmp_path / "first.edgestudio", tmp_path / "second.edgestudio"
    for path in (first, second):
        write_project(project_of(sample, truth=False), path)
    user = launch(first)
    user.press("L")
    user.tap((10, 110), (60, 110))
    user.drop(second)
    assert (user.workspace.document.path, user.project.work) == (second, {})
    (drawing,) = work_in(read_project(first)[0], "a1").drawings.values()
    assert len(drawing.pixel_array) == 51


@pytest.mark.usefixtures("watchful")
def test_the_work_of_a_photo_that_is_gone_is_attached_to_another_by_mouse(launch, sample):
    user = launch(project_of(sample, truth=False))
    user.press("P")
    user.stroke((10, 110), (60, 110))
    drawn = user.marks("Annotator 1")
    (sample.images / "a1.png").unlink()
    wait_until(lambda: user.view.image == "b2")
    assert user.settle().marks("Annotator 1") == set()
    user.push("Sort it out…")
    user.push("Attach to b2")
    user.push("Close")
    assert (user.marks("Annotator 1"), user.workspace.shown.notes) == (drawn, [])


def test_the_verdict_on_another_run_is_shown_and_left_alone(launch, sample):
    user = launch(project_of(sample, "good", "poor"))
    bar = user.window.verdict_bar
    user.press("2", "C")
    user.type("a gap")
    user.press("R", "1")
    assert (bar.comment.text(), user.canvas.content.remarks) == ("", ("good, model wrong: a gap",))
    user.press("R")
    assert [verdict for verdict, button in bar.buttons.items() if button.isChecked()] == ["model wrong"]
    assert (bar.comment.text(), user.canvas.content.remarks) == ("a gap", ("poor, fine",))


@pytest.mark.usefixtures("watchful")
def test_thumbnails_and_the_search_do_not_outlive_their_files(launch, sample):
    user = launch(project_of(sample))
    user.press("Ctrl+2")
    panel, board = user.tab("Search"), user.workspace.scoreboard
    user.click(panel.start)

    def thumbnail():
        return user.window.images.thumbnails.get(board.evaluation.dataset, "a1", board.files_version)

    assert panel.search.trials and thumbnail().any()
    save(sample.images / "a1.png", np.zeros((120, 160), np.uint8))
    wait_until(lambda: not panel.search.trials)
    wait_until(lambda: thumbnail() is not None and not thumbnail().any())


def test_a_histogram_does_not_outlive_its_project(launch, sample, tmp_path):
    user = launch(project_of(sample, truth=False))
    plot = user.tab("Setting").histogram.getPlotItem()
    assert plot.items
    project = project_of(sample)
    write_project(replace(project, data=replace(project.data, images=None)), tmp_path / "p.edgestudio")
    user.drop(tmp_path / "p.edgestudio")
    user.press("Ctrl+2")
    assert not plot.items


def test_a_folder_that_is_opened_again_offers_the_project_that_has_only_settings(launch, sample):
    user = launch(project_of(sample, truth=False))
    user.push("Measure these edges")
    user.push("Add a limit")
    user.type("6")
    limits = user.project.measuring.limits
    opening.start_project(user.workspace, project_of(sample, truth=False))
    assert not user.settle().project.measuring.limits
    user.push("Open")
    assert limits and user.project.measuring.limits == limits


def test_a_project_that_was_sorted_by_a_kind_of_error_opens_in_that_order(launch, sample):
    user = launch(project_of(sample, "poor"))
    user.press("Y")
    kind, counts = user.view.kind, user.workspace.rows.figures[user.view.sort].values.tolist()
    user.quit()
    user = launch(recent_projects()[0])
    assert user.view.sort == kind and user.workspace.rows.figures[kind].values.tolist() == counts
