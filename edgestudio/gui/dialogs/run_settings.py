"""A run's name and how its files are read, and the choice of a model's input by the maps that result."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFormLayout, QLineEdit, QWidget

from edgestudio.core.messages import InputError
from edgestudio.core.protocol import NMS_CHOICES
from edgestudio.detectors.onnx_model import OnnxModel
from edgestudio.gui.dialogs.dialog import Dialog
from edgestudio.gui.panels.tiles import TileGrid
from edgestudio.gui.widgets.basic import breakable, button, column, label, row
from edgestudio.gui.widgets.fields import Choice
from edgestudio.gui.widgets.option_controls import OptionControls
from edgestudio.gui.widgets.panel import Panel
from edgestudio.project.runs.run import RunSpec
from edgestudio.workspace.commands.models import add_model
from edgestudio.workspace.scenes.tiles import Tile, model_inputs
from edgestudio.workspace.workspace import Workspace


class RunSettings(Dialog):
    def __init__(self, workspace: Workspace, run: RunSpec, parent: QWidget) -> None:
        super().__init__("Run", parent)
        self._workspace, self._run = workspace, run
        self.name = QLineEdit(run.name)
        self.nms = Choice(lambda _: None, {None: "as the protocol says"} | {nms: nms for nms in NMS_CHOICES})
        self.nms.choose(run.nms)
        self.of_source = OptionControls(type(run.source.options), lambda _: None)
        offered = ["class_offset", "box_layout"] if workspace.project.boxes else ["allow_missing"]
        self.of_run = OptionControls(RunSpec, lambda _: None, offered)
        form = QFormLayout()
        form.addRow("Name", self.name)
        form.addRow("From", label(breakable(run.source.text), "muted", wrap=True))
        if not run.source.is_thin:
            form.addRow("NMS", self.nms)
        for controls, options in ((self.of_source, run.source.options), (self.of_run, run)):
            controls.present(options)
            for name, widget in controls.widgets.items():
                form.addRow(controls.title(name), widget)
        self.problem = label(role="warning", wrap=True)
        self.setLayout(column(form, self.problem, self.closing_row("Apply"), margin=12))

    def accept(self) -> None:
        try:
            project = self._workspace.project.with_run_changed(self._changed_run())
        except InputError as error:
            self.problem.setText(str(error))
            return
        super().accept()
        self._workspace.edit(project, "Run settings")

    def _changed_run(self) -> RunSpec:
        run = self.of_run.applied_to(self._run)
        source = replace(run.source, options=self.of_source.applied_to(run.source.options))
        return replace(run, name=self.name.text().strip() or run.name, nms=self.nms.value, source=source)


class ModelInputDialog(Dialog):
    def __init__(self, workspace: Workspace, run: RunSpec, parent: QWidget) -> None:
        super().__init__(run.name, parent)
        self._workspace, self._run, maps = workspace, run, Panel(workspace)
        self.grid, photos = TileGrid(maps, 3, self._pick), workspace.dataset.photos
        maps.setLayout(column(self.grid))
        hint = "Click the edge map that shows the edges best. Each gives the model its input on another scale."
        self.setLayout(column(label(hint, wrap=True), maps, None, row(None, button("Cancel", self.reject)), margin=12))
        self.resize(780, 640)
        photo = photos.get(workspace.view.image or "") or next(iter(photos.values()))
        self.grid.source.request(partial(model_inputs, photo, OnnxModel(Path(run.source.text))), True)
        self.finished.connect(self.grid.source.clear)

    def _pick(self, tile: Tile) -> None:
        self.accept()
        add_model(self._workspace, self._run.with_options({"model_input": tile.image}))
