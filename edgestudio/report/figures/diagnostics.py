"""The figures that only the report has."""

import numpy as np
from matplotlib.figure import Figure

from edgestudio.core.metrics.calibration import precision_by_value
from edgestudio.core.metrics.scores import best_indices, precision_recall_f
from edgestudio.evaluation.edges.results import RunResult
from edgestudio.report.figures.plot import Plot, Trace, short


def kinds_figure(names: list[str], colours: list[str], gains: list[dict[str, float]]) -> Plot:
    """A bar for each kind of error and each method."""

    def draw(figure: Figure) -> None:
        figure.subplots_adjust(0.1, 0.115, 0.99, 0.87)
        axes, width, bars = figure.subplots(), 0.8 / max(len(names), 2), []
        for slot, (name, colour, by_kind) in enumerate(zip(names, colours, gains, strict=True)):
            xs = np.arange(len(by_kind)) + (slot - (len(names) - 1) / 2) * width
            bars.append(axes.bar(xs, list(by_kind.values()), width, color=colour))
            for x, (kind, gain) in zip(xs, by_kind.items(), strict=True):
                axes.add_artist(Trace(name, colour, [x], [gain], [f"{kind}  {gain:+z.3f}"]))
        axes.set_xticks(range(len(gains[0])), list(gains[0]))
        axes.set_ylabel("Gain if fixed")
        axes.grid(axis="y")
        labels = [short(name) for name in names]
        axes.legend(bars, labels, loc="lower right", bbox_to_anchor=(1, 1), ncols=2, borderaxespad=0, frameon=False)

    return Plot((7.5, 2.2), draw, "".join(names))


def calibration_figure(result: RunResult, colour: str) -> Plot:
    def draw(figure: Figure) -> None:
        assert result.totals is not None
        grid, beta = result.protocol.grid, result.protocol.beta
        figure.subplots_adjust(0.045, 0.2, 0.982, 0.89, wspace=0.24)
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
