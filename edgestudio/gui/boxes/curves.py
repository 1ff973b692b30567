"""The precision–recall curve of the class on screen, with a marker that drags the score."""

import numpy as np

from edgestudio.core.boxes.precision import BoxCurve
from edgestudio.evaluation.boxes.results import BoxResult
from edgestudio.gui.widgets.basic import Line, column, row
from edgestudio.gui.widgets.panel import Panel
from edgestudio.gui.widgets.plot import PickablePlot
from edgestudio.render.colours import run_colour
from edgestudio.workspace.boxes.picking import set_score
from edgestudio.workspace.boxes.view import BoxView, box_view
from edgestudio.workspace.workspace import Workspace

_MOST_POINTS = 1500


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
        if boxes is None or boxes.own is None:
            return
        if self.is_new("curves", boxes.own, boxes.other, boxes.number):
            self._draw_curves(boxes, boxes.own)
        if self.is_new("marker", boxes):
            point, colour = boxes.point, _colour(boxes, boxes.own)
            self.marker.setData(
                [point.recall], [point.precision], size=12, brush=colour, pen=self.plot.pen(self.theme.text, 2)
            )
            name = "All classes" if boxes.number is None else boxes.paired.class_names[boxes.number]
            self.readout.setText(f"{name}: {point}")

    def _draw_curves(self, boxes: BoxView, own: BoxResult) -> None:
        self.plot.legend = {}
        for line, result in zip(self._lines, (boxes.other, own), strict=True):
            line.setVisible(result is not None)
            if result:
                self._curve = result.curve(boxes.number)
                recall, precision = self._curve.outline()
                step, colour = len(recall) // _MOST_POINTS + 1, _colour(boxes, result)
                line.setData(recall[::step], precision[::step], pen=self.plot.pen(colour))  # wider is far slower
                self.plot.legend[result.name] = colour
        even = self._curve.break_even if self._curve else None
        self.break_even.setData(
            *([[]] * 2 if even is None else [[even]] * 2), symbol="d", size=10, brush=self.theme.text
        )
        if even is not None:
            self.plot.legend[f"◆ break-even {even:.3f}"] = ""

    def _drag(self, x: float, y: float) -> None:
        if (curve := self._curve) and len(curve.scores):
            set_score(self.workspace, float(curve.scores[np.hypot(curve.recall - x, curve.precision - y).argmin()]))


def _colour(boxes: BoxView, result: BoxResult) -> str:
    return run_colour([one.run.name for one in boxes.paired.runs].index(result.name))
