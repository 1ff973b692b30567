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
    """The colour of each annotator who has drawn on this image, or can."""
    return opened.annotators(workspace.project, workspace.work_at(opened.key).drawings)


def active_annotator(workspace: Workspace, opened: OpenImage) -> str:
    drawings = workspace.work_at(opened.key).drawings
    return opened.active_annotator(workspace.project, drawings, annotating(workspace).annotator)


def add_annotator(workspace: Workspace, name: str) -> None:
    project = workspace.project
    check_annotators("The project", sum(map(is_added, project.annotators)) + 1)
    annotator = new_annotator()
    added = Annotator(_checked_name(workspace, name, annotator))
    workspace.edit(with_annotator(project, annotator, added), "Add annotator")
    workspace.choose(AnnotateView, annotator=annotator, every_annotator=False)


def rename_annotator(workspace: Workspace, annotator: str, name: str) -> None:
    settings = replace(workspace.project.annotator(annotator), name=_checked_name(workspace, name, annotator))
    change_annotator(workspace, annotator, settings)


def change_annotator(workspace: Workspace, annotator: str, settings: Annotator) -> None:
    project = workspace.project
    workspace.edit(replace(project, annotators=project.annotators | {annotator: settings}), "Change annotator")


def _checked_name(workspace: Workspace, name: str, annotator: str) -> str:
    project, name = workspace.project, name.strip()
    others = {*project.annotators, *(workspace.inspection.opened.drawn if workspace.inspection else ())} - {annotator}
    if not name:
        raise InputError("An annotator needs a name.")
    if name in project.annotator_names(others).values():
        raise InputError(f"There is an annotator called {name} already.")
    return name


def with_annotator(project: Project, annotator: str, settings: Annotator | None = None) -> Project:
    """The project with an added annotator listed in it. The default annotator is listed only on first use."""
    if not is_added(annotator) or annotator in project.annotators:
        return project
    return with_colours(replace(project, annotators=project.annotators | {annotator: settings or Annotator()}))


def with_colours(project: Project) -> Project:
    """Gives each added annotator a lasting colour. Those of ground truth files use the palette's other end."""
    palette, annotators = ANNOTATOR_COLOURS[-2::-1] if project.data.gt else ANNOTATOR_COLOURS, dict(project.annotators)
    for annotator, settings in project.annotators.items():
        if is_added(annotator) and settings.colour is None:
            taken = [other.colour for other in annotators.values() if other.colour]
            annotators[annotator] = replace(settings, colour=unused_colour(palette, taken))
    return replace(project, annotators=annotators)


def remove_annotator(workspace: Workspace, annotator: str) -> None:
    """Removes an annotator and their drawings as one edit. An annotator of ground truth files is only left out."""
    project, name = workspace.project, workspace.project.annotator_names([annotator])[annotator]
    if not is_added(annotator):
        change_annotator(workspace, annotator, replace(project.annotator(annotator), hidden=True, scored=False))
        workspace.said.emit(
            f"{name} comes from the ground truth files, and is now hidden and left out of scores and exports."
        )
        return
    kept = {}
    for key, work in project.work.items():
        drawings = {other: drawing for other, drawing in work.drawings.items() if other != annotator}
        if (rest := replace(work, drawings=drawings)) != NO_WORK:
            kept[key] = rest
    annotators = {other: settings for other, settings in project.annotators.items() if other != annotator}
    workspace.edit(replace(project, work=kept, annotators=annotators), "Remove annotator")
    workspace.choose(AnnotateView, annotator=None)
    workspace.said.emit(f"Removed {name} from every image. Undo brings them back.")
