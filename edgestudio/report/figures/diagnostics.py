"""The figures that only the report has."""

import numpy as np
from matplotlib.figure import Figure

from edgestudio.core.metrics.calibration import precision_by_value
from edgestudio.core.metrics.error_kinds import KINDS
from edgestudio.core.metrics.scores import best_indices, precision_recall_f
from edgestudio.evaluation.edges.results import EdgeEvaluation, RunResult
from edgestudio.render.colours import run_colour
from edgestudio.report.figures.plot import Plot, short


def kinds_figure(evaluation: EdgeEvaluation, names: list[str]) -> Plot:
    def draw(figure: Figure) -> None:
        figure.set_layout_engine("constrained")
        axes = figure.subplots()
        diagnosed = [
            (i, result.name, result.diagnosis)
            for i, result in enumerate(evaluation.results)
            if result.diagnosis and result.name in names
        ]
        width, bars = 0.8 / len(diagnosed), []
        for slot, (position, _, diagnosis) in enumerate(diagnosed):
            xs = np.arange(len(KINDS)) + (slot + 0.5) * width - 0.4
            gains = [cost.gain for cost in diagnosis.costs.values()]
            bars.append(axes.bar(xs, gains, width, color=run_colour(position)))
        axes.set_xticks(range(len(KINDS)), KINDS)
        axes.set_ylabel("Gain in F if mended")
        axes.grid(axis="y")
        labels = [short(name) for _, name, _ in diagnosed]
        axes.legend(bars, labels, loc="upper left", bbox_to_anchor=(1, 1), frameon=False)

    return Plot((7.5, 2.5), draw, "".join(names))


def calibration_figure(result: RunResult, position: int) -> Plot:
    def draw(figure: Figure) -> None:
        assert result.totals is not None
        grid, beta, colour = result.protocol.grid, result.protocol.beta, run_colour(position)
        figure.set_layout_engine("constrained")
        by_threshold, best, by_value = figure.subplots(1, 3)
        drawn = result.totals[:, 3] > 0
        curves = precision_recall_f(result.totals[drawn], beta)
        for values, style, name in zip(curves, ("--", ":", "-"), "PRF", strict=True):
            by_threshold.plot(grid[drawn], values, style, color=colour, label=name)
        by_threshold.legend(frameon=False, ncols=3, loc="best", columnspacing=0.8, handlelength=1.4, fontsize=8)
        by_threshold.set(xlabel="Threshold", ylim=(0, 1), title="P, R and F")
        best.hist(grid[best_indices(result.counts, beta)], np.linspace(0, 1, 21), color=colour)
        best.axvline(grid[result.best_index], color="#333333", linewidth=1)
        best.set(xlabel="Best threshold", title="Images, and the ODS threshold")
        by_value.plot([0, 1], [0, 1], color="#bbbbbb", linewidth=1)
        by_value.plot(*precision_by_value(result.totals, grid), "o-", color=colour, markersize=3)
        by_value.set(xlabel="Predicted value", ylim=(0, 1), title="Precision of the pixels added")
        for axes in (by_threshold, best, by_value):
            axes.set_xlim(0, 1)
            axes.grid()

    return Plot((7.5, 2.1), draw, "")
