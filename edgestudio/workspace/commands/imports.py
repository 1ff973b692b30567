"""Bringing published curves and a colleague's truth into the project."""

from dataclasses import replace
from pathlib import Path

from edgestudio.core.messages import count_text
from edgestudio.files.formats.benchmark_text import read_curve
from edgestudio.project.drawing import Drawing
from edgestudio.report import exchange
from edgestudio.workspace.workspace import Workspace


def import_curves(workspace: Workspace, paths: list[Path]) -> None:
    curves = dict.fromkeys([*workspace.project.curves, *map(read_curve, paths)])
    workspace.edit(replace(workspace.project, curves=tuple(curves)), "Import curves")


def import_annotators(workspace: Workspace, source: str) -> None:
    project, dataset = workspace.project, workspace.evaluation.dataset

    def add(drawings: dict[str, dict[str, Drawing]]) -> None:
        if workspace.project.data == project.data:
            workspace.edit(exchange.with_drawings(workspace.project, drawings), "Import annotators")
            workspace.said.emit(f"Imported truth for {count_text(len(drawings), 'image')}")

    workspace.jobs.run(lambda job: job.post(add, exchange.import_annotators(project, dataset, source, job.batch())))
