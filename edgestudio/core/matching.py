"""Matching one map's flips with one set of truth pixels after another."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from edgestudio.core.maps import disc_half_widths
from edgestudio.core.stop import Stop
from edgestudio.core.thinning import Flips, renumbered


@dataclass(frozen=True)
class MatchHistory:
    """One layer of truth, and the mate of each of its pixels at every step."""

    truth: np.ndarray
    log: np.ndarray  # rows of (index into `truth`, index into the flips' pixels or −1)
    log_starts: np.ndarray
    duals: np.ndarray | None  # one-to-one: of the predicted pixels, then the truth's, after the last step
    near_truth: np.ndarray | None  # distance: the predicted pixels that count as matched whenever they are on

    def mates_at(self, step: int) -> np.ndarray:
        entries = self.log[: self.log_starts[step + 1]]
        mates = np.full(len(self.truth), -1, np.int32)
        mates[entries[:, 0]] = entries[:, 1]  # of repeated indices, numpy keeps the last
        return mates


class Matcher:
    """Holds what the layers of one image share. Its `flips` are the given ones, with the pixels in its own order."""

    def __init__(self, flips: Flips, radius: float, kind: str) -> None:
        self._kind = kind
        self._shift, self._weights, self._spans = _neighbourhood(radius, max(flips.shape))
        pixels, ranks, self._cells = self._sorted(flips.pixels, flips.shape)
        self.flips = Flips(flips.shape, pixels, renumbered(flips.changes, ranks), flips.starts, flips.steps)
        self._places = np.divmod(pixels.astype(np.int32), np.int32(flips.shape[1]))

    def match(self, truth: np.ndarray, stop: Stop) -> MatchHistory:
        from edgestudio.core.kernels.matching import sweep_distance, sweep_one_to_one

        flips = self.flips
        truth, _, truth_cells = self._sorted(truth, flips.shape)
        truth_places = np.divmod(truth.astype(np.int32), np.int32(flips.shape[1]))
        ys, xs = np.concatenate((self._places, truth_places), axis=1)
        one_to_one = self._kind == "one-to-one"
        log, log_starts, extra = (sweep_one_to_one if one_to_one else sweep_distance)(
            ys,
            xs,
            len(flips.pixels),
            np.stack((self._cells, truth_cells)),
            flips.shape,
            self._shift,
            self._weights,
            self._spans,
            flips.changes,
            flips.starts,
            stop.flag,
        )
        stop.check()
        return MatchHistory(truth, log, log_starts, extra if one_to_one else None, None if one_to_one else extra)

    def _sorted(self, pixels: np.ndarray, shape: tuple[int, int]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        from edgestudio.core.kernels.matching import sort_into_strips

        ranks, cells = sort_into_strips(pixels, shape, self._shift)
        ordered = np.empty_like(pixels)
        ordered[ranks] = pixels
        return ordered, ranks, cells


@lru_cache(maxsize=16)
def _neighbourhood(radius: float, longer_side: int) -> tuple[int, np.ndarray, np.ndarray]:
    """The height of a strip as a power of two, the weight of each offset, and the disc's half width in each strip.

    The weights put the number of pairs first and their length second, on the Berkeley benchmark's scale.
    """
    from edgestudio.core.kernels.matching import FAR

    half_widths = np.minimum(disc_half_widths(radius)[:longer_side], longer_side - 1)
    reach = len(half_widths) - 1
    shift = max(2, round(math.log2(reach + 1) * 0.75))
    strip = 1 << shift
    rows = np.abs(np.arange(-reach - strip + 1, reach + strip))
    half_width_of_row = np.concatenate((half_widths, np.full(strip, -1)))[rows]
    columns = np.abs(np.arange(-reach, reach + 1))
    weights = np.maximum(math.ceil(10000 * radius) - np.rint(100 * np.hypot(rows[:, None], columns)), 1)
    weights[columns > half_width_of_row[:, None]] = -FAR
    spans = np.lib.stride_tricks.sliding_window_view(half_width_of_row, strip).max(axis=1)
    return shift, weights.astype(np.int32), spans.astype(np.int32)
