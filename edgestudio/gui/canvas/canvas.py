"""Shows a scene through a camera, and hands the mouse to whatever tool it is given."""

import math
from dataclasses import dataclass, field

from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPixmap,
    QResizeEvent,
    QTransform,
    QWheelEvent,
)
from PySide6.QtWidgets import QWidget

from edgestudio.core.maps import Shape
from edgestudio.core.metrics.regions import Box
from edgestudio.gui.canvas import decorations
from edgestudio.gui.canvas.camera import Camera, scale_of
from edgestudio.gui.canvas.raster import Backdrop, draw_pixels, visible_box
from edgestudio.gui.canvas.tool import DRAG, Pointer, Tool
from edgestudio.render.layers import PixelLayer, ShapeLayer
from edgestudio.render.overlay import Tone, brightness_under
from edgestudio.workspace.scenes.scene import Scene

_LEFT = Qt.MouseButton.LeftButton


@dataclass(frozen=True)
class CanvasContent:
    scene: Scene
    shape: Shape
    ground: str
    caption: str = ""
    problem: str = ""
    remarks: tuple[str, ...] = ()
    hidden: frozenset[str] = frozenset()
    opacity: float = 1.0
    dimmed: float | None = None  # overrides the scene's dimming
    tone: Tone = field(default_factory=Tone)
    has_legend: bool = False
    pixels: tuple[PixelLayer, ...] = ()  # these and the shapes are drawn over the scene's layers
    shapes: tuple[ShapeLayer, ...] = ()
    circle: float | None = None  # the radius of a circle that follows the cursor


