"""The least score that is shown, and the IoU from which a box is right."""

from functools import partial

from edgestudio.gui.widgets.basic import button, label, row
from edgestudio.gui.widgets.fields import Slider
from edgestudio.gui.widgets.panel import Panel
from edgestudio.project.options import BoxSpec
from edgestudio.workspace.boxes.picking import change_settings, set_score
from edgestudio.workspace.boxes.view import box_view
from edgestudio.workspace.workspace import Workspace

_STEPS = 200


class BoxSliders(Panel):
    delay_ms = 0

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._range = 0.0, 1.0
        self.score = Slider(lambda step: set_score(workspace, self._score_at(step)), _STEPS)
        self.iou = Slider(lambda step: change_settings(workspace, iou=(step + 1) / 20), 19)
        self.score_value, self.iou_value = label(), label()
        for value in (self.score_value, self.iou_value):
            value.setFixedWidth(self.fontMetrics().horizontalAdvance("0.0000"))
        self.best = button(
            "Best F", partial(set_score, workspace, None), "The score that gives the best F of all classes"
        )
        self.best.setCheckable(True)
        layout = row(
            label("Score", "muted"),
            self.score,
            self.score_value,
            self.best,
            label("IoU", "muted"),
            self.iou,
            self.iou_value,
        )
        layout.setContentsMargins(8, 5, 6, 2)
        layout.setStretch(1, 2)
        layout.setStretch(5, 1)
        self.setLayout(layout)

    def refresh(self) -> None:
        boxes, iou = box_view(self.workspace.shown), (self.workspace.project.boxes or BoxSpec()).iou
        self.iou.present(round(iou * 20) - 1)
        self.iou_value.setText(f"{iou:g}")
        self.best.setChecked(self.workspace.view.threshold is None)
        if boxes and boxes.own:
            found, score = boxes.own.found, boxes.score_of(boxes.own)
            highest, lowest = found.scores[found.by_score[[0, -1]]].tolist() if len(found) else (1, 0)
            low, high = self._range = min(lowest, 0), max(highest, 1)
            self.score.present(round((score - low) / (high - low) * _STEPS))
            self.score_value.setText(f"{score:.3g}")

    def _score_at(self, step: int) -> float:
        low, high = self._range
        return low + (high - low) * step / _STEPS
