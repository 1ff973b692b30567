import runpy
from dataclasses import replace
from pathlib import Path

import numpy as np
from PySide6.QtWidgets import QApplication

from edgestudio.core.maps import mask_of
from edgestudio.detectors.pipeline import Pipeline
from edgestudio.detectors.taught.network.weights import has_weights
from edgestudio.workspace.annotate.view import annotating
from tests.support.driving import cell, project_of, wait_until
from tests.support.samples import SHAPE, load


def taught_on_the_network(launch, sample):
    user = launch(project_of(sample))
    user.press("Ctrl+3", "Ctrl+T")
    assert not has_weights()
    user.push("Download and teach")
    user.return_to_window()
    return user


def finish_by_adopting(user):
    user.press("A")
    user.push("This image")
    user.push("Done, next")


def test_the_exported_network_runs_alone_and_comes_back_with_its_threshold(launch, answer, cli, sample, hub):
    user = taught_on_the_network(launch, sample)
    assert user.view.threshold == user.project.runs[0].source.model.record.held_out.threshold
    user.press("[", "[")
    threshold, path = round(user.workspace.shown.threshold, 2), answer(sample.out / "cracks.onnx")
    user.choose("Detector…")
    user.push("Export…")
    program, photo = runpy.run_path(sample.out / "run_cracks.py"), load(sample.images / "a1.png")
    cli.text("detect", "--images", sample.images, "--model", path, sample.root / "maps")
    assert np.abs(program["edge_map"](photo[..., ::-1]) * 255 - load(sample.root / "maps/a1.png")).max() <= 1
    assert program["THRESHOLD"] == threshold and program["detect_edges"](photo[..., 0]).any()
    user.quit()
    user = launch(project_of(sample, truth=False))
    user.drop(path)
    assert round(user.workspace.shown.threshold, 2) == threshold and user.workspace.shown.result.name == "cracks"


def test_after_a_failed_download_it_teaches_without_the_network(launch, sample, hub):
    hub.status, user = 404, launch(project_of(sample, truth=False))
    finish_by_adopting(user)
    user.push("Teach")
    user.push("Download and teach")
    assert "Cannot download" in user.workspace.notice.text and not user.project.runs
    user.push("Teach without the network")
    panel = user.tab("Teaching")
    assert "no estimate" in panel.estimate.text() and not panel.network.isChecked()


def test_the_estimate_is_followed_and_the_needed_photos_come_first(launch, sample, hub):
    user = launch(project_of(sample, truth=False))
    finish_by_adopting(user)
    finish_by_adopting(user)
    user.push("Teach")
    user.push("Download and teach")
    user.return_to_window()
    user.tab("Teaching")
    user.push("Most needed first")
    first, second = annotating(user.workspace).needed
    assert user.view.image == first and not {first, second} & {"a1", "b2"}
    user.tab("Strokes")
    finish_by_adopting(user)
    assert user.view.image == second
    user.press("P")
    panel = user.tab("Teaching")
    user.push("Teach")
    record = user.project.runs[0].source.model.record
    assert user.view.tool == "adopt" and panel.other_scores.isVisible() and "only 2 photos" in panel.estimate.text()
    assert [past.photo_count for past in record.history] == [2, 3] and panel.history.isVisible()
    assert record.held_out.photo_count == 2  # the third drawing is the detector's own work
    assert f"F {record.held_out.f:.3f}" in panel.estimate.text() and annotating(user.workspace).needed == (second,)


def test_a_line_drawn_by_mistake_is_offered_for_a_second_look(launch, sample, hub):
    user = taught_on_the_network(launch, sample)
    image, before = user.view.image, user.workspace.dataset.truth[user.view.image].load()
    user.press("P")
    user.stroke((3, 3), (60, 3))
    user.press("D")
    panel = user.tab("Teaching")
    index = [(name, place.box[1]) for name, place in panel.second_look.places].index((image, 3))
    user.click(panel.places.viewport(), cell(panel.places, index).center())
    assert mask_of(annotating(user.workspace).dispute.pixels, SHAPE)[3, 10:50].all()
    user.push("It is no edge")
    assert np.array_equal(user.workspace.dataset.truth[image].load().maps, before.maps)


def test_a_pipeline_is_exported_as_code_and_says_why_not_as_cpp(launch, answer, sample):
    user = launch(project_of(sample, truth=False))
    user.push("Export detector…")
    user.click(user.dialog.languages, user.dialog.languages.tabRect(1).center())
    user.push("Copy code")
    assert "cv::Canny" in QApplication.clipboard().text()
    user.push("Close")
    user.workspace.edit(replace(user.project, pipeline=Pipeline.parse("flatten | ridge:threshold=0.2")), "Edit")
    user.push("Export detector…")
    dialog = user.dialog
    user.click(dialog.languages, dialog.languages.tabRect(1).center())
    assert "Canny alone" in dialog.text.toPlainText() and not dialog.go.isEnabled()
    user.click(dialog.languages, dialog.languages.tabRect(0).center())
    path = answer(sample.out / "cracks.py")
    user.push("Export…")
    assert dialog.outcome.text.startswith("Wrote the code")
    edges = runpy.run_path(path)["detect_edges"](load(sample.images / f"{user.view.image}.png"))
    assert user.marks("edges") == set(np.flatnonzero(edges)) != set()


def test_a_model_that_is_dropped_with_the_data_becomes_a_run(launch, sample):
    user = launch()
    user.drop(sample.images, sample.gt, Path(__file__).parents[1] / "released/taught.edgemodel")
    wait_until(user.dialog.go.isEnabled)
    user.push("Open")
    assert user.workspace.shown.result.name == "taught" and user.workspace.shown.result.scores.ods > 0.8
