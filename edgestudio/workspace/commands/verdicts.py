"""Giving verdicts and comments, on the selected region or else on the whole image."""

from collections.abc import Callable
from dataclasses import replace

from edgestudio.project.work.image_work import ImageWork, Verdict
from edgestudio.project.work.verdicts import Subject, verdicts_on, with_comment, with_verdict, without_verdict
from edgestudio.workspace import preferences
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
    workspace.set_view(replace(workspace.view, reviewer=name.strip() or None))


def _subject(workspace: Workspace) -> Subject:
    region = workspace.view.region
    return Subject(workspace.shown.run, region.box if region else None, workspace.view.reviewer)


def _record(workspace: Workspace, label: str, change: Callable[[ImageWork], ImageWork], merge: bool = False) -> None:
    if files := workspace.attachment.images.get(workspace.view.image or ""):
        key = files.key()
        workspace.hold_image()
        workspace.edit(workspace.with_work(key, change(workspace.work_at(key))), label, key, merge)
