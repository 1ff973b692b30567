"""What is drawn over the pixels: captions, circles, and the layers of paths, points and boxes."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPen, QTransform

from edgestudio.gui.canvas.camera import scale_of
from edgestudio.render.layers import BoxLayer, CaptionLayer, OutlineLayer, PathLayer, PointLayer, ShapeLayer

_MOST_LINES, _MOST_POINTS = 8000, 1000
_CAPTION_GAP = 16  # pixels of the screen between a caption and its point


def draw_caption(painter: QPainter, text: str, corner: QPointF, widest: float, colour: str = "#f4f4f4") -> None:
    metrics = painter.fontMetrics()
    text = metrics.elidedText(text, Qt.TextElideMode.ElideMiddle, int(widest) - 12)
    plate = QRectF(corner.x(), corner.y(), metrics.horizontalAdvance(text) + 12, metrics.height() + 6)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(12, 14, 18, 205))
    painter.drawRoundedRect(plate, 4, 4)
    painter.setPen(QColor(colour))
    painter.drawText(plate, Qt.AlignmentFlag.AlignCenter, text)


def draw_legend(painter: QPainter, colours: dict[str, str], corner: QPointF, widest: float) -> None:
    """Draws each name in its colour. Where the names do not fit, annotators keep only their numbers."""
    advance = painter.fontMetrics().horizontalAdvance
    if sum(advance(name) + 14 for name in colours) > widest:
        colours = {name.removeprefix("Annotator "): colour for name, colour in colours.items()}
    for name, colour in colours.items():
        if widest > 40:
            draw_caption(painter, name, corner, widest, colour)
        corner, widest = corner + QPointF(advance(name) + 14, 0), widest - advance(name) - 14


def draw_circle(painter: QPainter, x: int, y: int, radius: float, transform: QTransform) -> None:
    centre, reach = transform.map(QPointF(x + 0.5, y + 0.5)), radius * scale_of(transform)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for colour, width in (("#80000000", 3), ("#ffffff", 1)):
        painter.setPen(QPen(QColor(colour), width))
        painter.drawEllipse(centre, reach, reach)


def draw_shapes(painter: QPainter, layer: ShapeLayer, transform: QTransform, area: QRectF) -> None:
    if isinstance(layer, OutlineLayer):
        _draw_boxes(painter, layer, transform)
    elif isinstance(layer, CaptionLayer):
        _draw_captions(painter, layer, transform, area)
    elif isinstance(layer, PointLayer):
        _draw_points(painter, layer, transform, area)
    elif scale_of(transform) >= layer.least_scale:
        _draw_paths(painter, layer, transform, area)


def _draw_boxes(painter: QPainter, layer: OutlineLayer, transform: QTransform) -> None:
    for box, caption in layer.boxes:
        outline = transform.mapRect(QRectF(*box)).adjusted(-layer.margin, -layer.margin, layer.margin, layer.margin)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.setPen(QPen(QColor(layer.colour), 1.5, Qt.PenStyle.DashLine))
        painter.drawRoundedRect(outline, 3, 3)
        if caption:
            draw_caption(painter, caption, outline.bottomLeft() + QPointF(0, 3), 320)


def _draw_captions(painter: QPainter, layer: CaptionLayer, transform: QTransform, area: QRectF) -> None:
    metrics, taken = painter.fontMetrics(), list[QRectF]()
    for point, text, colour in layer.captions:
        x, y = _on_screen(np.array(point), transform).tolist()
        width, height = metrics.horizontalAdvance(text) + 12, metrics.height() + 6
        left = max(min(x - width / 2, area.right() - width), 0)
        plates = [QRectF(left, top, width, height) for top in (y + _CAPTION_GAP, y - _CAPTION_GAP - height)]
        free = [plate for plate in plates if area.contains(plate) and not any(map(plate.intersects, taken))]
        if free and area.contains(x, y):
            taken.append(free[0])
            painter.setPen(QPen(QColor(colour), 1, Qt.PenStyle.DotLine))
            painter.drawLine(QPointF(x, y), QPointF(x, min(max(y, free[0].top()), free[0].bottom())))
            draw_caption(painter, text, free[0].topLeft(), width + 2, colour)


def _draw_paths(painter: QPainter, layer: PathLayer, transform: QTransform, area: QRectF) -> None:
    ends = _on_screen(layer.pieces, transform)
    is_seen = ((ends.max(axis=1) >= 0) & (ends.min(axis=1) <= (area.width(), area.height()))).all(axis=1)
    painter.setPen(QPen(QColor(layer.colour), layer.width))
    painter.drawLines([QLineF(*line) for line in ends[is_seen][:_MOST_LINES].reshape(-1, 4).tolist()])


def _draw_points(painter: QPainter, layer: PointLayer, transform: QTransform, area: QRectF) -> None:
    points = _on_screen(layer.points, transform)
    is_seen = ((points >= 0) & (points <= (area.width(), area.height()))).all(axis=1)
    painter.setPen(QPen(QColor("#101010"), 1))
    painter.setBrush(QColor(layer.colour))
    for x, y in points[is_seen][:_MOST_POINTS].tolist():
        painter.drawEllipse(QPointF(x, y), 3.2, 3.2)


def _on_screen(pixels: np.ndarray, transform: QTransform) -> np.ndarray:
    """Returns the canvas coordinates of the pixels' centres."""
    turn = np.array([(transform.m11(), transform.m12()), (transform.m21(), transform.m22())])
    return (pixels + 0.5) @ turn + (transform.dx(), transform.dy())


def draw_objects(painter: QPainter, layers: Sequence[BoxLayer], transform: QTransform, area: QRectF) -> None:
    """Draws boxes with their captions. Each caption takes the first position at its box that is still free."""
    painter.save()
    small = QFont(painter.font())
    small.setPointSizeF(small.pointSizeF() * 0.85)
    painter.setFont(small)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for layer in layers:
        for colour, width in (("#a0101010", 4), (layer.colour, 2)):
            painter.setPen(QPen(QColor(colour), width))
            painter.drawRects([transform.mapRect(QRectF(*sides)) for sides, _ in layer.boxes])
    painter.setPen(QColor("#101010"))
    taken, line = list[QRectF](), painter.fontMetrics().height()
    for layer in layers:
        for sides, caption in layer.boxes:
            if caption and (outline := transform.mapRect(QRectF(*sides))).intersects(area):
                width = painter.fontMetrics().horizontalAdvance(caption) + 6
                left = max(min(outline.left() - 1, area.right() - width), 0)
                tops = (max(outline.top() - line, 0), outline.bottom(), *(outline.top() + i * line for i in range(4)))
                plates = [QRectF(left, top, width, line) for top in tops]
                taken.append(next((plate for plate in plates if not any(map(plate.intersects, taken))), plates[0]))
                painter.fillRect(taken[-1], QColor(layer.colour))
                painter.drawText(taken[-1], Qt.AlignmentFlag.AlignCenter, caption)
    painter.restore()
