"""The commands that edit ground truth. Its files are never written to: the first edit makes a copy in the project."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np

from edgestudio.core.geometry.lines import Line
from edgestudio.core.messages import InputError, count_text
from edgestudio.project.ids import ImageKey
from edgestudio.project.model import Project
from edgestudio.project.work.drawing import Drawing
from edgestudio.project.work.image_work import ImageWork
from edgestudio.project.work.importing import image_size
from edgestudio.project.work.stroke_index import index_of
from edgestudio.project.work.strokes import Stroke
from edgestudio.workspace.annotate.annotators import active_annotator, with_annotator
from edgestudio.workspace.annotate.view import AnnotateView, annotating
from edgestudio.workspace.commands import review
from edgestudio.workspace.jobs.queues import Job
from edgestudio.workspace.scenes.open_image import OpenImage
from edgestudio.workspace.workspace import Workspace


def active_drawing(workspace: Workspace, opened: OpenImage) -> Drawing:
    annotator = active_annotator(workspace, opened)
    return workspace.work_at(opened.key).drawings.get(annotator) or opened.unedited(annotator)


def editable(workspace: Workspace) -> OpenImage | None:
    """The image on screen, unless it is about to be replaced or its truth cannot be read."""
    opened = workspace.inspection.opened if workspace.inspection else None
    return opened if opened and opened.can_edit and opened.name == workspace.view.image else None


def draw(workspace: Workspace, opened: OpenImage, line: Line) -> None:
    stroke = Stroke((), annotating(workspace).label, annotating(workspace).width).along(line)
    workspace.choose(AnnotateView, selection=())
    revise(workspace, opened, "Stroke", lambda drawing: drawing.with_strokes([stroke]))


def erase(workspace: Workspace, opened: OpenImage, pixels: np.ndarray) -> None:
    revise(workspace, opened, "Erase", lambda drawing: erased(drawing, pixels))


def erased(drawing: Drawing, pixels: np.ndarray) -> Drawing:
    """The drawing without these pixels. If they touch no stroke, it stays exactly as it was stored."""
    index = index_of(drawing)
    return index.without(pixels) if index.crossed_by(pixels) else drawing


def is_done(workspace: Workspace) -> bool:
    opened = editable(workspace)
    return opened is not None and active_drawing(workspace, opened).done


def toggle_done(workspace: Workspace) -> None:
    def toggle() -> None:
        if opened := editable(workspace):
            if active_annotator(workspace, opened) in opened.originals:
                workspace.said.emit("Imported ground truth always counts as done.")
            else:
                _mark(workspace, opened, not is_done(workspace))

    workspace.inspector.in_turn(toggle, needs_picture=True)


def finish_and_go_on(workspace: Workspace) -> None:
    def finish() -> None:
        if opened := editable(workspace):
            _mark(workspace, opened, True)

    workspace.inspector.in_turn(finish, needs_picture=True)
    review.step_image(workspace, 1)


def revert(workspace: Workspace) -> None:
    """Restores the active annotator's imported ground truth, or clears the drawing if there is none."""
    if opened := editable(workspace):
        revise(workspace, opened, "Revert", lambda drawing: None, every=False)


def revise(
    workspace: Workspace,
    opened: OpenImage,
    label: str,
    change: Callable[[Drawing], Drawing | None],
    every: bool = True,
    is_correction: bool = True,
) -> None:
    """Changes the active annotator's drawing. With `every`, it changes all of them if the user has asked for that.

    A correction marks proposals as edited, and so keeps the drawing even when the last of them is deleted.
    """
    work, active = workspace.work_at(opened.key), active_annotator(workspace, opened)
    drawings = dict(work.drawings)
    every = every and annotating(workspace).every_annotator and not workspace.shown.is_blind
    for annotator in dict.fromkeys([*opened.originals, *drawings, active] if every else [active]):
        old = drawings.get(annotator) or opened.unedited(annotator)
        new = change(old)
        if new and new != old and is_correction and (old.is_untouched or (old.adopted and new.is_blank)):
            new = replace(new, proposals="edited")
        if new is None or new == opened.unedited(annotator):
            drawings.pop(annotator, None)
        else:
            drawings[annotator] = new
    if drawings != work.drawings:
        project = with_annotator(workspace.with_work(opened.key, replace(work, drawings=drawings)), active)
        workspace.hold_image()
        workspace.edit(replace(project, use_revisions=True), label, opened.key)


def _mark(workspace: Workspace, opened: OpenImage, done: bool) -> None:
    revise(workspace, opened, "Mark as done", lambda drawing: replace(drawing, done=done), every=False)


Prepared = TypeVar("Prepared")


def edit_images(
    workspace: Workspace,
    label: str,
    images: Sequence[str],
    prepare: Callable[[str], Prepared | None],
    change: Callable[[ImageWork, Prepared], ImageWork],
    report: Callable[[int], object],
    finish: Callable[[Project], Project] = lambda project: project,
) -> None:
    """Applies `change` to each image's latest work, so what is drawn meanwhile stays. `report` gets the count."""
    files = workspace.attachment.images

    def read(job: Job) -> None:
        job.wait_for_kernels()
        found = [(files[image].key(), prepare(image)) for image in job.batch().in_order(label, images)]
        job.post(apply, {key: prepared for key, prepared in found if prepared is not None})

    def apply(found: dict[ImageKey, Prepared]) -> None:
        work, count = dict(workspace.project.work), 0
        for key, prepared in found.items():
            old = workspace.work_at(key)
            if (new := change(old, prepared)) != old:
                workspace.work.take(work, key, workspace.attachment.image_of(key))
                work[key], count = new, count + 1
        if count:
            workspace.hold_image()
            workspace.edit(finish(replace(workspace.project, work=work, use_revisions=True)), label)
        report(count)

    workspace.jobs.run(read, ends_with_project=True)


def ignore(workspace: Workspace, opened: OpenImage, pixels: np.ndarray, ignored: bool) -> None:
    work = workspace.work_at(opened.key)
    old = work.ignored or Drawing(opened.shape)
    new = old.with_pixels(pixels) if ignored else old.without_pixels(pixels)
    project = workspace.with_work(opened.key, replace(work, ignored=None if new.is_blank else new))
    workspace.hold_image()
    workspace.edit(replace(project, use_revisions=True), "Ignore region", opened.key)


def ignore_everywhere(workspace: Workspace) -> None:
    """Adds this image's ignored region to that of every image of its size."""
    opened, dataset = editable(workspace), workspace.dataset
    region = workspace.work_at(opened.key).ignored if opened else None
    if opened is None or region is None:
        raise InputError("Mark a region to ignore on this image first.")
    other_sizes = []

    def fitting(image: str) -> Drawing | None:
        if image_size(dataset, image) == region.shape:
            return region
        other_sizes.append(image)
        return None

    def add(work: ImageWork, region: Drawing) -> ImageWork:
        return replace(work, ignored=work.ignored.with_pixels(region.pixel_array) if work.ignored else region)

    def report(count: int) -> None:
        left = f" It was not put on {count_text(len(other_sizes), 'image')} of another size." if other_sizes else ""
        workspace.said.emit(f"The region is now ignored on {count_text(count, 'more image')}.{left}")

    edit_images(workspace, "Ignore on all images", list(dataset.truth), fitting, add, report)
