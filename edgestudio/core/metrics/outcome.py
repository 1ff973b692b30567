"""What a difference between two methods amounts to. A gain in one score never hides a loss in another."""

from collections.abc import Iterable

import numpy as np

from edgestudio.core.metrics.bootstrap import HEADLINE, LEAST_IMAGES, Difference
from edgestudio.core.metrics.curves import AP_FORMS

RecallAndPrecision = tuple[np.ndarray, np.ndarray]
NOTABLE_GAP = 0.01  # in AP; a reader asks about it even where the images are too few to call it significant


def _significant(difference: Difference, sign: int) -> list[str]:
    """The scores in which the method is clearly ahead (with a `sign` of 1) or clearly behind (with −1)."""
    clear = filter(difference.is_significant, HEADLINE)
    return [measure for measure in clear if difference.intervals[measure].low * sign > 0]


def outcome_text(difference: Difference, with_gaps: bool = False) -> str:
    """Completes "It is …", as in "better than HED in ODS and OIS, but worse in AP"."""

    def listed(measures: list[str]) -> str:
        gaps = (f" ({difference.intervals[measure].value:+z.3f})" if with_gaps else "" for measure in measures)
        *first, last = (measure.upper() + gap for measure, gap in zip(measures, gaps, strict=True))
        return f"{', '.join(first)} and {last}" if first else last

    other, gains, losses = difference.baseline, _significant(difference, 1), _significant(difference, -1)
    if gains and losses:
        return f"better than {other} in {listed(gains)}, but worse in {listed(losses)}"
    if gains or losses:
        return f"{'better' if gains else 'worse'} than {other} in {listed(gains or losses)}"
    is_few = difference.image_count < LEAST_IMAGES
    outcome = "scored on too few images to rank it against" if is_few else "not clearly different from"
    return f"{outcome} {other}" + f" (ODS {difference.ods.value:+z.3f})" * with_gaps


def shorter_curve(
    difference: Difference, curves: Iterable[tuple[RecallAndPrecision, RecallAndPrecision]], ap_form: str
) -> str | None:
    """Names the side that loses in AP mostly because its curve is shorter, if there is one.

    `curves` holds the method's curve and the baseline's, for each class. The cause is the length if more than half
    of the gap goes once both curves are cut to the recall that both reach.
    """
    span = difference.intervals.get("ap")
    if span is None or not (difference.is_significant("ap") or abs(span.value) >= NOTABLE_GAP):
        return None
    gaps = [_gap_on_shared_recall(curve, other, ap_form) for curve, other in curves]
    whole = span.value
    if not gaps or np.mean(gaps) * np.sign(whole) >= abs(whole) / 2:
        return None
    return difference.run if whole < 0 else difference.baseline


def _gap_on_shared_recall(curve: RecallAndPrecision, other: RecallAndPrecision, ap_form: str) -> float:
    if not (len(curve[0]) and len(other[0])):
        return 0.0
    low, high = max(curve[0].min(), other[0].min()), min(curve[0].max(), other[0].max())
    shared = np.linspace(low, high, 200) if low < high else np.array([high])

    def ap(recall: np.ndarray, precision: np.ndarray) -> float:
        order = np.argsort(recall, kind="stable")
        return AP_FORMS[ap_form](np.interp(shared, recall[order], precision[order]), shared)

    return ap(*curve) - ap(*other)
