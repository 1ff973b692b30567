"""From counts to scores. The last axis of counts is: matched truth, truth, matched predicted, predicted."""

import statistics
from collections.abc import Iterator, Sequence
from dataclasses import astuple, dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from edgestudio.core.metrics import curves
from edgestudio.core.protocol import Protocol


@dataclass(frozen=True)
class Point:
    """Precision, recall and F at one operating point."""

    precision: float
    recall: float
    f: float

    def __str__(self) -> str:
        return f"P {self.precision:.3f}  R {self.recall:.3f}  F {self.f:.3f}"


@dataclass(frozen=True)
class Scores:
    """Every score of one run. docs/protocol.md defines them."""

    ods: float
    ods_threshold: float
    ods_precision: float
    ods_recall: float
    ods_on_grid: float
    ods_on_grid_threshold: float
    ois: float
    ois_precision: float
    ois_recall: float
    ois_mean: float
    ap: float | None  # a binary run is one point, and has no AP of any form
    ap_voc11: float | None
    ap_area: float | None
    ap_steps: float | None
    r50: float | None
    bep: float | None
    crispness: float | None  # NMS leaves a flat mask whole, however thick, so a binary run has none
    recall_min: float | None
    recall_max: float | None
    ods_mean: float


def precision_recall_f(counts: ArrayLike, beta: float) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    counts = np.asarray(counts)
    precision = curves.ratio(counts[..., 2], counts[..., 3])
    recall = curves.ratio(counts[..., 0], counts[..., 1])
    return precision, recall, curves.f_measure(precision, recall, beta)


def point_of(counts: ArrayLike, beta: float) -> Point:
    return Point(*map(float, precision_recall_f(counts, beta)))


def _f_by_image(counts: np.ndarray, beta: float) -> Iterator[np.ndarray]:
    """F as images × thresholds, a few images at a time: the floats of a large set would dwarf its counts."""
    return (precision_recall_f(part, beta)[2] for part in np.array_split(counts, counts.size // 200_000 + 1))


def best_indices(counts: np.ndarray, beta: float) -> np.ndarray:
    """For images × thresholds × 4 counts, each image's best threshold: the first, on a tie."""
    return np.concatenate([f.argmax(axis=1) for f in _f_by_image(counts, beta)])


def counts_at_best(counts: np.ndarray, beta: float) -> np.ndarray:
    return counts[np.arange(len(counts)), best_indices(counts, beta)]


def score(
    counts: np.ndarray, protocol: Protocol, crispness: Sequence[float | None] = (), binary: bool = False
) -> Scores:
    """Scores images × thresholds × 4 counts."""
    thresholds, beta = protocol.grid, protocol.beta
    totals = counts.sum(axis=0, dtype=np.int64)
    precision, recall, f = precision_recall_f(totals, beta)
    ods_threshold, ods_precision, ods_recall, ods = curves.best_blend(thresholds, precision, recall, beta)
    at_best = counts_at_best(counts, beta)
    ois = point_of(at_best.sum(axis=0, dtype=np.int64), beta)
    drawn = totals[:, 3] > 0
    measured = [value for value in crispness if value is not None]
    scores = Scores(
        ods=ods,
        ods_threshold=ods_threshold,
        ods_precision=ods_precision,
        ods_recall=ods_recall,
        ods_on_grid=float(f.max()),
        ods_on_grid_threshold=float(thresholds[f.argmax()]),
        ois=ois.f,
        ois_precision=ois.precision,
        ois_recall=ois.recall,
        ois_mean=float(precision_recall_f(at_best, beta)[2].mean()),
        ap=curves.AP_FORMS[protocol.ap_form](precision, recall),
        ap_voc11=curves.ap_voc11(precision, recall),
        ap_area=curves.ap_area(precision, recall),
        ap_steps=curves.ap_steps(precision, recall),
        r50=curves.recall_at_half_precision(precision[drawn], recall[drawn]),
        bep=curves.break_even(precision[drawn], recall[drawn]),
        crispness=float(np.mean(measured)) if measured and not binary else None,
        recall_min=float(recall[drawn].min()) if drawn.any() else None,
        recall_max=float(recall[drawn].max()) if drawn.any() else None,
        ods_mean=float(np.sum([part.sum(axis=0) for part in _f_by_image(counts, beta)], axis=0).max() / len(counts)),
    )
    return replace(scores, ap=None, ap_voc11=None, ap_area=None, ap_steps=None) if binary else scores


def mean_scores(scores: Sequence[Scores]) -> Scores:
    """Averages each score. A score that any of the runs lacks has no mean."""
    columns = zip(*map(astuple, scores), strict=True)
    return Scores(*(None if None in values else statistics.fmean(values) for values in columns))  # type: ignore[arg-type]
