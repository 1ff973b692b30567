"""Clickable small pictures: the gallery of the worst regions, and the studio's contact sheet."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from edgestudio.core.memo import Memo
from edgestudio.gui.painting import draw_fitted, write
from edgestudio.gui.panel import Panel
from edgestudio.gui.widgets import Line, button, column, label, row
from edgestudio.workspace.commands import studio
from edgestudio.workspace.tiles import Tile, Tiles, contact_sheet, gallery
from edgestudio.workspace.workspace import Workspace

SHEET_HEIGHT = 128
_GAP = 4


class TileGrid(QWidget):
    """Rows of squares; or, with no number of columns, one row that fills the width."""

    def __init__(self, panel: Panel, columns: int | None, picked: Callable[[Tile], object] | None = None) -> None:
        super().__init__()
        self.source = Tiles(panel.workspace.jobs)
        self._panel, self._columns = panel, columns
        self._picked = picked or self._open
        self.source.changed.connect(self._fit)
        panel.workspace.document.replaced.connect(self.source.clear)
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def cell(self, place: int) -> QRect:
        columns = self._columns or max(len(self.source.tiles), 3)
        width = (self.width() + _GAP) // columns
        height = width + self.fontMetrics().height() if self._columns else self.height() + _GAP
        return QRect(place % columns * width, place // columns * height, width - _GAP, height - _GAP)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        for place, tile in enumerate(self.source.tiles):
            if self.cell(place).contains(event.position().toPoint()):
                self._picked(tile)

    def paintEvent(self, event: QPaintEvent) -> None:
        line, theme, view = self.fontMetrics().height(), self._panel.theme, self._panel.workspace.view
        with QPainter(self) as painter:
            for place, tile in enumerate(self.source.tiles):
                cell = self.cell(place)
                if not cell.intersects(event.rect()):
                    continue
                is_current = tile.image == view.image and tile.region in (None, view.region)
                painter.fillRect(cell, QColor(theme.selection if is_current else theme.base))
                if tile.pixels is not None:
                    draw_fitted(painter, tile.pixels, cell.adjusted(2, 2, -2, -line - 2))
                painter.setPen(QColor(theme.text if tile.pixels is not None else theme.warning))
                write(painter, cell.adjusted(4, cell.height() - line - 1, -2, 0), tile.caption)

    def _open(self, tile: Tile) -> None:
        self._panel.workspace.show(centre="picture")
        self._panel.workspace.show_image(tile.image, tile.region)

    def _fit(self) -> None:
        count = len(self.source.tiles)
        self.setFixedHeight((self.cell(count - 1).bottom() + 1 if self._columns else SHEET_HEIGHT) if count else 0)
        self.update()


class Gallery(Panel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.grid, self.heading = TileGrid(self, 3), label(role="muted", wrap=True)
        self.setLayout(column(self.heading, self.grid, None, margin=8))

    def refresh(self) -> None:
        workspace = self.workspace
        result, view = workspace.result, workspace.view
        diagnosis = result.diagnosis if result else None
        kind = f" {view.kind}" if view.kind else ""
        ready = f"The largest{kind} errors of all images, at the ODS threshold."
        self.heading.setText(ready if diagnosis else "The largest errors appear here once the run is diagnosed.")
        if self.is_new("tiles", diagnosis, view.kind, view.palette, workspace.scoreboard.files_version):
            dataset = workspace.evaluation.dataset
            self.grid.source.request(partial(gallery, dataset, result, view.kind, view.palette), True)
        self.grid.update()


class ContactSheet(Panel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.grid, self.hint = TileGrid(self, None), Line("muted")
        self.pin = button("Pin this photo", lambda: studio.toggle_pin(workspace, workspace.view.image), "Q")
        self.several = button("Pin four", partial(studio.pin_several, workspace), "Spread over the folder")
        self.centre = button(
            "Enlarge", lambda: workspace.show(sheet_in_centre=not workspace.view.sheet_in_centre), "They zoom together"
        )
        self._memo = Memo()
        self.setLayout(column(row(self.hint, self.several, self.centre, self.pin), self.grid, margin=6, spacing=4))

    def refresh(self) -> None:
        workspace = self.workspace
        project, known = workspace.project, workspace.evaluation.dataset.photos
        photos = studio.pinned_photos(workspace)
        self.pin.setText("Unpin this photo" if workspace.view.image in photos else "Pin this photo")
        self.several.setVisible(not photos and len(known) > 1)
        self.hint.setText("Contact sheet" if photos else "Pin photos to see one setting on all of them.")
        self.centre.setVisible(bool(photos))
        self.centre.setText("Back to one photo" if workspace.view.sheet_in_centre else "Enlarge")
        self.grid.setVisible(not workspace.view.sheet_in_centre)
        pinned = [(workspace.evaluation.dataset.truth[image], photo) for image, photo in photos.items()]
        if self.is_new("tiles", pinned, project.pipeline, workspace.scoreboard.files_version):
            self.grid.source.request(partial(contact_sheet, pinned, project.pipeline, self._memo), False)
        self.grid.update()
