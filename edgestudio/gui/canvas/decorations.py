"""What is drawn over the pixels: captions, boxes, circles and the lines between matches."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QTransform

from edgestudio.core.edges.sweep import Frame
from edgestudio.core.metrics.regions import Box
from edgestudio.render.colours import LAYER_COLOURS

LINES_FROM_SCALE = 3
_MOST_LINES = 8000


@dataclass(frozen=True)
class Boxed:
    box: Box
    colour: str
    text: str


def draw_caption(painter: QPainter, text: str, corner: QPointF, widest: float, colour: str = "#f4f4f4") -> None:
    metrics = painter.fontMetrics()
    text = metrics.elidedText(text, Qt.TextElideMode.ElideMiddle, int(widest) - 12)
    plate = QRectF(corner.x(), corner.y(), metrics.horizontalAdvance(text) + 12, metrics.height() + 6)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(12, 14, 18, 205))
    painter.drawRoundedRect(plate, 4, 4)
    painter.setPen(QColor(colour))
    painter.drawText(plate, Qt.AlignmentFlag.AlignCenter, text)


def draw_box(painter: QPainter, boxed: Boxed, transform: QTransform) -> None:
    outline = transform.mapRect(QRectF(*boxed.box)).adjusted(-5, -5, 5, 5)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.setPen(QPen(QColor(boxed.colour), 1.5, Qt.PenStyle.DashLine))
    painter.drawRoundedRect(outline, 3, 3)
    draw_caption(painter, boxed.text, outline.bottomLeft() + QPointF(0, 3), 320)


def draw_circle(painter: QPainter, x: int, y: int, radius: float, transform: QTransform) -> None:
    centre, reach = transform.map(QPointF(x + 0.5, y + 0.5)), radius * transform.m11()
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for colour, width in (("#80000000", 3), ("#ffffff", 1)):
        painter.setPen(QPen(QColor(colour), width))
        painter.drawEllipse(centre, reach, reach)


def draw_match_lines(painter: QPainter, frame: Frame, box: Box, transform: QTransform) -> None:
    pairs = np.concatenate([np.stack((one.truth, one.mates))[:, one.mates >= 0] for one in frame.judgements], axis=1)
    ys, xs = np.divmod(pairs, frame.shape[1])
    left, top, width, height = box
    inside = ((xs >= left) & (xs < left + width) & (ys >= top) & (ys < top + height)).any(axis=0)
    scale, chosen = transform.m11(), np.flatnonzero(inside & (pairs[0] != pairs[1]))[:_MOST_LINES]
    xs, ys = (xs[:, chosen] + 0.5) * scale + transform.dx(), (ys[:, chosen] + 0.5) * scale + transform.dy()
    painter.setPen(QPen(QColor(LAYER_COLOURS["matched truth"]), 1))
    painter.drawLines([QLineF(*line) for line in np.column_stack((xs[0], ys[0], xs[1], ys[1])).tolist()])
