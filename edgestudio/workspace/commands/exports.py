"""Exports, which run in the background."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from edgestudio.core.messages import count_text
from edgestudio.evaluation.batch import Batch
from edgestudio.evaluation.scoring import evaluate_gradually, with_points
from edgestudio.files.writing import png_bytes, write_bytes
from edgestudio.project.dataset import open_dataset
from edgestudio.project.runs import pair_runs
from edgestudio.render.overlay import brightness_under, compose
from edgestudio.report import exchange
from edgestudio.report.export import Target, export, require_not_input
from edgestudio.workspace.jobs import Job
from edgestudio.workspace.workspace import Notice, Workspace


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


def _in_background(workspace: Workspace, work: Callable[[Batch], str]) -> None:
    def run(job: Job) -> None:
        job.progress("Exporting")
        job.post(workspace.notify, Notice(work(job.batch()), is_problem=False))

    workspace.jobs.run(run)
