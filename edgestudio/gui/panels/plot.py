"""A pyqtgraph plot with a fixed range, in the window's theme."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QFont
from PySide6.QtWidgets import QSizePolicy

from edgestudio.gui.theme import Theme

pg.setConfigOptions(imageAxisOrder="row-major", antialias=True)


class Plot(pg.PlotWidget):
    def __init__(self, x_label: str, y_label: str = "", height: int = 110) -> None:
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

    def restyle(self, theme: Theme) -> None:
        small = QFont(self.font())
        small.setPointSizeF(small.pointSizeF() * 0.85)
        self.setBackground(theme.base)
        for side, text in self._labels.items():
            axis = self.getAxis(side)
            axis.setPen(theme.faint)
            axis.setTextPen(theme.muted)
            axis.enableAutoSIPrefix(False)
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

    def bars(self, counts: np.ndarray, edges: np.ndarray, colour: Any) -> Any:
        bars = pg.PlotCurveItem(edges, counts, stepMode="center", fillLevel=0, brush=colour, pen=None, antialias=False)
        self.addItem(bars)
        return bars

    def value_at(self, position: QPointF) -> tuple[float, float]:
        point = self.box.mapSceneToView(self.mapToScene(position.toPoint()))
        return point.x(), point.y()

    def position_of(self, x: float, y: float) -> QPointF:
        return QPointF(self.mapFromScene(self.box.mapViewToScene(QPointF(x, y))))


class PickablePlot(Plot):
    """Reports the values under the mouse: always to `hovered`, and to `picked` while the left button is down."""

    def __init__(
        self,
        x_label: str,
        y_label: str,
        picked: Callable[[float, float], object],
        hovered: Callable[[tuple[float, float] | None], object] = lambda point: None,
        height: int = 110,
    ) -> None:
        self._picked, self._hovered = picked, hovered
        super().__init__(x_label, y_label, height)
        self.setMouseTracking(True)

    def mousePressEvent(self, event: Any) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._picked(*self.value_at(event.position()))

    mouseDoubleClickEvent = mousePressEvent

    def mouseMoveEvent(self, event: Any) -> None:
        self._hovered(self.value_at(event.position()))
        if event.buttons() & Qt.MouseButton.LeftButton:
            self._picked(*self.value_at(event.position()))

    def mouseReleaseEvent(self, event: Any) -> None:
        pass

    def leaveEvent(self, event: Any) -> None:
        self._hovered(None)
