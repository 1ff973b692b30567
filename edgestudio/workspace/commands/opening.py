"""Opening a choice of files, a project, a bundle or the demo."""

from collections.abc import Callable
from pathlib import Path

from edgestudio.demo.files import PARTS_DEMO, SCENES_DEMO, Demo
from edgestudio.files.folders import user_folder
from edgestudio.project.model import Project
from edgestudio.project.storage.bundle import unpack_bundle
from edgestudio.workspace import preferences
from edgestudio.workspace.jobs.queues import Job
from edgestudio.workspace.notice import Notice
from edgestudio.workspace.resuming import earlier_work
from edgestudio.workspace.workspace import Workspace


def start_project(workspace: Workspace, project: Project) -> None:
    """Starts an unnamed project, and offers any other project that holds work on the same files."""
    workspace.document.start(project)
    project_file = workspace.document.path

    def look(job: Job) -> None:
        if path := earlier_work(project, project_file):
            text = f"There is earlier work on these images, in {preferences.title_of(path)}."
            job.post(workspace.notify, Notice(text, file=path))

    workspace.jobs.run(look, ends_with_project=True)


def open_bundle(workspace: Workspace, path: Path, parent: Path, adjust: Callable[[Project], Project] | None) -> None:
    """Unpacks a bundle into a new folder in `parent`, and opens its project. `adjust` applies a command's options."""

    def begin(project_file: Path) -> None:
        workspace.document.open(project_file)
        if adjust:
            workspace.edit(adjust(workspace.project), "Options")
        text = f"{path.name} was unpacked. Your work is saved in {project_file}, and the zip file stays as it is."
        workspace.notify(Notice(text, is_problem=False))

    def unpack(job: Job) -> None:
        job.progress(f"Unpacking {path.name}")
        job.post(begin, unpack_bundle(path, parent))

    workspace.jobs.run(unpack, ends_with_project=True)


def open_demo(workspace: Workspace, demo: Demo = SCENES_DEMO) -> None:
    folder, before = user_folder("data") / demo.name, workspace.project

    def begin() -> None:
        if workspace.project is before:
            workspace.document.start(demo.project(folder))
            workspace.notify(Notice(demo.greeting, is_problem=False, stays=demo is PARTS_DEMO))

    def write(job: Job) -> None:
        job.progress("Drawing the demo")
        job.wait_for_kernels("maps")
        demo.write(folder, overwrite=True)  # the folder is EdgeStudio's
        job.post(begin)

    if demo.is_written(folder):
        begin()
    else:
        workspace.jobs.run(write)