class Canvas(QWidget):
    pointed = Signal(int, int)
    stepped = Signal(int)
    touched = Signal()
    resized = Signal()
    menu_asked = Signal(Pointer, QPoint)  # the point is in screen coordinates

    def __init__(self, camera: Camera) -> None:
        super().__init__()
        self.content = CanvasContent(Scene(), (1, 1), "#000000")
        self.tool = Tool()
        self._camera, self._backdrop = camera, Backdrop()
        self._rendered: tuple[object, QPixmap] | None = None
        self._cached_background: tuple[object, object, QPixmap] | None = None
        self._cursor: QPointF | None = None
        self._panned_from: QPointF | None = None
        self._travel = 0.0
        self._space_held = False
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setMinimumSize(160, 120)
        camera.moved.connect(self.update)

    @property
    def transform(self) -> QTransform:
        return self._camera.transform(self.size())

    def visible_part(self) -> Box | None:
        return visible_box(self.transform, QRectF(self.rect()), self.content.shape, 1)

    def present(self, content: CanvasContent, tool: Tool) -> None:
        if (content, tool) != (self.content, self.tool):
            self.content, self.tool = content, tool
            self.setCursor(Qt.CursorShape.ArrowCursor if tool.pans else Qt.CursorShape.CrossCursor)
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        transform, content = self.transform, self.content
        key = content, transform, self.size(), self.devicePixelRatioF()
        if self._rendered is None or self._rendered[0] != key:
            self._rendered = key, self._render(transform)
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._rendered[1])
            draw_pixels(painter, self.tool.preview(), transform, QRectF(self.rect()), content.shape)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for shapes in self.tool.shapes():
                decorations.draw_shapes(painter, shapes, transform, QRectF(self.rect()))
            radius = self.tool.radius or content.circle
            if radius and self._cursor is not None:
                decorations.draw_circle(painter, *self._pointer(self._cursor).spot, radius, transform)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.resized.emit()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.touched.emit()
        if event.button() == _LEFT and not (self.tool.pans or self._space_held):
            self.tool.press(self._pointer(event.position(), event))
        else:
            self._panned_from, self._travel = event.position(), 0.0
        self.update()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._cursor = event.position()
        if self._panned_from is not None:
            by = event.position() - self._panned_from
            self._travel += by.manhattanLength()
            self._panned_from = event.position()
            self._camera.pan(by, self.size())
        else:
            self.tool.move(self._pointer(event.position(), event))
        self.pointed.emit(*self._pointer(event.position()).spot)
        if self.tool.radius or self.content.circle or not self.tool.pans:
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        was_click = self._panned_from is None or self._travel < DRAG
        self._panned_from = None
        if event.button() == _LEFT and (was_click or not self.tool.pans):
            self.tool.release(self._pointer(event.position(), event))
        elif event.button() == Qt.MouseButton.RightButton and was_click and self.tool.is_drawing:
            self.tool.finish()
        elif event.button() == Qt.MouseButton.RightButton and was_click:
            self.menu_asked.emit(self._pointer(event.position()), event.globalPosition().toPoint())
        self.update()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if event.button() == _LEFT and not (self.tool.pans or self._space_held):
            self.tool.double_click(self._pointer(event.position(), event))
            self.update()
        else:
            self.mousePressEvent(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.touched.emit()
        self._camera.zoom(1.25 ** (event.angleDelta().y() / 120), self.size(), event.position())

    def leaveEvent(self, event: QEvent) -> None:
        self._cursor = None
        self.pointed.emit(-1, -1)
        self.update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space:
            self._space_held = True
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.tool.finish()
        elif event.key() == Qt.Key.Key_Backspace:
            self.tool.step_back()
        elif event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            self.stepped.emit(1 if event.key() == Qt.Key.Key_Down else -1)
        else:
            event.ignore()
        self.update()

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space and not event.isAutoRepeat():
            self._space_held = False
        event.ignore()

    def focusOutEvent(self, event: QEvent) -> None:
        self._space_held = False

    def _pointer(self, position: QPointF, event: QMouseEvent | None = None) -> Pointer:
        transform = self.transform
        point = transform.inverted()[0].map(position)
        shift = event is not None and bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        return Pointer((math.floor(point.x()), math.floor(point.y())), scale_of(transform), shift)

    def _background(self, transform: QTransform, brightness: float) -> QPixmap:
        """Returns the background under the layers. It is cached, since a change of threshold does not affect it."""
        content, base = self.content, self.content.scene.base
        key = content.shape, content.ground, content.tone, brightness, transform, self.size(), self.devicePixelRatioF()
        if (
            self._cached_background is None
            or self._cached_background[0] is not base
            or self._cached_background[1] != key
        ):
            pixmap = QPixmap(self.size() * self.devicePixelRatioF())
            pixmap.setDevicePixelRatio(self.devicePixelRatioF())
            pixmap.fill(QColor(content.ground))
            with QPainter(pixmap) as painter:
                if content.shape != (1, 1) or base is not None:
                    self._backdrop.draw(painter, base, transform, QRectF(self.rect()), content.shape, content.tone)
                shade = QColor.fromRgbF(0, 0, 0, 1 - brightness)
                painter.fillRect(transform.mapRect(QRectF(0, 0, content.shape[1], content.shape[0])), shade)
            self._cached_background = base, key, pixmap
        return self._cached_background[2]

    def _render(self, transform: QTransform) -> QPixmap:
        content, area = self.content, QRectF(self.rect())
        layers = [layer for layer in (*content.scene.layers, *content.pixels) if layer.name not in content.hidden]
        dimmed = content.scene.dimmed if content.dimmed is None else content.dimmed
        pixmap = self._background(transform, brightness_under(layers, content.opacity, dimmed)).copy()
        with QPainter(pixmap) as painter:
            painter.setFont(self.font())
            painter.setOpacity(content.opacity)
            draw_pixels(painter, layers, transform, area, content.shape)
            painter.setOpacity(1)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for shapes in (*content.scene.shapes, *content.shapes):
                decorations.draw_shapes(painter, shapes, transform, area)
            objects = [layer for layer in content.scene.objects if layer.name not in content.hidden]
            decorations.draw_objects(painter, objects, transform, area)
            if content.caption:
                decorations.draw_caption(painter, content.caption, QPointF(8, 8), area.width() - 16)
            if content.problem:
                decorations.draw_caption(painter, content.problem, QPointF(8, 34), area.width() - 16, "#f0b95a")
            legend = {layer.name: layer.colour for layer in layers} if content.has_legend else {}
            decorations.draw_legend(painter, legend, QPointF(8, area.height() - 30), area.width() - 16)
            for line, remark in enumerate(reversed(content.remarks), 2 if legend else 1):
                decorations.draw_caption(painter, remark, QPointF(8, area.height() - 26 * line - 4), area.width() - 16)
        return pixmap
