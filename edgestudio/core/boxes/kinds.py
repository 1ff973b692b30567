"""Why each wrong box is wrong, and the mAP that each kind costs. The kinds follow TIDE (Bolya et al., 2020)."""

from dataclasses import dataclass

import numpy as np

from edgestudio.core.boxes.box_set import BoxSet
from edgestudio.core.boxes.matching import Matching, Neighbours, reaches
from edgestudio.core.boxes.precision import score_boxes

BOX_ADVICE = {
    "wrong class": "The box fits an object of another class. Look for classes that the confusion matrix mixes up.",
    "badly placed": "The class is right, but the box overlaps its object too little. Check resizing and box coding.",
    "both": "The box lies loosely on an object of another class.",
    "duplicate": "A better-scored box has found this object already. Try a stricter NMS.",
    "background": "No object is near. Look for clutter that fools the model, or for gaps in the ground truth.",
    "missed": "No box lies on this object. Look at its size, and at how rare its class is in training.",
}
BOX_KINDS = tuple(BOX_ADVICE)
WRONG_CLASS, BADLY_PLACED, BOTH, DUPLICATE, BACKGROUND, MISSED = range(len(BOX_KINDS))
NEAR = 0.1  # the overlap below which a box is on no object


@dataclass(frozen=True, eq=False)
class BoxErrors:
    kinds: np.ndarray  # of each detection; −1 unless it is false
    targets: np.ndarray  # the truth box that it is about, or −1
    missed: np.ndarray  # for each truth box: not found, and neither misnamed nor misplaced by a detection


@dataclass(frozen=True)
class BoxCost:
    count: int
    gain: float  # in mAP


def classify_boxes(truth: BoxSet, neighbours: Neighbours, matching: Matching) -> BoxErrors:
    """A false detection takes the first kind that fits."""
    same, other = neighbours.same_class, neighbours.other_class
    rules = (
        (DUPLICATE, same, matching.iou),
        (WRONG_CLASS, other, matching.iou),
        (BADLY_PLACED, same, NEAR),
        (BOTH, other, NEAR),
    )
    kinds, undecided = np.full(len(matching.false), -1, np.int8), matching.false.copy()
    for kind, nearest, limit in rules:
        fits = undecided & reaches(nearest, limit)
        kinds += fits * np.int8(kind + 1)  # far quicker than assigning through the mask
        undecided ^= fits
    kinds += undecided * np.int8(BACKGROUND + 1)
    is_about_same = (kinds == DUPLICATE) | (kinds == BADLY_PLACED)
    is_about_other = (kinds == WRONG_CLASS) | (kinds == BOTH)
    targets = is_about_same * (same.truth + 1) + is_about_other * (other.truth + 1) - 1
    missed = truth.counted & (matching.finders < 0)
    missed[targets[(kinds == WRONG_CLASS) | (kinds == BADLY_PLACED)]] = False
    return BoxErrors(kinds, targets, missed)


def box_costs(
    truth: BoxSet, found: BoxSet, matching: Matching, errors: BoxErrors, counts: np.ndarray
) -> dict[str, BoxCost]:
    """Once fixed, a misnamed or misplaced box finds its object if that is free. Any other false box is gone, and a
    missed object is not asked for."""
    before, costs = score_boxes(found.classes, matching.right, matching.false, counts).map_area, {}
    for kind in range(MISSED):
        of_kind, right, classes = np.flatnonzero(errors.kinds == kind), matching.right.copy(), found.classes.copy()
        order: np.ndarray | slice = slice(None)
        if kind in (WRONG_CLASS, BADLY_PLACED):
            free = of_kind[(truth.counted & (matching.finders < 0))[errors.targets[of_kind]]]
            free = free[np.argsort(-found.scores[free], kind="stable")]
            fixed = free[np.unique(errors.targets[free], return_index=True)[1]]
            right[fixed], classes[fixed] = True, truth.classes[errors.targets[fixed]]
            order = np.lexsort((-found.scores, classes)) if kind == WRONG_CLASS else order
        after = score_boxes(classes[order], right[order], (matching.false & (errors.kinds != kind))[order], counts)
        costs[BOX_KINDS[kind]] = BoxCost(len(of_kind), after.map_area - before)
    fewer = counts - np.bincount(truth.classes[errors.missed], minlength=len(counts))
    after = score_boxes(found.classes, matching.right, matching.false, fewer)
    return costs | {"missed": BoxCost(int(errors.missed.sum()), after.map_area - before)}
