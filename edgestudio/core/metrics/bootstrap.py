"""How far the scores, and their differences, depend on the choice of images."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from edgestudio.core.metrics import curves
from edgestudio.core.metrics.scores import Scores, counts_at_best, precision_recall_f
from edgestudio.core.protocol import Protocol
from edgestudio.core.stop import Stop

RESAMPLES = 1000
SEED = 0
LEAST_IMAGES = 10  # with fewer, a bootstrap's interval is too narrow to call anything significant
HEADLINE = ("ods", "ois", "ap")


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


def resampled_scores(counts: np.ndarray, protocol: Protocol, stop: Stop) -> np.ndarray:
    """ODS, OIS and AP of each resample of the images, with the threshold chosen anew in each.

    The resamples depend on the number of images alone, so those of two runs on the same images are paired.
    """
    beta, at_best = protocol.beta, counts_at_best(counts, protocol.beta)
    # A threshold that changes no image adds no point to any curve. A binary run has only such thresholds.
    changes = np.append(True, (counts[:, 1:] != counts[:, :-1]).any(axis=(0, 2)))
    flat, blocks = counts[:, changes].reshape(len(counts), -1).astype(float), []
    for weights in _resamples(len(counts)):
        stop.check()
        precisions, recalls, _ = precision_recall_f((weights @ flat).reshape(len(weights), -1, 4), beta)
        ods, ois = curves.best_blended_f(precisions, recalls, beta), precision_recall_f(weights @ at_best, beta)[2]
        blocks.append(np.column_stack((ods, ois, curves.ap_of_rows(precisions, recalls, protocol.ap_form))))
    return np.concatenate(blocks)


def intervals(scores: Scores, resampled: np.ndarray, baseline: Scores | None = None) -> dict[str, Interval]:
    """With a baseline, `resampled` holds differences, and so does the result. A score that a run lacks has none."""
    lows, highs = np.percentile(resampled, [2.5, 97.5], axis=0).tolist()
    spans = {}
    for measure, low, high in zip(HEADLINE, lows, highs, strict=True):
        value, subtracted = getattr(scores, measure), getattr(baseline, measure) if baseline else 0
        if value is not None and subtracted is not None:
            spans[measure] = Interval(value - subtracted, low, high)
    return spans


@dataclass(frozen=True)
class Difference:
    """A run minus the baseline, on the same images."""

    run: str
    baseline: str
    intervals: dict[str, Interval]
    image_count: int

    @property
    def ods(self) -> Interval:
        return self.intervals["ods"]

    @property
    def ois(self) -> Interval:
        return self.intervals["ois"]

    @property
    def ap(self) -> Interval | None:
        return self.intervals.get("ap")

    def is_significant(self, measure: str = "ods") -> bool:
        span = self.intervals.get(measure) if measure == "ap" else self.intervals[measure]
        return self.image_count >= LEAST_IMAGES and span is not None and span.excludes_zero

    def text(self, measure: str) -> str:
        return f"{self.intervals.get(measure, '–')}{' *' if self.is_significant(measure) else ''}"

    def __repr__(self) -> str:
        return f"Difference({', '.join(f'{measure}={self.text(measure)}' for measure in HEADLINE)})"


def resampled_means(counts_by_class: Sequence[np.ndarray], protocol: Protocol, stop: Stop) -> np.ndarray:
    """The means over those classes that a resample has truth of. Each class has counts for the same images."""
    sums, classes = np.zeros((RESAMPLES, len(HEADLINE))), np.zeros((RESAMPLES, 1))
    for counts in counts_by_class:
        sums += resampled_scores(counts, protocol, stop)
        classes += np.concatenate([weights @ counts[:, 0, 1:2] > 0 for weights in _resamples(len(counts))])
    return sums / np.maximum(classes, 1)


def _resamples(images: int) -> Iterator[np.ndarray]:
    """How often each image is drawn, for 100 resamples at a time."""
    generator = np.random.default_rng(SEED)
    for _ in range(RESAMPLES // 100):
        yield generator.multinomial(images, np.full(images, 1 / images), 100).astype(float)
