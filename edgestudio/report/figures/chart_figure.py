"""Draws a chart as it is set up. The margins are computed, since fitting them would double the time."""

import textwrap
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from edgestudio.core.metrics.curves import f_measure, iso_f_line
from edgestudio.core.metrics.scores import Point
from edgestudio.project.setups import PlotSetup
from edgestudio.render.colours import HUMAN
from edgestudio.report.figures.charts import Chart, Curve
from edgestudio.report.figures.inset import inset_box
from edgestudio.report.figures.legend import Legend
from edgestudio.report.figures.plot import Plot, Trace, short, text_inches

_FOOTER_SIZE = 5.5
_MOST_READOUTS = 300  # of a curve


def chart_figure(chart: Chart, setup: PlotSetup, legend_inches: float = 0) -> Plot:
    """With `legend_inches`, that much of the width is kept for a legend beside the plot."""
    curves = [curve for curve in chart.arranged(setup) if curve.shown]
    size = 9 if min(setup.width, setup.height) > 3.6 else 8.5 if legend_inches else 7.5
    size += setup.font == "serif"  # its letters are smaller
    categories = [_short_slice(name, round(setup.width * 8.5)) for name in chart.categories]
    legend = Legend(chart, curves, setup, size, legend_inches)

    def draw(figure: Figure) -> None:
        letters = round(setup.width / text_inches("x", _FOOTER_SIZE))
        footer = textwrap.wrap(chart.footer, letters)[: round(setup.height * 1.5)] if setup.footer else []
        figure.text(0.5, 0.005, "\n".join(footer), size=_FOOTER_SIZE, color="#666666", ha="center", va="bottom")
        label_size = size - bool(categories)
        widest = max(text_inches(name, label_size) for name in categories or ["0.000"[: 4 if chart.beta else 5]])
        left, bottom = widest + (1.9 if chart.y_title else 0.5) * size / 72, (3.2 * size + 7 * len(footer)) / 72
        top = 1 - (0.08 + legend.inches_above) / setup.height
        right = 1 - (0.13 + legend_inches) / setup.width
        figure.subplots_adjust(left / setup.width, bottom / setup.height, right, top)
        axes = figure.subplots()
        axes.set(xlabel=chart.x_title, ylabel=short(chart.y_title))
        axes.tick_params("y", labelsize=label_size)
        axes.grid(axis="x" if categories else "both")
        handles = _draw_slices(axes, curves, categories) if categories else _draw_curves(axes, chart, curves, setup)
        _set_ranges(axes, chart, setup)
        if setup.legend:
            legend.draw(axes, handles)
        if setup.inset and not categories:
            _draw_inset(axes, chart, curves, setup, size)

    words = "".join([*(curve.name for curve in curves), *categories, chart.y_title])
    return Plot((setup.width, setup.height), draw, words, setup.font, size)


def _short_slice(name: str, most: int) -> str:
    """Shortens a slice's attribute before its value, since a number with its middle cut out reads as another."""
    attribute, colon, value = name.partition(": ")
    return short(short(attribute, max(most - len(colon + value), 7)) + colon + value, most)


def _draw_curves(axes: Axes, chart: Chart, curves: list[Curve], setup: PlotSetup) -> list[Artist]:
    """Returns a handle for each curve, and then one for the human point."""
    if chart.beta:
        iso_lines = (iso_f_line(tenth / 10, chart.beta) for tenth in range(1, 10))
        lines = [np.pad(line, ((0, 0), (0, 1)), constant_values=np.nan) for line in iso_lines]
        axes.plot(*np.hstack(lines), color="#b9e0c4", linewidth=0.6, zorder=1)
    thin = 1.0 if min(setup.width, setup.height) <= 3.6 else 1.5
    handles: list[Artist] = []
    for index, curve in enumerate(curves):
        is_ours = curve.is_ours
        look: dict[str, Any] = {"color": curve.colour, "zorder": 4 if is_ours else 3 - index / len(curves)}
        marker = "o" if curve.has_markers else ""
        width = thin * (2 if is_ours else 1)
        handles += axes.plot(curve.x, curve.y, ls=curve.style, lw=width, marker=marker, ms=3 * thin, **look)
        axes.add_artist(_trace(chart, curve))
        if curve.spread is not None:
            axes.fill_between(curve.x, *curve.spread, color=curve.colour, alpha=0.18, linewidth=0)
        if curve.best is not None:
            axes.plot(curve.x[curve.best], curve.y[curve.best], "*", markersize=9 * thin, **look)
    if chart.human and setup.human:
        point = chart.human[1]
        handles += axes.plot(point.recall, point.precision, "o", color=HUMAN, markersize=4.5 * thin, zorder=5)
        axes.add_artist(Trace(chart.human[0], HUMAN, [point.recall], [point.precision], [str(point)]))
    return handles


