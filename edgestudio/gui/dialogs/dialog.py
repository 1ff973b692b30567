"""What the dialogs share, and the one that asks for a line of text."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QBoxLayout, QDialog, QLineEdit, QWidget

from edgestudio.gui.widgets.basic import button, column, label, row


class Dialog(QDialog):
    def __init__(self, title: str, parent: QWidget) -> None:
        super().__init__(parent.window())
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)

    def closing_row(self, verb: str) -> QBoxLayout:
        self.go = button(verb, self.accept, role="primary")
        self.go.setDefault(True)
        return row(None, button("Cancel", self.reject), self.go)


class TextDialog(Dialog):
    def __init__(self, title: str, prompt: str, text: str, entered: Callable[[str], object], parent: QWidget) -> None:
        super().__init__(title, parent)
        self.field = QLineEdit(text)
        self.field.selectAll()
        self.accepted.connect(lambda: entered(self.field.text()))
        self.setLayout(column(label(prompt, wrap=True), self.field, self.closing_row("Apply"), margin=12))
        self.setMinimumWidth(340)
