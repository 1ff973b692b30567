"""Each method's score against the step of training, with a slider that carries the picture through it."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor

from edgestudio.evaluation.edges.methods import Method
from edgestudio.evaluation.edges.results import RunResult
from edgestudio.gui.widgets.basic import button, column, label, row
from edgestudio.gui.widgets.fields import Slider, score_choice
from edgestudio.gui.widgets.panel import Panel
from edgestudio.gui.widgets.plot import PickablePlot, enlarging_button
from edgestudio.render.colours import method_colour
from edgestudio.workspace.commands import review
from edgestudio.workspace.workspace import Workspace


class SeriesPlot(Panel):
    def __init__(self, workspace: Workspace, is_in_centre: bool = False) -> None:
        super().__init__(workspace)
        self.plot = PickablePlot("Step", "ODS", self._pick, height=130, zooms=True)
        self.plot.legend_is_right = True
        self.slider = Slider(self._slide, 0)
        self.slider.setPageStep(1)
        self.measure = score_choice(lambda measure: workspace.show(measure=measure))
        self.best = button("Best", self._choose_best, "Turn to the step with the best mean over all seeds", "small")
        self.readout = label(role="muted", wrap=True)
        self.readout.setFixedHeight(2 * self.fontMetrics().lineSpacing() + 2)
        enlarge = enlarging_button(workspace, "series", is_in_centre)
        choosing = row(self.measure, self.slider, self.best, enlarge, margin=3)
        layout = column(self.plot, choosing, row(self.readout, margin=3), spacing=0)
        layout.setStretch(0, 1)
        self.setLayout(layout)

    def refresh(self) -> None:
        shown, measure = self.workspace.shown, self.workspace.view.measure
        self.measure.choose(measure)
        if not self.is_new("plot", shown.evaluation, shown.result, shown.project.hidden_runs, measure):
            return
        if method := self._current():
            steps = method.series
            here = next((index for index, step in enumerate(steps) if shown.result in step.results), 0)
            self.slider.present(here, len(steps) - 1)
            self.readout.setText(_best_text(method, measure))
        self._draw(measure)

    def _methods(self) -> list[Method]:
        shown = self.workspace.shown
        return [method for method in shown.visible_methods if method.series]

    def _current(self) -> Method | None:
        methods, result = self._methods(), self.workspace.shown.result
        return next((method for method in methods if result in method.results), next(iter(methods), None))

    def _draw(self, measure: str) -> None:
        plot, baseline = self.plot, self.workspace.shown.evaluation.baseline_method
        plot.clear()
        plot.name_axes("Step", measure.upper())
        plot.restyle(self.theme)
        plot.legend = {}
        points = [point for method in self._methods() for point in self._draw_method(method, measure)]
        if not points:
            return
        (first, low), (last, high) = np.min(points, axis=0), np.max(points, axis=0)
        across = max(last - first, 1) * 0.04
        if baseline and (level := baseline.score(measure)) is not None:
            plot.line([first - across, last + across], [level] * 2, method_colour(baseline), 1.2, Qt.PenStyle.DashLine)
            plot.legend[f"dashed: {baseline.title}"] = method_colour(baseline)
            low, high = min(low, level), max(high, level)
        up = max(high - low, 0.002) * 0.12
        below = up * (1 + len(plot.legend))  # leaves room for the legend
        plot.set_whole((first - across, last + across), (low - below, high + up))

    def _draw_method(self, method: Method, measure: str) -> list[tuple[float, float]]:
        """Draws the mean as a line and each seed as a faint dot, and returns all those points."""
        plot, colour, current = self.plot, method_colour(method), self.workspace.shown.result
        means = [point for step in method.series if (point := _point(step, measure))]
        runs = {result: point for result in method.results if (point := _run_point(result, measure))}
        if not means:
            return []
        plot.legend[method.title] = colour
        if len(runs) > len(means):
            faint = QColor(colour)
            faint.setAlphaF(0.45)
            plot.dots([step for step, _ in runs.values()], [value for _, value in runs.values()], faint, 4)
        steps, values = zip(*means, strict=True)
        plot.line(steps, values, colour, 1.4)
        plot.dots(steps, values, colour, 7)
        if best := _point(method.best(measure), measure):
            plot.dots([best[0]], [best[1]], colour, 17, "star")
        if current in runs:
            plot.dots([runs[current][0]], [runs[current][1]], colour, 9, outline=self.theme.text)
        return [*means, *runs.values()]

    def _slide(self, index: int) -> None:
        """The seed stays the same, where that step has it."""
        if (method := self._current()) and index < len(method.series):
            step, current = method.series[index], self.workspace.shown.result
            alike = (run for run in step.results if current and run.run.spec.place[1:] == current.run.spec.place[1:])
            self._turn_to(next(alike, step.representative))

    def _choose_best(self) -> None:
        if (method := self._current()) and (best := method.best(self.workspace.view.measure)).scores:
            review.review_run(self.workspace, best.representative.run.key)

    def _pick(self, x: float, y: float) -> None:
        clicked, measure = self.plot.position_of(x, y), self.workspace.view.measure
        results = (result for method in self._methods() for result in method.results)
        if points := {result: point for result in results if (point := _run_point(result, measure))}:
            self._turn_to(
                min(points, key=lambda run: (self.plot.position_of(*points[run]) - clicked).manhattanLength())
            )

    def _turn_to(self, result: RunResult) -> None:
        """Shows another run, and keeps the image, its zoom and the order of the images."""
        self.workspace.hold_image()
        review.choose_run(self.workspace, result.run.key)


def _best_text(method: Method, measure: str) -> str:
    best = method.best(measure)
    if best.score(measure) is None:
        return ""
    over = f" over {best.repeats_text}" if best.repeats_text else ""
    caution = " It was chosen on these same images." if len(method.checkpoints) > 1 else ""
    return f"Best of {method.name}: {best.checkpoint_text}, {best.text(measure)}{over}.{caution}"


def _point(checkpoint: Method, measure: str) -> tuple[float, float] | None:
    step, value = checkpoint.training_step, checkpoint.score(measure)
    return None if step is None or value is None else (step, value)


def _run_point(result: RunResult, measure: str) -> tuple[float, float] | None:
    step, value = result.run.spec.training_step, result.score(measure)
    return None if step is None or value is None else (step, value)
