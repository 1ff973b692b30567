"""Sorting out work whose image is gone, or was replaced."""

from dataclasses import replace

from edgestudio.project.ids import ImageKey
from edgestudio.project.work.confirming import with_work_attached
from edgestudio.workspace.workspace import Workspace


def attach_work(workspace: Workspace, old: ImageKey, image: str) -> None:
    project = with_work_attached(workspace.project, workspace.dataset, old, image)
    workspace.edit(project, "Attach work", workspace.attachment.images[image].key())


def delete_work(workspace: Workspace, old: ImageKey) -> None:
    work = {key: image_work for key, image_work in workspace.project.work.items() if key != old}
    workspace.edit(replace(workspace.project, work=work), "Delete work")
