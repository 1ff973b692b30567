"""One image at every threshold. The counts and the picture come from the same matching, so they cannot disagree."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from edgestudio.core.edges.annotators import truth_layers
from edgestudio.core.edges.matching import Matcher, MatchHistory, crowding
from edgestudio.core.edges.nms import apply_nms
from edgestudio.core.edges.thinning import Flips, threshold_and_thin
from edgestudio.core.maps import Shape, shape_of
from edgestudio.core.protocol import Protocol
from edgestudio.core.stop import OWN_CORES, Stop, side_by_side

MOST_WEIGHED = 200_000  # beyond this crowding, a layer that is judged by itself is matched without weights


@dataclass(frozen=True)
class TruthLayer:
    """The truth that is matched in one go."""

    pixels: np.ndarray
    is_weighed: bool


@dataclass(frozen=True)
class Judgement:
    """The predicted pixels against the layers that judge them together: all of them, or one under the rule `each`."""

    predicted: np.ndarray
    hit: np.ndarray  # for each predicted pixel
    truth: np.ndarray  # a pixel stands once for each layer that holds it
    mates: np.ndarray  # for each truth pixel, the pixel that it is matched with, or −1

    @property
    def counts(self) -> np.ndarray:
        return np.array([np.sum(self.mates >= 0), len(self.truth), np.sum(self.hit), len(self.predicted)])


@dataclass(frozen=True)
class Frame:
    """The matched and the unmatched pixels at one threshold."""

    shape: Shape
    radius: float
    layers: int
    judgements: tuple[Judgement, ...]

    @property
    def counts(self) -> np.ndarray:
        return np.sum([judgement.counts for judgement in self.judgements], axis=0)


@dataclass(frozen=True)
class Sweep:
    flips: Flips
    radius: float
    juries: tuple[tuple[MatchHistory, ...], ...]  # for each judgement, the layers of truth that make it

    def counts(self) -> np.ndarray:
        """A row for each threshold, ascending: matched truth, truth, matched predicted, predicted."""
        return np.sum([self._count(layers) for layers in self.juries], axis=0)[self.flips.steps]

    def frame(self, threshold_index: int) -> Frame:
        step = self.flips.steps[threshold_index]
        on = self.flips.on_at(step)
        pixels = np.append(self.flips.pixels, -1)  # a mate of −1 picks the −1
        judgements = []
        for layers in self.juries:
            mates = np.concatenate([layer.mates_at(step) for layer in layers])
            hit = _near_truth(layers)
            if hit is None:
                hit = np.zeros(len(on), bool)
                hit[mates[mates >= 0]] = True
            truth = np.concatenate([layer.truth for layer in layers])
            judgements.append(Judgement(self.flips.pixels[on], hit[on], truth, pixels[mates]))
        return Frame(self.flips.shape, self.radius, sum(map(len, self.juries)), tuple(judgements))

    def _count(self, layers: Sequence[MatchHistory]) -> np.ndarray:
        from edgestudio.core.edges.kernels.mate_log import count_matches

        first_truths = np.cumsum([0, *(len(layer.truth) for layer in layers)])
        first_entries = np.cumsum([0, *(len(layer.log) for layer in layers)])
        matched_truth, hits = count_matches(
            np.concatenate([layer.log for layer in layers]),
            np.array([layer.log_starts for layer in layers]) + first_entries[:-1, None],
            first_truths,
            len(self.flips.pixels),
        )
        near_truth = _near_truth(layers)
        if near_truth is not None:
            hits = self.flips.count(near_truth)
        return np.column_stack((matched_truth, np.full_like(hits, first_truths[-1]), hits, self.flips.count()))


def prepare(edge_map: np.ndarray, protocol: Protocol) -> np.ndarray:
    """The map that is thresholded: after NMS, whose recipe must be settled, and normalisation."""
    suppressed = apply_nms(edge_map, protocol.nms)
    if protocol.normalize == "max" and suppressed.any():
        return suppressed / np.float64(suppressed.max())
    return suppressed


def sweep(
    prepared: np.ndarray,
    annotators: Sequence[np.ndarray],
    protocol: Protocol,
    *,
    thresholds: np.ndarray | None = None,
    ignore: np.ndarray | None = None,
    stop: Stop | None = None,
) -> Sweep:
    """Matches a prepared map with boolean truth maps at the protocol's thresholds, or at the given ones."""
    grid = protocol.grid if thresholds is None else thresholds
    return _swept(prepared, layers_of(annotators, protocol, ignore), protocol, grid, ignore, stop or Stop())


