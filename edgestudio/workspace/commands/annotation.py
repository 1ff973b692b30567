"""The commands that edit truth. Imported truth is never written to: its first edit makes a copy in the project."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from edgestudio.core.messages import InputError
from edgestudio.files.limits import check_annotators
from edgestudio.project.drawing import Drawing
from edgestudio.project.model import Annotator, Project
from edgestudio.workspace.open_image import OpenImage
from edgestudio.workspace.workspace import Workspace


def active_annotator(workspace: Workspace, opened: OpenImage) -> str:
    return opened.active_annotator(workspace.project, workspace.view.annotator)


def drawing_of(project: Project, opened: OpenImage, annotator: str) -> Drawing:
    return project.drawings.get(opened.name, {}).get(annotator) or opened.unedited(annotator)


def active_drawing(workspace: Workspace, opened: OpenImage) -> Drawing:
    return drawing_of(workspace.project, opened, active_annotator(workspace, opened))


def editable(workspace: Workspace) -> OpenImage | None:
    """The image on screen, unless it is about to be replaced or its truth cannot be read."""
    opened = workspace.inspection.opened if workspace.inspection else None
    return opened if opened and opened.can_edit and opened.name == workspace.view.image else None


def draw(workspace: Workspace, opened: OpenImage, pixels: np.ndarray, from_run: str | None = None) -> None:
    _revise(workspace, opened, "Adopt" if from_run else "Stroke", lambda one: one.with_pixels(pixels, from_run))


def erase(workspace: Workspace, opened: OpenImage, pixels: np.ndarray) -> None:
    _revise(workspace, opened, "Erase", lambda one: one.without_pixels(pixels))


def ignore(workspace: Workspace, opened: OpenImage, pixels: np.ndarray, ignored: bool) -> None:
    old = workspace.project.ignored.get(opened.name, Drawing(opened.shape))
    new = old.with_pixels(pixels) if ignored else old.without_pixels(pixels)
    regions = {image: one for image, one in (workspace.project.ignored | {opened.name: new}).items() if one.pixels}
    workspace.edit(replace(workspace.project, ignored=regions, use_revisions=True), "Ignore region", opened.name)


def is_done(workspace: Workspace) -> bool:
    opened = editable(workspace)
    return opened is not None and active_drawing(workspace, opened).done


def toggle_done(workspace: Workspace) -> None:
    def toggle() -> None:
        if opened := editable(workspace):
            done = not is_done(workspace)
            if active_annotator(workspace, opened) in opened.originals:
                workspace.said.emit("Imported truth always counts as done.")
            else:
                _revise(workspace, opened, "Mark as done", lambda one: replace(one, done=done), every=False)

    workspace.inspector.in_turn(toggle, needs_picture=True)


def revert(workspace: Workspace) -> None:
    """Back to the imported truth of the active annotator, or to nothing drawn."""
    if opened := editable(workspace):
        _revise(workspace, opened, "Revert", lambda one: None)


def add_annotator(workspace: Workspace, name: str) -> None:
    name, project = _checked_name(workspace, name), workspace.project
    check_annotators("The project", sum(one.added for one in project.annotators.values()) + 1)
    workspace.edit(replace(project, annotators=project.annotators | {name: Annotator(added=True)}), "Add annotator")
    workspace.show(annotator=name, every_annotator=False)


def rename_annotator(workspace: Workspace, annotator: str, name: str) -> None:
    if name.strip() != workspace.project.label(annotator):
        change_annotator(workspace, annotator, label=_checked_name(workspace, name, annotator))


def change_annotator(workspace: Workspace, annotator: str, **settings: Any) -> None:
    annotators = _known(workspace, annotator)
    changed = replace(annotators.get(annotator, Annotator()), **settings)
    workspace.edit(replace(workspace.project, annotators=annotators | {annotator: changed}), "Change annotator")


def _checked_name(workspace: Workspace, name: str, own: str | None = None) -> str:
    project, name = workspace.project, name.strip()
    keys = {*project.annotators, *(workspace.inspection.opened.drawn if workspace.inspection else ())} - {own}
    if not name or name in keys or name in map(project.label, keys):
        raise InputError(f"There is an annotator called {name} already." if name else "An annotator needs a name.")
    return name


def _known(workspace: Workspace, annotator: str) -> dict[str, Annotator]:
    """The annotator that stands ready where there is no truth yet becomes real with its first use."""
    annotators = workspace.project.annotators
    if annotator in annotators or (workspace.inspection and annotator in workspace.inspection.opened.originals):
        return annotators
    return annotators | {annotator: Annotator(added=not workspace.project.data.gt)}


def _revise(
    workspace: Workspace, opened: OpenImage, label: str, change: Callable[[Drawing], Drawing | None], every: bool = True
) -> None:
    project, view, own = workspace.project, workspace.view, active_annotator(workspace, opened)
    drawings = dict(project.drawings.get(opened.name, {}))
    every = every and view.every_annotator and not workspace.is_blind
    for name in dict.fromkeys([*opened.originals, *drawings, own] if every else [own]):
        new = change(drawing_of(project, opened, name))
        if new is None or new == opened.unedited(name):
            drawings.pop(name, None)
        else:
            drawings[name] = new
    if drawings != project.drawings.get(opened.name, {}):
        by_image = {image: one for image, one in (project.drawings | {opened.name: drawings}).items() if one}
        annotators = project.annotators if own in opened.originals else _known(workspace, own)
        workspace.edit(
            replace(project, drawings=by_image, annotators=annotators, use_revisions=True), label, opened.name
        )
