"""Why each false and each missed pixel is wrong, and what each kind of error costs."""

from dataclasses import dataclass

import numpy as np

from edgestudio.core.edges.sweep import Frame
from edgestudio.core.maps import as_unit, mask_of, pixels_of, within
from edgestudio.core.metrics.scores import point_of

ADVICE = {
    "doubled": "Two predicted pixels compete for one boundary. Try a stronger NMS, or a loss for crisp edges.",
    "displaced": "Edges are found, but just out of reach. Check resizing and padding; predict at full resolution.",
    "spurious": "Edges where nobody drew one. Look for texture that fools the model, or for gaps in the ground truth.",
    "weak": "The model sees these edges, but under the threshold. Try calibrating, or more weight on faint edges.",
    "crowded": "Close boundaries share one predicted line. Try a finer resolution, or a smaller NMS radius.",
    "absent": "The model does not respond here at all. It needs more context, or training data like this.",
}
THICK_ADVICE = ADVICE | {  # NMS is no remedy where the ground truth is itself thick
    "doubled": "The prediction is wider than the ground truth. Try a higher threshold, or the crack protocol.",
    "crowded": "A thin line cannot cover a thick one. Use the crack or pixel protocol, or thin the ground truth.",
}
KINDS = tuple(ADVICE)
DOUBLED, DISPLACED, SPURIOUS, WEAK, CROWDED, ABSENT = range(len(KINDS))


@dataclass(frozen=True)
class Errors:
    """The wrong pixels of a frame and their kinds. A pixel stands as often as the counts count it."""

    false: np.ndarray
    false_kinds: np.ndarray
    missed: np.ndarray
    missed_kinds: np.ndarray

    def tally(self) -> np.ndarray:
        """A row for each kind: false pixels, missed pixels."""
        return np.column_stack([np.bincount(k, minlength=len(KINDS)) for k in (self.false_kinds, self.missed_kinds)])

    def of_kind(self, kind: str | None) -> "Errors":
        if kind is None:
            return self
        false, missed = self.false_kinds == KINDS.index(kind), self.missed_kinds == KINDS.index(kind)
        return Errors(self.false[false], self.false_kinds[false], self.missed[missed], self.missed_kinds[missed])


@dataclass(frozen=True)
class KindCost:
    false: int
    missed: int
    gain: float  # the rise in F if this kind alone were fixed


def faint_pixels(prepared: np.ndarray, lowest: float, threshold: float, ignore: np.ndarray | None) -> np.ndarray:
    """The pixels that are under the threshold, but not under the lowest one."""
    pixels = pixels_of(prepared if ignore is None else (prepared != 0) & ~ignore)
    values = as_unit(prepared.ravel()[pixels])
    return pixels[(values >= lowest) & (values < threshold)]


def classify(frame: Frame, faint: np.ndarray) -> Errors:
    """The first rule that fits decides, so the kinds add up to the false and the missed counts."""

    def near(pixels: np.ndarray, targets: np.ndarray, reach: int = 1) -> np.ndarray:
        return within(pixels, mask_of(targets, frame.shape), reach * frame.radius)

    parts = []
    for judgement in frame.judgements:
        false, missed = judgement.predicted[~judgement.hit], judgement.truth[judgement.mates < 0]
        false_rules = [near(false, judgement.truth), near(false, judgement.truth, 2)]
        false_kinds = np.select(false_rules, [DOUBLED, DISPLACED], SPURIOUS)
        displaced = false[false_kinds == DISPLACED]
        missed_rules = [near(missed, displaced, 2), near(missed, faint), near(missed, judgement.predicted)]
        parts.append((false, false_kinds, missed, np.select(missed_rules, [DISPLACED, WEAK, CROWDED], ABSENT)))
    return Errors(*map(np.concatenate, zip(*parts, strict=True)))


def kind_costs(counts: np.ndarray, tally: np.ndarray, beta: float) -> dict[str, KindCost]:
    """A fix counts a kind's missed pixels as matched, and removes its false ones or, if displaced, matches them."""
    costs = {}
    for kind, (false, missed) in zip(KINDS, tally.tolist(), strict=True):
        change = np.array([missed, 0, false, 0] if kind == "displaced" else [missed, 0, 0, -false])
        costs[kind] = KindCost(false, missed, point_of(counts + change, beta).f - point_of(counts, beta).f)
    return costs
