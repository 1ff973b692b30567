"""The contact sheet in the centre: a canvas for each pinned photo, which all zoom and pan together."""

import math

from PySide6.QtWidgets import QGridLayout

from edgestudio.core.maps import shape_of
from edgestudio.gui.canvas.camera import Camera
from edgestudio.gui.canvas.canvas import Canvas, CanvasContent
from edgestudio.gui.panel import Panel
from edgestudio.workspace.commands.studio import MOST_PINNED
from edgestudio.workspace.scene import Scene
from edgestudio.workspace.tiles import Tiles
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
        if self.is_new("places", shapes, turns):
            columns = max(math.ceil(math.sqrt(len(tiles))), 1)
            for place, canvas in enumerate(self.canvases):
                self._grid.addWidget(canvas, place // columns, place % columns)
                canvas.setVisible(place < len(tiles))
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
