"""One edit of many images, which is prepared in the background and undone as one."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeVar

from edgestudio.project.ids import ImageKey
from edgestudio.project.model import Project
from edgestudio.project.work import ImageWork
from edgestudio.workspace.jobs import Job
from edgestudio.workspace.workspace import Workspace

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
    """`change` meets each image's work as it is by then, so what is drawn meanwhile stays. `report` gets the count."""
    own_files = workspace.attachment.images

    def read(job: Job) -> None:
        job.wait_for_kernels()
        found = [(own_files[image].key(), prepare(image)) for image in job.batch().in_order(label, images)]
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
