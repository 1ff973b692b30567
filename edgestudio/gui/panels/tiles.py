"""Clickable small pictures: the gallery of the worst regions, and the studio's contact sheet."""

from collections.abc import Callable

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from edgestudio.gui.widgets.painting import draw_badge, draw_fitted, write
from edgestudio.gui.widgets.panel import Panel
from edgestudio.project.work.verdicts import holds_for
from edgestudio.workspace.scenes.tiles import Tile, Tiles

SHEET_HEIGHT = 128
_GAP = 4


class TileGrid(QWidget):
    """Shows tiles in rows of squares or, if `columns` is None, in one row that fills the width."""

    def __init__(self, panel: Panel, columns: int | None, picked: Callable[[Tile], object] | None = None) -> None:
        super().__init__()
        self.source = Tiles(panel.workspace.jobs)
        self._panel, self._columns = panel, columns
        self._picked = picked or self._open
        self.source.changed.connect(self._fit)
        panel.workspace.document.replaced.connect(self.source.clear)
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def cell(self, index: int, room: int | None = None) -> QRect:
        """The place of a tile, in the grid's own width or in that of `room`."""
        columns = self._columns or max(len(self.source.tiles), 3)
        width = ((self.width() if room is None else room) + _GAP) // columns
        height = width + self.fontMetrics().height() if self._columns else SHEET_HEIGHT + _GAP
        return QRect(index % columns * width, index // columns * height, width - _GAP, height - _GAP)

    def hasHeightForWidth(self) -> bool:
        return self._columns is not None

    def heightForWidth(self, width: int) -> int:
        """Qt asks for the height. Setting it on a resize would toggle a scroll bar, and so resize it, without end."""
        return self.cell(len(self.source.tiles) - 1, width).bottom() + 1 if self.source.tiles else 0

    def verdict_on(self, tile: Tile) -> str | None:
        """The latest verdict on the tile's region that holds for the run on screen."""
        workspace, box = self._panel.workspace, tile.region.box if tile.region else None
        given = (verdict for verdict in reversed(workspace.work.on(tile.image).verdicts) if verdict.region == box)
        held = (verdict.verdict for verdict in given if holds_for(verdict, workspace.shown.run))
        return next(held, None) if box else None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        for index, tile in enumerate(self.source.tiles):
            if self.cell(index).contains(event.position().toPoint()):
                self._picked(tile)

    def paintEvent(self, event: QPaintEvent) -> None:
        line, theme, view = self.fontMetrics().height(), self._panel.theme, self._panel.workspace.view
        with QPainter(self) as painter:
            for index, tile in enumerate(self.source.tiles):
                cell = self.cell(index)
                if not cell.intersects(event.rect()):
                    continue
                is_current = tile.image == view.image and tile.region in (None, view.region)
                painter.fillRect(cell, QColor(theme.selection if is_current else theme.base))
                if tile.pixels is not None:
                    draw_fitted(painter, tile.pixels, cell.adjusted(2, 2, -2, -line - 2))
                if verdict := self.verdict_on(tile):
                    draw_badge(painter, QRect(cell.right() - 21, cell.top() + 4, 17, 17), verdict)
                painter.setPen(QColor(theme.text if tile.pixels is not None else theme.warning))
                write(painter, cell.adjusted(4, cell.height() - line - 1, -2, 0), tile.caption)

    def _open(self, tile: Tile) -> None:
        self._panel.workspace.show(centre="picture")
        self._panel.workspace.show_image(tile.image, tile.region)

    def _fit(self) -> None:
        if self._columns is None:
            self.setFixedHeight(SHEET_HEIGHT if self.source.tiles else 0)
        self.updateGeometry()
        self.update()
