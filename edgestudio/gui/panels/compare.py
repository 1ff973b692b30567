"""The run on screen against another: is the difference real, and on which images is it?"""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor

from edgestudio.core.metrics.bootstrap import Interval
from edgestudio.gui.panel import Panel
from edgestudio.gui.panels.plot import PickablePlot
from edgestudio.gui.widgets import Choice, Line, button, column, label, row
from edgestudio.workspace.workspace import Workspace

MOST_DOTS = 3000
_HINT = "F of each image. Click one; hold X to flip."


class Compare(Panel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.other = Choice(lambda key: workspace.show(other=key)).narrow()
        self.split = button("Side by side", lambda: workspace.show(side_by_side=not workspace.view.side_by_side), "W")
        self.only = button("Only one right", self._toggle_difference, "What only one of the two got right")
        for switch in (self.split, self.only):
            switch.setCheckable(True)
        self.intervals, self.readout = label(wrap=True), Line("muted")
        self.plot = PickablePlot("The other run", "This run", self._pick, self._hover, height=130)
        self._points = np.empty((2, 0))
        choosing = row(self.other, self.split, self.only, spacing=4)
        choosing.setStretch(0, 1)
        layout = column(choosing, self.intervals, self.plot, self.readout, margin=8, spacing=4)
        layout.setStretch(2, 1)
        self.setLayout(layout)

    def refresh(self) -> None:
        workspace = self.workspace
        result, other, rows = workspace.result, workspace.other, workspace.rows
        names = {one.run.key: one.name for one in workspace.runs if one is not result and not one.run.error}
        self.other.offer(names, other.run.key if other else None)
        self.split.setChecked(workspace.view.side_by_side)
        self.only.setChecked(workspace.view.shows == "difference")
        for control in (self.other, self.split, self.only):
            control.setEnabled(other is not None)
        self.intervals.setText(self._verdict())
        if not self.is_new("scatter", rows):
            return
        plot = self.plot
        plot.clear()
        plot.restyle(self.theme)
        self.readout.setText(_HINT)
        self._points = np.empty((2, 0)) if rows.other_f is None else np.stack((rows.other_f, rows.figures["F"].values))
        known = self._points[:, np.isfinite(self._points).all(axis=0)]
        least = max(float(known.min(initial=0.9)) - 0.03, 0)
        plot.setRange(xRange=(least, 1), yRange=(least, 1), padding=0.02)
        plot.line([0, 1], [0, 1], self.theme.faint, style=Qt.PenStyle.DashLine)
        colour = QColor(workspace.colour_of(result))
        colour.setAlphaF(0.7)
        # Of very many, the dots farthest from the diagonal are the ones worth a click.
        xs, ys = known[:, np.argsort(-np.abs(known[0] - known[1]))[:MOST_DOTS]]
        plot.dots(xs, ys, colour, 5)
        place = rows.places.get(workspace.view.image or "")
        if place is not None and known.size and np.isfinite(self._points[:, place]).all():
            plot.dots(self._points[0, [place]], self._points[1, [place]], colour, 9, outline=self.theme.text)

    def _verdict(self) -> str:
        result, other = self.workspace.result, self.workspace.other
        if result is None or other is None:
            return "Add a second run to compare."
        for one in self.workspace.evaluation.differences:
            if {one.run, one.baseline} == {result.name, other.name}:
                spans = {
                    measure: span if one.run == result.name else Interval(-span.value, -span.high, -span.low)
                    for measure, span in one.intervals.items()
                }
                ods = spans["ods"]
                outcome = (
                    "no clear difference from"
                    if not ods.excludes_zero
                    else "better than"
                    if ods.low > 0
                    else "worse than"
                )
                lines = [f"Δ{name.upper()}\t{span}{' *' * span.excludes_zero}" for name, span in spans.items()]
                return "\n".join([f"{result.name}: {outcome} {other.name} (95%)", *lines])
        return "The intervals follow once both runs are scored."

    def _toggle_difference(self) -> None:
        self.workspace.show(shows="errors" if self.workspace.view.shows == "difference" else "difference")

    def _nearest(self, x: float, y: float) -> int | None:
        distances = np.nan_to_num(np.hypot(self._points[0] - x, self._points[1] - y), nan=np.inf)
        return int(distances.argmin()) if distances.min(initial=np.inf) < 0.05 else None

    def _pick(self, x: float, y: float) -> None:
        if (place := self._nearest(x, y)) is not None:
            self.workspace.show_image(self.workspace.rows.names[place])

    def _hover(self, point: tuple[float, float] | None) -> None:
        place, names = self._nearest(*point) if point else None, self.workspace.rows.names
        if place is None or place >= len(names):
            self.readout.setText(_HINT)
        else:
            self.readout.setText(f"{names[place]}: {self._points[1, place]:.3f} against {self._points[0, place]:.3f}")
