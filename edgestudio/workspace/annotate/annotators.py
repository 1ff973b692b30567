"""Adding annotators, and changing their names and settings."""

from dataclasses import replace

from edgestudio.core.messages import InputError
from edgestudio.files.decoding import check_annotators
from edgestudio.project.ids import is_added, new_annotator
from edgestudio.project.model import Project
from edgestudio.project.work.drawing import Annotator
from edgestudio.project.work.image_work import NO_WORK
from edgestudio.render.colours import ANNOTATOR_COLOURS, unused_colour
from edgestudio.workspace.annotate.view import AnnotateView, annotating
from edgestudio.workspace.scenes.open_image import OpenImage
from edgestudio.workspace.workspace import Workspace


def annotators_here(workspace: Workspace, opened: OpenImage) -> dict[str, str]:
    """The colour of each."""
    return opened.annotators(workspace.project, workspace.work_at(opened.key).drawings)


def active_annotator(workspace: Workspace, opened: OpenImage) -> str:
    return opened.active_annotator(
        workspace.project, workspace.work_at(opened.key).drawings, annotating(workspace).annotator
    )


def add_annotator(workspace: Workspace, name: str) -> None:
    project = workspace.project
    check_annotators("The project", sum(map(is_added, project.annotators)) + 1)
    annotator = new_annotator(project.annotators)
    added = Annotator(_checked_name(workspace, name, annotator))
    workspace.edit(with_annotator(project, annotator, added), "Add annotator")
    workspace.choose(AnnotateView, annotator=annotator, every_annotator=False)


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


def with_annotator(project: Project, annotator: str, settings: Annotator | None = None) -> Project:
    """The one that stood ready becomes real with its first use."""
    if not is_added(annotator) or annotator in project.annotators:
        return project
    return with_colours(replace(project, annotators=project.annotators | {annotator: settings or Annotator()}))


def with_colours(project: Project) -> Project:
    """Each added annotator gets a colour for good. Those of truth files take theirs from the other end."""
    palette, annotators = ANNOTATOR_COLOURS[-2::-1] if project.data.gt else ANNOTATOR_COLOURS, dict(project.annotators)
    for annotator, settings in project.annotators.items():
        if is_added(annotator) and settings.colour is None:
            taken = [one.colour for one in annotators.values() if one.colour]
            annotators[annotator] = replace(settings, colour=unused_colour(palette, taken))
    return replace(project, annotators=annotators)


def remove_annotator(workspace: Workspace, annotator: str) -> None:
    """With all that they drew, as one step that can be undone. One of the truth files can only be left out."""
    project, name = workspace.project, workspace.project.annotator_names([annotator])[annotator]
    if not is_added(annotator):
        change_annotator(workspace, annotator, replace(project.annotator(annotator), hidden=True, scored=False))
        workspace.said.emit(f"{name} comes from the truth files, and is now hidden and left out of scores and exports.")
        return
    work = {
        key: replace(own, drawings={one: drawing for one, drawing in own.drawings.items() if one != annotator})
        for key, own in project.work.items()
    }
    annotators = {one: settings for one, settings in project.annotators.items() if one != annotator}
    kept = {key: own for key, own in work.items() if own != NO_WORK}
    workspace.edit(replace(project, work=kept, annotators=annotators), "Remove annotator")
    workspace.choose(AnnotateView, annotator=None)
    workspace.said.emit(f"Removed {name} from every image. Undo brings them back.")
