"""One image opened for looking at: its pixels, and each run's matching at every threshold."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from edgestudio.core.edges.annotators import support
from edgestudio.core.edges.sweep import Frame, Sweep, prepare, sweep
from edgestudio.core.maps import Shape, pixels_of, shape_of
from edgestudio.core.metrics.error_kinds import Errors, classify, faint_pixels
from edgestudio.core.protocol import Protocol
from edgestudio.core.stop import Stop
from edgestudio.project.data.truth import Truth
from edgestudio.project.runs.maps import LoadedMap, MapSource


@dataclass(frozen=True, eq=False)
class RunInspection:
    protocol: Protocol
    raw: np.ndarray
    prepared: np.ndarray
    truth: Truth | None
    sweep: Sweep | None  # None without scored truth
    loaded: LoadedMap

    @property
    def shape(self) -> Shape:
        return shape_of(self.raw)

    @cached_property
    def counts(self) -> np.ndarray | None:
        return self.sweep.counts() if self.sweep else None

    def errors(self, frame: Frame, index: int) -> Errors:
        grid, ignore = self.protocol.grid, self.truth.ignore if self.truth else None
        return classify(frame, faint_pixels(self.prepared, grid[0], grid[index], ignore))


def inspect_run(
    source: MapSource, truth: Truth | None, protocol: Protocol, stop: Stop, photo_shape: Shape | None = None
) -> RunInspection:
    loaded = source.load(truth.shape if truth else photo_shape)
    raw, truth = loaded.values, truth.under(protocol).ignoring(loaded.no_data) if truth else None
    prepared = prepare(raw, protocol)
    swept = sweep(prepared, truth.maps, protocol, ignore=truth.ignore, stop=stop) if truth and truth.scored else None
    return RunInspection(protocol, raw, prepared, truth, swept, loaded)


def consensus_map(truth: Truth, protocol: Protocol) -> np.ndarray:
    """At each drawn pixel, how many of the scored annotators drew within the tolerance of it."""
    votes = np.zeros(truth.shape, np.uint8)
    if truth.scored:
        drawn = pixels_of(np.logical_or.reduce(truth.maps))
        votes.ravel()[drawn] = support(drawn, truth.maps, protocol.radius(truth.shape))
    return votes
