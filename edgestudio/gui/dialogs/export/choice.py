"""The dialog of the exports that have no set-up: it asks only for the form."""

from collections.abc import Sequence

from PySide6.QtWidgets import QLayout, QRadioButton, QWidget

from edgestudio.gui.dialogs.dialog import Dialog
from edgestudio.gui.dialogs.export.outcome import Outcome
from edgestudio.gui.page import Action
from edgestudio.gui.widgets.basic import button, column, row
from edgestudio.workspace.workspace import Workspace


class ExportChoice(Dialog):
    """Only the forms that the project can give are shown. It stays open, since one form often follows another."""

    def __init__(self, workspace: Workspace, title: str, forms: Sequence[Action], parent: QWidget) -> None:
        super().__init__(title, parent)
        self._forms = {QRadioButton(form.text): form for form in forms}
        self.outcome = Outcome(workspace, self)
        self.go = button("Export…", self._export, role="primary")
        self.go.setDefault(True)
        layout = column(*self._forms, self.outcome, row(None, button("Close", self.accept), self.go), margin=14)
        layout.setSpacing(8)
        layout.addStrut(460)
        layout.setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)
        self.setLayout(layout)
        workspace.changed.connect(self._refresh)
        workspace.document.replaced.connect(self.reject)
        self._refresh()

    def _refresh(self) -> None:
        offered = [choice for choice, form in self._forms.items() if form.enabled()]
        for choice in self._forms:
            choice.setVisible(choice in offered)
        if offered and not any(choice.isChecked() for choice in offered):
            offered[0].setChecked(True)
        self.go.setEnabled(bool(offered))

    def _export(self) -> None:
        next(form for choice, form in self._forms.items() if choice.isChecked()).run()
