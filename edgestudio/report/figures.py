"""Figures for papers and reports. Each is a function that draws on a matplotlib figure."""

import io
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from edgestudio.core.metrics.boxes import BoxScores
from edgestudio.core.metrics.calibration import precision_by_value
from edgestudio.core.metrics.curves import iso_f_line
from edgestudio.core.metrics.error_kinds import KINDS
from edgestudio.core.metrics.scores import best_indices, precision_recall_f
from edgestudio.evaluation.results import Evaluation, RunResult
from edgestudio.render.colours import HUMAN, run_colour
from edgestudio.report.fonts import font_families
from edgestudio.report.pictures import Picture

_STYLE: dict[Any, Any] = {
    "font.size": 9,
    "text.parse_math": False,
    "text.usetex": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "edgestudio",
    "pdf.fonttype": 42,
    "axes.edgecolor": "#666666",
    "axes.titlesize": 9,
    "grid.color": "#e8e8e8",
    "axes.axisbelow": True,
}


@dataclass(frozen=True)
class Plot:
    inches: tuple[float, float]
    draw: Callable[[Figure], None]
    text: str  # the user's words in it, for which fonts are needed

    def rendered(self, form: str, dpi: int = 200) -> bytes:
        """`form` is svg, pdf or png."""
        content = io.BytesIO()
        with matplotlib.rc_context(_STYLE | {"font.family": [*font_families(self.text), "sans-serif"]}):
            figure = Figure(self.inches, layout="constrained")
            self.draw(figure)
            with warnings.catch_warnings():
                warnings.filterwarnings("ignore", "Glyph")  # no font here has it; SVG keeps the character even so
                figure.savefig(content, format=form, dpi=dpi, metadata={"Date": None} if form == "svg" else None)
        return content.getvalue()


def pr_figure(evaluation: Evaluation) -> Plot:
    def draw(figure: Figure) -> None:
        axes = _pr_axes(figure, evaluation.protocol.beta)
        entries = []
        for position, result in enumerate(evaluation.results):
            if scores := result.scores:
                marker = "o" if result.run.binary else ""
                (line,) = axes.plot(*result.curve(), color=run_colour(position), linewidth=2, marker=marker)
                entries.append((scores.ods, result.name + " *" * bool(result.notes), line))
        for position, curve in enumerate(evaluation.project.curves, len(evaluation.results)):
            (line,) = axes.plot(*curve.points(), "--", color=run_colour(position), linewidth=1.3)
            entries.append((curve.ods, f"{curve.name} (imported)", line))
        if agreement := evaluation.agreement:
            human = agreement.overall
            (dot,) = axes.plot(human.recall, human.precision, "o", color=HUMAN, markersize=7, zorder=5)
            entries.append((human.f, "Simulated annotators" if agreement.is_simulated else "Human", dot))
        _legend(axes, "F", entries)
        codes = dict.fromkeys(note.code for result in evaluation.ranked for note in result.notes)
        caption = f"{evaluation.data_text}. {evaluation.protocol_text}."
        caption += f" * Notes: {', '.join(codes)}." if codes else ""
        figure.supxlabel(caption, fontsize=6, color="#666666", wrap=True)

    return Plot((5.2, 5.4), draw, _names(evaluation))


def box_figure(scores: BoxScores, names: dict[int | str, str]) -> Plot:
    def draw(figure: Figure) -> None:
        axes = _pr_axes(figure, 1)
        measured = [(names[category], one) for category, one in scores.classes.items() if one.ap_area is not None]
        entries = [
            (one.ap_area or 0, name, axes.plot(one.recall, one.precision, color=run_colour(i), clip_on=False)[0])
            for i, (name, one) in enumerate(measured)
        ]
        _legend(axes, "AP", entries)
        axes.set_title(f"VOC mAP {scores.map_area:.3f} at IoU {scores.iou:g}")

    return Plot((5.2, 5.3), draw, "".join(names.values()))


def kinds_figure(evaluation: Evaluation) -> Plot:
    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        diagnosed = [(i, one.name, one.diagnosis) for i, one in enumerate(evaluation.results) if one.diagnosis]
        width, bars = 0.8 / len(diagnosed), []
        for slot, (position, _, diagnosis) in enumerate(diagnosed):
            places = np.arange(len(KINDS)) + (slot + 0.5) * width - 0.4
            bars.append(
                axes.bar(places, [cost.gain for cost in diagnosis.costs.values()], width, color=run_colour(position))
            )
        axes.set_xticks(range(len(KINDS)), KINDS)
        axes.set_ylabel("Gain in F if mended")
        axes.grid(axis="y")
        labels = [_short(name) for _, name, _ in diagnosed]
        axes.legend(bars, labels, loc="upper left", bbox_to_anchor=(1, 1), frameon=False)

    return Plot((7.5, 2.5), draw, _names(evaluation))


def calibration_figure(result: RunResult, position: int) -> Plot:
    def draw(figure: Figure) -> None:
        assert result.totals is not None
        grid, beta, colour = result.protocol.grid, result.protocol.beta, run_colour(position)
        by_threshold, best, by_value = figure.subplots(1, 3)
        drawn = result.totals[:, 3] > 0
        for values, style, name in zip(
            precision_recall_f(result.totals[drawn], beta), ("--", ":", "-"), "PRF", strict=True
        ):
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


def strip_figure(rows: Sequence[Sequence[Picture]]) -> Plot:
    """A row for each image, with the captions of the fullest row as the column heads."""
    columns = max(rows, key=len)
    shapes = [row[0].pixels.shape[0] / row[0].pixels.shape[1] for row in rows]

    def draw(figure: Figure) -> None:
        grid = figure.subplots(len(rows), len(columns), squeeze=False, height_ratios=shapes)
        for row, cells in zip(rows, grid, strict=True):
            for axes in cells[: len(cells) - len(row)]:
                axes.set_axis_off()
            for picture, axes in zip(row, cells[len(cells) - len(row) :], strict=True):
                axes.imshow(picture.pixels[..., ::-1], interpolation="none")
                axes.set(xticks=[], yticks=[])
        for picture, axes in zip(columns, grid[0], strict=True):
            axes.set_title(_short(picture.caption, 28))

    return Plot(
        (2.5 * len(columns), 2.42 * sum(shapes) + 0.08 * len(rows) + 0.25), draw, "".join(p.caption for p in columns)
    )


def _pr_axes(figure: Figure, beta: float) -> Axes:
    axes = figure.subplots()
    for tenth in range(1, 10):
        axes.plot(*iso_f_line(tenth / 10, beta), color="#b9e0c4", linewidth=0.7, zorder=1)
    ticks = np.linspace(0, 1, 11)
    axes.set(xlim=(0, 1), ylim=(0, 1), xticks=ticks, yticks=ticks, xlabel="Recall", ylabel="Precision", aspect="equal")
    axes.grid()
    return axes


def _legend(axes: Axes, measure: str, entries: list[tuple[float, str, Any]]) -> None:
    entries = sorted(entries, key=lambda entry: -entry[0])[:24]
    labels = [f"[{measure}={value:.3f}] {_short(name)}" for value, name, _ in entries]
    axes.legend([handle for *_, handle in entries], labels, loc="lower left", fontsize=8, framealpha=0.95)


def _short(name: str, most: int = 44) -> str:
    name = "".join(character if character.isprintable() else " " for character in name)
    return name if len(name) <= most else f"{name[: most // 2]}…{name[-most // 2 + 1 :]}"


def _names(evaluation: Evaluation) -> str:
    return "".join([one.name for one in evaluation.results] + [one.name for one in evaluation.project.curves])
