"""How a figure is spread over the images, for the window and the report."""

from dataclasses import dataclass

import numpy as np

from edgestudio.evaluation.measuring.results import Measurements
from edgestudio.project.measuring import Limit

_BINS = 20
_SAME = 1e-9  # values that differ by a smaller share get a single bar


@dataclass(frozen=True, eq=False)
class Histogram:
    counts: np.ndarray
    edges: np.ndarray
    is_allowed: np.ndarray  # for each bin
    limits: list[float]  # where they are drawn


def histogram_of(measurements: Measurements, figure: str) -> Histogram:
    """Every limit lies on the edge of a bin, so that no bar mixes values that pass with values that fail."""
    limits = [limit for limit in measurements.limits if limit.figure == figure]
    values = _diameters(measurements, limits) if figure == "diameter" else measurements.values(figure)
    # A value on a limit keeps to it. Whole counts have their limit drawn between two bars.
    if figure == "count":
        places = [np.floor(limit.value) + 0.5 if limit.is_upper else np.ceil(limit.value) - 0.5 for limit in limits]
    else:
        places = [np.nextafter(limit.value, np.inf) if limit.is_upper else limit.value for limit in limits]
    spanned = np.append(values, places) if len(values) or places else np.zeros(1)
    is_spread = np.ptp(spanned) > _SAME * max(spanned.max(), _SAME)
    step = (np.ptp(spanned) if is_spread else spanned.max() / 10 if spanned.max() > _SAME else 1) / _BINS
    step, anchor = (np.ceil(step), [*places, 0.5][0]) if figure == "count" else (step, [*places, spanned.min()][0])
    first, last = np.floor((np.array([spanned.min(), spanned.max()]) - anchor) / step)
    edges = anchor + step * np.arange(first - 1, last + 3)
    if anchor >= step:  # an edge that rounding lifts over 0 would leave the zeros in a bar below it
        edges[np.abs(edges) < _SAME * step] = 0
    edges = np.union1d(edges, places)
    is_allowed = np.ones(len(edges) - 1, bool)
    for limit, place in zip(limits, places, strict=True):
        is_allowed &= edges[1:] <= place if limit.is_upper else edges[:-1] >= place
    return Histogram(np.histogram(values, edges)[0], edges, is_allowed, [float(place) for place in places])


def _diameters(measurements: Measurements, limits: list[Limit]) -> np.ndarray:
    """Each round object counts once: at its diameter, or at the size across by which it breaks a limit."""
    values = []
    for line in (line for measured in measurements.images.values() for line in measured.lines if line.diameter):
        sizes = filter(None, (line.diameter_min, line.diameter_max))
        values.append(next((size for size in sizes if not all(each.allows(size) for each in limits)), line.diameter))
    return np.array(values, float)
