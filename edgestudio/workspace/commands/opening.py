"""Beginning on a choice of files."""

from pathlib import Path

from edgestudio.project.bundle import unpack_bundle
from edgestudio.project.model import Project
from edgestudio.workspace import preferences
from edgestudio.workspace.jobs import Job
from edgestudio.workspace.places import earlier_work
from edgestudio.workspace.workspace import Notice, Workspace


def start_project(workspace: Workspace, project: Project) -> None:
    """Where another project holds work on these files, it is offered."""
    workspace.document.start(project)
    own_file = workspace.document.path

    def look(job: Job) -> None:
        if path := earlier_work(project, own_file):
            text = f"There is earlier work on these images, in {preferences.title_of(path)}."
            job.post(workspace.notify, Notice(text, file=path))

    workspace.jobs.run(look, ends_with_project=True)


def open_file(workspace: Workspace, path: Path) -> None:
    """A project or a bundle."""

    def unpack(job: Job) -> None:
        job.progress(f"Unpacking {path.name}")
        job.post(workspace.document.open, unpack_bundle(path))

    if path.suffix.lower() == ".zip":
        workspace.jobs.run(unpack, ends_with_project=True)
    else:
        workspace.document.open(path)
