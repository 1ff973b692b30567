"""Teaching and exporting use the scored annotators. Where the user may mean another, they are asked first."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from edgestudio.gui.dialogs import choosers
from edgestudio.gui.dialogs.dialog import Question
from edgestudio.workspace.annotate import settling
from edgestudio.workspace.commands import exports
from edgestudio.workspace.workspace import Workspace


def export_truth(workspace: Workspace, parent: QWidget, form: str) -> None:
    def export() -> None:
        if folder := choosers.new_folder(parent, "Export the ground truth into"):
            exports.export_truth(workspace, folder, form)

    after_asking(workspace, parent, "Export", export)


def after_asking(workspace: Workspace, parent: QWidget, verb: str, act: Callable[[], object]) -> None:
    if (annotator := settling.unused_annotator(workspace)) is None:
        act()
        return
    name = workspace.project.annotator_names([annotator])[annotator]
    answers: dict[str, Callable[[], object]] = {
        f"Use {name} as the ground truth": partial(settling.use_as_truth, workspace, annotator, act),
        "Keep the scored annotators": act,
    }
    text = f"{verb} uses the lines of the annotators who are scored, and {name} is not one of them."
    Question("Whose lines?", text, answers, parent).open()
