"""The contact sheet: pinned photos that follow the sliders, small or in the centre."""

import math
from functools import partial

from PySide6.QtWidgets import QGridLayout, QWidget

from edgestudio.core.maps import shape_of
from edgestudio.core.memo import Memo
from edgestudio.gui.canvas.camera import Camera
from edgestudio.gui.canvas.canvas import Canvas, CanvasContent
from edgestudio.gui.panels.tiles import TileGrid
from edgestudio.gui.widgets.basic import Line, button, column, row
from edgestudio.gui.widgets.panel import Panel
from edgestudio.workspace.scenes.scene import Scene
from edgestudio.workspace.scenes.tiles import Tiles, contact_sheet
from edgestudio.workspace.studio import tuning
from edgestudio.workspace.studio.mode import StudioView
from edgestudio.workspace.studio.tuning import MOST_PINNED
from edgestudio.workspace.workspace import Workspace


class SheetViewer(Panel):
    def __init__(self, workspace: Workspace, source: Tiles) -> None:
        super().__init__(workspace)
        self.camera, self._source = Camera(), source
        self.canvases = [Canvas(self.camera) for _ in range(MOST_PINNED)]
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(2)
        source.changed.connect(self.schedule)

    def refresh(self) -> None:
        tiles, view = self._source.tiles, self.workspace.view
        shapes = [shape_of(tile.scene.base) if tile.scene and tile.scene.base is not None else (1, 1) for tile in tiles]
        turns = {tile.orientation for tile in tiles}
        if self.is_new("layout", shapes, turns):
            columns = max(math.ceil(math.sqrt(len(tiles))), 1)
            for index, canvas in enumerate(self.canvases):
                self._grid.addWidget(canvas, index // columns, index % columns)
                canvas.setVisible(index < len(tiles))
            height, width = (max((shape[side] for shape in shapes), default=1) for side in (0, 1))
            self.camera.see((height, width), min(turns) if len(turns) == 1 else 1)
        for canvas, tile, shape in zip(self.canvases, tiles, shapes, strict=False):
            content = CanvasContent(
                tile.scene or Scene(),
                shape,
                self.theme.canvas,
                tile.caption,
                hidden=view.hidden,
                opacity=view.opacity,
                dimmed=view.dimmed,
                tone=view.tone,
            )
            canvas.present(content, canvas.tool)


class ContactSheet(Panel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.grid, self.hint = TileGrid(self, None), Line("muted")
        self.pin = button("Pin this photo", lambda: tuning.toggle_pin(workspace, workspace.view.image), "Q")
        self.several = button("Pin four", partial(tuning.pin_several, workspace), "Spread over the folder")
        self.centre = button("Enlarge", self._toggle_enlarged, "They zoom together")
        self._memo = Memo()
        self.enlarged = SheetViewer(workspace, self.grid.source)
        self.enlarged.setParent(self)
        self.enlarged.hide()
        self.setLayout(column(row(self.hint, self.several, self.centre, self.pin), self.grid, margin=6, spacing=4))

    def in_centre(self) -> QWidget | None:
        is_enlarged = self.workspace.view.of(StudioView).sheet_in_centre and self.workspace.project.pinned
        return self.enlarged if is_enlarged else None

    def refresh(self) -> None:
        workspace = self.workspace
        project, known = workspace.project, workspace.dataset.photos
        photos = tuning.pinned_photos(workspace)
        self.pin.setText("Unpin this photo" if workspace.view.image in photos else "Pin this photo")
        self.several.setVisible(not photos and len(known) > 1)
        self.hint.setText("Contact sheet" if photos else "Pin photos to see one setting on all of them.")
        self.centre.setVisible(bool(photos))
        self.centre.setText("Back to one photo" if workspace.view.of(StudioView).sheet_in_centre else "Enlarge")
        self.grid.setVisible(not workspace.view.of(StudioView).sheet_in_centre)
        pinned = [(workspace.dataset.truth[image], photo) for image, photo in photos.items()]
        if self.is_new("tiles", pinned, project.pipeline, workspace.scoreboard.files_version):
            self.grid.source.request(partial(contact_sheet, pinned, project.pipeline, self._memo), False)
        self.grid.update()

    def _toggle_enlarged(self) -> None:
        self.workspace.choose(StudioView, sheet_in_centre=not self.workspace.view.of(StudioView).sheet_in_centre)
