"""A figure's preview, on which a box can be drawn or an inset moved."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen, QResizeEvent, QTransform
from PySide6.QtWidgets import QWidget

from edgestudio.gui.widgets.painting import to_qimage
from edgestudio.render.colours import REMOVING


class PreviewPicture(QWidget):
    resized = Signal()
    dragged = Signal(QPointF, QPointF)  # as shares of the picture's sides
    inset_moved = Signal(QPointF)  # its new centre, likewise

    def __init__(self) -> None:
        super().__init__()
        self.setMouseTracking(True)
        self.pixels: np.ndarray | None = None
        self._can_drag = False
        self._inset: QRectF | None = None
        self._drag: tuple[QPointF, QPointF] | None = None

    @property
    def area(self) -> QRectF:
        if self.pixels is None:
            return QRectF()
        height, width = self.pixels.shape[:2]
        size = QSizeF(width, height).scaled(self.size(), Qt.AspectRatioMode.KeepAspectRatio)
        return QRectF(QPointF((self.width() - size.width()) // 2, (self.height() - size.height()) // 2), size)

    @property
    def inset_area(self) -> QRectF:
        area = self.area
        return QTransform(area.width(), 0, 0, area.height(), area.left(), area.top()).mapRect(self._inset or QRectF())

    def present(self, pixels: np.ndarray | None, can_drag: bool, inset: tuple[float, ...] | None = None) -> None:
        if pixels is not self.pixels:
            self.pixels, self._can_drag, self._inset = pixels, can_drag, QRectF(*inset) if inset else None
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
                moved = self.inset_area.translated(self._drag[1] - self._drag[0])
                painter.drawRect(moved if self._inset else QRectF(*self._drag).normalized())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.resized.emit()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        is_gripped = self._can_drag or self.inset_area.contains(event.position())
        self._drag = (event.position(), event.position()) if is_gripped else None

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._drag:
            self._drag = self._drag[0], event.position()
            self.update()
        elif self._inset:
            is_over = self.inset_area.contains(event.position())
            self.setCursor(Qt.CursorShape.SizeAllCursor if is_over else Qt.CursorShape.ArrowCursor)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        drag, self._drag, area = self._drag, None, self.area
        self.update()
        if not drag or area.isEmpty():
            return
        ends = (drag[0] - area.topLeft(), event.position() - area.topLeft())
        start, end = (QPointF(point.x() / area.width(), point.y() / area.height()) for point in ends)
        if not self._inset:
            self.dragged.emit(start, end)
        elif start != end:
            self.inset_moved.emit(self._inset.center() + end - start)
