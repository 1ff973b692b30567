"""What every part of the window does: draw the workspace again after it has changed."""

from PySide6.QtCore import QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from edgestudio.gui.theme import THEMES, Theme
from edgestudio.workspace.workspace import Workspace


class Panel(QWidget):
    """A hidden panel does no work, and a burst of changes costs one refresh. The canvas, with no delay, goes first."""

    delay_ms = 25

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace = workspace
        self._drawn: dict[str, tuple[object, ...]] = {}
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.refresh)
        workspace.changed.connect(self.schedule)

    @property
    def theme(self) -> Theme:
        return THEMES[self.workspace.view.theme]

    def refresh(self) -> None:
        raise NotImplementedError

    def schedule(self) -> None:
        if not self.isVisible():
            return
        if not self.delay_ms:
            self.refresh()
        elif not self._timer.isActive():
            self._timer.start(self.delay_ms)

    def is_new(self, part: str, *inputs: object) -> bool:
        """Whether the part was last drawn from other inputs, or in another theme."""
        inputs = (self.theme, *inputs)
        is_new, self._drawn[part] = self._drawn.get(part) != inputs, inputs
        return is_new

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()
