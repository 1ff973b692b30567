"""A pyqtgraph plot in the window's theme."""

import html
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRect, Qt
from PySide6.QtGui import QColor, QFont, QPainter
from PySide6.QtWidgets import QPushButton, QSizePolicy

from edgestudio.gui.theme import Theme
from edgestudio.gui.widgets.basic import button
from edgestudio.gui.widgets.painting import write
from edgestudio.workspace.commands.viewing import toggle_centre
from edgestudio.workspace.workspace import Workspace

pg.setConfigOptions(imageAxisOrder="row-major", antialias=True)


class Plot(pg.PlotWidget):
    def __init__(self, x_label: str, y_label: str = "", height: int = 110, zooms: bool = False) -> None:
        self.legend: dict[str, str] = {}  # the colour of each name
        self.legend_dot = ""  # the name that stands for a point, not a line
        self.legend_is_right = False
        self.zooms, self.is_zoomed = zooms, False
        self._whole, self._text_colour = ((0.0, 1.0), (0.0, 1.0)), ""
        super().__init__(enableMenu=False)
        self._labels = {"bottom": x_label, "left": y_label}
        self.box = self.getPlotItem().getViewBox()
        self.box.setMouseEnabled(False, False)
        self.hideButtons()
        self.setRange(xRange=(0, 1), yRange=(0, 1), padding=0.02)
        self.getPlotItem().setContentsMargins(2, 6, 10, 0)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.setMinimumSize(100, height)

    def name_axes(self, x_label: str, y_label: str) -> None:
        """Sets the axis labels, which appear at the next `restyle`. They are escaped, since pyqtgraph reads HTML."""
        self._labels = {"bottom": html.escape(x_label), "left": html.escape(y_label)}

    def set_whole(self, xs: tuple[float, float], ys: tuple[float, float]) -> None:
        """Sets the full range of the axes, which is shown unless the user has zoomed in."""
        self._whole = xs, ys
        if not self.is_zoomed:
            self.setRange(xRange=xs, yRange=ys, padding=0.02)

    def show_whole(self) -> None:
        self.is_zoomed = False
        self.set_whole(*self._whole)

    def wheelEvent(self, event: Any) -> None:
        """Zooms at the cursor, and out no further than the whole."""
        factor, (left, right) = 0.8 ** (event.angleDelta().y() / 120), self.box.viewRange()[0]
        whole = self._whole[0][1] - self._whole[0][0]
        if not self.zooms:
            event.ignore()
        elif (right - left) * factor >= whole:
            self.show_whole()
        elif (right - left) * factor > whole / 1000:
            self.is_zoomed = True
            self.box.scaleBy((factor, factor), QPointF(*self.value_at(event.position())))

    def paintEvent(self, event: Any) -> None:
        super().paintEvent(event)
        if self.legend:
            with QPainter(self.viewport()) as painter:
                self._draw_legend(painter)

    def _draw_legend(self, painter: QPainter) -> None:
        """Draws the legend in a lower corner, where curves are rare, in half of the height at most."""
        area = self.mapFromScene(self.box.sceneBoundingRect()).boundingRect()
        painter.setFont(self._small_font())
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        line = painter.fontMetrics().height()
        room = max(area.height() // 2 // line, 2)
        entries = list(self.legend.items())
        if len(entries) > room:
            named = max(room // 2 - 1, 1)  # a list that cannot be whole is not worth covering the curves
            entries[named:] = [(f"and {len(entries) - named} more", "")]
        if self.legend_is_right:
            widest = max(painter.fontMetrics().horizontalAdvance(name) for name, _ in entries)
            area.translate(area.width() - min(widest, area.width() * 2 // 3) - 28, 0)
        for index, (name, colour) in enumerate(reversed(entries), 1):
            top = area.bottom() - 4 - index * line
            if name == self.legend_dot:
                painter.setPen(QColor(colour))
                painter.setBrush(QColor(colour))
                painter.drawEllipse(area.left() + 11, top + line // 2 - 3, 6, 6)
            elif colour:
                painter.fillRect(area.left() + 8, top + line // 2 - 1, 12, 3, QColor(colour))
            painter.setPen(QColor(self._text_colour))
            write(painter, QRect(area.left() + 24, top, area.width() * 2 // 3, line), name)

    def _small_font(self) -> QFont:
        small = QFont(self.font())
        small.setPointSizeF(small.pointSizeF() * 0.85)
        return small

    def restyle(self, theme: Theme) -> None:
        small, self._text_colour = self._small_font(), theme.muted
        self.setBackground(theme.base)
        for side, text in self._labels.items():
            axis = self.getAxis(side)
            axis.setPen(theme.faint)
            axis.setTextPen(theme.muted)
            axis.enableAutoSIPrefix(False)
            axis.autoSIPrefixScale = 1.0  # switching it off leaves the last scale in force
            axis.setStyle(tickFont=small, tickLength=3, maxTickLevel=0, hideOverlappingLabels=False)
            if text:
                axis.setLabel(text, color=theme.muted, **{"font-size": f"{small.pointSizeF():.1f}pt"})

    def pen(self, colour: Any, width: float = 1.0, style: Qt.PenStyle = Qt.PenStyle.SolidLine) -> Any:
        """pyqtgraph's widths are in the device's pixels, which are smaller on a dense screen."""
        return pg.mkPen(colour, width=width * self.devicePixelRatioF(), style=style)

    def line(
        self, xs: Any, ys: Any, colour: Any, width: float = 1.0, style: Qt.PenStyle = Qt.PenStyle.SolidLine
    ) -> Any:
        curve = pg.PlotCurveItem(np.asarray(xs, float), np.asarray(ys, float), pen=self.pen(colour, width, style))
        self.addItem(curve)
        return curve

    def dots(self, xs: Any, ys: Any, colour: Any, size: int = 7, symbol: str = "o", outline: str | None = None) -> Any:
        pen = self.pen(outline, 1.5) if outline else pg.mkPen(None)
        scatter = pg.ScatterPlotItem(np.asarray(xs), np.asarray(ys), brush=colour, pen=pen, size=size, symbol=symbol)
        self.addItem(scatter)
        return scatter

    def bars(self, counts: np.ndarray, edges: np.ndarray, colour: Any) -> None:
        bars = pg.PlotCurveItem(edges, counts, stepMode="center", fillLevel=0, brush=colour, pen=None, antialias=False)
        self.addItem(bars)

    def value_at(self, position: QPointF) -> tuple[float, float]:
        point = self.box.mapSceneToView(self.mapToScene(position.toPoint()))
        return point.x(), point.y()

    def position_of(self, x: float, y: float) -> QPointF:
        return QPointF(self.mapFromScene(self.box.mapViewToScene(QPointF(x, y))))


class PickablePlot(Plot):
    """Reports the values under the mouse: always to `hovered`, and to `picked` while the left button is down.

    If it `zooms`, the wheel does that, and the other buttons pan.
    """

    def __init__(
        self,
        x_label: str,
        y_label: str,
        picked: Callable[[float, float], object],
        hovered: Callable[[tuple[float, float] | None], object] = lambda point: None,
        height: int = 110,
        zooms: bool = False,
    ) -> None:
        self._picked, self._hovered = picked, hovered
        self._grip: tuple[float, float] | None = None
        super().__init__(x_label, y_label, height, zooms)
        self.setMouseTracking(True)

    def mousePressEvent(self, event: Any) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._picked(*self.value_at(event.position()))
        else:
            self._grip = self.value_at(event.position())

    mouseDoubleClickEvent = mousePressEvent

    def mouseMoveEvent(self, event: Any) -> None:
        self._hovered(self.value_at(event.position()))
        if event.buttons() & Qt.MouseButton.LeftButton:
            self._picked(*self.value_at(event.position()))
        elif self._grip and self.is_zoomed:
            self.box.translateBy(np.subtract(self._grip, self.value_at(event.position())))

    def mouseReleaseEvent(self, event: Any) -> None:
        self._grip = None

    def leaveEvent(self, event: Any) -> None:
        self._hovered(None)


def enlarging_button(workspace: Workspace, centre: str, is_in_centre: bool) -> QPushButton:
    text = "Back to the picture" if is_in_centre else "Enlarge"
    return button(text, partial(toggle_centre, workspace, centre), role="small")
