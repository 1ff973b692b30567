"""Work on a file that was replaced is held back until the user confirms it, or attaches it to an image."""

from dataclasses import replace

from edgestudio.core.messages import InputError, Remedy, as_is, size_text
from edgestudio.project.data.dataset import Dataset
from edgestudio.project.ids import ImageKey, new_annotator
from edgestudio.project.model import Project
from edgestudio.project.work.drawing import Annotator
from edgestudio.project.work.importing import image_size

CONFIRM_WORK = Remedy("Use that work on the new files", "confirm_work", True)
WITHOUT_WORK = as_is("replaced-image", "Go on without that work")


def with_work_attached(project: Project, dataset: Dataset, old: ImageKey, image: str) -> Project:
    """Where one annotator has drawn on both, the drawing that comes in gets an annotator of its own, unscored."""
    moving = project.work[old]
    shape = image_size(dataset, image) if moving.shapes else (0, 0)
    if wrong := moving.shapes - {shape}:
        raise InputError(
            f"The work on {old.names[0]} was drawn at {size_text(wrong.pop())}, and {image} is {size_text(shape)}. "
            "It needs a file of that size."
        )
    work = {key: image_work for key, image_work in project.work.items() if key != old}
    key = dataset.attachment.images[image].key()
    present = dataset.attachment.attach(dict(work)).take(work, key, image)
    annotators, drawings = dict(project.annotators), {}
    for annotator, drawing in moving.drawings.items():
        if present.drawings.get(annotator, drawing) != drawing:
            name = project.annotator_names([annotator])[annotator]
            annotator = new_annotator()
            annotators[annotator] = Annotator(f"{name} on {old.names[0]}", scored=False)
        drawings[annotator] = drawing
    work[key] = present.joined(replace(moving, drawings=drawings))
    return replace(project, work=work, annotators=annotators)


def with_work_confirmed(project: Project, dataset: Dataset) -> Project:
    """Work that was drawn at another size stays held back. It is refused only if no other work could be confirmed."""
    confirmed, refusals = project, []
    for key in dataset.attachment.attach(project.work).held:
        try:
            confirmed = with_work_attached(confirmed, dataset, key, dataset.attachment.image_of(key) or "")
        except InputError as error:
            refusals.append(error)
    if refusals and confirmed is project:
        raise InputError(str(refusals[0]), WITHOUT_WORK)
    return confirmed
