"""Opening the demo, which is drawn on first use."""

from edgestudio.demo.files import demo_project, is_written, write_demo
from edgestudio.files.user_folders import user_folder
from edgestudio.workspace.jobs import Job
from edgestudio.workspace.workspace import Notice, Workspace


def open_demo(workspace: Workspace) -> None:
    folder, before = user_folder("data") / "demo", workspace.project

    def begin() -> None:
        if workspace.project is before:
            workspace.document.start(demo_project(folder))
            text = "This is the demo: generated scenes with simulated annotators. Drop your own folders on the window."
            workspace.notify(Notice(text, is_problem=False))

    def write(job: Job) -> None:
        job.progress("Drawing the demo")
        job.wait_for_kernels()
        write_demo(folder)
        job.post(begin)

    if is_written(folder):
        begin()
    else:
        workspace.jobs.run(write)
