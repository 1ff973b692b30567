"""The precision–recall curve of the class on screen, and the sliders that move its marker."""

from functools import partial

import numpy as np

from edgestudio.core.boxes.precision import BoxCurve
from edgestudio.evaluation.boxes.results import BoxResult
from edgestudio.gui.widgets.basic import Line, button, column, label, row
from edgestudio.gui.widgets.fields import Slider
from edgestudio.gui.widgets.panel import Panel
from edgestudio.gui.widgets.plot import PickablePlot
from edgestudio.project.options import BoxSpec
from edgestudio.render.colours import run_colour
from edgestudio.workspace.boxes.picking import change_settings, set_score
from edgestudio.workspace.boxes.view import BoxView, box_view
from edgestudio.workspace.workspace import Workspace

_MOST_POINTS = 1500
_STEPS = 200


class BoxCurves(Panel):
    delay_ms = 0

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.plot, self.readout = PickablePlot("Recall", "Precision", self._drag, height=170, zooms=True), Line("muted")
        self._lines = [self.plot.line([], [], "k") for _ in ("other", "own")]
        self.break_even, self.marker = self.plot.dots([], [], "k", symbol="d"), self.plot.dots([], [], "k")
        self._curve: BoxCurve | None = None
        self.setLayout(layout := column(self.plot, row(self.readout, margin=3), spacing=0))
        layout.setStretch(0, 1)

    def refresh(self) -> None:
        boxes = box_view(self.workspace.shown)
        if self.is_new("theme"):
            self.plot.restyle(self.theme)
        if boxes is None or boxes.result is None:
            return
        if self.is_new("curves", boxes.result, boxes.other, boxes.number):
            self._draw_curves(boxes, boxes.result)
        if self.is_new("marker", boxes):
            point, colour = boxes.point, _colour(boxes, boxes.result)
            self.marker.setData(
                [point.recall], [point.precision], size=12, brush=colour, pen=self.plot.pen(self.theme.text, 2)
            )
            name = "All classes" if boxes.number is None else boxes.paired.class_names[boxes.number]
            self.readout.setText(f"{name}: {point}")

    def _draw_curves(self, boxes: BoxView, picked: BoxResult) -> None:
        self.plot.legend = {}
        for line, result in zip(self._lines, (boxes.other, picked), strict=True):
            line.setVisible(result is not None)
            if result:
                self._curve = result.curve(boxes.number)
                recall, precision = self._curve.outline()
                stride, colour = len(recall) // _MOST_POINTS + 1, _colour(boxes, result)
                line.setData(recall[::stride], precision[::stride], pen=self.plot.pen(colour))  # wider is far slower
                self.plot.legend[result.name] = colour
        even = self._curve.break_even if self._curve else None
        points = [] if even is None else [even]
        self.break_even.setData(points, points, symbol="d", size=10, brush=self.theme.text)
        if even is not None:
            self.plot.legend[f"◆ break-even {even:.3f}"] = ""

    def _drag(self, x: float, y: float) -> None:
        if (curve := self._curve) and len(curve.scores):
            set_score(self.workspace, float(curve.scores[np.hypot(curve.recall - x, curve.precision - y).argmin()]))


def _colour(boxes: BoxView, result: BoxResult) -> str:
    return run_colour([listed.run.name for listed in boxes.paired.runs].index(result.name))


class BoxSliders(Panel):
    delay_ms = 0

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._range = 0.0, 1.0
        self.score = Slider(lambda tick: set_score(workspace, self._score_at(tick)), _STEPS)
        self.iou = Slider(lambda tick: change_settings(workspace, iou=(tick + 1) / 20), 19)
        self.score_value, self.iou_value = label(), label()
        for value in (self.score_value, self.iou_value):
            value.setFixedWidth(self.fontMetrics().horizontalAdvance("0.0000"))
        tip = "The score that gives the best F of all classes"
        self.best = button("Best F", partial(set_score, workspace, None), tip)
        self.best.setCheckable(True)
        score_title, iou_title = label("Score", "muted"), label("IoU", "muted")
        layout = row(score_title, self.score, self.score_value, self.best, iou_title, self.iou, self.iou_value)
        layout.setContentsMargins(8, 5, 6, 2)
        layout.setStretch(1, 2)
        layout.setStretch(5, 1)
        self.setLayout(layout)

    def refresh(self) -> None:
        boxes, iou = box_view(self.workspace.shown), (self.workspace.project.boxes or BoxSpec()).iou
        self.iou.present(round(iou * 20) - 1)
        self.iou_value.setText(f"{iou:g}")
        self.best.setChecked(self.workspace.view.threshold is None)
        if boxes and boxes.result:
            found, score = boxes.result.found, boxes.score_of(boxes.result)
            highest, lowest = found.scores[found.by_score[[0, -1]]].tolist() if len(found) else (1, 0)
            low, high = self._range = min(lowest, 0), max(highest, 1)
            self.score.present(round((score - low) / (high - low) * _STEPS))
            self.score_value.setText(f"{score:.3g}")

    def _score_at(self, tick: int) -> float:
        low, high = self._range
        return low + (high - low) * tick / _STEPS