def _trace(chart: Chart, curve: Curve) -> Trace:
    every = len(curve.x) // _MOST_READOUTS + 1
    points = zip(xs := curve.x[::every], ys := curve.y[::every], strict=True)
    if chart.beta:
        readouts = [str(Point(y, x, float(f_measure(y, x, chart.beta)))) for x, y in points]
    else:
        readouts = [f"{chart.x_title} {x:.12g}  {chart.y_title} {y:.3f}" for x, y in points]
    return Trace(curve.name, curve.colour, xs, ys, readouts)


def _draw_slices(axes: Axes, curves: list[Curve], categories: list[str]) -> list[Artist]:
    handles: list[Artist] = []
    for index, curve in enumerate(curves):
        assert curve.spread is not None
        y = curve.y + 0.7 * ((index + 0.5) / len(curves) - 0.5)
        axes.hlines(y, curve.spread[0], curve.spread[1], color=curve.colour, linewidth=0.9, linestyles=curve.style)
        handles += axes.plot(curve.x, y, "o", color=curve.colour, markersize=3)
        for name, x, row, low, high in zip(categories, curve.x, y, *curve.spread, strict=True):
            axes.add_artist(Trace(curve.name, curve.colour, [x], [row], [f"{name}  {x:.3f} [{low:.3f}, {high:.3f}]"]))
        axes.axvline(curve.score, color=curve.colour, linewidth=0.7, linestyle="dashed", zorder=1)
    for row in range(1, len(categories), 2):
        axes.axhspan(row - 0.5, row + 0.5, color="#f4f5f7", linewidth=0, zorder=0)
    axes.set_yticks(range(len(categories)), categories)
    axes.set_ylim(len(categories) - 0.5, -0.5)
    return handles


def _set_ranges(axes: Axes, chart: Chart, setup: PlotSetup) -> None:
    whole = (0.0, 1.0) if chart.beta else None
    if x_range := setup.x_range or whole:
        axes.set_xlim(x_range)
    axes.xaxis.set_major_locator(_ticks(setup.width * (1 if chart.categories else 2)))
    if not chart.categories:
        if y_range := setup.y_range or whole:
            axes.set_ylim(y_range)
        axes.yaxis.set_major_locator(_ticks(setup.height * 2))


def _ticks(most: float) -> MaxNLocator:
    return MaxNLocator(max(min(round(most), 10), 3), steps=[1, 2, 5, 10])


def _draw_inset(axes: Axes, chart: Chart, curves: list[Curve], setup: PlotSetup, size: float) -> None:
    assert setup.inset is not None
    inset = axes.inset_axes(inset_box(axes, curves, setup).bounds, xlim=setup.inset[0], ylim=setup.inset[1])
    _draw_curves(inset, chart, curves, setup)
    inset.tick_params(labelsize=size - 2, length=1.5, pad=1)
    inset.xaxis.set_major_locator(_ticks(3))
    inset.yaxis.set_major_locator(_ticks(3))
    (left, right), (low, high) = setup.inset
    axes.plot([left, right, right, left, left], [low, low, high, high, low], color="#333333", linewidth=0.6, zorder=6)
