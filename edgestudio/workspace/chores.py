"""Work that the user asks for once: exports, imports, the demo and the table of sensitivity."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
from PySide6.QtCore import QObject, Signal

from edgestudio.core.messages import count_text
from edgestudio.demo.files import demo_project, is_written, write_demo
from edgestudio.evaluation.batch import Batch
from edgestudio.evaluation.cache import Cache
from edgestudio.evaluation.scoring import evaluate_gradually, with_points
from edgestudio.evaluation.sensitivity import Variation, variations
from edgestudio.files.formats.benchmark_text import read_curve
from edgestudio.files.user_folders import user_folder
from edgestudio.files.writing import png_bytes, write_bytes
from edgestudio.project.dataset import open_dataset
from edgestudio.project.drawing import Drawing
from edgestudio.project.runs import pair_runs
from edgestudio.render.overlay import brightness_under, compose
from edgestudio.report import exchange
from edgestudio.report.export import Target, export, require_not_input
from edgestudio.workspace.jobs import Job, JobQueue
from edgestudio.workspace.workspace import Notice, Workspace


def open_demo(workspace: Workspace) -> None:
    folder, before = user_folder("data") / "demo", workspace.project

    def begin() -> None:
        if workspace.project is before:
            workspace.document.start(demo_project(folder))
            text = "This is the demo: generated scenes with simulated annotators. Drop your own folders on the window."
            workspace.notify(Notice(text, is_problem=False))

    def write(job: Job) -> None:
        job.progress("Drawing the demo")
        job.wait_for_kernels()
        write_demo(folder)
        job.post(begin)

    if is_written(folder):
        begin()
    else:
        workspace.jobs.run(write)


def export_results(workspace: Workspace, target: Target) -> None:
    """Scores that are still partial or stale are finished first."""
    project, board = workspace.project, workspace.scoreboard
    ready = board.evaluation if board.is_final and board.evaluation.project == project else None
    project_file = workspace.document.path
    require_not_input(target, project)

    def write(batch: Batch) -> str:
        evaluation = ready
        if evaluation is None:
            dataset = open_dataset(project)
            evaluation = evaluate_gradually(project, dataset, pair_runs(project, dataset), batch, lambda _: None)
        export(with_points(evaluation, batch, None), [target], batch, project_file)
        return f"Wrote {target.path}"

    _in_background(workspace, write)


def export_truth(workspace: Workspace, folder: Path, form: str) -> None:
    project = workspace.project

    def write(batch: Batch) -> str:
        count = exchange.export_truth(project, open_dataset(project), folder, form, batch)
        return f"Wrote the truth of {count_text(count, 'image')} to {folder}"

    _in_background(workspace, write)


def export_edges(workspace: Workspace, folder: Path) -> None:
    dataset, canny = workspace.evaluation.dataset, workspace.project.canny

    def write(batch: Batch) -> str:
        return f"Wrote {count_text(exchange.export_edges(dataset, canny, folder, batch), 'edge map')} to {folder}"

    _in_background(workspace, write)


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
        pictures.append(compose(scene.base, layers, (0, 0, width, height), brightness, view.opacity))
    return np.hstack(pictures)


def export_view(workspace: Workspace, path: Path) -> None:
    require_not_input(Target("view", path), workspace.project)
    pixels = view_pixels(workspace)

    def write(batch: Batch) -> str:
        assert pixels is not None
        write_bytes(path, png_bytes(pixels))
        return f"Wrote {path}"

    if pixels is not None:
        _in_background(workspace, write)


def import_curves(workspace: Workspace, paths: list[Path]) -> None:
    curves = dict.fromkeys([*workspace.project.curves, *map(read_curve, paths)])
    workspace.edit("Import curves", curves=tuple(curves))


def import_annotators(workspace: Workspace, source: str) -> None:
    project, dataset = workspace.project, workspace.evaluation.dataset

    def add(drawings: dict[str, dict[str, Drawing]]) -> None:
        if workspace.project.data == project.data:
            workspace.document.edit(exchange.with_drawings(workspace.project, drawings), "Import annotators")
            workspace.said.emit(f"Imported truth for {count_text(len(drawings), 'image')}")

    workspace.jobs.run(lambda job: job.post(add, exchange.import_annotators(project, dataset, source, job.batch())))


def clear_cache(workspace: Workspace) -> None:
    def clear(job: Job) -> None:
        Cache().clear()
        job.post(workspace.said.emit, "The cache is empty.")

    workspace.jobs.run(clear)


class Sensitivity(QObject):
    """The run on screen, scored with one setting changed at a time."""

    changed = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.rows: list[Variation] = []
        self.queue = JobQueue(workspace.jobs)
        dataset, result = workspace.evaluation.dataset, workspace.result
        assert result is not None

        def vary(job: Job) -> None:
            for variation in variations(dataset, result, job.batch()):
                job.post(self._add, variation)

        self.queue.request(vary)

    def _add(self, variation: Variation) -> None:
        self.rows.append(variation)
        self.changed.emit()


def _in_background(workspace: Workspace, work: Callable[[Batch], str]) -> None:
    def run(job: Job) -> None:
        job.progress("Exporting")
        job.post(workspace.notify, Notice(work(job.batch()), is_problem=False))

    workspace.jobs.run(run)
