"""The commands that edit truth. Imported truth is never written to: its first edit makes a copy in the project."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from edgestudio.project.drawing import Drawing
from edgestudio.project.ids import RunKey, is_added
from edgestudio.workspace.commands.annotators import active_annotator
from edgestudio.workspace.open_image import OpenImage
from edgestudio.workspace.workspace import Workspace


def active_drawing(workspace: Workspace, opened: OpenImage) -> Drawing:
    annotator = active_annotator(workspace, opened)
    return workspace.work_at(opened.key).drawings.get(annotator) or opened.unedited(annotator)


def editable(workspace: Workspace) -> OpenImage | None:
    """The image on screen, unless it is about to be replaced or its truth cannot be read."""
    opened = workspace.inspection.opened if workspace.inspection else None
    return opened if opened and opened.can_edit and opened.name == workspace.view.image else None


def draw(workspace: Workspace, opened: OpenImage, pixels: np.ndarray, from_run: RunKey | None = None) -> None:
    _revise(workspace, opened, "Adopt" if from_run else "Stroke", lambda one: one.with_pixels(pixels, from_run))


def erase(workspace: Workspace, opened: OpenImage, pixels: np.ndarray) -> None:
    _revise(workspace, opened, "Erase", lambda one: one.without_pixels(pixels))


def ignore(workspace: Workspace, opened: OpenImage, pixels: np.ndarray, ignored: bool) -> None:
    work = workspace.work_at(opened.key)
    old = work.ignored or Drawing(opened.shape)
    new = old.with_pixels(pixels) if ignored else old.without_pixels(pixels)
    project = workspace.with_work(opened.key, replace(work, ignored=None if new.is_blank else new))
    workspace.edit(replace(project, use_revisions=True), "Ignore region", opened.key)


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


def _revise(
    workspace: Workspace, opened: OpenImage, label: str, change: Callable[[Drawing], Drawing | None], every: bool = True
) -> None:
    work, own = workspace.work_at(opened.key), active_annotator(workspace, opened)
    drawings = dict(work.drawings)
    every = every and workspace.view.every_annotator and not workspace.is_blind
    for annotator in dict.fromkeys([*opened.originals, *drawings, own] if every else [own]):
        new = change(drawings.get(annotator) or opened.unedited(annotator))
        if new is None or new == opened.unedited(annotator):
            drawings.pop(annotator, None)
        else:
            drawings[annotator] = new
    if drawings != work.drawings:
        project = workspace.with_work(opened.key, replace(work, drawings=drawings))
        if is_added(own):  # the one that stood ready becomes real with its first use
            project = replace(project, annotators=project.annotators | {own: project.annotator(own)})
        workspace.edit(replace(project, use_revisions=True), label, opened.key)
