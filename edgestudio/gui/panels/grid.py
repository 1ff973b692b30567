"""All images with their overlays, in the order of the table. A click opens one."""

import math
from collections.abc import Mapping

import numpy as np
from PySide6.QtCore import QRect, QSize, Qt, QTimer
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QAbstractScrollArea, QFrame

from edgestudio.gui.page import Page
from edgestudio.gui.widgets.basic import column
from edgestudio.gui.widgets.painting import draw_fitted, write
from edgestudio.gui.widgets.panel import Panel
from edgestudio.project.work.image_work import verdict_title
from edgestudio.workspace.scenes.thumbnails import GRID_SIDE, Thumbnails
from edgestudio.workspace.workspace import Workspace

CELL = QSize(GRID_SIDE + 8, GRID_SIDE - 40)


class Grid(Panel):
    def __init__(self, workspace: Workspace, pages: Mapping[str, Page]) -> None:
        super().__init__(workspace)
        self._pages = pages
        self.area = _Area(self)
        self.thumbnails = Thumbnails(workspace.jobs)
        self.thumbnails.arrived.connect(self.area.viewport().update)
        self.setLayout(column(self.area))

    def refresh(self) -> None:
        self.area.fit()
        self.area.viewport().update()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        QTimer.singleShot(0, self, self._scroll_to_image)  # once the panes beside it have gone

    def _scroll_to_image(self) -> None:
        bar, index = self.area.verticalScrollBar(), self.workspace.rows.row_of(self.workspace.view.image) or 0
        if not self.area.viewport().rect().contains(self.area.cell(index)):
            bar.setValue(bar.value() + self.area.cell(index).top())

    def picture(self, image: str) -> np.ndarray | None:
        return self._pages[self.workspace.view.mode].grid_picture(self.workspace, self.thumbnails, image)


class _Area(QAbstractScrollArea):
    """Paints only the cells that are seen."""

    def __init__(self, grid: Grid) -> None:
        super().__init__()
        self._grid = grid
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)

    @property
    def columns(self) -> int:
        return max(self.viewport().width() // CELL.width(), 1)

    def cell(self, index: int) -> QRect:
        down, across = divmod(index, self.columns)
        width = self.viewport().width() // self.columns
        return QRect(across * width, down * CELL.height() - self.verticalScrollBar().value(), width, CELL.height())

    def fit(self) -> None:
        lines, bar = math.ceil(len(self._grid.workspace.rows.order) / self.columns), self.verticalScrollBar()
        bar.setRange(0, max(lines * CELL.height() - self.viewport().height(), 0))
        bar.setPageStep(self.viewport().height())
        bar.setSingleStep(CELL.height() // 3)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.fit()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        workspace = self._grid.workspace
        for index in self._seen():
            if self.cell(index).contains(event.position().toPoint()):
                workspace.show_image(workspace.rows.image(index))
                workspace.show(centre="picture")
                return

    def paintEvent(self, event: QPaintEvent) -> None:
        workspace, theme, line = self._grid.workspace, self._grid.theme, self.fontMetrics().height()
        rows = workspace.rows
        with QPainter(self.viewport()) as painter:
            painter.fillRect(event.rect(), QColor(theme.canvas))
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.setPen(QColor(theme.text))
            for index in reversed(self._seen()):  # what is asked for last is made first
                image, cell = rows.image(index), self.cell(index).adjusted(2, 2, -2, -2)
                painter.fillRect(cell, QColor(theme.selection if image == workspace.view.image else theme.base))
                if (pixels := self._grid.picture(image)) is not None:
                    draw_fitted(painter, pixels, cell.adjusted(2, 2, -2, -line - 4))
                f = rows.figures["F"].values[rows.order[index]] if "F" in rows.figures else math.nan
                words = [image, "" if math.isnan(f) else f"F {f:.3f}", verdict_title(rows.marks.get(image))]
                write(painter, cell.adjusted(6, cell.height() - line - 3, -4, 0), "  ·  ".join(filter(None, words)))

    def _seen(self) -> range:
        first = self.verticalScrollBar().value() // CELL.height() * self.columns
        count = (self.viewport().height() // CELL.height() + 2) * self.columns
        return range(first, min(first + count, len(self._grid.workspace.rows.order)))