def sweep_counts(
    prepared: np.ndarray,
    annotators: Sequence[np.ndarray],
    protocol: Protocol,
    thresholds: np.ndarray,
    ignore: np.ndarray | None,
    stop: Stop,
) -> np.ndarray:
    """The counts of `sweep`. Without weights they do not depend on the way there, so cores can share the thresholds."""
    layers = layers_of(annotators, protocol, ignore)
    shares = 1 if any(layer.is_weighed for layer in layers) else min(OWN_CORES.get(), len(thresholds))

    def count(part: np.ndarray) -> np.ndarray:
        return _swept(prepared, layers, protocol, part, ignore, stop).counts()

    return np.concatenate(side_by_side([partial(count, part) for part in np.array_split(thresholds, shares)]))


def layers_of(annotators: Sequence[np.ndarray], protocol: Protocol, ignore: np.ndarray | None) -> list[TruthLayer]:
    shape = shape_of(annotators[0])
    layers = truth_layers(annotators, protocol.annotators, protocol.radius(shape))
    layers = [layer if ignore is None else layer[~ignore.ravel()[layer]] for layer in layers]
    if len(layers) > 1 and protocol.annotators != "each":  # which pixel an annotator takes matters to the others
        return [TruthLayer(layer, True) for layer in layers]
    return [TruthLayer(layer, crowding(layer, shape, protocol.radius(shape)) <= MOST_WEIGHED) for layer in layers]


def _swept(
    prepared: np.ndarray,
    layers: list[TruthLayer],
    protocol: Protocol,
    grid: np.ndarray,
    ignore: np.ndarray | None,
    stop: Stop,
) -> Sweep:
    radius = protocol.radius(shape_of(prepared))
    matcher = Matcher(threshold_and_thin(prepared, grid, protocol.thin, ignore, stop), radius, protocol.matcher)

    def match(index: int) -> MatchHistory:
        stop.layers = index, len(layers)
        return matcher.match(layers[index].pixels, stop, only_counts=not layers[index].is_weighed)

    histories = side_by_side([partial(match, index) for index in range(len(layers))])
    juries = tuple((history,) for history in histories) if protocol.annotators == "each" else (tuple(histories),)
    return Sweep(matcher.flips, radius, juries)


def sweep_binary(
    edges: np.ndarray,
    annotators: Sequence[np.ndarray],
    protocol: Protocol,
    ignore: np.ndarray | None = None,
    stop: Stop | None = None,
) -> Sweep:
    """The sweep of a mask, which has one threshold."""
    edge_map = np.multiply(edges != 0, 255, dtype=np.uint8)
    return sweep(edge_map, annotators, protocol, thresholds=np.array([0.5]), ignore=ignore, stop=stop)


def _near_truth(layers: Sequence[MatchHistory]) -> np.ndarray | None:
    flags = [layer.near_truth for layer in layers if layer.near_truth is not None]
    return np.logical_or.reduce(flags) if flags else None


def agreement_counts(
    annotators: Sequence[np.ndarray], protocol: Protocol, ignore: np.ndarray | None, stop: Stop
) -> list[np.ndarray]:
    """The counts of each annotator, as a thinned prediction, against the others. Empty with one annotator."""
    if len(annotators) < 2:
        return []
    thinned = replace(protocol, thin=True)
    return [
        sweep_binary(edges, [*annotators[:i], *annotators[i + 1 :]], thinned, ignore, stop).counts()[0]
        for i, edges in enumerate(annotators)
    ]
