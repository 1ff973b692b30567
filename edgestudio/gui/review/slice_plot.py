"""Each slice's score as a point with its interval, a row for each slice."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRect, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from edgestudio.core.metrics.bootstrap import Interval
from edgestudio.gui.theme import Theme
from edgestudio.gui.widgets.basic import tooltip
from edgestudio.gui.widgets.painting import write

_TICK_STEPS = (0.005, 0.01, 0.02, 0.05, 0.1, 0.2)


@dataclass(frozen=True)
class SlicePoints:
    """One run's score on all images, and its interval on each slice."""

    name: str
    colour: str
    whole: float
    intervals: Sequence[Interval]


class SlicePlot(QWidget):
    """The first row stands for all images. A click reports the number of its row."""

    def __init__(self, clicked: Callable[[int], object]) -> None:
        super().__init__()
        self._clicked = clicked
        self.titles: Sequence[str] = ()
        self.runs: Sequence[SlicePoints] = ()
        self._chosen = 0
        self._theme: Theme | None = None
        self.setMouseTracking(True)
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def present(self, titles: Sequence[str], runs: Sequence[SlicePoints], chosen: int, theme: Theme) -> None:
        self.titles, self.runs, self._chosen, self._theme = titles, runs, chosen, theme
        self.setMinimumHeight(self.row_area(len(titles)).top() + self._line)
        self.update()

    def row_area(self, number: int) -> QRect:
        height = max(self._line + 4, 6 * len(self.runs) + 12)
        return QRect(0, 2 * self._line + 6 + number * height, self.width(), height)

    @property
    def _line(self) -> int:
        return self.fontMetrics().height()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not (self._theme and self.runs):
            return
        theme = self._theme
        left = min(max(map(self.fontMetrics().horizontalAdvance, self.titles)) + 24, self.width() // 2)
        ticks = self._ticks()

        def across(score: float) -> float:
            return float(np.interp(score, ticks[[0, -1]], (left, self.width() - 24)))

        top, bottom = self.row_area(0).top(), self.row_area(len(self.titles)).top()
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.base))
            band = QColor(theme.text)
            band.setAlphaF(0.05)
            for number in range(1, len(self.titles), 2):
                painter.fillRect(self.row_area(number), band)
            tint = QColor(theme.accent)
            tint.setAlphaF(0.18)
            painter.fillRect(self.row_area(self._chosen), tint)
            self._draw_legend(painter, theme)
            for tick in ticks:
                x = round(across(tick))
                painter.setPen(QPen(QColor(theme.faint), 1, Qt.PenStyle.DotLine))
                painter.drawLine(x, top, x, bottom)
                painter.setPen(QColor(theme.muted))
                for edge in (top - self._line, bottom):
                    painter.drawText(QRect(x - 24, edge, 48, self._line), Qt.AlignmentFlag.AlignCenter, f"{tick:.3g}")
            painter.setPen(QColor(theme.text))
            for number, title in enumerate(self.titles):
                area = self.row_area(number)
                write(painter, QRect(6, area.top(), left - 14, area.height()), title)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for slot, run in enumerate(self.runs):
                if not slot:
                    painter.setPen(QPen(QColor(run.colour), 1, Qt.PenStyle.DashLine))
                    painter.drawLine(QLineF(across(run.whole), top, across(run.whole), bottom))
                painter.setPen(QPen(QColor(run.colour), 1.5))
                painter.setBrush(QColor(run.colour))
                for number, span in enumerate([Interval(*[run.whole] * 3), *run.intervals]):
                    y = self.row_area(number).center().y() + 1 + 6 * (slot - (len(self.runs) - 1) / 2)
                    painter.drawLine(QLineF(across(span.low), y, across(span.high), y))
                    painter.drawEllipse(QPointF(across(span.value), y), 2.5, 2.5)

    def _draw_legend(self, painter: QPainter, theme: Theme) -> None:
        left, room = 6, self.width() // len(self.runs) - 32
        painter.setPen(QColor(theme.text))
        for run in self.runs:
            width = min(self.fontMetrics().horizontalAdvance(run.name) + 4, room)
            painter.fillRect(left, self._line // 2 + 2, 12, 3, QColor(run.colour))
            write(painter, QRect(left + 16, 3, width, self._line), run.name)
            left += width + 30

    def _ticks(self) -> np.ndarray:
        """Round scores that span every point and interval."""
        scores = [end for run in self.runs for span in run.intervals for end in (span.low, span.value, span.high)]
        scores += [run.whole for run in self.runs]
        step = next(step for step in _TICK_STEPS if np.ptp(scores) <= 6 * step)
        return np.arange(np.floor(min(scores) / step), np.floor(max(scores) / step) + 2) * step

    def _row_at(self, event: QMouseEvent) -> int | None:
        first = self.row_area(0)
        number = int((event.position().y() - first.top()) // first.height())
        return number if 0 <= number < len(self.titles) else None

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        number = self._row_at(event)
        lines = [] if number is None else [self.titles[number], *(_readout(run, number) for run in self.runs)]
        self.setToolTip(tooltip("\n".join(lines)) if lines else "")

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (number := self._row_at(event)) is not None:
            self._clicked(number)


def _readout(run: SlicePoints, row: int) -> str:
    if not row:
        return f"{run.name}: {run.whole:.3f}"
    span = run.intervals[row - 1]
    return f"{run.name}: {span.value:.3f} [{span.low:.3f}, {span.high:.3f}]"
