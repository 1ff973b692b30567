"""Beginning on a choice of files."""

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
