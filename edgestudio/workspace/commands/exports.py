"""Exports, which run in the background."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from edgestudio.core.messages import InputError, count_text
from edgestudio.core.orientation import upright
from edgestudio.core.protocol import Protocol
from edgestudio.evaluation.edges.analysis import NO_AGREEMENT, measure_agreement
from edgestudio.evaluation.edges.evaluation import EdgeEvaluation
from edgestudio.evaluation.engine.batch import Batch
from edgestudio.evaluation.measuring.plan import measure_project
from edgestudio.evaluation.plan import evaluate
from edgestudio.evaluation.survey.notes import work_notes
from edgestudio.evaluation.survey.runs import survey
from edgestudio.files.exported import WouldOverwrite
from edgestudio.files.formats.images import png_bytes
from edgestudio.files.inputs import Inputs
from edgestudio.files.writing import write_file
from edgestudio.project.data.dataset import open_dataset
from edgestudio.project.inputs import inputs_of
from edgestudio.project.options import TRUTH_FORMS
from edgestudio.project.runs.classes import class_run
from edgestudio.project.runs.maps import DetectedMap
from edgestudio.project.runs.run import pair_runs
from edgestudio.project.storage.bundle import write_bundle
from edgestudio.render.overlay import brightness_under, compose
from edgestudio.report.data import csv_forms
from edgestudio.report.data import truth as truth_export
from edgestudio.report.data.maps import export_maps
from edgestudio.report.export import Target, export, protocols_for, require_target
from edgestudio.report.measuring import export as measuring_export
from edgestudio.workspace.commands.methods import fix_checkpoints
from edgestudio.workspace.jobs.queues import Job
from edgestudio.workspace.notice import Notice
from edgestudio.workspace.screen import Screen
from edgestudio.workspace.wording import shown_text
from edgestudio.workspace.workspace import Workspace


def export_results(workspace: Workspace, target: Target) -> None:
    """Exports after looking at the files again, as the command line would. Counts that still hold are reused."""
    fixed = fix_checkpoints(workspace) if target.form in ("figure", "table", "strip") else ""
    workspace.document.flush()  # a report names the file that repeats it
    project, project_file, recent = workspace.project, workspace.document.path, workspace.scoreboard.recent

    def write(inputs: Inputs, batch: Batch) -> str:
        require_target(target, inputs)
        batch.memory = recent.copy()
        evaluation = evaluate(project, batch, protocols_for([target]), strict=False)
        export(evaluation, [target], inputs, batch, project_file)
        left_out = "" if evaluation.is_whole else ", without the files that cannot be read"
        return f"Wrote {target.path}{left_out}" + (f".{fixed}" if fixed or left_out else "")

    in_background(workspace, target.path, write)


def export_bundle(workspace: Workspace, path: Path, reviewed: bool) -> None:
    project, project_file = workspace.project, workspace.document.path if workspace.document.is_named else None

    def write(inputs: Inputs, batch: Batch) -> str:
        return write_bundle(project, project_file, path, reviewed, partial(batch.in_order, "Packing"))

    in_background(workspace, path.parent, write)


def export_picture(workspace: Workspace, path: Path, png: bytes) -> None:
    _file_in_background(workspace, path, lambda batch: png)


def export_truth(workspace: Workspace, folder: Path, form: str) -> None:
    project = workspace.project

    def write(inputs: Inputs, batch: Batch) -> Notice:
        dataset = open_dataset(project)
        used, notes = truth_export.export_truth(project, dataset, folder, form, inputs, batch)
        warnings = [note.message for note in work_notes(project, dataset)] + list(map(shown_text, notes))
        text = " ".join([f"Wrote {TRUTH_FORMS[form]} to {folder}: {used.text(project)}.", *warnings])
        return Notice(text, is_problem=bool(notes), file=folder)

    in_background(workspace, folder, write)


def export_measurements(workspace: Workspace, target: Target) -> None:
    workspace.document.flush()  # a report may name the file that repeats it
    project, project_file, recent = workspace.project, workspace.document.path, workspace.measurer.recent
    class_id = workspace.scoreboard.class_on_screen

    def write(inputs: Inputs, batch: Batch) -> str:
        require_target(target, inputs)
        batch.memory = recent.copy()
        measurements = measure_project(project, batch, class_id)
        measuring_export.export(measurements, target, inputs, batch, project_file)
        return f"Wrote {target.path}, measured with {measurements.subject.name}. {measurements.summary}"

    in_background(workspace, target.path, write)


def export_agreement(workspace: Workspace, path: Path) -> None:
    project = workspace.project

    def content(batch: Batch) -> bytes:
        dataset = open_dataset(project)
        if (agreement := measure_agreement(project, dataset, batch)) is None:
            raise InputError(NO_AGREEMENT)
        return csv_forms.agreement_csv(EdgeEvaluation(project, dataset, (), agreement=agreement), agreement)

    _file_in_background(workspace, path, content)


def edges_on_screen(shown: Screen) -> str:
    """Names what `export_edges` writes."""
    if shown.mode.tunes_detector or shown.result is None:
        return f"{shown.project.pipeline.name}, as the sliders set it"
    of_class = f", class {shown.evaluation.class_name}," if shown.evaluation.edge_class else ""
    return f"{shown.evaluation.run_title(shown.result)}{of_class} at threshold {shown.threshold:.3g}"


def export_edges(workspace: Workspace, folder: Path) -> None:
    """Writes a run as it is scored, after NMS and threshold, or the studio's detector as its code would give it."""
    shown, project = workspace.shown, workspace.project

    def write(inputs: Inputs, batch: Batch) -> str:
        dataset = open_dataset(project)
        if shown.mode.tunes_detector:
            maps = {image: DetectedMap(photo, project.pipeline) for image, photo in dataset.photos.items()}
            written = export_maps(maps, Protocol("none"), folder, inputs, batch, None, dataset)
        else:
            run = next((run for run in pair_runs(project, dataset) if shown.run and run.key == shown.run.key), None)
            if run is None:
                raise InputError("The run's files have changed. Export it again.")
            run = run if run.error else survey(run, dataset, project.protocol, batch)
            if run.error:
                raise run.error
            run = class_run(run, shown.evaluation.edge_class.id) if shown.evaluation.edge_class else run
            protocol = replace(project.protocol, nms=run.nms)
            written = export_maps(run.maps, protocol, folder, inputs, batch, shown.threshold, dataset)
        return f"Wrote the edges of {edges_on_screen(shown)}: {count_text(len(written), 'image')} in {folder}"

    in_background(workspace, folder, write)


