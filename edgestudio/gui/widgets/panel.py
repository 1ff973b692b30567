"""What every part of the window does: draw the workspace again after it has changed."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QScrollArea, QWidget

from edgestudio.gui.theme import THEMES, Theme
from edgestudio.workspace.jobs.priority import BUILDING_SECONDS, PANEL_PAUSE_SECONDS
from edgestudio.workspace.workspace import Workspace

_PATIENCE_MS, _PAUSE_MS = round(1000 * BUILDING_SECONDS), round(1000 * PANEL_PAUSE_SECONDS)


class Panel(QWidget):
    """A hidden panel does no work, and a burst of changes costs one refresh. The canvas, with no delay, goes first."""

    delay_ms = 25

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace = workspace
        self._drawn: dict[str, tuple[object, ...]] = {}
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._refresh_behind_canvas)
        self._has_waited = False
        workspace.changed.connect(self.schedule)
        workspace.jobs.priority.picture_arrived.connect(self._stop_waiting)

    @property
    def theme(self) -> Theme:
        return THEMES[self.workspace.view.theme]

    @staticmethod
    def is_wanted(workspace: Workspace) -> bool:
        """Whether the panel has anything to show, in a mode that lists it."""
        return True

    def first_height(self) -> int:
        """The panel's height in a new project, where it shares a side of the window with others."""
        return 250

    def in_centre(self) -> QWidget | None:
        """The widget, if any, that the panel wants shown in the centre instead of the picture."""
        return None

    def message_top(self) -> int:
        """How far down a message floats over the panel, while it is in the centre, so as to cover no text."""
        return 36

    def refresh(self) -> None:
        """Draws the workspace as it is now. A panel that only holds other panels has nothing to do."""

    def schedule(self) -> None:
        if not self.isVisible():
            return
        if not self.delay_ms:
            self.refresh()
        elif not self._timer.isActive():
            self._timer.start(self.delay_ms)

    def _refresh_behind_canvas(self) -> None:
        """Waits for one picture at most, so that panels still follow a drag."""
        self._has_waited = self.workspace.jobs.priority.is_picture_awaited and not self._has_waited
        if self._has_waited:
            self._timer.start(_PATIENCE_MS)
        else:
            self.refresh()

    def _stop_waiting(self) -> None:
        if self._timer.isActive() and (self._has_waited or self._timer.remainingTime() < _PAUSE_MS):
            self._has_waited = True
            self._timer.start(_PAUSE_MS)

    def is_new(self, part: str, *inputs: object) -> bool:
        """Whether the part was last drawn from other inputs, or in another theme."""
        inputs = (self.theme, *inputs)
        is_new, self._drawn[part] = self._drawn.get(part) != inputs, inputs
        return is_new

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()


class ScorePanel(Panel):
    """A panel that has nothing to show without a run and ground truth."""

    @staticmethod
    def is_wanted(workspace: Workspace) -> bool:
        return workspace.has_ground_truth and bool(workspace.project.runs)


class PanelArea(QScrollArea):
    """Scrolls a panel, which is made when it is first shown. Making every tab would double the window's start."""

    def __init__(self, kind: type[Panel], workspace: Workspace) -> None:
        super().__init__(widgetResizable=True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._kind, self._workspace = kind, workspace

    def showEvent(self, event: QShowEvent) -> None:
        if self.widget() is None:
            self.setWidget(self._kind(self._workspace))
