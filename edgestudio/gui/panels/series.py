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
        self.measure = Choice(lambda measure: workspace.show(measure=measure), {one: one.upper() for one in HEADLINE})
        self.best, self.readout = button("Best", self._choose_best, "Turn to the best step", "small"), Line("muted")
        choosing = row(self.measure, self.slider, self.best, margin=3)
        saying = row(self.readout, enlarging_button(workspace, "series", is_in_centre), margin=3)
        layout = column(self.plot, choosing, saying, spacing=0)
        layout.setStretch(0, 1)
        self.setLayout(layout)

    def refresh(self) -> None:
        workspace, measure = self.workspace, self.workspace.view.measure
        every, current, result = self._every(), self._current(), workspace.shown.result
        self.measure.choose(measure)
        if current and result:
            self.slider.present(
                current.members.index(result) if result in current.members else 0, len(current.members) - 1
            )
            best = current.best(measure)
            self.readout.setText(f"Best: {best.name}, {getattr(best.scores, measure):.3f}" if best else "")
        values = [[one.name, one.steps, str(one.values(measure))] for one in every]
        if self.is_new("plot", values, measure, result and result.name):
            self._draw(every, measure)

    def _every(self) -> list[Series]:
        workspace = self.workspace
        return series_of(workspace.shown.visible_results)

    def _current(self) -> Series | None:
        every = self._every()
        return next((one for one in every if self.workspace.shown.result in one.members), every[0] if every else None)

    def _draw(self, every: list[Series], measure: str) -> None:
        plot, theme, workspace = self.plot, self.theme, self.workspace
        plot.clear()
        plot.name_axes("Step", measure.upper())
        plot.restyle(theme)
        plot.legend = {one.name: run_colour(place) for place, one in enumerate(every)} if len(every) > 1 else {}
        points: list[tuple[float, float]] = []
        for series in every:
            steps, values = np.array(series.steps), np.array(series.values(measure))
            known = np.isfinite(values)
            points += zip(steps[known], values[known], strict=True)
            plot.line(steps[known], values[known], plot.legend.get(series.name, theme.muted), 1.4)
            for member, step, value in compress(zip(series.members, steps, values, strict=True), known):
                is_best, is_current = member is series.best(measure), member is workspace.shown.result
                outline = theme.text if is_current else None
                size = 17 if is_best else 10 if is_current else 7
                plot.dots([step], [value], workspace.shown.colour_of(member), size, "star" if is_best else "o", outline)
        if points:
            (first, low), (last, high) = np.min(points, axis=0), np.max(points, axis=0)
            across, up = max(last - first, 1) * 0.04, max(high - low, 0.002) * 0.12
            plot.set_whole((first - across, last + across), (low - up, high + up))

    def _slide(self, place: int) -> None:
        if (series := self._current()) and place < len(series.members):
            self._turn_to(series.members[place])

    def _choose_best(self) -> None:
        if (series := self._current()) and (best := series.best(self.workspace.view.measure)):
            review.review_run(self.workspace, best.run.key)

    def _pick(self, x: float, y: float) -> None:
        clicked, measure = self.plot.position_of(x, y), self.workspace.view.measure

        def distance(result: RunResult) -> float:
            place = self.plot.position_of(result.run.spec.training_step or 0, getattr(result.scores, measure))
            return (place - clicked).manhattanLength()

        if scored := [one for series in self._every() for one in series.members if one.scores]:
            self._turn_to(min(scored, key=distance))

    def _turn_to(self, result: RunResult) -> None:
        """The image, its zoom and the order stay."""
        self.workspace.hold_image()
        review.choose_run(self.workspace, result.run.key)
