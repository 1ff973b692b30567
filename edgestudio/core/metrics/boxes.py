"""Average precision of detected boxes, as in PASCAL VOC (Everingham et al., 2010)."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from edgestudio.core.messages import InputError
from edgestudio.core.metrics import curves


@dataclass(frozen=True)
class LabelledBox:
    image: int | str
    category: int | str
    box: tuple[float, float, float, float]  # left, top, width, height
    score: float = 0.0
    crowd: bool = False


@dataclass(frozen=True)
class ClassScores:
    """The curve has a point for each ranked detection. A class with no truth box has no AP."""

    truth: int
    detections: int
    precision: list[float]
    recall: list[float]
    ap_area: float | None
    ap_voc11: float | None
    bep: float | None


@dataclass(frozen=True)
class BoxScores:
    iou: float
    map_area: float
    map_voc11: float
    classes: dict[int | str, ClassScores]


def overlaps(box: Sequence[float], others: np.ndarray) -> np.ndarray:
    """The intersection over union of one box with each of the others."""
    corner, size = np.array(box[:2]), np.array(box[2:])
    sides = np.minimum(corner + size, others[:, :2] + others[:, 2:]) - np.maximum(corner, others[:, :2])
    shared = sides.clip(min=0).prod(axis=1)
    return curves.ratio(shared, size.prod() + others[:, 2:].prod(axis=1) - shared)


def score_boxes(
    categories: Sequence[int | str], truth: Sequence[LabelledBox], detections: Sequence[LabelledBox], iou: float
) -> BoxScores:
    if not 0 < iou <= 1:
        raise InputError(f"An IoU of {iou:g} is out of range. Give a number above 0, up to 1, such as 0.5.")
    by_class: dict[int | str, tuple[list[LabelledBox], list[LabelledBox]]] = {name: ([], []) for name in categories}
    for side, boxes in enumerate((truth, detections)):
        for box in boxes:
            by_class[box.category][side].append(box)
    classes = {category: _score_class(*sides, iou) for category, sides in by_class.items()}
    measured = [(scores.ap_area, scores.ap_voc11) for scores in classes.values() if scores.truth]
    if not measured:
        raise InputError("The ground truth holds no box that counts, so there is no mAP.")
    map_area, map_voc11 = np.array(measured).mean(axis=0).tolist()
    return BoxScores(iou, map_area, map_voc11, classes)


def _score_class(truth: list[LabelledBox], detections: list[LabelledBox], iou: float) -> ClassScores:
    by_image = defaultdict(list)
    for box in truth:
        by_image[box.image].append(box)
    corners = {image: np.array([box.box for box in boxes]) for image, boxes in by_image.items()}
    taken, outcomes = set(), []
    for detection in sorted(detections, key=lambda box: -box.score):
        shares = overlaps(detection.box, corners.get(detection.image, np.empty((0, 4))))
        # The margin keeps an overlap of exactly the limit from being lost to rounding.
        if shares.max(initial=0) < iou * (1 - 1e-12):
            outcomes.append(False)
        elif not by_image[detection.image][best := int(shares.argmax())].crowd:
            outcomes.append((detection.image, best) not in taken)
            taken.add((detection.image, best))
    count = sum(not box.crowd for box in truth)
    found = np.cumsum(outcomes)
    precision, recall = found / np.arange(1, len(found) + 1), curves.ratio(found, count)
    return ClassScores(
        truth=count,
        detections=len(detections),
        precision=precision.tolist(),
        recall=recall.tolist(),
        ap_area=curves.ap_area(precision, recall) if count else None,
        ap_voc11=curves.ap_voc11(precision, recall) if count else None,
        bep=curves.break_even(precision, recall),
    )
