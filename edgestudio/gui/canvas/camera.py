"""Which part of the image is seen. Canvases that share a camera zoom and pan together."""

from PySide6.QtCore import QObject, QPointF, QRectF, QSize, Signal
from PySide6.QtGui import QTransform

from edgestudio.core.maps import Shape
from edgestudio.core.metrics.regions import Box
from edgestudio.core.orientation import TURNS

LARGEST_SCALE = 64.0
_MARGIN = 8


class Camera(QObject):
    moved = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._shape: Shape = (1, 1)
        self._turn = QTransform()
        self._box: Box | None = None  # framed in whatever size the canvas has, until the user zooms or pans
        self._free: tuple[float, QPointF] | None = None  # the scale, and the image's point at the centre

    def see(self, shape: Shape, orientation: int = 1) -> None:
        """Turns the camera to another image, and shows the whole of it upright."""
        transposes, mirrors, flips = TURNS[orientation]
        swap = QTransform(0, 1, 1, 0, 0, 0) if transposes else QTransform()
        self._turn = swap * QTransform.fromScale(-1 if mirrors else 1, -1 if flips else 1)
        self._shape = shape
        self.frame(None)

    def frame(self, box: Box | None) -> None:
        self._box, self._free = box, None
        self.moved.emit()

    def transform(self, size: QSize) -> QTransform:
        """Returns the transform from image coordinates to those of a canvas of this size."""
        scale, centre = self._pose(size)
        to_centre = QTransform.fromTranslate(-centre.x(), -centre.y())
        return to_centre * self._turn * QTransform(scale, 0, 0, scale, size.width() / 2, size.height() / 2)

    def zoom(self, factor: float, size: QSize, about: QPointF | None = None) -> None:
        old, centre = self._pose(size)
        scale = min(max(old * factor, min(self._fitting(self._whole, size) / 2, 1)), LARGEST_SCALE)
        offset = QPointF() if about is None else about - QPointF(size.width() / 2, size.height() / 2)
        self._set(scale, centre + self._in_image(offset / old - offset / scale))

    def pan(self, by: QPointF, size: QSize) -> None:
        scale, centre = self._pose(size)
        self._set(scale, centre - self._in_image(by / scale))

    @property
    def _whole(self) -> Box:
        return 0, 0, self._shape[1], self._shape[0]

    def _pose(self, size: QSize) -> tuple[float, QPointF]:
        box = self._box or self._whole
        return self._free or (self._fitting(box, size), QRectF(*box).center())

    def _set(self, scale: float, centre: QPointF) -> None:
        height, width = self._shape
        self._free = scale, QPointF(min(max(centre.x(), 0), width), min(max(centre.y(), 0), height))
        self.moved.emit()

    def _in_image(self, offset: QPointF) -> QPointF:
        return self._turn.inverted()[0].map(offset)

    def _fitting(self, box: Box, size: QSize) -> float:
        across, down = (max(side - 2 * _MARGIN, 1) for side in (size.width(), size.height()))
        turned = self._turn.mapRect(QRectF(*box))
        return min(across / turned.width(), down / turned.height(), LARGEST_SCALE)

    @property
    def pose(self) -> tuple[float, float, float] | None:
        """The scale and the centre that the user has chosen, or None until they zoom or pan."""
        return self._free and (self._free[0], self._free[1].x(), self._free[1].y())

    def take_pose(self, scale: float, x: float, y: float) -> None:
        self._set(min(max(scale, 0.001), LARGEST_SCALE), QPointF(x, y))


def scale_of(transform: QTransform) -> float:
    """Returns the scale of a transform that rotates only by right angles."""
    return abs(transform.m11() + transform.m12())
