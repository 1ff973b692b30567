"""The evaluation of boxes. They are read and paired once; any IoU limit or score then takes milliseconds."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, lru_cache, partial

import numpy as np

from edgestudio.core.boxes.box_set import BoxSet
from edgestudio.core.boxes.kinds import BoxCost, BoxErrors, box_costs, classify_boxes
from edgestudio.core.boxes.matching import Neighbours, match_boxes
from edgestudio.core.boxes.precision import BoxCurve, BoxScores, box_curve, score_boxes
from edgestudio.core.maps import Shape
from edgestudio.core.messages import count_text
from edgestudio.core.metrics.curves import ratio
from edgestudio.evaluation.results import Evaluation
from edgestudio.files.boxes.listed import BoxKey
from edgestudio.project.options import BoxSpec
from edgestudio.project.runs.run import Run


@dataclass(frozen=True, eq=False)
class BoxRun:
    run: Run
    found: BoxSet | None = None  # ranked; None where the run has an error
    neighbours: Neighbours | None = None
    coco: dict[str, float | None] | None = None


@dataclass(frozen=True, eq=False)
class PairedBoxes:
    """The boxes of the ground truth and of each run, with their images and classes numbered alike."""

    images: list[str]
    classes: dict[BoxKey, str]  # the name of each, by its id
    truth: BoxSet
    sizes: dict[str, Shape]
    runs: tuple[BoxRun, ...]

    @cached_property
    def class_names(self) -> list[str]:
        return list(self.classes.values())

    @cached_property
    def index_of(self) -> dict[str, int]:
        return {image: index for index, image in enumerate(self.images)}

    @cached_property
    def in_text_order(self) -> np.ndarray:
        return np.array([self.index_of[image] for image in sorted(self.images)], int)

    @cached_property
    def truth_counts(self) -> np.ndarray:
        return np.bincount(self.truth.classes[self.truth.counted], minlength=len(self.classes))

    @cached_property
    def _judged(self) -> Callable[[BoxRun, float], "BoxResult"]:
        return lru_cache(maxsize=len(self.runs) + 4)(partial(BoxResult, self))

    def result(self, run: BoxRun, iou: float) -> "BoxResult | None":
        return None if run.found is None else self._judged(run, iou)


@dataclass(frozen=True, eq=False)
class BoxEvaluation(Evaluation):
    paired: PairedBoxes = field(kw_only=True)

    @property
    def iou(self) -> float:
        return (self.project.boxes or BoxSpec()).iou

    @property
    def results(self) -> list["BoxResult"]:
        return [result for run in self.paired.runs if (result := self.paired.result(run, self.iou))]

    @property
    def ranked(self) -> list["BoxResult"]:
        return sorted(self.results, key=lambda result: -result.scores.map_area)

    @property
    def runs(self) -> list[Run]:
        return [box_run.run for box_run in self.paired.runs]

    @property
    def has_scores(self) -> bool:
        return any(run.found is not None for run in self.paired.runs)

    @property
    def class_names(self) -> dict[int, str]:
        return dict(enumerate(self.paired.class_names))

    @property
    def data_text(self) -> str:
        counts = self.paired.truth_counts
        boxes, classes = count_text(int(counts.sum()), "box"), count_text(int(np.count_nonzero(counts)), "class")
        return f"{count_text(len(self.paired.images), 'image')}, {boxes} of {classes}"

    @property
    def protocol_text(self) -> str:
        return f"PASCAL VOC's mAP at IoU {self.iou:g}"

    @property
    def scores_key(self) -> object:
        return self.paired, self.iou


class BoxResult:
    """One run at one IoU limit. Each part is worked out when it is first asked for."""

    def __init__(self, paired: PairedBoxes, run: BoxRun, iou: float) -> None:
        assert run.found is not None and run.neighbours is not None
        self.paired, self.truth, self.iou = paired, paired.truth, iou
        self.run, self.name, self.coco = run.run, run.run.name, run.coco
        self.found, self.neighbours = run.found, run.neighbours
        self.matching = match_boxes(self.truth, self.neighbours, iou)

    @cached_property
    def scores(self) -> BoxScores:
        return score_boxes(self.found.classes, self.matching.right, self.matching.false, self.paired.truth_counts)

    @cached_property
    def errors(self) -> BoxErrors:
        return classify_boxes(self.truth, self.neighbours, self.matching)

    @cached_property
    def costs(self) -> dict[str, BoxCost]:
        return box_costs(self.truth, self.found, self.matching, self.errors, self.paired.truth_counts)

    @cached_property
    def found_from(self) -> np.ndarray:
        """For each truth box, the score of the detection that finds it, or −∞."""
        finders = self.matching.finders
        return np.where(finders >= 0, self.found.scores[finders] if len(self.found) else 0, -np.inf)

    @cached_property
    def best_score(self) -> float:
        """The least score that gives the best F over all classes."""
        hits = np.sort(self.found_from[self.matching.finders >= 0])
        if not len(hits):
            return float(self.found.scores.min()) if len(self.found) else 0.5
        right = len(hits) - np.searchsorted(hits, hits)  # F peaks only at a right box
        kept = len(self.found) - np.searchsorted(self.found.sorted_scores, hits)
        false = np.cumsum(self.matching.false.take(self.found.by_score), dtype=np.int32)[kept - 1]
        return float(hits[(right / (right + false + self.paired.truth_counts.sum())).argmax()])

    def curve(self, number: int | None) -> BoxCurve:
        """The precision-recall curve of one class, or of all classes together."""
        if number is None:
            return self._pooled
        span, truth = self._span(number), int(self.paired.truth_counts[number])
        return box_curve(self.found.scores[span], self.matching.right[span], self.matching.false[span], truth)

    @cached_property
    def _pooled(self) -> BoxCurve:
        right, false = (flags.take(self.found.by_score) for flags in (self.matching.right, self.matching.false))
        return box_curve(self.found.sorted_scores[::-1], right, false, int(self.paired.truth_counts.sum()))

    def tally(self, score: float, number: int | None) -> np.ndarray:
        """Counts the right, false and missed boxes from that score up: a row for each, a column for each image."""
        span, truth, count = self._span(number), self.truth, len(self.paired.images)
        is_wanted = truth.counted & (True if number is None else truth.classes == number)
        is_false = (self.found.scores[span] >= score) & self.matching.false[span]
        right = np.bincount(truth.images[is_wanted & (self.found_from >= score)], minlength=count)
        false = np.bincount(self.found.images[span][is_false], minlength=count)
        missed = np.bincount(truth.images[is_wanted], minlength=count) - right
        return np.array([right, false, missed])

    def _span(self, number: int | None) -> slice:
        return slice(None) if number is None else slice(*np.searchsorted(self.found.classes, [number, number + 1]))


def image_f(tally: np.ndarray) -> np.ndarray:
    """The F of each image, or NaN where it has neither a ground truth box nor a detection."""
    right, false, missed = tally
    return np.where(tally.any(axis=0), ratio(2 * right, 2 * right + false + missed), np.nan)
