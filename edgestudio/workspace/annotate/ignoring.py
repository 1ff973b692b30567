"""Regions that are left out of the scores."""

from dataclasses import replace

import numpy as np

from edgestudio.core.messages import InputError, count_text
from edgestudio.project.work.drawing import Drawing
from edgestudio.project.work.image_work import ImageWork
from edgestudio.project.work.importing import image_size
from edgestudio.workspace.annotate.annotation import edit_images, editable
from edgestudio.workspace.scenes.open_image import OpenImage
from edgestudio.workspace.workspace import Workspace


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
