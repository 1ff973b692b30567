"""Draws a chart as it is set up. The margins are computed, since fitting them would double the time."""

import textwrap
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from edgestudio.core.metrics.curves import iso_f_line
from edgestudio.project.setups import PlotSetup
from edgestudio.render.colours import HUMAN
from edgestudio.report.figures.charts import Chart, Curve
from edgestudio.report.figures.legend import Legend
from edgestudio.report.figures.plot import Plot, short, text_inches

_FOOTER_SIZE = 5.5
_INSET_SIDE = 0.42  # of the axes


def chart_figure(chart: Chart, setup: PlotSetup) -> Plot:
    curves = [curve for curve in chart.arranged(setup) if curve.shown]
    size = 9 if min(setup.width, setup.height) > 3.6 else 7.5
    size += setup.font == "serif"  # its letters are smaller
    categories = [_short_slice(name, round(setup.width * 7.5)) for name in chart.categories]
    legend = Legend(chart, curves, setup, size)

    def draw(figure: Figure) -> None:
        letters = round(setup.width / text_inches("x", _FOOTER_SIZE))
        footer = textwrap.wrap(chart.footer, letters)[: round(setup.height * 1.5)] if setup.footer else []
        figure.text(0.5, 0.005, "\n".join(footer), size=_FOOTER_SIZE, color="#666666", ha="center", va="bottom")
        widest = max(text_inches(name, size) for name in categories or ["0.000"[: 4 if chart.beta else 5]])
        left, bottom = widest + (1.9 if chart.y_title else 0.5) * size / 72, (3.2 * size + 7 * len(footer)) / 72
        top = 1 - (0.08 + legend.inches_above) / setup.height
        figure.subplots_adjust(left / setup.width, bottom / setup.height, 1 - 0.13 / setup.width, top)
        axes = figure.subplots()
        axes.set(xlabel=chart.x_title, ylabel=short(chart.y_title))
        axes.grid(axis="x" if categories else "both")
        handles = _draw_slices(axes, curves, categories) if categories else _draw_curves(axes, chart, curves, setup)
        _set_ranges(axes, chart, setup)
        if setup.inset and not categories:
            covered = 1.2 * legend.inches_inside / setup.height  # of the axes, which are less high than the figure
            _draw_inset(axes, chart, curves, setup, size, covered)
        if setup.legend:
            legend.draw(axes, handles)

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
        is_ours = curve.key == setup.ours
        look: dict[str, Any] = {"color": curve.colour, "zorder": 4 if is_ours else 3 - index / len(curves)}
        marker = "o" if curve.has_markers else ""
        width = thin * (2 if is_ours else 1)
        handles += axes.plot(curve.x, curve.y, ls=curve.style, lw=width, marker=marker, ms=3 * thin, **look)
        if curve.spread is not None:
            axes.fill_between(curve.x, *curve.spread, color=curve.colour, alpha=0.18, linewidth=0)
        if curve.best is not None:
            axes.plot(curve.x[curve.best], curve.y[curve.best], "*", markersize=9 * thin, **look)
    if chart.human and setup.human:
        point = chart.human[1]
        handles += axes.plot(point.recall, point.precision, "o", color=HUMAN, markersize=4.5 * thin, zorder=5)
    return handles


def _draw_slices(axes: Axes, curves: list[Curve], categories: list[str]) -> list[Artist]:
    handles: list[Artist] = []
    for index, curve in enumerate(curves):
        assert curve.spread is not None
        y = curve.y + 0.7 * ((index + 0.5) / len(curves) - 0.5)
        axes.hlines(y, curve.spread[0], curve.spread[1], color=curve.colour, linewidth=0.9, linestyles=curve.style)
        handles += axes.plot(curve.x, y, "o", color=curve.colour, markersize=3)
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


def _draw_inset(axes: Axes, chart: Chart, curves: list[Curve], setup: PlotSetup, size: float, legend: float) -> None:
    """PR curves leave the left of the plot free, above the `legend`'s share of it; a series leaves the lower right."""
    assert setup.inset is not None
    side = min(_INSET_SIDE, max(0.78 - legend, 0.25))
    corner = (0.11, min(legend + 0.11, 0.96 - side)) if chart.beta else (0.55, 0.1)
    inset = axes.inset_axes((*corner, _INSET_SIDE, side), xlim=setup.inset[0], ylim=setup.inset[1])
    _draw_curves(inset, chart, curves, setup)
    inset.tick_params(labelsize=size - 2, length=1.5, pad=1)
    inset.xaxis.set_major_locator(_ticks(3))
    inset.yaxis.set_major_locator(_ticks(3))
    (left, right), (low, high) = setup.inset
    axes.plot([left, right, right, left, left], [low, low, high, high, low], color="#333333", linewidth=0.6, zorder=6)
