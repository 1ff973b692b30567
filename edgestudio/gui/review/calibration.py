"""What the run's values mean: scores by threshold, the images' best thresholds, and precision by value."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt

from edgestudio.core.metrics.calibration import precision_by_value
from edgestudio.core.metrics.scores import best_indices, precision_recall_f
from edgestudio.gui.review.run_line import RunLine
from edgestudio.gui.widgets.basic import column, label, row
from edgestudio.gui.widgets.panel import ScorePanel
from edgestudio.gui.widgets.plot import PickablePlot, Plot
from edgestudio.report.tables.scores import threshold_gap
from edgestudio.workspace.commands import review
from edgestudio.workspace.compared import why_unscored
from edgestudio.workspace.workspace import Workspace


class Calibration(ScorePanel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.by_threshold = PickablePlot("Threshold: F solid, P dashed, R dotted", "", self._pick, height=105)
        self.best = PickablePlot("Images' best threshold", "", self._pick, height=105)
        self.by_value = Plot("Precision by value", height=105)
        self.run, self.summary = RunLine(), label(wrap=True)
        self._cursor = pg.InfiniteLine()
        for plot in (self.by_threshold, self.best, self.by_value):
            plot.getAxis("bottom").setTickSpacing(0.5 if plot is not self.by_threshold else 0.2, 0.1)
        lower = row(self.best, self.by_value, spacing=4)
        layout = column(self.run, self.by_threshold, lower, self.summary, margin=6, spacing=4)
        layout.setStretch(1, 1)
        layout.setStretch(2, 1)
        self.setLayout(layout)

    def refresh(self) -> None:
        result, theme = self.workspace.shown.result, self.theme
        self.run.present(self.workspace.shown)
        if result:
            self._cursor.setValue(result.protocol.grid[self.workspace.shown.threshold_index(result)])
        if not self.is_new("plots", result, self.workspace.shown.colour_of(result)):
            return
        for plot in (self.by_threshold, self.best, self.by_value):
            plot.clear()
            plot.restyle(theme)
        if result is None or result.totals is None or result.scores is None or result.is_out_of_contest:
            self.summary.setText(why_unscored(self.workspace.shown, result) or "A scored run is needed for this.")
            return
        grid, beta, colour = result.protocol.grid, result.protocol.beta, self.workspace.shown.colour_of(result)
        drawn, styles = result.totals[:, 3] > 0, (Qt.PenStyle.DashLine, Qt.PenStyle.DotLine, Qt.PenStyle.SolidLine)
        for values, style in zip(precision_recall_f(result.totals[drawn], beta), styles, strict=True):
            self.by_threshold.line(grid[drawn], values, colour, 2 if style == Qt.PenStyle.SolidLine else 1.3, style)
        self._cursor.setPen(theme.text)
        self.by_threshold.addItem(self._cursor)
        counts, edges = np.histogram(grid[best_indices(result.counts, beta)], 20, (0, 1))
        self.best.bars(counts, edges, colour)
        self.best.line([grid[result.best_index]] * 2, [0, counts.max()], theme.text)
        self.best.setYRange(0, counts.max())
        self.by_value.line([0, 1], [0, 1], theme.faint, style=Qt.PenStyle.DashLine)
        self.by_value.line(*precision_by_value(result.totals, grid), colour, 2)
        flags = [flag.message.partition(". ")[0] + "." for flag in result.flags]
        self.summary.setText(" ".join([threshold_gap(result.scores), *flags]))

    def _pick(self, x: float, y: float) -> None:
        review.set_threshold(self.workspace, self.workspace.shown.evaluation.protocol.nearest_index(x))
