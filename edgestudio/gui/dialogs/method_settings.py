"""A method's name, colour, citation and mark, and the checkpoint that stands for it."""

from dataclasses import replace

from PySide6.QtGui import QColor
from PySide6.QtWidgets import QColorDialog, QFormLayout, QLineEdit, QWidget

from edgestudio.core.messages import InputError
from edgestudio.evaluation.edges.methods import Method
from edgestudio.gui.dialogs.dialog import Dialog
from edgestudio.gui.theme import swatch_icon
from edgestudio.gui.widgets.basic import button, check_box, column, label, row
from edgestudio.gui.widgets.fields import Choice
from edgestudio.project.setups import with_method_changed
from edgestudio.render.colours import method_colour
from edgestudio.workspace.commands.methods import run_ids
from edgestudio.workspace.workspace import Workspace

_UNTIL_EXPORT, _ALWAYS_BEST, _FIXED = "until export", "always", "fixed"


class MethodSettings(Dialog):
    def __init__(self, workspace: Workspace, method: Method, parent: QWidget) -> None:
        super().__init__("Method", parent)
        self._workspace, self._method, self._spec = workspace, method, method.spec
        self.name = QLineEdit(method.name)
        self.colour = button("Choose…", self._ask_colour)
        self.colour.setIcon(swatch_icon(method_colour(method)))
        self.citation = QLineEdit(method.spec.citation, placeholderText="Its BibTeX key, such as xie2015hed")
        self.ours = check_box("This is our method", lambda _: None, "Figures and tables make it stand out")
        self.ours.setChecked(method.spec.ours)
        self._runs = {f"at {index}": run_ids(part.results) for index, part in enumerate(method.checkpoints)}
        self.checkpoint = Choice(lambda _: None, self._checkpoints())
        self.checkpoint.choose(_FIXED if method.fixed else _ALWAYS_BEST if method.spec.follows_best else _UNTIL_EXPORT)
        form = QFormLayout()
        form.addRow("Name", self.name)
        form.addRow("Colour", row(self.colour, None))
        form.addRow("Citation", self.citation)
        form.addRow("", self.ours)
        if method.checkpoint_text:
            form.addRow("Checkpoint", self.checkpoint)
        self.problem = label(role="warning", wrap=True)
        hint = label("These hold in the window and in every figure, table and report.", "muted", wrap=True)
        self.setLayout(column(form, hint, self.problem, self.closing_row("Apply"), margin=12))
        self.setMinimumWidth(440)

    def _checkpoints(self) -> dict[str, str]:
        method = self._method
        choices = {_FIXED: f"Keep {method.checkpoint_text}"} if method.fixed else {}
        choices |= {_UNTIL_EXPORT: "The best, until a figure or table is exported", _ALWAYS_BEST: "Always the best"}
        for key, part in zip(self._runs, method.checkpoints, strict=True):
            choices[key] = f"{part.checkpoint_text.capitalize()}: ODS {part.text('ods')}"
        return choices

    def _ask_colour(self) -> None:
        colour = QColorDialog.getColor(QColor(self._spec.colour or method_colour(self._method)), self)
        if colour.isValid():
            self._spec = replace(self._spec, colour=colour.name())
            self.colour.setIcon(swatch_icon(colour.name()))

    def accept(self) -> None:
        method, choice, name = self._method, self.checkpoint.value, self.name.text().strip()
        changes = {
            "citation": self.citation.text().strip(),
            "ours": self.ours.isChecked(),
            "runs": method.spec.runs if choice == _FIXED else self._runs.get(choice, ()),
            "follows_best": choice == _ALWAYS_BEST,
        }
        changes |= {"name": name or None} if name != method.name else {}
        changes |= {"colour": self._spec.colour} if self._spec.colour != method.spec.colour else {}
        try:
            project = with_method_changed(self._workspace.project, method.key, **changes)
        except InputError as error:
            self.problem.setText(str(error))
            return
        super().accept()
        self._workspace.edit(project, "Method settings")
