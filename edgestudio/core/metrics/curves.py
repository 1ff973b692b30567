"""Summaries of a precision–recall curve, shared by edges and boxes."""

import numpy as np
from numpy.typing import ArrayLike

BLENDS = np.linspace(0, 1, 100)
_HUNDREDTHS = np.arange(101) / 100


def ratio(part: ArrayLike, whole: ArrayLike) -> np.ndarray:
    """Divides, with 0/0 taken as 0."""
    part, whole = np.asarray(part, float), np.asarray(whole, float)
    return part / np.where(whole == 0, 1, whole)


def f_measure(precision: ArrayLike, recall: ArrayLike, beta: float = 1.0) -> np.ndarray:
    precision, recall = np.asarray(precision), np.asarray(recall)
    return ratio((1 + beta**2) * precision * recall, beta**2 * precision + recall)


def iso_f_line(f: float, beta: float = 1.0) -> tuple[np.ndarray, np.ndarray]:
    """Recall and precision along the line of equal F, inside the unit square."""
    lowest = f * beta**2 / (1 + beta**2 - f)
    recall = np.geomspace(lowest, 1, 80)
    return recall, f * recall / ((1 + beta**2) * recall - f * beta**2)


def best_blend(
    thresholds: np.ndarray, precision: np.ndarray, recall: np.ndarray, beta: float
) -> tuple[float, float, float, float]:
    """Threshold, precision, recall and F of the best among 100 linear blends between neighbouring thresholds."""
    points = np.stack((thresholds, precision, recall))
    if len(thresholds) > 1:
        # A segment cannot beat the F of its best precision with its best recall, which rules out nearly all.
        _, top_precision, top_recall = np.maximum(points[:, :-1], points[:, 1:])
        floor = f_measure(precision, recall, beta).max() - 1e-12
        left = np.flatnonzero(f_measure(top_precision, top_recall, beta) >= floor)
        points = (points[:, left, None] + (points[:, left + 1] - points[:, left])[..., None] * BLENDS).reshape(3, -1)
    f = f_measure(points[1], points[2], beta)
    best = int(f.argmax())
    return float(points[0, best]), float(points[1, best]), float(points[2, best]), float(f[best])


def best_blended_f(precisions: np.ndarray, recalls: np.ndarray, beta: float) -> np.ndarray:
    """The F of `best_blend`, for a curve in each row."""
    best = f_measure(precisions, recalls, beta).max(axis=1)
    # F is concave along a segment, so a blend beats its ends only where F rises from one and falls into the other.
    precision_steps, recall_steps = np.diff(precisions), np.diff(recalls)
    leaving, arriving = (
        recalls[:, ends] ** 2 * precision_steps + (beta * precisions[:, ends]) ** 2 * recall_steps
        for ends in (slice(None, -1), slice(1, None))
    )
    rows, left = np.nonzero((leaving > 0) & (arriving < 0))
    precision, recall = (
        values[rows, left, None] + (values[rows, left + 1] - values[rows, left])[:, None] * BLENDS
        for values in (precisions, recalls)
    )
    np.maximum.at(best, rows, f_measure(precision, recall, beta).max(axis=1, initial=0))
    return best


def ap_bsds(precision: np.ndarray, recall: np.ndarray) -> float:
    """Precision interpolated at each hundredth of recall, and 0 outside the recall reached. Thresholds ascend."""
    recalls, first = np.unique(recall, return_index=True)
    if len(recalls) < 2:
        return 0.0
    return float(np.interp(_HUNDREDTHS, recalls, precision[first], left=0, right=0).sum() / 100)


def ap_voc11(precision: np.ndarray, recall: np.ndarray) -> float:
    return float(np.mean([precision[recall >= level / 10].max(initial=0) for level in range(11)]))


def ap_area(precision: np.ndarray, recall: np.ndarray) -> float:
    """The area under the envelope of precision, from recall 0 (PASCAL VOC 2010)."""
    widths, heights = _steps(precision, recall)
    return float(widths @ np.maximum.accumulate(heights[::-1])[::-1])


def ap_steps(precision: np.ndarray, recall: np.ndarray) -> float:
    widths, heights = _steps(precision, recall)
    return float(widths @ heights)


AP_FORMS = {"bsds": ap_bsds, "area": ap_area}  # by the protocol's `ap_form`


def ap_of_rows(precisions: np.ndarray, recalls: np.ndarray, form: str) -> np.ndarray:
    """The AP in one of the `AP_FORMS`, for a curve in each row."""
    order = np.argsort(recalls, kind="stable")
    precisions, recalls = (np.take_along_axis(values, order, 1) for values in (precisions, recalls))
    if form == "area":
        return (np.diff(recalls, prepend=0) * np.maximum.accumulate(precisions[:, ::-1], axis=1)[:, ::-1]).sum(axis=1)
    # The curves are laid side by side along one axis, so that a single interpolation serves them all.
    is_first, shifts = np.diff(recalls, prepend=-1) > 0, 2 * np.arange(len(recalls))[:, None]
    heights = np.interp(_HUNDREDTHS + shifts, (recalls + shifts)[is_first], precisions[is_first])
    least, most = recalls[:, :1], recalls[:, -1:]
    return heights.sum(axis=1, where=(least < most) & (least <= _HUNDREDTHS) & (most >= _HUNDREDTHS)) / 100


def recall_at_half_precision(precision: np.ndarray, recall: np.ndarray) -> float | None:
    """Recall at a precision of 0.5, or at the lowest precision if all are higher. None if none reaches 0.5."""
    precisions, first = np.unique(precision, return_index=True)
    if not len(precisions) or precisions[-1] < 0.5:
        return None
    return float(np.interp(0.5, precisions, recall[first]))


def break_even(precision: np.ndarray, recall: np.ndarray) -> float | None:
    """Where precision first equals recall along the curve; None if it never does."""
    found = recall > 0
    gaps, recall = (precision - recall)[found], recall[found]
    crossings = np.flatnonzero((gaps == 0) | (gaps * np.append(gaps[1:], 0) < 0))
    if not len(crossings):
        return None
    i = crossings[0]
    if gaps[i] == 0:
        return float(recall[i])
    return float(recall[i] + (recall[i + 1] - recall[i]) * gaps[i] / (gaps[i] - gaps[i + 1]))


def _steps(precision: np.ndarray, recall: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    recalls, group = np.unique(recall, return_inverse=True)
    heights = np.zeros(len(recalls))
    np.maximum.at(heights, group, precision)
    return np.diff(recalls, prepend=0), heights
