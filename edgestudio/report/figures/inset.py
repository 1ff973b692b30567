"""Where a plot's zoomed inset goes: where the user put it, or else where it covers the least."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.transforms import Bbox

from edgestudio.project.setups import PlotSetup
from edgestudio.report.figures.charts import Curve

_SIDES = (0.42, 0.36, 0.3, 0.25)  # of the axes; the largest that covers nothing is taken
_GAP = 0.02
_TICK_INCHES = 0.3, 0.16  # the room for its numbers, on the left and below


def inset_box(axes: Axes, curves: list[Curve], setup: PlotSetup) -> Bbox:
    """The inset's frame, in shares of the axes, which must already have their ranges and their legend."""
    ticks = np.array(_TICK_INCHES) * axes.figure.dpi / axes.bbox.size
    taken = _taken(axes, curves, setup)

    def best_of(side: float) -> tuple[int, Bbox]:
        """The frame of this size that covers the fewest points, and their number."""
        lefts, bottoms = (np.linspace(room + _GAP, 1 - side - _GAP, 16)[:, None] for room in ticks)
        in_columns = (taken[:, 0] > lefts - _GAP / 2 - ticks[0]) & (taken[:, 0] < lefts + side + _GAP / 2)
        in_rows = (taken[:, 1] > bottoms - _GAP / 2 - ticks[1]) & (taken[:, 1] < bottoms + side + _GAP / 2)
        covered = in_rows.astype(float) @ in_columns.T
        row, column = np.unravel_index(covered.argmin(), covered.shape)
        return int(covered.min()), Bbox.from_bounds(lefts[column, 0], bottoms[row, 0], side, side)

    _, best = min(map(best_of, _SIDES), key=lambda found: found[0])
    if setup.inset_at is None:
        return best
    centre = (axes.figure.transFigure + axes.transAxes.inverted()).transform(setup.inset_at)
    left, bottom = np.clip(centre - best.width / 2, ticks, 1 - best.width)
    return Bbox.from_bounds(left, bottom, *best.size)


def _taken(axes: Axes, curves: list[Curve], setup: PlotSetup) -> np.ndarray:
    """Points along the curves, and all over the legend and the zoomed part, in shares of the axes."""
    assert setup.inset is not None
    in_axes = axes.transAxes.inverted()
    boxes = [Bbox(np.transpose(setup.inset)).transformed(axes.transData)]
    boxes += [legend.get_window_extent()] if (legend := axes.get_legend()) else []
    parts = [np.stack(np.meshgrid(*np.linspace(box.min, box.max, 30).T), axis=-1).reshape(-1, 2) for box in boxes]
    for curve in (curve for curve in curves if len(curve.x)):
        points = axes.transData.transform(np.column_stack((curve.x, curve.y)))
        along = np.append(0, np.hypot(*np.diff(points, axis=0).T).cumsum())
        even = np.linspace(0, along[-1], 120)
        parts.append(np.column_stack([np.interp(even, along, values) for values in points.T]))
    return in_axes.transform(np.concatenate(parts))
