"""The score against the step of training, with a slider that carries the picture through it."""

from itertools import compress

import numpy as np

from edgestudio.core.metrics.bootstrap import HEADLINE
from edgestudio.evaluation.edges.families import Series, series_of
from edgestudio.evaluation.edges.results import RunResult
from edgestudio.gui.widgets.basic import Line, button, column, row
from edgestudio.gui.widgets.fields import Choice, Slider
from edgestudio.gui.widgets.panel import Panel
from edgestudio.gui.widgets.plot import PickablePlot, enlarging_button
from edgestudio.render.colours import run_colour
from edgestudio.workspace.commands import review
from edgestudio.workspace.workspace import Workspace


class SeriesPlot(Panel):
    def __init__(self, workspace: Workspace, is_in_centre: bool = False) -> None:
        super().__init__(workspace)
        self.plot = PickablePlot("Step", "ODS", self._pick, height=130, zooms=True)
        self.slider = Slider(self._slide, 0)
        self.slider.setPageStep(1)
        self.measure = Choice(lambda measure: workspace.show(measure=measure), {key: key.upper() for key in HEADLINE})
        self.best, self.readout = button("Best", self._choose_best, "Turn to the best step", "small"), Line("muted")
        choosing = row(self.measure, self.slider, self.best, margin=3)
        saying = row(self.readout, enlarging_button(workspace, "series", is_in_centre), margin=3)
        layout = column(self.plot, choosing, saying, spacing=0)
        layout.setStretch(0, 1)
        self.setLayout(layout)

    def refresh(self) -> None:
        workspace, measure = self.workspace, self.workspace.view.measure
        all_series, current, result = self._all_series(), self._current(), workspace.shown.result
        self.measure.choose(measure)
        if current and result:
            members = current.members
            self.slider.present(members.index(result) if result in members else 0, len(members) - 1)
            best = current.best(measure)
            self.readout.setText(f"Best: {best.name}, {getattr(best.scores, measure):.3f}" if best else "")
        values = [[series.name, series.steps, str(series.values(measure))] for series in all_series]
        if self.is_new("plot", values, measure, result and result.name):
            self._draw(all_series, measure)

    def _all_series(self) -> list[Series]:
        return series_of(self.workspace.shown.visible_results)

    def _current(self) -> Series | None:
        visible, result = self._all_series(), self.workspace.shown.result
        return next((series for series in visible if result in series.members), visible[0] if visible else None)

    def _draw(self, all_series: list[Series], measure: str) -> None:
        plot, theme, workspace = self.plot, self.theme, self.workspace
        plot.clear()
        plot.name_axes("Step", measure.upper())
        plot.restyle(theme)
        colours = {series.name: run_colour(index) for index, series in enumerate(all_series)}
        plot.legend = colours if len(all_series) > 1 else {}
        points: list[tuple[float, float]] = []
        for series in all_series:
            training_steps, values = np.array(series.steps), np.array(series.values(measure))
            known = np.isfinite(values)
            points += zip(training_steps[known], values[known], strict=True)
            plot.line(training_steps[known], values[known], plot.legend.get(series.name, theme.muted), 1.4)
            members = zip(series.members, training_steps, values, strict=True)
            for member, training_step, value in compress(members, known):
                is_best, is_current = member is series.best(measure), member is workspace.shown.result
                outline = theme.text if is_current else None
                size = 17 if is_best else 10 if is_current else 7
                colour = workspace.shown.colour_of(member)
                plot.dots([training_step], [value], colour, size, "star" if is_best else "o", outline)
        if points:
            (first, low), (last, high) = np.min(points, axis=0), np.max(points, axis=0)
            across, up = max(last - first, 1) * 0.04, max(high - low, 0.002) * 0.12
            plot.set_whole((first - across, last + across), (low - up, high + up))

    def _slide(self, index: int) -> None:
        if (series := self._current()) and index < len(series.members):
            self._turn_to(series.members[index])

    def _choose_best(self) -> None:
        if (series := self._current()) and (best := series.best(self.workspace.view.measure)):
            review.review_run(self.workspace, best.run.key)

    def _pick(self, x: float, y: float) -> None:
        clicked, measure = self.plot.position_of(x, y), self.workspace.view.measure

        def distance(result: RunResult) -> float:
            position = self.plot.position_of(result.run.spec.training_step or 0, getattr(result.scores, measure))
            return (position - clicked).manhattanLength()

        members = (member for series in self._all_series() for member in series.members)
        if scored := [member for member in members if member.score(measure) is not None]:
            self._turn_to(min(scored, key=distance))

    def _turn_to(self, result: RunResult) -> None:
        """Shows another run, and keeps the image, its zoom and the order of the images."""
        self.workspace.hold_image()
        review.choose_run(self.workspace, result.run.key)
