"""The few facts about a map that decide how its run is read. A few stray pixels change none that decides."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from edgestudio.core.maps import full_scale
from edgestudio.files.predictions import Prediction

_MOST_CLASSES = 64
_STRAYS = 16  # at each end of the range, or one pixel in ten thousand of a large map


@dataclass(frozen=True)
class MapFacts:
    shape: tuple[int, int]
    full_scale: int  # 1 unless the file is 8-bit or 16-bit unsigned
    lowest: float
    low: float  # the lowest value without the strays
    median: float
    high: float
    highest: float
    two_valued: bool
    lossy: bool
    nearly_binary: bool = False  # as a mask is after JPEG
    classes: tuple[int, ...] = ()  # where it looks like a map of class numbers
    is_softmax: bool = False

    @property
    def is_blank(self) -> bool:
        return self.low == self.high

    @property
    def on_black(self) -> "MapFacts":
        """The facts of a map whose background is known to be its dark part, however small."""
        return replace(self, median=self.low)


def facts_of(prediction: Prediction) -> MapFacts:
    whole, no_data = prediction.values, prediction.no_data
    values = whole if no_data is None or no_data.all() else whole[~no_data][None]
    sample = values.ravel()[:: values.size // 8000 * 2 + 1]
    ordered = np.sort(sample, kind="stable")
    median, tail = ordered[(len(sample) - 1) // 2], len(sample) // 200
    marked = int(np.count_nonzero(values != median))
    strays = min(max(_STRAYS, values.size // 10_000), max(marked // 20, 1), (values.size - 1) // 2)
    lowest, highest = values.min(), values.max()
    low, high = _inner_end(values, strays, ordered[tail], False), _inner_end(values, strays, ordered[-1 - tail], True)
    most_others = min(strays, marked // 8)
    return MapFacts(
        shape=(whole.shape[0], whole.shape[1]),
        full_scale=full_scale(values),
        lowest=float(lowest),
        low=float(low),
        median=float(median),
        high=float(high),
        highest=float(highest),
        two_valued=bool(low == high)
        or all(np.count_nonzero((part != low) & (part != high)) <= most_others for part in (sample, values)),
        lossy=prediction.lossy,
        nearly_binary=prediction.lossy and values.dtype == np.uint8 and _is_nearly_binary(values),
        classes=_classes(values, sample, float(high)),
        is_softmax=prediction.is_softmax,
    )


def _inner_end(values: np.ndarray, strays: int, guess: np.generic, is_top: bool) -> np.generic:
    """The value that follows the strays at one end. Only what lies beyond the guess is sorted, unless it is too far."""
    beyond = values[values > guess if is_top else values < guess]
    if len(beyond) <= strays < len(beyond) + np.count_nonzero(values == guess):
        return guess
    ordered = np.sort(beyond if len(beyond) > strays else values, axis=None)
    return ordered[-1 - strays if is_top else strays]


def _is_nearly_binary(values: np.ndarray) -> bool:
    """JPEG's ringing stays near black and white, where a soft map has every grey."""
    counts = np.bincount(values.ravel(), minlength=256)
    has_few_greys = counts[80:176].sum() <= 0.05 * min(counts[176:].sum(), counts[:80].sum())
    return bool(has_few_greys and (counts[200:].any() or not counts[32:].any()))


def _classes(values: np.ndarray, sample: np.ndarray, highest: float) -> tuple[int, ...]:
    """A faint map has few levels too, but more than a few classes are told from it by their level regions."""
    if not 0 <= sample.min() <= highest < _MOST_CLASSES or (sample != np.round(sample)).any():
        return ()
    if values.dtype == np.uint8:
        numbers = np.flatnonzero(cv2.calcHist([values], [0], None, [256], [0, 256]))
    else:
        numbers = np.unique(values)
    numbers = numbers[numbers <= highest]
    if (numbers != np.round(numbers)).any():
        return ()
    inside = values[:, 1:] != 0
    is_level = inside.any() and (values[:, 1:] == values[:, :-1])[inside].mean() > 0.9
    return tuple(numbers.astype(int).tolist()) if highest <= 5 or is_level else ()
