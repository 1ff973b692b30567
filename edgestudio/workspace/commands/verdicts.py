"""Giving verdicts and comments."""

from dataclasses import replace
from typing import Any

from edgestudio.project.model import Verdict
from edgestudio.workspace.workspace import Workspace


def current_verdict(workspace: Workspace) -> Verdict:
    """That of the selected region, or else of the whole image."""
    box = workspace.view.region.box if workspace.view.region else None
    given = workspace.project.verdicts.get(workspace.view.image or "", ())
    return next((one for one in given if one.region == box), Verdict(None, region=box))


def give_verdict(workspace: Workspace, verdict: str | None) -> None:
    workspace.inspector.in_turn(lambda: _record(workspace, "Verdict", False, verdict=verdict))


def comment(workspace: Workspace, text: str) -> None:
    _record(workspace, "Comment", True, comment=text)


def _record(workspace: Workspace, label: str, merge: bool, **changes: Any) -> None:
    image, old = workspace.view.image, current_verdict(workspace)
    if image is None:
        return
    new = replace(old, run=workspace.result.name if workspace.result else None, **changes)
    kept = [one for one in workspace.project.verdicts.get(image, ()) if one != old]
    kept += [new] if new.verdict or new.comment else []
    verdicts = workspace.project.verdicts | {image: tuple(kept)}
    if not kept:
        del verdicts[image]
    workspace.hold_image()
    workspace.edit(replace(workspace.project, verdicts=verdicts), label, image, merge)
