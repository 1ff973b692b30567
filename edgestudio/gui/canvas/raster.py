"""Draws a picture and layers at any zoom, with square, sharp pixels and no thin line lost."""

import math
from collections.abc import Sequence

import cv2
import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter, QTransform

from edgestudio.core.maps import Shape
from edgestudio.core.metrics.regions import Box
from edgestudio.gui.canvas.camera import scale_of
from edgestudio.gui.widgets.painting import to_qimage
from edgestudio.render.layers import PixelLayer
from edgestudio.render.overlay import Tone, paint


def visible_box(transform: QTransform, area: QRectF, shape: Shape, stride: int) -> Box | None:
    """The visible box starts at a multiple of the stride, so that reduced pixels do not shimmer while panning."""
    seen = transform.inverted()[0].mapRect(area)
    left, top = (max(math.floor(side / stride) * stride, 0) for side in (seen.left(), seen.top()))
    right, bottom = min(math.ceil(seen.right()), shape[1]), min(math.ceil(seen.bottom()), shape[0])
    return (left, top, right - left, bottom - top) if right > left and bottom > top else None


def draw_pixels(
    painter: QPainter, layers: Sequence[PixelLayer], transform: QTransform, area: QRectF, shape: Shape
) -> None:
    stride = math.ceil(1 / (scale_of(transform) * painter.device().devicePixelRatioF()) - 1e-9)
    if layers and (box := visible_box(transform, area, shape, stride)):
        overlay = paint(layers, box, stride)
        target = QRectF(box[0], box[1], overlay.shape[1] * stride, overlay.shape[0] * stride)
        _draw(painter, overlay, target, transform)


class Backdrop:
    """Keeps the reductions of one picture, so that a large one pans as smoothly as a small one."""

    def __init__(self) -> None:
        self._levels: list[np.ndarray] = []

    def draw(
        self, painter: QPainter, base: np.ndarray | None, transform: QTransform, area: QRectF, shape: Shape, tone: Tone
    ) -> None:
        whole = transform.mapRect(QRectF(0, 0, shape[1], shape[0]))
        if base is None:
            painter.fillRect(whole, QColor("#000000"))
            return
        if not self._levels or self._levels[0] is not base:
            self._levels = [base]
        magnified = scale_of(transform) * painter.device().devicePixelRatioF()
        level = max(min(math.floor(-math.log2(magnified)), min(shape).bit_length() - 1), 0)
        while len(self._levels) <= level:
            last = self._levels[-1]
            even = last[: len(last) // 2 * 2, : last.shape[1] // 2 * 2]
            self._levels.append(cv2.resize(even, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA))
        stride, reduced = 1 << level, self._levels[level]
        if box := visible_box(transform, area, shape, stride):
            left, top, width, height = (-(-side // stride) for side in box)
            crop = reduced[top : top + height, left : left + width]
            target = QRectF(box[0], box[1], crop.shape[1] * stride, crop.shape[0] * stride)
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, magnified < 2)
            if crop.size:
                _draw(painter, tone.apply(crop), target, transform)
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)


def _draw(painter: QPainter, pixels: np.ndarray, target: QRectF, transform: QTransform) -> None:
    painter.setTransform(transform)
    painter.drawImage(target, to_qimage(pixels))
    painter.resetTransform()
