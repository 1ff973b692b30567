"""A figure's preview, on which a box can be dragged."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen, QResizeEvent
from PySide6.QtWidgets import QWidget

from edgestudio.gui.widgets.painting import to_qimage
from edgestudio.render.colours import REMOVING


class PreviewPicture(QWidget):
    resized = Signal()
    dragged = Signal(QPointF, QPointF)  # as shares of the picture's sides

    def __init__(self) -> None:
        super().__init__()
        self.pixels: np.ndarray | None = None
        self._can_drag = False
        self._drag: tuple[QPointF, QPointF] | None = None

    @property
    def area(self) -> QRectF:
        if self.pixels is None:
            return QRectF()
        height, width = self.pixels.shape[:2]
        size = QSizeF(width, height).scaled(self.size(), Qt.AspectRatioMode.KeepAspectRatio)
        return QRectF(QPointF((self.width() - size.width()) // 2, (self.height() - size.height()) // 2), size)

    def present(self, pixels: np.ndarray | None, can_drag: bool) -> None:
        if pixels is not self.pixels:
            self.pixels, self._can_drag = pixels, can_drag
            self.setCursor(Qt.CursorShape.CrossCursor if can_drag else Qt.CursorShape.ArrowCursor)
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), self.palette().base())
            if self.pixels is not None:
                painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
                painter.drawImage(self.area, to_qimage(self.pixels))
            if self._drag:
                painter.setPen(QPen(QColor(REMOVING), 2))
                painter.drawRect(QRectF(*self._drag).normalized())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.resized.emit()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._drag = (event.position(), event.position()) if self._can_drag else None

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._drag = self._drag and (self._drag[0], event.position())
        self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        drag, self._drag, area = self._drag, None, self.area
        self.update()
        if drag and not area.isEmpty():
            ends = (drag[0] - area.topLeft(), event.position() - area.topLeft())
            self.dragged.emit(*(QPointF(end.x() / area.width(), end.y() / area.height()) for end in ends))
