"""Adding annotators, and changing their names and settings."""

from dataclasses import replace

from edgestudio.core.messages import InputError
from edgestudio.files.limits import check_annotators
from edgestudio.project.drawing import Annotator
from edgestudio.project.ids import is_added, new_annotator
from edgestudio.workspace.open_image import OpenImage
from edgestudio.workspace.workspace import Workspace


def annotators_here(workspace: Workspace, opened: OpenImage) -> dict[str, str]:
    """The colour of each."""
    return opened.annotators(workspace.project, workspace.work_at(opened.key).drawings)


def active_annotator(workspace: Workspace, opened: OpenImage) -> str:
    return opened.active_annotator(workspace.project, workspace.work_at(opened.key).drawings, workspace.view.annotator)


def add_annotator(workspace: Workspace, name: str) -> None:
    project = workspace.project
    check_annotators("The project", sum(map(is_added, project.annotators)) + 1)
    annotator = new_annotator(project.annotators)
    added = {annotator: Annotator(_checked_name(workspace, name, annotator))}
    workspace.edit(replace(project, annotators=project.annotators | added), "Add annotator")
    workspace.show(annotator=annotator, every_annotator=False)


def rename_annotator(workspace: Workspace, annotator: str, name: str) -> None:
    settings = replace(workspace.project.annotator(annotator), name=_checked_name(workspace, name, annotator))
    change_annotator(workspace, annotator, settings)


def change_annotator(workspace: Workspace, annotator: str, settings: Annotator) -> None:
    project = workspace.project
    workspace.edit(replace(project, annotators=project.annotators | {annotator: settings}), "Change annotator")


def _checked_name(workspace: Workspace, name: str, own: str) -> str:
    project, name = workspace.project, name.strip()
    others = {*project.annotators, *(workspace.inspection.opened.drawn if workspace.inspection else ())} - {own}
    if not name:
        raise InputError("An annotator needs a name.")
    if name in project.annotator_names(others).values():
        raise InputError(f"There is an annotator called {name} already.")
    return name
