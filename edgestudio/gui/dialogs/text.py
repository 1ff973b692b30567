"""Asks for one line of text."""

from collections.abc import Callable

from PySide6.QtWidgets import QLineEdit, QWidget

from edgestudio.gui.dialogs.dialog import Dialog
from edgestudio.gui.widgets import column, label


class TextDialog(Dialog):
    def __init__(self, title: str, prompt: str, text: str, entered: Callable[[str], object], parent: QWidget) -> None:
        super().__init__(title, parent)
        self.field = QLineEdit(text)
        self.field.selectAll()
        self.accepted.connect(lambda: entered(self.field.text()))
        self.setLayout(column(label(prompt, wrap=True), self.field, self.closing_row("Apply"), margin=12))
        self.setMinimumWidth(340)
