"""An action works on the run, the threshold and the annotator that the user sees, and on the files as they are now."""

import json

import numpy as np
import pytest
from PySide6.QtWidgets import QAbstractButton, QLabel

from edgestudio.detectors.taught.examples import Example
from edgestudio.evaluation.teaching import learning
from edgestudio.gui.dialogs import choosers
from edgestudio.project.arguments import with_options
from edgestudio.project.model import Project
from edgestudio.project.options import DataSpec
from edgestudio.workspace.commands import review
from tests.support.driving import project_of, wait_until
from tests.support.models import save_edge_model
from tests.support.samples import load, save

EDGES = "The edges of the run on screen, for every image"


def test_a_taught_run_is_exported_at_the_threshold_on_screen(launch, answer, cli, sample):
    user = launch(project_of(sample))
    user.press("Ctrl+3", "Ctrl+T")
    user.push("Teach without it")
    user.return_to_window()
    threshold = f"{user.view.threshold - 0.02:.3g}"
    user.press("[", "[")
    answer(sample.out)
    said = user.export("Pictures…", EDGES)
    assert f"the edges of Taught at threshold {threshold}: 4 images" in said
    model, same = sample.root / "taught.edgemodel", sample.root / "same"
    model.write_bytes(user.project.runs[0].source.content)
    cli.text("detect", "--images", sample.images, "--model", model, "--nms", "hed", "--at", threshold, same)
    for image in sample.scenes:
        assert load(sample.out / f"{image}.png").any()
        assert np.array_equal(load(sample.out / f"{image}.png"), load(sample.root / "same" / f"{image}.png"))


def test_the_edges_of_the_selected_run_score_what_the_window_shows(launch, answer, cli, sample):
    user = launch(project_of(sample, "good", "poor"))
    user.press("R", "]", "]")
    answer(sample.out)
    said = user.export("Pictures…", EDGES)
    assert f"poor at threshold {user.workspace.shown.threshold:.3g}" in said
    exported, result = cli.run(sample.gt, sample.out)["images"], user.workspace.shown.result
    for image, counts in exported.items():  # matched predictions are left out, since ties may fall either way
        on_screen = result.by_image[image].counts[user.workspace.shown.threshold_index(result)]
        assert np.array_equal(np.take(counts[0], [0, 1, 3]), on_screen[[0, 1, 3]])


def with_a_rejected_line(launch, sample):
    """Both annotators drew rows 30 and 90 of a1. The consensus keeps only row 30, and is marked as done."""
    for annotator in ("ann", "bob"):
        for image in sample.scenes:
            lines = np.zeros((120, 160), np.uint8)
            lines[[30, 90], 20:140] = 255
            save(sample.root / "drawn" / annotator / f"{image}.png", lines)
    user = launch(Project(DataSpec(str(sample.root / "drawn"), str(sample.images))))
    user.press("Ctrl+3")
    user.tab("Agreement")
    user.push("Build a consensus")
    user.press("T")
    user.tap((80, 90))
    user.press("D")
    assert user.view.image == "a1"
    return user


def test_teach_asks_about_a_consensus_and_then_learns_only_its_finished_lines(launch, sample, monkeypatch):
    user, learned = with_a_rejected_line(launch, sample), []
    monkeypatch.setattr(learning, "Example", lambda *given: learned.extend(given[1]) or Example(*given))
    user.press("Ctrl+T")
    user.push("Use Consensus as the ground truth")
    user.push("Teach without it")
    assert [set(np.nonzero(edges)[0]) for edges in learned] == [{30}]
    assert any(
        "the lines of Consensus on 1 image, and not those of ann, bob" in text for text in user.window.banner.texts
    )


def test_a_consensus_becomes_the_ground_truth_in_one_step_and_is_exported_alone(launch, answer, sample):
    user = with_a_rejected_line(launch, sample)
    before = user.project
    user.tab("Agreement")
    user.push("Use Consensus as the ground truth")
    answer(sample.out)
    said = user.export("Ground truth…", "PNG")
    assert [path.name for path in sample.out.iterdir()] == ["Consensus"]
    assert set(np.nonzero(load(sample.out / "Consensus/a1.png"))[0]) == {30}
    assert "the lines of Consensus on 4 images" in said
    user.press("Ctrl+Z")
    assert user.project == before


def test_an_export_without_the_consensus_says_so(launch, answer, sample):
    user = with_a_rejected_line(launch, sample)
    answer(sample.out)
    user.choose("Ground truth…")
    user.push("PNG")
    user.push("Export…")
    user.push("Keep the scored annotators")
    assert "the lines of ann, bob on 4 images, and not those of Consensus" in user.dialog.outcome.text


def with_a_model(launch, sample):
    (sample.root / "models").mkdir()
    model = save_edge_model(sample.root / "models/net.onnx", ("height", "width"))
    options = {"gt": sample.gt, "images": sample.images, "model": [str(model)], "model_input": "bytes"}
    return launch(with_options(Project(), options)), model


def test_an_overwritten_model_is_scored_again_and_never_exported_with_its_old_score(launch, answer, cli, sample):
    user, model = with_a_model(launch, sample)
    old, picture = user.workspace.shown.result.scores.ods, user.workspace.inspection.scene.raw
    save_edge_model(model, bias=-9)
    answer(sample.root / "at once.json")
    user.export("Numbers…", "All scores, as JSON")
    (fresh,) = cli.json("evaluate", user.workspace.document.path, "--no-cache")["runs"]
    assert fresh["scores"]["ods"] != old
    assert json.loads((sample.root / "at once.json").read_bytes())["runs"][0]["scores"] == fresh["scores"]
    wait_until(lambda: getattr(user.workspace.shown.result.scores, "ods", None) == fresh["scores"]["ods"])
    assert not np.array_equal(user.settle().workspace.inspection.scene.raw, picture)


