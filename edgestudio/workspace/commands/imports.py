"""Bringing published curves and a colleague's truth into the project."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from edgestudio.core.messages import count_text
from edgestudio.files.formats.benchmark_text import read_curve
from edgestudio.project.ids import new_annotator
from edgestudio.project.model import Project
from edgestudio.project.storage.bundle import read_bundled_project
from edgestudio.project.storage.project_file import read_project
from edgestudio.project.work.attachment import Attachment
from edgestudio.project.work.importing import ImportedTruth, read_colleague, with_colleague
from edgestudio.project.work.merging import Conflict, merged
from edgestudio.workspace.annotate.annotators import with_annotator, with_colours
from edgestudio.workspace.jobs.queues import Job
from edgestudio.workspace.workspace import Workspace


def import_curves(workspace: Workspace, paths: list[Path]) -> None:
    curves = dict.fromkeys([*workspace.project.curves, *map(read_curve, paths)])
    workspace.edit(replace(workspace.project, curves=tuple(curves)), "Import curves")


def import_annotators(workspace: Workspace, source: str) -> None:
    dataset = workspace.dataset

    def add(imported: ImportedTruth) -> None:
        project = workspace.project
        if not project.data.gt and not project.annotators:  # the colleague must not take the user's place
            project = with_annotator(project, new_annotator(()))
        workspace.edit(with_colours(with_colleague(project, workspace.attachment, imported)), "Import annotators")
        workspace.said.emit(f"Imported truth for {count_text(len(imported.drawings), 'image')}")

    def read(job: Job) -> None:
        job.post(add, read_colleague(dataset, source, partial(job.batch().in_order, "Importing")))

    workspace.jobs.run(read, ends_with_project=True)


def import_review(workspace: Workspace, path: Path, show: Callable[[list[Conflict]], object]) -> None:
    """Merges a colleague's work from a project or a bundle, and shows any conflicts."""
    attachment = workspace.attachment

    def add(other: Project, searched: Attachment) -> None:
        reviewers = {verdict.reviewer for work in other.work.values() for verdict in work.verdicts}
        reviewers.discard(workspace.view.reviewer)
        who = min(filter(None, reviewers)) if len(reviewers) == 1 and None not in reviewers else path.stem
        merge = merged(workspace.project, searched.searched({*workspace.project.work, *other.work}), other, who)
        conflicts = count_text(len(merge.conflicts), "conflict")
        text = f"Merged work on {count_text(merge.changed, 'image')}, with {conflicts}."
        text += f" The work on {merge.unmatched:,} more fits no image here, and is kept." if merge.unmatched else ""
        if merge.project == workspace.project:
            workspace.said.emit(f"{path.name} holds no work that is not here already.")
        workspace.edit_and_say(merge.project, "Import a review", text)
        if merge.conflicts:
            show(merge.conflicts)

    def read(job: Job) -> None:
        other = read_bundled_project(path) if path.suffix.lower() == ".zip" else read_project(path)[0]
        job.post(add, other, attachment.searched(other.work))

    workspace.jobs.run(read, ends_with_project=True)
