"""The average precision of boxes: PASCAL VOC's, with its curve, and COCO's twelve figures (Lin et al., 2014)."""

import io
from contextlib import redirect_stdout
from dataclasses import dataclass
from typing import Any

import numpy as np

from edgestudio.core.boxes.box_set import BoxSet
from edgestudio.core.metrics import curves

COCO_NAMES = {
    **{"ap": "AP", "ap50": "AP50", "ap75": "AP75", "aps": "APs", "apm": "APm", "apl": "APl"},
    **{"ar1": "AR1", "ar10": "AR10", "ar100": "AR100", "ars": "ARs", "arm": "ARm", "arl": "ARl"},
}


@dataclass(frozen=True, eq=False)
class BoxScores:
    """The counts and the AP of each class. A class without ground truth has no AP, which is NaN here."""

    truth: np.ndarray
    detections: np.ndarray
    ap_area: np.ndarray
    ap_voc11: np.ndarray

    @property
    def map_area(self) -> float:
        return float(self.ap_area[self.truth > 0].mean()) if self.truth.any() else 0.0

    @property
    def map_voc11(self) -> float:
        return float(self.ap_voc11[self.truth > 0].mean()) if self.truth.any() else 0.0


@dataclass(frozen=True, eq=False)
class BoxCurve:
    """A point for each ranked detection that is not left out."""

    scores: np.ndarray
    precision: np.ndarray
    recall: np.ndarray

    @property
    def break_even(self) -> float | None:
        """Once there are more detections than objects, precision stays under recall."""
        end = np.argmax(np.append(self.recall > self.precision, True)) + 1
        return curves.break_even(self.precision[:end], self.recall[:end])

    def outline(self) -> tuple[np.ndarray, np.ndarray]:
        """Recall and precision at its corners only, which draw the same line."""
        rises = np.concatenate(([True], self.recall[1:] > self.recall[:-1], [True]))[: len(self.recall) + 1]
        corners = rises[:-1] | rises[1:]
        return self.recall[corners], self.precision[corners]


def score_boxes(classes: np.ndarray, right: np.ndarray, false: np.ndarray, truth: np.ndarray) -> BoxScores:
    """`classes` are those of the ranked detections, and `truth` is the number of boxes in each."""
    starts = np.searchsorted(classes, np.arange(len(truth) + 1))
    hits, false_before = np.flatnonzero(right), np.append(0, np.cumsum(false, dtype=np.int32))
    first_hits = np.searchsorted(hits, starts)
    ap = np.full((2, len(truth)), np.nan)
    for number in np.flatnonzero(truth):
        class_hits = hits[first_hits[number] : first_hits[number + 1]]
        found = np.arange(1, len(class_hits) + 1)
        precision = found / (found + false_before[class_hits] - false_before[starts[number]])
        envelope = np.append(np.maximum.accumulate(precision[::-1])[::-1], 0)
        ap[0, number] = envelope.sum() / truth[number]
        ap[1, number] = envelope[np.searchsorted(found / truth[number], np.arange(11) / 10)].mean()
    return BoxScores(truth, np.diff(starts), ap[0], ap[1])


def box_curve(scores: np.ndarray, right: np.ndarray, false: np.ndarray, truth: int) -> BoxCurve:
    """The detections must be in falling order of score."""
    counts = slice(None) if (right | false).all() else right | false
    found = np.cumsum(right[counts], dtype=np.int32)
    return BoxCurve(scores[counts], found / np.arange(1, len(found) + 1), found / max(truth, 1))


def coco_figures(truth: BoxSet, found: BoxSet, image_ranks: np.ndarray, class_count: int) -> dict[str, float | None]:
    """Equal scores are ranked by their images' ids, in whose order `image_ranks` is. A size without truth has None."""
    from pycocotools.coco import COCO
    from pycocotools.cocoeval import COCOeval

    def indexed(boxes: BoxSet) -> Any:
        keys = "image_id", "category_id", "bbox", "score", "iscrowd", "area"
        columns = image_ranks[boxes.images], boxes.classes, boxes.sides, boxes.scores, boxes.crowds, boxes.areas
        rows = zip(*(column.tolist() for column in columns), strict=True)
        made = COCO()
        made.dataset = {
            "images": [{"id": rank} for rank in range(len(image_ranks))],
            "categories": [{"id": number} for number in range(class_count)],
            "annotations": [dict(zip(keys, row, strict=True), id=number) for number, row in enumerate(rows, 1)],
        }
        made.createIndex()
        return made

    with redirect_stdout(io.StringIO()):
        scorer = COCOeval(indexed(truth), indexed(found), "bbox")
        scorer.evaluate()
        scorer.accumulate()
        scorer.summarize()
    return {key: None if value < 0 else float(value) for key, value in zip(COCO_NAMES, scorer.stats, strict=True)}
