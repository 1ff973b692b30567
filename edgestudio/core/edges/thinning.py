"""A map at every threshold, thinned, as the pixels that flip from one threshold to the next."""

from dataclasses import dataclass

import numpy as np

from edgestudio.core.maps import Shape, as_unit, full_scale, mask_of, pixels_of, shape_of
from edgestudio.core.stop import Stop


@dataclass(frozen=True)
class Flips:
    """Steps go from the highest threshold down. Thresholds that give the same binary map share a step."""

    shape: Shape
    pixels: np.ndarray  # those that are on at some step
    changes: np.ndarray  # i where pixels[i] arrives, ~i where it leaves
    starts: np.ndarray  # where each step's changes begin
    steps: np.ndarray  # the step of each threshold

    def on_at(self, step: int) -> np.ndarray:
        """Which of `pixels` are on."""
        changes = self.changes[: self.starts[step + 1]]
        on = np.zeros(len(self.pixels), bool)
        on[np.maximum(changes, ~changes)] = changes >= 0  # of repeated indices, numpy keeps the last
        return on

    def count(self, worth: np.ndarray | None = None) -> np.ndarray:
        """At each step, the number of pixels that are on, or the sum of their `worth`."""
        gains = np.where(self.changes >= 0, 1, -1)
        if worth is not None:
            gains *= worth[np.maximum(self.changes, ~self.changes)]
        return np.concatenate(([0], np.cumsum(gains)))[self.starts[1:]]


def threshold_and_thin(
    edge_map: np.ndarray, thresholds: np.ndarray, thinned: bool, ignore: np.ndarray | None, stop: Stop
) -> Flips:
    """A pixel is on where its value is at least the threshold. Ignored pixels are taken out after thinning."""
    from edgestudio.core.edges.kernels.thinning import find_flips

    pixels, levels = _levels(edge_map, thresholds)
    present = np.bincount(levels, minlength=len(thresholds) + 1) > 0
    step_of_level = np.cumsum(present[::-1])[::-1]  # step 0 is the empty map
    ignored = np.zeros(len(pixels), bool) if ignore is None else ignore.ravel()[pixels]
    step_count = int(step_of_level[0]) + 1
    shape = shape_of(edge_map)
    changes, starts = find_flips(shape, pixels, step_of_level[levels], ignored, step_count, thinned, stop.flag)
    stop.check()
    ever_on = np.zeros(len(pixels), bool)
    ever_on[np.maximum(changes, ~changes)] = True
    return Flips(shape, pixels[ever_on], renumbered(changes, np.cumsum(ever_on) - 1), starts, step_of_level[1:])


def renumbered(changes: np.ndarray, numbers: np.ndarray) -> np.ndarray:
    leaving = changes >> 31  # all ones for a pixel that leaves, so that xor is ~
    return numbers.astype(np.int32, copy=False)[changes ^ leaving] ^ leaving


def thin(mask: np.ndarray) -> np.ndarray:
    """Thins until stable, as MATLAB's `bwmorph(mask, 'thin', inf)` does."""
    flips = threshold_and_thin(np.multiply(mask, 255, dtype=np.uint8), np.array([0.5]), True, None, Stop())
    return mask_of(flips.pixels, flips.shape)


def _levels(edge_map: np.ndarray, thresholds: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The pixels that reach the lowest threshold, and how many thresholds each reaches. Compared in float64."""
    if edge_map.dtype.kind == "f":
        pixels = pixels_of(edge_map >= np.float64(thresholds[0]))
        return pixels, np.searchsorted(thresholds, edge_map.ravel()[pixels], side="right")
    table = np.searchsorted(thresholds, as_unit(np.arange(full_scale(edge_map) + 1, dtype=edge_map.dtype)), "right")
    pixels = pixels_of(edge_map >= np.count_nonzero(table == 0))
    return pixels, table[edge_map.ravel()[pixels]]
