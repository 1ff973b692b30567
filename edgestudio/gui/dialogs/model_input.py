"""With no truth to decide it, the user picks how a model's input is scaled, by the maps that result."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from edgestudio.detectors.onnx_model import OnnxModel
from edgestudio.gui.dialogs.dialog import Dialog
from edgestudio.gui.panels.tiles import TileGrid
from edgestudio.gui.widgets.basic import button, column, label, row
from edgestudio.gui.widgets.panel import Panel
from edgestudio.project.runs.run import RunSpec
from edgestudio.workspace.commands.models import add_model
from edgestudio.workspace.scenes.tiles import Tile, model_inputs
from edgestudio.workspace.workspace import Workspace


class _Maps(Panel):
    def refresh(self) -> None: ...


class ModelInputDialog(Dialog):
    def __init__(self, workspace: Workspace, run: RunSpec, parent: QWidget) -> None:
        super().__init__(run.name, parent)
        self._workspace, self._run, maps = workspace, run, _Maps(workspace)
        self.grid, photos = TileGrid(maps, 3, self._pick), workspace.dataset.photos
        maps.setLayout(column(self.grid))
        question = label(
            "Click the map that shows the edges best. Each gives the model its input on another scale.", wrap=True
        )
        self.setLayout(column(question, maps, None, row(None, button("Cancel", self.reject)), margin=12))
        self.resize(780, 640)
        photo = photos.get(workspace.view.image or "") or next(iter(photos.values()))
        self.grid.source.request(partial(model_inputs, photo, OnnxModel(Path(run.source.text))), True)
        self.finished.connect(self.grid.source.clear)

    def _pick(self, tile: Tile) -> None:
        self.accept()
        add_model(self._workspace, self._run.with_options({"model_input": tile.image}))
