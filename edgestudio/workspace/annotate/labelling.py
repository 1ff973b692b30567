"""The list of labels, and giving them to strokes."""

from dataclasses import replace

from edgestudio.core.messages import InputError
from edgestudio.files.formats.vector import IGNORE_LABEL
from edgestudio.project.ids import unused_name
from edgestudio.project.model import Project
from edgestudio.project.work.drawing import Drawing, Label
from edgestudio.render.colours import LABEL_COLOURS, unused_colour
from edgestudio.workspace.annotate.annotation import active_drawing, editable
from edgestudio.workspace.annotate.strokes import change_selected
from edgestudio.workspace.annotate.view import AnnotateView, annotating
from edgestudio.workspace.scenes.truth_layers import label_of, labels_with
from edgestudio.workspace.workspace import Workspace

LABEL_KEYS = 9


def labels_here(workspace: Workspace) -> list[Label]:
    """The labels on offer for this image, in the order of their number keys."""
    opened = editable(workspace)
    strokes = active_drawing(workspace, opened).strokes if opened else ()
    return labels_with(workspace.project, {annotating(workspace).label, *(stroke.label for stroke in strokes)})


def use_label(workspace: Workspace, label: str | None) -> None:
    """Gives the label to the selected strokes, and to those drawn next."""
    workspace.choose(AnnotateView, label=label)
    change_selected(workspace, "Label", lambda stroke: [replace(stroke, label=label)])


def use_key(workspace: Workspace, key: int) -> None:
    """Uses the label of a number key. The key 0 stands for no label."""
    labels = [None, *(label.id for label in labels_here(workspace))]
    if key < len(labels):
        use_label(workspace, labels[key])


def add_label(workspace: Workspace, name: str) -> None:
    labels = labels_here(workspace)
    name, colour = _checked_name(name, labels), unused_colour(LABEL_COLOURS, [label.colour for label in labels])
    added = Label(unused_name(name, [label.id for label in labels]), name, colour)
    workspace.edit(replace(workspace.project, labels=(*labels, added)), "Add label")
    use_label(workspace, added.id)


def change_label(workspace: Workspace, label: str, name: str | None = None, colour: str | None = None) -> None:
    old, labels = label_of(workspace.project, label), labels_here(workspace)
    name = old.name if name is None else _checked_name(name, [other for other in labels if other != old])
    changed = tuple(Label(label, name, colour or old.colour) if other == old else other for other in labels)
    workspace.edit(replace(workspace.project, labels=changed), "Change label")


def remove_label(workspace: Workspace, label: str) -> None:
    """Removes a label from the project. Its strokes stay, with no label."""
    project = workspace.project
    if all(listed.id != label for listed in project.labels):
        raise InputError(f"The label {label} comes from the ground truth files. Give its strokes another one instead.")
    workspace.edit(_without_label(project, label), "Remove label")
    workspace.choose(AnnotateView, label=None)


def _without_label(project: Project, label: str) -> Project:
    def unlabelled(drawing: Drawing) -> Drawing:
        strokes = [stroke for stroke in drawing.strokes if stroke.label == label]
        return drawing.with_replaced({stroke: [replace(stroke, label=None)] for stroke in strokes})

    changed = {
        key: replace(work, drawings={annotator: unlabelled(drawing) for annotator, drawing in work.drawings.items()})
        for key, work in project.work.items()
    }
    return replace(project, work=changed, labels=tuple(other for other in project.labels if other.id != label))


def _checked_name(name: str, others: list[Label]) -> str:
    name = " ".join(name.split())
    if not name or not name.isprintable() or name == IGNORE_LABEL:
        raise InputError(f"A label needs a name of printable characters, and not {IGNORE_LABEL}.")
    if any(other.name == name for other in others):
        raise InputError(f"There is a label called {name} already.")
    return name
