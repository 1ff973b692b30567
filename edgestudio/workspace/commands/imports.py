"""Bringing published curves and a colleague's truth into the project."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from edgestudio.core.messages import count_text
from edgestudio.files.formats.benchmark_text import read_curve
from edgestudio.project.ids import new_annotator
from edgestudio.project.importing import ImportedTruth, read_colleague, with_colleague
from edgestudio.workspace.commands.annotators import with_annotator, with_colours
from edgestudio.workspace.jobs import Job
from edgestudio.workspace.workspace import Workspace


def import_curves(workspace: Workspace, paths: list[Path]) -> None:
    curves = dict.fromkeys([*workspace.project.curves, *map(read_curve, paths)])
    workspace.edit(replace(workspace.project, curves=tuple(curves)), "Import curves")


def import_annotators(workspace: Workspace, source: str) -> None:
    dataset = workspace.evaluation.dataset

    def add(imported: ImportedTruth) -> None:
        project = workspace.project
        if not project.data.gt and not project.annotators:  # the colleague must not take the user's place
            project = with_annotator(project, new_annotator(()))
        workspace.edit(with_colours(with_colleague(project, workspace.attachment, imported)), "Import annotators")
        workspace.said.emit(f"Imported truth for {count_text(len(imported.drawings), 'image')}")

    def read(job: Job) -> None:
        job.post(add, read_colleague(dataset, source, partial(job.batch().in_order, "Importing")))

    workspace.jobs.run(read, ends_with_project=True)
