"""A chart's legend: inside the plot where the curves leave room, or else above it in columns, or beside it."""

from dataclasses import dataclass
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from edgestudio.project.setups import PlotSetup
from edgestudio.report.figures.charts import Chart, Curve
from edgestudio.report.figures.plot import short, text_inches

_MOST_LINES_INSIDE = 24
_MOST_CLASSES_INSIDE = 6  # the curves of classes run anywhere, so a long legend would hide some
_SHARE_ABOVE = 0.35  # of the figure's height, at most


@dataclass(frozen=True)
class Legend:
    chart: Chart
    curves: list[Curve]
    setup: PlotSetup
    size: float
    inches_beside: float = 0

    @property
    def inches_above(self) -> float:
        return (self._lines + 0.3) * self._line_inches if self.setup.legend and self._is_above else 0

    def draw(self, axes: Axes, handles: list[Artist]) -> None:
        """`handles` has one entry for each curve, and then one for the human point."""
        chart, setup, count = self.chart, self.setup, len(self.curves)
        named = count if count <= self._room else self._room - 1
        entries = [
            (curve.score, curve.name, handle, curve.is_ours)
            for curve, handle in zip(self.curves[:named], handles, strict=False)
        ]
        if chart.human and len(handles) > count:
            entries.insert(0, (chart.human[1].f, chart.human[0], handles[count], False))
        if not setup.order:
            entries.sort(key=lambda entry: -entry[0])
        rows = [(self._label(score, name), handle, is_ours) for score, name, handle, is_ours in entries]
        if named < count:
            rows.append((f"and {count - named} more", Line2D([], [], linestyle=""), False))
        if not rows:
            return
        legend = axes.legend(
            [handle for _, handle, _ in rows],
            [label for label, _, _ in rows],
            fontsize=self.size - 1,
            framealpha=0.95,
            labelspacing=0.25,
            handlelength=1.8,
            handletextpad=0.5,
            **self._place(),
        )
        for text, (_, _, is_ours) in zip(legend.get_texts(), rows, strict=True):
            text.set_fontweight("bold" if is_ours else "normal")

    def _label(self, score: float, name: str) -> str:
        before = f"[{self.chart.score_name}={score:.3f}] " if self.setup.legend_scores else ""
        beside = round((self.inches_beside - 0.4) / text_inches("x", self.size - 1.5)) - len(before)
        return before + short(name, beside if self.inches_beside else round(self.setup.width * 9))

    def _place(self) -> dict[str, Any]:
        if self.inches_beside:
            return {"loc": "upper left", "bbox_to_anchor": (1.04, 1), "borderaxespad": 0, "frameon": False}
        if self._is_above:
            corner = {"loc": "lower right", "bbox_to_anchor": (1, 1), "borderaxespad": 0}
            return corner | {"ncols": self._columns, "columnspacing": 0.8, "frameon": False}
        return {"loc": "lower left" if self.chart.beta else "center right" if self.setup.inset else "lower right"}

    @property
    def _is_above(self) -> bool:
        if self.inches_beside:
            return False
        return bool(self.chart.categories) or (self.chart.of_classes and len(self.curves) > _MOST_CLASSES_INSIDE)

    @property
    def _columns(self) -> int:
        if not self._is_above:
            return 1
        labels = (self._label(curve.score, curve.name) for curve in self.curves)
        longest = max((text_inches(label, self.size - 1) for label in labels), default=1)
        return max(int(self.setup.width / (longest + 0.3)), 1)

    @property
    def _line_inches(self) -> float:
        return 1.2 * self.size / 72

    @property
    def _room(self) -> int:
        """The number of curves that the legend has room for."""
        if self.inches_beside:
            return int(self.setup.height / self._line_inches) - 2
        if not self._is_above:
            return _MOST_LINES_INSIDE
        return self._columns * int(_SHARE_ABOVE * self.setup.height / self._line_inches)

    @property
    def _lines(self) -> int:
        return -(-min(len(self.curves), self._room) // self._columns)
