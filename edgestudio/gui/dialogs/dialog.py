"""What the dialogs share."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QBoxLayout, QDialog, QWidget

from edgestudio.gui.widgets import button, row


class Dialog(QDialog):
    def __init__(self, title: str, parent: QWidget) -> None:
        super().__init__(parent.window())
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)

    def closing_row(self, verb: str) -> QBoxLayout:
        self.go = button(verb, self.accept, role="primary")
        self.go.setDefault(True)
        return row(None, button("Cancel", self.reject), self.go)
