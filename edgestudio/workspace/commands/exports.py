"""Exports, which run in the background."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

from edgestudio.core.messages import InputError, count_text
from edgestudio.core.orientation import upright
from edgestudio.evaluation.boxes.scoring import evaluate_boxes
from edgestudio.evaluation.edges.analysis import NO_AGREEMENT, measure_agreement
from edgestudio.evaluation.edges.overlap import with_overlap
from edgestudio.evaluation.edges.points import with_points
from edgestudio.evaluation.edges.results import Evaluation
from edgestudio.evaluation.edges.scoring import evaluate_gradually
from edgestudio.evaluation.engine.batch import Batch
from edgestudio.evaluation.survey.notes import work_notes
from edgestudio.files.formats.images import png_bytes
from edgestudio.files.inputs import Inputs
from edgestudio.files.writing import write_file
from edgestudio.project.data.dataset import open_dataset
from edgestudio.project.inputs import inputs_of
from edgestudio.project.runs.maps import DetectedMap
from edgestudio.project.runs.run import pair_runs
from edgestudio.project.storage.bundle import write_bundle
from edgestudio.render.overlay import brightness_under, compose
from edgestudio.report.data import lengths_csv
from edgestudio.report.data import truth as truth_export
from edgestudio.report.data.csv_forms import agreement_csv
from edgestudio.report.data.maps import export_maps
from edgestudio.report.export import Target, export, require_target
from edgestudio.workspace.jobs.queues import Job
from edgestudio.workspace.workspace import Notice, Workspace


def export_results(workspace: Workspace, target: Target) -> None:
    """Scores that are still partial or stale are finished first."""
    workspace.document.flush()  # a report names the file that repeats it
    project, board, project_file = workspace.project, workspace.scoreboard, workspace.document.path
    ready = board.evaluation if board.is_final and board.evaluation.project == project else None

    def write(inputs: Inputs, batch: Batch) -> str:
        require_target(target, inputs)
        evaluation = ready
        if project.is_empty:
            evaluation = Evaluation(project)
        elif project.boxes:
            evaluation = evaluation or evaluate_boxes(project, batch, strict=False)
        elif evaluation is None:
            dataset = open_dataset(project)
            evaluation = evaluate_gradually(project, dataset, pair_runs(project, dataset), batch, lambda _: None)
        evaluation = with_overlap(evaluation, batch) if project.has_masks else evaluation
        export(with_points(evaluation, batch, None), [target], inputs, batch, project_file)
        is_whole = not any(result.failures or result.run.error for result in evaluation.results)
        is_whole &= not (evaluation.boxes and any(one.run.error for one in evaluation.boxes.runs))
        return f"Wrote {target.path}" + ("" if is_whole else ", without the files that cannot be read.")

    _in_background(workspace, target.path, write)


def export_bundle(workspace: Workspace, path: Path, reviewed: bool) -> None:
    project, project_file = workspace.project, workspace.document.path if workspace.document.is_named else None

    def write(inputs: Inputs, batch: Batch) -> str:
        return write_bundle(project, project_file, path, reviewed, partial(batch.in_order, "Packing"))

    _in_background(workspace, path.parent, write)


def export_picture(workspace: Workspace, path: Path, png: bytes) -> None:
    def write(inputs: Inputs, batch: Batch) -> str:
        write_file(path, png, inputs)
        return f"Wrote {path}"

    _in_background(workspace, path, write)


def export_truth(workspace: Workspace, folder: Path, form: str) -> None:
    project = workspace.project

    def write(inputs: Inputs, batch: Batch) -> str:
        dataset = open_dataset(project)
        count = len(truth_export.export_truth(project, dataset, folder, form, inputs, batch))
        warnings = [note.message for note in work_notes(project, dataset)]
        return " ".join([f"Wrote the truth of {count_text(count, 'image')} to {folder}.", *warnings])

    _in_background(workspace, folder, write)


def export_lengths(workspace: Workspace, path: Path, each_stroke: bool) -> None:
    project, table = workspace.project, lengths_csv.strokes_csv if each_stroke else lengths_csv.totals_csv

    def write(inputs: Inputs, batch: Batch) -> str:
        write_file(path, table(project, open_dataset(project), batch), inputs)
        return f"Wrote {path}"

    _in_background(workspace, path, write)


def export_agreement(workspace: Workspace, path: Path) -> None:
    project = workspace.project

    def write(inputs: Inputs, batch: Batch) -> str:
        dataset = open_dataset(project)
        if (agreement := measure_agreement(project, dataset, batch)) is None:
            raise InputError(NO_AGREEMENT)
        write_file(path, agreement_csv(Evaluation(project, dataset, (), agreement=agreement), agreement), inputs)
        return f"Wrote {path}"

    _in_background(workspace, path, write)


def export_edges(workspace: Workspace, folder: Path) -> None:
    pipeline, dataset = workspace.project.pipeline, workspace.evaluation.dataset
    sources = {image: DetectedMap(photo, pipeline) for image, photo in dataset.photos.items()}

    def write(inputs: Inputs, batch: Batch) -> str:
        written = export_maps(sources, "none", folder, inputs, batch, dataset=dataset)
        return f"Wrote {count_text(len(written), 'edge map')} to {folder}"

    _in_background(workspace, folder, write)


def view_pixels(workspace: Workspace) -> np.ndarray | None:
    """The whole image as it is shown, at full resolution, as BGR."""
    inspection, view = workspace.inspection, workspace.view
    if inspection is None:
        return None
    height, width = inspection.opened.shape
    pictures = []
    for scene in (inspection.own, inspection.other) if view.side_by_side and inspection.other else (inspection.own,):
        layers = [one for one in scene.layers if one.name not in view.hidden]
        brightness = brightness_under(layers, view.opacity, scene.dimmed)
        picture = compose(scene.base, layers, (0, 0, width, height), brightness, view.opacity)
        pictures.append(upright(picture, inspection.opened.orientation))
    return np.hstack(pictures)


def export_view(workspace: Workspace, path: Path) -> None:
    if (pixels := view_pixels(workspace)) is not None:
        export_picture(workspace, path, png_bytes(pixels))


def _in_background(workspace: Workspace, written: Path, work: Callable[[Inputs, Batch], str]) -> None:
    project, project_file = workspace.project, workspace.document.path

    def run(job: Job) -> None:
        job.progress("Exporting")
        text = work(inputs_of(project, project_file), job.batch())
        job.post(workspace.notify, Notice(text, is_problem=False, file=written))

    workspace.jobs.run(run)
