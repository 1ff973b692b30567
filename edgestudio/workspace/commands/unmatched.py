"""Sorting out work whose image is gone, or was replaced."""

from dataclasses import replace

from edgestudio.core.messages import InputError, size_text
from edgestudio.project.ids import ImageKey, new_annotator
from edgestudio.project.work.drawing import Annotator
from edgestudio.project.work.importing import image_size
from edgestudio.workspace.workspace import Workspace


def attach_work(workspace: Workspace, old: ImageKey, image: str) -> None:
    """Where one annotator has drawn on both, the drawing that comes in gets an annotator of its own, unscored."""
    project, dataset = workspace.project, workspace.dataset
    moving, shape = project.work[old], image_size(dataset, image)
    if wrong := moving.shapes - {shape}:
        raise InputError(f"It was drawn at {size_text(wrong.pop())}, and {image} is {size_text(shape)}.")
    work = {key: image_work for key, image_work in project.work.items() if key != old}
    key = workspace.attachment.images[image].key()
    present = workspace.attachment.attach(work).take(work, key, image)
    annotators, drawings = dict(project.annotators), {}
    for annotator, drawing in moving.drawings.items():
        if present.drawings.get(annotator, drawing) != drawing:
            name = project.annotator_names([annotator])[annotator]
            annotator = new_annotator(annotators)
            annotators[annotator] = Annotator(f"{name} on {old.names[0]}", scored=False)
        drawings[annotator] = drawing
    work[key] = present.joined(replace(moving, drawings=drawings))
    workspace.edit(replace(project, work=work, annotators=annotators), "Attach work", key)


def delete_work(workspace: Workspace, old: ImageKey) -> None:
    work = {key: image_work for key, image_work in workspace.project.work.items() if key != old}
    workspace.edit(replace(workspace.project, work=work), "Delete work")