def view_pixels(workspace: Workspace) -> np.ndarray | None:
    """The whole image as it is shown, at full resolution, as BGR."""
    inspection, view = workspace.inspection, workspace.view
    if inspection is None:
        return None
    height, width = inspection.opened.shape
    pictures = []
    scenes = [inspection.scene, inspection.other] if view.side_by_side and inspection.other else [inspection.scene]
    for scene in scenes:
        layers = [layer for layer in scene.layers if layer.name not in view.hidden]
        brightness = brightness_under(layers, view.opacity, scene.dimmed)
        picture = compose(scene.base, layers, (0, 0, width, height), brightness, view.opacity)
        pictures.append(upright(picture, inspection.opened.orientation))
    return np.hstack(pictures)


def export_view(workspace: Workspace, path: Path) -> None:
    if (pixels := view_pixels(workspace)) is not None:
        export_picture(workspace, path, png_bytes(pixels))


def _file_in_background(workspace: Workspace, path: Path, content: Callable[[Batch], bytes]) -> None:
    def write(inputs: Inputs, batch: Batch) -> str:
        write_file(path, content(batch), inputs)
        return f"Wrote {path}"

    in_background(workspace, path, write)


def in_background(workspace: Workspace, written: Path, write: Callable[[Inputs, Batch], str | Notice]) -> None:
    """Where the export would replace the user's files, a message asks, and its button repeats the export."""
    project, project_file = workspace.project, workspace.document.path

    def start(overwrite: bool) -> None:
        workspace.jobs.run(partial(run, overwrite))
        workspace.exporting.emit()

    def run(overwrite: bool, job: Job) -> None:
        job.progress("Exporting")
        try:
            said = write(inputs_of(project, project_file).overwriting(overwrite), job.batch())
        except WouldOverwrite as refusal:
            again = partial(start, overwrite=True)
            said = Notice(str(refusal), offer=(refusal.remedies[0].label, again))
        job.post(workspace.notify, Notice(said, is_problem=False, file=written) if isinstance(said, str) else said)

    start(overwrite=False)
