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
from edgestudio.report.figures.plot import Plot, short, text_inches

MOST_IN_LEGEND = 24
_FOOTER_SIZE = 5.5
_INSET_SIDE = 0.42  # of the axes


def chart_figure(chart: Chart, setup: PlotSetup) -> Plot:
    curves = [curve for curve in chart.arranged(setup) if curve.shown]
    size = 9 if min(setup.width, setup.height) > 3.6 else 7.5
    size += setup.font == "serif"  # its letters are smaller
    categories = [short(name, round(setup.width * 7.5)) for name in chart.categories]

    def draw(figure: Figure) -> None:
        letters = round(setup.width / text_inches("x", _FOOTER_SIZE))
        footer = textwrap.wrap(chart.footer, letters)[: round(setup.height * 1.5)] if setup.footer else []
        figure.text(0.5, 0.005, "\n".join(footer), size=_FOOTER_SIZE, color="#666666", ha="center", va="bottom")
        widest = max(text_inches(name, size) for name in categories or ["0.000"[: 4 if chart.beta else 5]])
        left, bottom = widest + (1.9 if chart.y_title else 0.5) * size / 72, (3.2 * size + 7 * len(footer)) / 72
        above = 0.08 + (_legend_lines(curves, setup, size) * 1.4 * size / 72 if categories and setup.legend else 0)
        figure.subplots_adjust(
            left / setup.width, bottom / setup.height, 1 - 0.13 / setup.width, 1 - above / setup.height
        )
        axes = figure.subplots()
        axes.set(xlabel=chart.x_title, ylabel=short(chart.y_title))
        axes.grid(axis="x" if categories else "both")
        handles = _draw_slices(axes, curves, categories) if categories else _draw_curves(axes, chart, curves, setup)
        _set_ranges(axes, chart, setup)
        if setup.inset and not categories:
            _draw_inset(axes, chart, curves, setup, size)
        if setup.legend:
            _draw_legend(axes, chart, list(zip(curves, handles, strict=False)), handles[len(curves) :], setup, size)

    words = "".join([*(curve.name for curve in curves), *categories, chart.y_title])
    return Plot((setup.width, setup.height), draw, words, setup.font, size)


def _draw_curves(axes: Axes, chart: Chart, curves: list[Curve], setup: PlotSetup) -> list[Artist]:
    """Returns a handle for each curve, and then one for the human point."""
    if chart.beta:
        lines = [
            np.pad(iso_f_line(tenth / 10, chart.beta), ((0, 0), (0, 1)), constant_values=np.nan)
            for tenth in range(1, 10)
        ]
        axes.plot(*np.hstack(lines), color="#b9e0c4", linewidth=0.6, zorder=1)
    thin = 1.0 if min(setup.width, setup.height) <= 3.6 else 1.5
    handles: list[Artist] = []
    for place, curve in enumerate(curves):
        is_ours = curve.key == setup.ours
        look: dict[str, Any] = {"color": curve.colour, "zorder": 4 if is_ours else 3 - place / len(curves)}
        marker = "o" if curve.has_markers else ""
        width = thin * (2 if is_ours else 1)
        handles += axes.plot(
            curve.x, curve.y, linestyle=curve.style, linewidth=width, marker=marker, ms=3 * thin, **look
        )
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
    for place, curve in enumerate(curves):
        assert curve.spread is not None
        y = curve.y + 0.7 * ((place + 0.5) / len(curves) - 0.5)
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


def _draw_inset(axes: Axes, chart: Chart, curves: list[Curve], setup: PlotSetup, size: float) -> None:
    """PR curves leave the left of the plot free, above the legend; a series leaves the lower right."""
    assert setup.inset is not None
    legend = (len(curves[:MOST_IN_LEGEND]) + 1) * 1.2 * size / 72 / setup.height * 1.2 if setup.legend else 0
    side = min(_INSET_SIDE, max(0.78 - legend, 0.25))
    corner = (0.11, min(legend + 0.11, 0.96 - side)) if chart.beta else (0.55, 0.1)
    inset = axes.inset_axes((*corner, _INSET_SIDE, side), xlim=setup.inset[0], ylim=setup.inset[1])
    _draw_curves(inset, chart, curves, setup)
    inset.tick_params(labelsize=size - 2, length=1.5, pad=1)
    inset.xaxis.set_major_locator(_ticks(3))
    inset.yaxis.set_major_locator(_ticks(3))
    (left, right), (low, high) = setup.inset
    axes.plot([left, right, right, left, left], [low, low, high, high, low], color="#333333", linewidth=0.6, zorder=6)


def _legend_lines(curves: list[Curve], setup: PlotSetup, size: float) -> int:
    return -(-len(curves[:MOST_IN_LEGEND]) // _legend_columns(curves, setup, size))


def _legend_columns(curves: list[Curve], setup: PlotSetup, size: float) -> int:
    longest = max((text_inches(short(curve.name), size) for curve in curves), default=1)
    return max(int(setup.width / (longest + 0.35 + 0.8 * setup.legend_scores)), 1)


def _draw_legend(
    axes: Axes, chart: Chart, drawn: list[tuple[Curve, Artist]], human: list[Artist], setup: PlotSetup, size: float
) -> None:
    entries = [(curve.score, curve.name, handle, curve.key == setup.ours) for curve, handle in drawn[:MOST_IN_LEGEND]]
    if chart.human and human:
        entries.insert(0, (chart.human[1].f, chart.human[0], human[0], False))
    if not entries:
        return
    if not setup.order:
        entries.sort(key=lambda entry: -entry[0])
    labels = [
        f"[{chart.score_name}={score:.3f}] " * setup.legend_scores + short(name, round(setup.width * 9))
        for score, name, _, _ in entries
    ]
    place: dict[str, Any] = {"loc": "lower left" if chart.beta else "center right" if setup.inset else "lower right"}
    if chart.categories:
        columns = _legend_columns([curve for curve, _ in drawn], setup, size)
        place = {"loc": "lower right", "bbox_to_anchor": (1, 1), "ncols": columns, "frameon": False, "borderaxespad": 0}
    legend = axes.legend(
        [entry[2] for entry in entries],
        labels,
        fontsize=size - 1,
        framealpha=0.95,
        labelspacing=0.25,
        handlelength=1.8,
        handletextpad=0.5,
        title=f"and {len(drawn) - MOST_IN_LEGEND} more" if len(drawn) > MOST_IN_LEGEND else None,
        **place,
    )
    for text, entry in zip(legend.get_texts(), entries, strict=True):
        text.set_fontweight("bold" if entry[3] else "normal")
