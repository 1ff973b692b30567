"""Giving verdicts, comments and tags to images and their regions."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from edgestudio.core.messages import InputError, count_text
from edgestudio.core.options import absolute
from edgestudio.files.formats.tags import read_tags
from edgestudio.project.ids import ImageKey
from edgestudio.project.work.image_work import NO_WORK, ImageWork, Verdict
from edgestudio.project.work.verdicts import Subject, verdicts_on, with_comment, with_verdict, without_verdict
from edgestudio.workspace import preferences
from edgestudio.workspace.jobs.queues import Job
from edgestudio.workspace.workspace import Workspace


def current_verdicts(workspace: Workspace) -> list[Verdict]:
    return verdicts_on(workspace.work.on(workspace.view.image), _subject(workspace))


def give_verdict(workspace: Workspace, verdict: str) -> None:
    def give() -> None:
        _record(workspace, "Verdict", lambda work: with_verdict(work, _subject(workspace), verdict))

    workspace.inspector.in_turn(give)


def take_back(workspace: Workspace, verdict: str | None = None) -> None:
    def take() -> None:
        _record(workspace, "Verdict", lambda work: without_verdict(work, _subject(workspace), verdict))

    workspace.inspector.in_turn(take)


def comment(workspace: Workspace, text: str) -> None:
    _record(workspace, "Comment", lambda work: with_comment(work, _subject(workspace), text), merge=True)


def name_reviewer(workspace: Workspace, name: str) -> None:
    preferences.remember(reviewer=name.strip())
    workspace.show(reviewer=name.strip() or None)


def _subject(workspace: Workspace) -> Subject:
    region = workspace.view.region
    return Subject(workspace.shown.image_run, region.box if region else None, workspace.view.reviewer)


def _record(workspace: Workspace, label: str, change: Callable[[ImageWork], ImageWork], merge: bool = False) -> None:
    if files := workspace.attachment.images.get(workspace.view.image or ""):
        key = files.key()
        workspace.hold_image()
        workspace.edit(workspace.with_work(key, change(workspace.work_at(key))), label, key, merge)


def tag_images(workspace: Workspace, images: Sequence[str], column: str, value: str) -> None:
    """An empty value takes the tag away, even one from the file."""
    column, value, from_file = column.strip(), value.strip(), workspace.dataset.tags
    if not column:
        raise InputError("A tag needs a name, such as weather or camera.")
    files = workspace.attachment.images

    def tag(keys: dict[str, ImageKey]) -> None:
        work = dict(workspace.project.work)
        for image, key in keys.items():
            old = workspace.work.take(work, key, workspace.attachment.image_of(key))
            tags = {name: text for name, text in old.tags.items() if name != column}
            if value or column in from_file.get(image, {}):
                tags[column] = value
            if (changed := replace(old, tags=tags)) != NO_WORK:
                work[key] = changed
        text = f"{'Tagged' if value else 'Took the tag from'} {count_text(len(images), 'image')}."
        workspace.edit_and_say(replace(workspace.project, work=work), "Tag", text)

    def read_files(job: Job) -> None:
        in_order = job.batch(needs_kernels=False).in_order("Tagging", images)
        job.post(tag, {image: files[image].key() for image in in_order})

    workspace.jobs.run(read_files, ends_with_project=True)


def import_tags(workspace: Workspace, path: Path) -> None:
    """The file stays where it is, and is read again whenever it changes."""
    tags, _ = read_tags(path, {image: files.names for image, files in workspace.attachment.images.items()})
    project = replace(workspace.project, data=replace(workspace.project.data, tags=absolute(path)))
    workspace.edit_and_say(project, "Import tags", f"{path.name} tags {count_text(len(tags), 'image')}.")
    workspace.show(centre="slices")
