"""How far the scores, and their differences, depend on the choice of images."""

from dataclasses import dataclass

import numpy as np

from edgestudio.core.metrics import curves
from edgestudio.core.metrics.scores import Scores, counts_at_best, precision_recall_f
from edgestudio.core.stop import Stop

RESAMPLES = 1000
SEED = 0
MEASURES = ("ods", "ois", "ap")


@dataclass(frozen=True)
class Interval:
    """A figure and its 95% percentile interval."""

    value: float
    low: float
    high: float

    @property
    def excludes_zero(self) -> bool:
        return self.low > 0 or self.high < 0

    def __str__(self) -> str:
        return f"{self.value:+.3f} [{self.low:+.3f}, {self.high:+.3f}]"


def resampled_scores(counts: np.ndarray, thresholds: np.ndarray, beta: float, stop: Stop) -> np.ndarray:
    """ODS, OIS and AP of each resample of the images, with the threshold chosen anew in each.

    The resamples depend on the number of images alone, so those of two runs on the same images are paired.
    """
    images = len(counts)
    generator = np.random.default_rng(SEED)
    flat, at_best = counts.reshape(images, -1).astype(float), counts_at_best(counts, beta)
    rows = []
    for _ in range(RESAMPLES // 100):
        stop.check()
        weights = generator.multinomial(images, np.full(images, 1 / images), 100).astype(float)
        precisions, recalls, _ = precision_recall_f((weights @ flat).reshape(100, -1, 4), beta)
        ois = precision_recall_f(weights @ at_best, beta)[2]
        for precision, recall, f in zip(precisions, recalls, ois, strict=True):
            ods = curves.best_blend(thresholds, precision, recall, beta)[3]
            rows.append((ods, f, curves.ap_bsds(precision, recall)))
    return np.array(rows)


def intervals(scores: Scores, resampled: np.ndarray, baseline: Scores | None = None) -> dict[str, Interval]:
    """With a baseline, `resampled` holds differences, and so does the result."""
    lows, highs = np.percentile(resampled, [2.5, 97.5], axis=0).tolist()
    return {
        measure: Interval(getattr(scores, measure) - (getattr(baseline, measure) if baseline else 0), low, high)
        for measure, low, high in zip(MEASURES, lows, highs, strict=True)
    }
