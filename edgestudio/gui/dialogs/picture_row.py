"""A few pictures side by side, each with its caption."""

import numpy as np
from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from edgestudio.gui.painting import draw_fitted, write

_GAP = 8


class PictureRow(QWidget):
    def __init__(self, height: int) -> None:
        super().__init__()
        self.pictures: list[tuple[str, np.ndarray | None]] = []
        self.setFixedHeight(height)

    def present(self, pictures: list[tuple[str, np.ndarray | None]]) -> None:
        self.pictures = pictures
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        line, width = self.fontMetrics().height() + 4, (self.width() + _GAP) // max(len(self.pictures), 3)
        with QPainter(self) as painter:
            for place, (caption, pixels) in enumerate(self.pictures):
                area = QRect(place * width, line, width - _GAP, self.height() - line)
                write(painter, QRect(area.left(), 0, area.width(), line), caption)
                painter.fillRect(area, self.palette().base())
                if pixels is None:
                    painter.drawText(area, Qt.AlignmentFlag.AlignCenter, "cannot be read")
                else:
                    draw_fitted(painter, pixels, area)
