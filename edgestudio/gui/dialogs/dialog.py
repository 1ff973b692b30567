"""What the dialogs share, and those that ask one thing."""

from collections.abc import Callable, Mapping
from functools import partial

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


class Question(Dialog):
    def __init__(self, title: str, text: str, answers: Mapping[str, Callable[[], object]], parent: QWidget) -> None:
        super().__init__(title, parent)
        buttons = [button(words, partial(self._answer, act)) for words, act in answers.items()]
        buttons[0].setProperty("role", "primary")
        self.setLayout(column(label(text, wrap=True), row(None, button("Cancel", self.reject), *buttons), margin=12))

    def _answer(self, act: Callable[[], object]) -> None:
        self.accept()
        act()
