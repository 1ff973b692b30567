"""The steps of the pipeline, and the ways to change them. Plain Canny shows only the two buttons that lead further."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QMenu

from edgestudio.detectors.pipeline import STARTING_POINTS, STEPS, phase_of
from edgestudio.detectors.step import Detector
from edgestudio.gui.widgets.basic import button, column, row
from edgestudio.gui.widgets.panel import Panel
from edgestudio.workspace.studio import tuning
from edgestudio.workspace.studio.mode import StudioView
from edgestudio.workspace.workspace import Workspace

_PHASES = ("Before the detector", "In place of the detector", "After it")


class Steps(Panel):
    delay_ms = 10

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.start, self.add = button("Start from", lambda: None), button("Add a step", lambda: None)
        self.start.setMenu(starts := QMenu(self))
        for name in STARTING_POINTS:
            starts.addAction(name, partial(tuning.start_with, workspace, name))
        self.add.setMenu(steps := QMenu(self))
        for phase, title in enumerate(_PHASES):
            steps.addSeparator()
            steps.addAction(title).setEnabled(False)
            for kind in (kind for kind in STEPS.values() if phase_of(kind) == phase):
                steps.addAction(kind.title, partial(tuning.add_step, workspace, kind))
        self.list = QListWidget()
        self.list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.list.itemClicked.connect(self._click)
        self.moves = {
            by: button(sign, partial(tuning.move_step, workspace, by), tip)
            for by, sign, tip in ((-1, "▴", "Earlier"), (1, "▾", "Later"))
        }
        self.remove = button("✕", partial(tuning.remove_step, workspace), "Remove this step")
        buttons = row(self.start, self.add, None, *self.moves.values(), self.remove, spacing=4)
        self.setLayout(column(buttons, self.list, spacing=4))

    def refresh(self) -> None:
        pipeline, index = self.workspace.project.pipeline, tuning.selected_index(self.workspace)
        if self.is_new("steps", [(step.title, is_on) for step, is_on in pipeline.switched]):
            self.list.clear()
            for step, is_on in pipeline.switched:
                self.list.addItem(item := QListWidgetItem(step.title))
                if not isinstance(step, Detector):
                    item.setCheckState(Qt.CheckState.Checked if is_on else Qt.CheckState.Unchecked)
            rows_height = sum(map(self.list.sizeHintForRow, range(self.list.count())))
            self.list.setFixedHeight(rows_height + 2 * self.list.frameWidth())
        self.list.setCurrentRow(index)
        self.list.setVisible(len(pipeline.steps) > 1 or pipeline.canny is None)
        for control in (*self.moves.values(), self.remove):
            control.setVisible(len(pipeline.steps) > 1)
        for by, control in self.moves.items():
            control.setEnabled(tuning.can_move(self.workspace, by))
        self.remove.setEnabled(not isinstance(pipeline.steps[index], Detector))

    def _click(self, item: QListWidgetItem) -> None:
        index = self.list.row(item)
        step, is_on = self.workspace.project.pipeline.switched[index]
        if not isinstance(step, Detector) and (item.checkState() == Qt.CheckState.Checked) != is_on:
            tuning.switch_step(self.workspace, index)
        else:
            self.workspace.choose(StudioView, step=index)
