"""The precision–recall curves, with a marker that drags the threshold."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QGraphicsItem, QTabWidget

from edgestudio.core.memo import Identity
from edgestudio.core.metrics.curves import f_measure, iso_f_line
from edgestudio.core.metrics.scores import point_of, precision_recall_f
from edgestudio.evaluation.edges.evaluation import FEW_RUNS
from edgestudio.evaluation.edges.methods import Method
from edgestudio.evaluation.edges.results import RunResult, mean_curve
from edgestudio.gui.panels.series import SeriesPlot
from edgestudio.gui.widgets.basic import Line, column, row
from edgestudio.gui.widgets.panel import Panel
from edgestudio.gui.widgets.plot import PickablePlot, enlarging_button
from edgestudio.project.setups import curve_key
from edgestudio.render.colours import HUMAN, imported_colour, method_colour
from edgestudio.workspace.commands import review
from edgestudio.workspace.workspace import Workspace

_HINT = "Drag the marker. Dotted: this image."
_NEAR = 0.05


class PrPlot(Panel):
    def __init__(self, workspace: Workspace, is_in_centre: bool = False) -> None:
        super().__init__(workspace)
        self.plot = PickablePlot("Recall", "Precision", self._drag, self._hover, height=170, zooms=True)
        self.readout = Line("muted")
        self.readout.setText(_HINT)
        self._curves: list[QGraphicsItem] = []
        self._named: list[tuple[str, np.ndarray, np.ndarray, np.ndarray | None]] = []
        self._iso_lines = [self.plot.line([], [], "k") for _ in range(9)]
        self._image_curve = self.plot.line([], [], "k")
        self._image_dot, self._marker = self.plot.dots([], [], "k"), self.plot.dots([], [], "k")
        for z, item in enumerate((self._image_curve, self._image_dot, self._marker), 5):
            item.setZValue(z)
        footer = row(self.readout, enlarging_button(workspace, "curves", is_in_centre), margin=3)
        layout = column(self.plot, footer, spacing=0)
        layout.setStretch(0, 1)
        self.setLayout(layout)

    def refresh(self) -> None:
        workspace, theme = self.workspace, self.theme
        evaluation, result, inspection = workspace.shown.evaluation, workspace.shown.result, workspace.inspection
        if self.is_new("frame", evaluation.protocol.beta):
            self.plot.restyle(theme)
            for tenth, line in enumerate(self._iso_lines, 1):
                line.setData(*iso_f_line(tenth / 10, evaluation.protocol.beta), pen=self.plot.pen(theme.line))
        counted = [(run.name, Identity(run.totals), run.setting) for run in evaluation.results], evaluation.agreement
        project, is_stale = workspace.project, workspace.scoreboard.is_stale
        selected = result and result.name, workspace.view.method, len(evaluation.oracles)
        chosen = project.shown_curves, project.hidden_runs, project.methods, project.baseline
        if self.is_new("curves", counted, selected, chosen, is_stale, workspace.filtered):
            self._draw_curves()
        colour = workspace.shown.colour_of(result)
        index = workspace.shown.threshold_index(result) if result else 0
        if self.is_new("marker", result, index):
            point = workspace.operating_point
            spots = ([point.recall], [point.precision]) if point else ([], [])
            self._marker.setData(*spots, size=12, brush=colour, pen=self.plot.pen(theme.text, 2))
        is_settled = inspection is None or inspection.is_complete or inspection.counts is not None
        if is_settled and self.is_new("image", inspection, colour):
            counts = inspection.counts if inspection and inspection.counts is not None else np.zeros((0, 4))
            precision, recall, _ = precision_recall_f(counts[counts[:, 3] > 0], 1)
            self._image_curve.setData(recall, precision, pen=self.plot.pen(theme.text, 1, Qt.PenStyle.DotLine))
            here = inspection.scene.point if inspection else None
            spots = ([here.recall], [here.precision]) if here else ([], [])
            self._image_dot.setData(*spots, size=7, brush=theme.text, pen=pg.mkPen(None))

    def _draw_curves(self) -> None:
        workspace, plot = self.workspace, self.plot
        evaluation = workspace.shown.evaluation
        for item in self._curves:
            plot.removeItem(item)
        self._curves, self._named, plot.legend = [], [], {}
        current = workspace.shown.result
        visible = [method for method in evaluation.ranked_methods if not evaluation.is_hidden(method)]
        scored = [method for method in (workspace.shown.method, *visible) if method and method.scores]
        methods = {method.key: method for method in scored if not method.is_out_of_contest}
        for method in methods.values():
            if len(method.samples) > 1 or method.is_oracle:
                self._draw_mean(method)
            else:
                self._draw_run(method.representative, method.title, is_one_of_many=len(methods) > FEW_RUNS)
        selected = workspace.shown.method
        if current and current.scores and selected and selected.key in methods and len(selected.samples) > 1:
            colour = workspace.shown.colour_of(current)  # the marker moves along this run's own curve
            self._curves.append(plot.line(*(workspace.shown.oracle or current).curve(), colour, 0.7))
            place = ", ".join(filter(None, current.run.spec.place[1:3]))
            plot.legend[f"thin, with the marker: {place}"] = ""
        for curve in workspace.project.shown_curves:
            colour = imported_colour(evaluation, curve.name)
            self._curves.append(plot.line(*curve.points(), colour, 1, Qt.PenStyle.DashDotLine))
            self._named.append((f"{curve.name} (imported)", *curve.points(), None))
            plot.legend[workspace.project.method(curve_key(curve.name)).name or curve.name] = colour
        if evaluation.agreement and not evaluation.agreement.is_provisional:
            human = evaluation.agreement.overall
            self._curves.append(plot.dots([human.recall], [human.precision], HUMAN, 9))
            plot.legend, plot.legend_dot = {"Annotators": HUMAN} | plot.legend, "Annotators"
            self._named.append(("Annotators", np.array([human.recall]), np.array([human.precision]), None))
        for item in (*self._curves, *self._iso_lines):
            if isinstance(item, pg.PlotCurveItem):  # moving the marker then costs no new strokes
                item.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)

    def _draw_mean(self, method: Method) -> None:
        workspace, colour = self.workspace, QColor(method_colour(method))
        filtered = [scores.totals for sample in method.samples if (scores := workspace.filtered.get(sample.name))]
        self.plot.legend[f"{method.title}, filtered" if filtered else method.title] = colour.name()
        colour.setAlphaF(0.45 if workspace.scoreboard.is_stale else 1)
        recall, precision = mean_curve(filtered) if filtered else method.curve()
        self._curves.append(self.plot.line(recall, precision, colour, 2.4 if method is workspace.shown.method else 1.4))
        if method.representative.run.binary:
            self._curves.append(self.plot.dots(recall[:1], precision[:1], colour))
        self._named.append((method.title, recall, precision, None))

    def _draw_run(self, result: RunResult, title: str, is_one_of_many: bool) -> None:
        """Under a filter, a run's curve is that of the filtered images, and the whole set's is faint beside it."""
        workspace, plot = self.workspace, self.plot
        assert result.totals is not None
        filtered, is_current = workspace.filtered.get(result.name), result is workspace.shown.result
        colour, totals = QColor(workspace.shown.colour_of(result)), filtered.totals if filtered else result.totals
        plot.legend[f"{title}, filtered" if filtered else title] = colour.name()
        colour.setAlphaF(0.45 if workspace.scoreboard.is_stale else 1)
        drawn = totals[:, 3] > 0
        precision, recall, _ = precision_recall_f(totals[drawn], 1)
        style = Qt.PenStyle.DashLine if result.is_partial else Qt.PenStyle.SolidLine
        width = 2.4 if is_current else 1 if is_one_of_many else 1.4  # Qt draws a line of one pixel far faster
        self._curves.append(plot.line(recall, precision, colour, width, style))
        self._curves[-1].setZValue(int(is_current))
        if result.run.binary:
            point = point_of(totals[result.best_index], 1)
            self._curves.append(plot.dots([point.recall], [point.precision], colour))
        if result.setting:
            self._curves.append(plot.dots([result.setting.recall], [result.setting.precision], colour, 9, "d"))
        if filtered and (is_current or not is_one_of_many):
            self._curves.append(plot.line(*result.curve(), colour, 1, Qt.PenStyle.DashLine))
            plot.legend.setdefault("dashed: all images", "")
        self._named.append((title, recall, precision, result.protocol.grid[drawn]))

    def _drag(self, x: float, y: float) -> None:
        result = self.workspace.shown.oracle or self.workspace.shown.result
        if result and result.totals is not None:
            precision, recall, _ = precision_recall_f(result.totals, 1)
            distances = np.where(result.totals[:, 3] > 0, np.hypot(recall - x, precision - y), np.inf)
            review.set_threshold(self.workspace, int(distances.argmin()))

    def _hover(self, point: tuple[float, float] | None) -> None:
        if point is None:
            self.readout.setText(_HINT)
            return
        text, nearest, beta = _HINT, _NEAR, self.workspace.shown.evaluation.protocol.beta
        for name, recall, precision, thresholds in self._named:
            distances = np.hypot(recall - point[0], precision - point[1])
            if len(distances) and distances.min() < nearest:
                i, nearest = distances.argmin(), distances.min()
                at = "" if thresholds is None else f" at {thresholds[i]:.3g}"
                f = float(f_measure(precision[i], recall[i], beta))
                text = f"P {precision[i]:.3f}  R {recall[i]:.3f}  F {f:.3f}  {name}{at}"
        self.readout.setText(text)


class Plots(Panel):
    """The curves and, where the runs are steps of training, the series beside them."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.tabs, self.pr_plot, self.series = QTabWidget(), PrPlot(workspace), SeriesPlot(workspace)
        self.tabs.addTab(self.pr_plot, "Curves")
        self.tabs.addTab(self.series, "Training")
        self.setLayout(column(self.tabs))
        workspace.document.replaced.connect(lambda: self.tabs.setCurrentIndex(workspace.project.has_series))

    @staticmethod
    def is_wanted(workspace: Workspace) -> bool:
        shown = workspace.shown
        return bool(shown.project.curves or (shown.evaluation.results and shown.dataset.scored))

    def first_height(self) -> int:
        return 290

    def refresh(self) -> None:
        self.tabs.tabBar().setVisible(self.workspace.project.has_series)
        if not self.workspace.project.has_series:
            self.tabs.setCurrentIndex(0)
