"""What is drawn over the pixels: captions, circles, and the layers of paths and boxes."""

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QTransform

from edgestudio.gui.canvas.camera import scale_of
from edgestudio.render.layers import BoxLayer, PathLayer, ShapeLayer

_MOST_LINES = 8000


def draw_caption(painter: QPainter, text: str, corner: QPointF, widest: float, colour: str = "#f4f4f4") -> None:
    metrics = painter.fontMetrics()
    text = metrics.elidedText(text, Qt.TextElideMode.ElideMiddle, int(widest) - 12)
    plate = QRectF(corner.x(), corner.y(), metrics.horizontalAdvance(text) + 12, metrics.height() + 6)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(12, 14, 18, 205))
    painter.drawRoundedRect(plate, 4, 4)
    painter.setPen(QColor(colour))
    painter.drawText(plate, Qt.AlignmentFlag.AlignCenter, text)


def draw_circle(painter: QPainter, x: int, y: int, radius: float, transform: QTransform) -> None:
    centre, reach = transform.map(QPointF(x + 0.5, y + 0.5)), radius * scale_of(transform)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for colour, width in (("#80000000", 3), ("#ffffff", 1)):
        painter.setPen(QPen(QColor(colour), width))
        painter.drawEllipse(centre, reach, reach)


def draw_shapes(painter: QPainter, layer: ShapeLayer, transform: QTransform, area: QRectF) -> None:
    if isinstance(layer, BoxLayer):
        _draw_boxes(painter, layer, transform)
    elif scale_of(transform) >= layer.least_scale:
        _draw_paths(painter, layer, transform, area)


def _draw_boxes(painter: QPainter, layer: BoxLayer, transform: QTransform) -> None:
    for box, caption in layer.boxes:
        outline = transform.mapRect(QRectF(*box)).adjusted(-5, -5, 5, 5)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.setPen(QPen(QColor(layer.colour), 1.5, Qt.PenStyle.DashLine))
        painter.drawRoundedRect(outline, 3, 3)
        draw_caption(painter, caption, outline.bottomLeft() + QPointF(0, 3), 320)


def _draw_paths(painter: QPainter, layer: PathLayer, transform: QTransform, area: QRectF) -> None:
    ends = (layer.pieces + 0.5) @ np.array([(transform.m11(), transform.m12()), (transform.m21(), transform.m22())]) + (
        transform.dx(),
        transform.dy(),
    )
    is_seen = ((ends.max(axis=1) >= 0) & (ends.min(axis=1) <= (area.width(), area.height()))).all(axis=1)
    painter.setPen(QPen(QColor(layer.colour), 1))
    painter.drawLines([QLineF(*line) for line in ends[is_seen][:_MOST_LINES].reshape(-1, 4).tolist()])
