"""Arrays and text, for widgets that paint themselves."""

import numpy as np
from PySide6.QtCore import QBuffer, QRect, QSize, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPixmap

from edgestudio.gui.theme import MARK_COLOURS
from edgestudio.project.work.image_work import VERDICTS

LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_SIGNS = {"comment": "…", "done": "✓", "drawn": "~", "passed": "✓", "failed": "✕"} | {
    verdict: str(key) for key, verdict in enumerate(VERDICTS, 1)
}


def to_qimage(pixels: np.ndarray) -> QImage:
    """Wraps a grey, BGR or RGBA array as an image that shares the array's memory."""
    formats = {1: QImage.Format.Format_Grayscale8, 3: QImage.Format.Format_BGR888, 4: QImage.Format.Format_RGBA8888}
    pixels = np.ascontiguousarray(np.atleast_3d(pixels))
    return QImage(pixels.data, pixels.shape[1], pixels.shape[0], pixels.strides[0], formats[pixels.shape[2]])


def draw_fitted(painter: QPainter, pixels: np.ndarray, area: QRect) -> None:
    """Draws a picture centred and as large as fits. Pixels stay square where they are much enlarged."""
    picture = to_qimage(pixels)
    size = picture.size().scaled(area.size(), Qt.AspectRatioMode.KeepAspectRatio).expandedTo(QSize(1, 1))
    target = QRect(area.topLeft(), size)
    target.moveCenter(area.center())
    real = size * painter.device().devicePixelRatioF()
    shrinks = real.width() < 2 * picture.width()
    mode = Qt.TransformationMode.SmoothTransformation if shrinks else Qt.TransformationMode.FastTransformation
    painter.drawImage(target, picture.scaled(real, Qt.AspectRatioMode.IgnoreAspectRatio, mode))


def draw_badge(painter: QPainter, area: QRect, mark: str) -> None:
    """Draws the round sign of a verdict, of an annotator's progress, or of pass or fail."""
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(MARK_COLOURS[mark]))
    painter.drawEllipse(area)
    painter.setPen(QColor("#ffffff"))
    painter.drawText(area, Qt.AlignmentFlag.AlignCenter, _SIGNS[mark])


def png_of(pixmap: QPixmap) -> bytes:
    buffer = QBuffer()
    pixmap.save(buffer, "PNG")
    return bytes(buffer.data().data())


def write(painter: QPainter, area: QRect, text: str, cut: Qt.TextElideMode = Qt.TextElideMode.ElideMiddle) -> None:
    painter.drawText(area, LEFT, painter.fontMetrics().elidedText(text, cut, area.width()))
