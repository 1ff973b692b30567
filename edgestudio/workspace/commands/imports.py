"""Bringing published curves and a colleague's work into the project."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from edgestudio.core.messages import count_text
from edgestudio.project.given_paths import default_name
from edgestudio.project.ids import DEFAULT_ANNOTATOR
from edgestudio.project.imported import with_curves
from edgestudio.project.model import Project
from edgestudio.project.storage.bundle import is_bundle, read_bundled_project
from edgestudio.project.storage.project_file import EXTENSION, read_project
from edgestudio.project.work.attachment import Attachment
from edgestudio.project.work.combining import Choice
from edgestudio.project.work.importing import read_colleague
from edgestudio.project.work.merging import Choices, Merge, keys_of, merged
from edgestudio.workspace.annotate.annotators import with_annotator, with_colours
from edgestudio.workspace.jobs.queues import Job
from edgestudio.workspace.notice import Notice
from edgestudio.workspace.workspace import Workspace


def import_curves(workspace: Workspace, paths: list[Path]) -> None:
    workspace.edit(with_curves(workspace.project, paths), "Import curves")


@dataclass(frozen=True)
class Incoming:
    """A colleague's work that has been read, and is not merged yet."""

    path: Path
    project: Project
    attachment: Attachment
    who: str  # a guess at whose work it is
    has_changes: bool = False


def read_work(workspace: Workspace, path: Path, show: Callable[[Incoming], object]) -> None:
    """Reads a project, a bundle or exported ground truth in the background."""
    project, dataset, reviewer = workspace.project, workspace.dataset, workspace.view.reviewer

    def read(job: Job) -> None:
        job.progress(f"Reading {path.name}")
        if path.suffix.lower() == EXTENSION:
            other = read_project(path)[0]
        elif is_bundle(path):
            other = read_bundled_project(path)
        else:
            other = read_colleague(dataset, str(path), partial(job.batch().in_order, "Importing"))
        who = _guessed_name(project, other, reviewer) or (default_name(str(path)) if path.is_dir() else "Colleague")
        incoming = Incoming(path, other, dataset.attachment.searched(keys_of(project, other)), who)
        job.post(show, replace(incoming, has_changes=bool(preview(project, incoming, who, {}).changes)))

    workspace.jobs.run(read, ends_with_project=True)


def preview(project: Project, incoming: Incoming, who: str | None, choices: Choices) -> Merge:
    if not (project.data.gt or project.annotators):  # the colleague must not take the user's place
        project = with_annotator(project, DEFAULT_ANNOTATOR)
    attachment = incoming.attachment.searched(keys_of(project, incoming.project))
    return merged(project, attachment, incoming.project, who, choices)


def merge_work(workspace: Workspace, incoming: Incoming, merge: Merge) -> None:
    """Applies a preview that was made from the project as it is now."""
    taken = [change for change in merge.changes if change.choice is not Choice.MINE]
    has_drawings = any(change.offer.subject.kind == "drawing" for change in taken)
    project = replace(with_colours(merge.project), use_revisions=merge.project.use_revisions or has_drawings)
    workspace.document.take_import(project, "Import work")
    text = f"Merged {count_text(len(taken), 'change')} from {incoming.path.name}."
    workspace.notify(Notice(text, is_problem=False, undoes=workspace.document.history.done[-1]))


def _guessed_name(project: Project, other: Project, reviewer: str | None) -> str | None:
    """The one name on the verdicts that are new here. The user's own may come back signed, and do not count."""
    known = {verdict.id for work in project.work.values() for verdict in work.verdicts}
    names = {verdict.reviewer for work in other.work.values() for verdict in work.verdicts if verdict.id not in known}
    return names.pop() if len(names) == 1 and reviewer not in names else None
