"""The confusion matrix. A click on a cell shows its boxes."""

import numpy as np
from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QColor, QFont, QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QScrollArea, QWidget

from edgestudio.evaluation.boxes.review import confusion
from edgestudio.gui.theme import MARK_COLOURS
from edgestudio.gui.widgets.basic import Line, column
from edgestudio.gui.widgets.painting import LEFT, RIGHT
from edgestudio.gui.widgets.panel import Panel
from edgestudio.workspace.boxes.picking import pick_cell
from edgestudio.workspace.boxes.view import box_view, cell_text
from edgestudio.workspace.workspace import Workspace

_HINT = "Rows are the ground truth, and columns the detections. Click a cell to see its boxes."
_NAMES, _SMALLEST, _LARGEST = 96, 12, 44  # the room for a class's name, and the sides of a cell


class Confusion(Panel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.matrix, self.readout = _Matrix(self), Line("muted")
        self._area = QScrollArea(alignment=Qt.AlignmentFlag.AlignCenter)
        self._area.setWidget(self.matrix)
        self.readout.setText(_HINT)
        self.setLayout(column(self._area, self.readout, margin=6))

    def refresh(self) -> None:
        boxes, room = box_view(self.workspace.shown), self._area.maximumViewportSize()
        if boxes and boxes.result and self.is_new("matrix", boxes.result, boxes.threshold, room):
            counts = confusion(boxes.result, boxes.score_of(boxes.result))
            self.matrix.present(counts, boxes.paired.class_names, min(room.width(), room.height()))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.schedule()


class _Matrix(QWidget):
    """The grid of counts, with a row and a column for each class that has a box."""

    def __init__(self, panel: Confusion) -> None:
        super().__init__()
        self._panel, self._side = panel, _SMALLEST
        self.counts, self._names, self._shown = np.zeros((1, 1), int), list[str](), [0]
        self.setMouseTracking(True)
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def present(self, counts: np.ndarray, names: list[str], room: int) -> None:
        used = np.flatnonzero((counts + counts.T).sum(axis=0)[:-1]).tolist()
        self.counts, self._names, self._shown = counts, [*names, "none"], [*used, len(names)]
        self._side = min(max((room - _NAMES) // len(self._shown), _SMALLEST), _LARGEST)
        self.setFixedSize(QSize(1, 1) * (_NAMES + self._side * len(self._shown)))
        self.update()

    def cell(self, row: int, column: int) -> QRect:
        down, across = (_NAMES + self._shown.index(number) * self._side for number in (row, column))
        return QRect(across, down, self._side - 1, self._side - 1)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        boxes, cell = box_view(self._panel.workspace.shown), self._cell_at(event)
        self._panel.readout.setText(
            f"{cell_text(boxes.paired, *cell)}: {self.counts[cell]:,}" if boxes and cell else _HINT
        )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if cell := self._cell_at(event):
            pick_cell(self._panel.workspace, *cell)

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, side, shown = self._panel.theme, self._side, self._shown
        with QPainter(self) as painter:
            small = QFont(self.font())
            small.setPixelSize(min(side - 2, 12))
            painter.setFont(small)
            painter.setPen(QColor(theme.text))
            painter.fillRect(_NAMES, _NAMES, side * len(shown), side * len(shown), QColor(theme.base))
            for index, number in enumerate(shown):
                name = painter.fontMetrics().elidedText(self._names[number], Qt.TextElideMode.ElideRight, _NAMES - 6)
                painter.drawText(QRect(0, _NAMES + index * side, _NAMES - 4, side), RIGHT, name)
                painter.rotate(-90)
                painter.drawText(QRect(4 - _NAMES, _NAMES + index * side, _NAMES - 4, side), LEFT, name)
                painter.rotate(90)
            most = np.log1p(self.counts.max(initial=1))
            for cell in map(tuple, np.argwhere(self.counts).tolist()):
                colour = QColor(MARK_COLOURS["fine" if cell[0] == cell[1] else "model wrong"])
                count = self.counts[cell]
                colour.setAlphaF(0.25 + 0.65 * np.log1p(count) / most)
                painter.fillRect(self.cell(*cell), colour)
                if painter.fontMetrics().horizontalAdvance(str(count)) < side:
                    painter.drawText(self.cell(*cell), Qt.AlignmentFlag.AlignCenter, str(count))

    def _cell_at(self, event: QMouseEvent) -> tuple[int, int] | None:
        indices = [int((offset - _NAMES) // self._side) for offset in (event.position().y(), event.position().x())]
        if not all(0 <= index < len(self._shown) for index in indices):
            return None
        cell = self._shown[indices[0]], self._shown[indices[1]]
        return cell if self.counts[cell] else None
