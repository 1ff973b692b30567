"""Matching one map's flips with one set of truth pixels after another."""

import math
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from edgestudio.core.edges.thinning import Flips, renumbered
from edgestudio.core.maps import disc_half_widths, squared_reach
from edgestudio.core.messages import InputError
from edgestudio.core.stop import Stop

MAX_RADIUS = 5_000  # beyond it, a weight would not fit into the kernels' keys


class Disc(NamedTuple):
    """A pair weighs `top_weight` less its length in hundredths: so more pairs come first, shorter ones second."""

    reach: int
    squared_reach: int
    strip_shift: int  # a strip has 2**strip_shift rows
    top_weight: int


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
        self._disc, self._spans = _neighbourhood(radius)
        pixels, ranks, self._cells = self._sorted(flips.pixels, flips.shape)
        self.flips = Flips(flips.shape, pixels, renumbered(flips.changes, ranks), flips.starts, flips.steps)
        self._coordinates = _padded_coordinates(pixels, flips.shape[1])

    def match(self, truth: np.ndarray, stop: Stop, only_counts: bool = False) -> MatchHistory:
        """With `only_counts`, the result is any largest matching, and not the one with the shortest pairs."""
        from edgestudio.core.edges.kernels.counting import sweep_largest
        from edgestudio.core.edges.kernels.distance import sweep_distance
        from edgestudio.core.edges.kernels.one_to_one import sweep_one_to_one

        flips, first_truth = self.flips, self._coordinates.shape[1]
        truth, _, truth_cells = self._sorted(truth, flips.shape)
        ys, xs = np.concatenate((self._coordinates, _padded_coordinates(truth, flips.shape[1])), axis=1)
        cells = np.stack((self._cells, truth_cells + first_truth))
        problem = ys, xs, first_truth, cells, flips.shape, tuple(self._disc), self._spans, flips.changes, flips.starts
        duals = near_truth = None
        if self._kind != "one-to-one":
            log, log_starts, padded = sweep_distance(*problem, stop.flag)
            near_truth = padded[: len(flips.pixels)]
        elif only_counts:
            log, log_starts = sweep_largest(*problem, stop.flag)
        else:
            log, log_starts, padded = sweep_one_to_one(*problem, stop.flag)
            duals = np.concatenate((padded[: len(flips.pixels)], padded[first_truth:][: len(truth)]))
        stop.check()
        return MatchHistory(truth, log, log_starts, duals, near_truth)

    def _sorted(self, pixels: np.ndarray, shape: tuple[int, int]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        from edgestudio.core.edges.kernels.strips import sort_into_strips

        ranks, cells = sort_into_strips(pixels, shape, self._disc.strip_shift)
        ordered = np.empty_like(pixels)
        ordered[ranks] = pixels
        return ordered, ranks, cells


def crowding(truth: np.ndarray, shape: tuple[int, int], radius: float) -> int:
    """About how many pairs of truth pixels lie within reach of each other. Weights take time in step with it."""
    side = max(round(2 * radius), 1)
    ys, xs = np.divmod(truth, shape[1])
    counts = np.unique(ys // side * shape[1] + xs // side, return_counts=True)[1]
    return int(counts @ counts)


def _padded_coordinates(pixels: np.ndarray, width: int) -> np.ndarray:
    from edgestudio.core.edges.kernels.lanes import LANES
    from edgestudio.core.edges.kernels.strips import FAR

    coordinates = np.full((2, -(-len(pixels) // LANES) * LANES), -FAR, np.int32)
    np.divmod(pixels.astype(np.int32), np.int32(width), out=tuple(coordinates[:, : len(pixels)]))
    return coordinates


@lru_cache(maxsize=16)
def _neighbourhood(radius: float) -> tuple[Disc, np.ndarray]:
    """The disc, and its half width in a strip of rows, for each offset of the strip's last row from the disc's top."""
    if radius > MAX_RADIUS:
        raise InputError(
            f"The tolerance is {radius:.0f} px here, over the limit of {MAX_RADIUS:,}. Give a smaller one."
        )
    half_widths = disc_half_widths(radius)
    reach = len(half_widths) - 1
    shift = max(3, round(math.log2(reach + 1) * 0.9))
    rows = np.pad(np.concatenate((half_widths[:0:-1], half_widths)), (1 << shift) - 1)
    spans = np.lib.stride_tricks.sliding_window_view(rows, 1 << shift).max(axis=1)
    return Disc(reach, squared_reach(radius), shift, max(math.ceil(10000 * radius), 1)), spans.astype(np.int32)