@pytest.mark.usefixtures("watchful")
def test_a_lost_model_can_be_located(launch, answer, sample):
    user, model = with_a_model(launch, sample)
    old = user.workspace.shown.result.scores
    answer(model.rename(sample.root / "moved.onnx"))
    wait_until(lambda: user.workspace.shown.result.run.error)
    user.settle().push("Locate…")
    assert user.workspace.shown.result.scores == old


def test_the_original_ground_truth_comes_back_with_the_annotators_whom_a_consensus_replaced(launch, sample):
    user = with_a_rejected_line(launch, sample)
    user.tab("Agreement")
    user.push("Use Consensus as the ground truth")
    assert any(note.message.startswith("The ground truth is Consensus.") for note in user.workspace.shown.notes)
    user.push("Score the original")
    assert user.workspace.dataset.truth["a1"].load().scored == ("ann", "bob")


def test_a_photo_that_had_no_ground_truth_counts_as_done_beside_those_that_have(launch, sample):
    (sample.gt / "a1.mat").unlink()
    user = launch(project_of(sample))
    user.press("Ctrl+3", "P")
    user.stroke((10, 10), (100, 10))
    user.press("D")
    assert (user.workspace.rows.marks, user.workspace.rows.summary) == ({"a1": "done"}, "1 done")


def visible_texts(user):
    widgets = [*user.window.findChildren(QAbstractButton), *user.window.findChildren(QLabel)]
    return {widget.text() for widget in widgets if widget.isVisible()}


def test_nothing_about_scores_is_shown_until_there_is_ground_truth(launch, sample):
    user = launch(project_of(sample, "good", truth=False))
    window, of_scores = user.window, {"ODS", "OIS", "Best here", "Protocol"}
    parts = window.images.highest, window.splitters["right"], window.tabs["review"]
    assert (visible_texts(user) & of_scores, window.status.protocol.text()) == (set(), "")
    assert not any(part.isVisible() for part in parts)
    user.press("P")
    user.stroke((30, 60), (50, 60))
    user.press("Ctrl+1")
    assert visible_texts(user) >= of_scores and window.status.protocol.text()
    assert all(part.isVisible() for part in parts) and window.tabs["review"].currentIndex() == 0


def test_a_picture_without_edges_says_that_the_threshold_is_too_high(launch, sample):
    for image, scene in sample.scenes.items():
        save(sample.root / f"weak/{image}.png", (scene.good > 100) * np.uint8(51) + (scene.good > 0) * np.uint8(1))
    user = launch(project_of(sample, "weak", truth=False))
    assert user.canvas.content.scene.title == "weak at 0.5: no edge is that strong here; the strongest is 0.2"
    user.press(*"[" * 31)
    assert user.canvas.content.scene.title == "weak at 0.19" and user.marks("edges")


def test_strokes_show_while_the_kernels_compile(launch, sample):
    user = launch(project_of(sample, truth=False))
    user.press("P")
    user.workspace.jobs.kernels_ready.clear()
    for row in (40, 60):
        user.drag(user.canvas, user.place_of((30, row)), user.place_of((50, row)))
        wait_until(lambda row=row: row * 160 + 40 in user.marks("Annotator 1"), 20)
    user.workspace.jobs.kernels_ready.set()


def test_a_region_goes_with_the_run_whose_error_it_is(launch, sample):
    user = launch(project_of(sample, "poor", "good"))
    user.press("N")
    assert user.view.region
    review.remove_run(user.workspace, user.project.runs[0])
    assert user.settle().view.region is None


def test_the_studio_sorts_the_images_once_its_scores_are_in(launch, sample):
    user = launch(project_of(sample, "good"))
    user.press("J", "Shift+S", "Ctrl+2")
    rows = user.workspace.rows
    assert rows.is_sorted and list(rows.order) != sorted(rows.order)


def test_a_tag_goes_only_to_the_selected_images_that_are_still_listed(launch, sample):
    user = launch(project_of(sample, "good"))
    user.workspace.show_image("a1", selected=("a1", "b2", "c3"))
    user.workspace.show(name_filter="1")
    user.press("Ctrl+G")
    user.type("wet", user.dialog.value.lineEdit())
    assert list(user.workspace.work.by_image) == ["a1"]


def test_revert_spares_the_other_annotators(launch, sample):
    user = launch(project_of(sample))
    user.press("Ctrl+3")
    user.tab("Annotators")
    user.push("Edit every annotator")
    user.stroke((10, 10), (100, 10))
    _, second = user.work().drawings
    user.push("Revert")
    assert list(user.work().drawings) == [second]


def test_the_view_of_an_image_in_a_subfolder_is_offered_as_a_plain_file(launch, sample, monkeypatch):
    for folder in ("left", "right"):
        save(sample.root / f"photos/{folder}/a1.png", sample.scenes["a1"].photo)
    user, stems = launch(Project(DataSpec(images=str(sample.root / "photos")))), []
    monkeypatch.setattr(choosers, "new_file", lambda parent, title, stem, suffixes: stems.append(stem))
    user.export("Pictures…", "This image, whole and at full resolution")
    assert (user.view.image, stems) == ("left/a1", ["left_a1-edges"])
