"""Why one run's F is above another's: parts that add up to the difference, and the places that changed."""

import numpy as np

from edgestudio.core.edges.sweep import Frame
from edgestudio.core.maps import mask_of, within
from edgestudio.core.metrics.curves import ratio
from edgestudio.core.metrics.error_kinds import KINDS, Errors
from edgestudio.core.metrics.scores import point_of

HITS = "hits"


def difference_parts(
    counts: np.ndarray, tally: np.ndarray, other: np.ndarray, other_tally: np.ndarray, beta: float
) -> dict[str, float]:
    """Splits ΔF by error kind, from each run's four counts and its tally. Swapping the runs changes only the signs.

    1/F is linear in 1/P and 1/R, so ΔF splits exactly into a share of ΔP and one of ΔR. ΔR is linear in the missed
    pixels. ΔP is linear in the hits and the false pixels, each weighed by the mean of the other.
    """
    new, old = point_of(counts, beta), point_of(other, beta)
    by_recall = ratio(other_tally[:, 1], other[1]) - ratio(tally[:, 1], counts[1])
    if not (new.f and old.f):  # a run without a hit has no precision to compare
        parts = by_recall * ratio(new.f - old.f, by_recall.sum())
        return dict(zip(KINDS, parts.tolist(), strict=True)) | {HITS: new.f - old.f - float(parts.sum())}
    scale = (1 + beta**2) / ((beta**2 * new.precision + new.recall) * (beta**2 * old.precision + old.recall))
    recall_rate = scale * beta**2 * new.precision * old.precision
    precision_rate = scale * new.recall * old.recall / (float(counts[3]) * float(other[3]))
    hits, false = (counts[2] + other[2]) / 2, (tally[:, 0].sum() + other_tally[:, 0].sum()) / 2
    parts = recall_rate * by_recall + precision_rate * hits * (other_tally[:, 0] - tally[:, 0])
    by_hits = float(precision_rate * false * (counts[2] - other[2]))
    return dict(zip(KINDS, parts.tolist(), strict=True)) | {HITS: by_hits}


def difference_sentence(run: str, baseline: str, parts: dict[str, float]) -> str:
    total = sum(parts.values())
    if abs(total) < 0.0005:
        return f"{run} and {baseline} reach the same F, to three places."
    side = "above" if total > 0 else "below"
    return f"{run} is {abs(total):.3f} {side} {baseline} in F. {largest_part_sentence(parts)}"


def largest_part_sentence(parts: dict[str, float]) -> str:
    total = sum(parts.values())
    largest = max(parts, key=lambda kind: parts[kind] * total)
    if largest == HITS:
        cause = "more true positives" if total > 0 else "fewer true positives"
    else:
        cause = f"{'fewer' if total > 0 else 'more'} {largest} pixels"
    return f"The largest part, {abs(parts[largest]):.3f}, comes from {cause}."


def new_errors(frame: Frame, errors: Errors, other: Frame) -> Errors:
    """Those of `errors` that the other run does not make: it finds that truth, or draws no false edge near there."""
    false = np.concatenate([judgement.predicted[~judgement.hit] for judgement in other.judgements])
    missed = np.concatenate([judgement.truth[judgement.mates < 0] for judgement in other.judgements])
    is_false = ~within(errors.false, mask_of(false, frame.shape), frame.radius)
    is_missed = ~mask_of(missed, frame.shape).ravel()[errors.missed]
    return Errors(
        errors.false[is_false], errors.false_kinds[is_false], errors.missed[is_missed], errors.missed_kinds[is_missed]
    )
