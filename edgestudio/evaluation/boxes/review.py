"""Single boxes, for looking at: those of one image, those of one kind of error, and those of one confusion."""

from dataclasses import dataclass

import numpy as np

from edgestudio.core.boxes.kinds import BOTH, BOX_KINDS, WRONG_CLASS
from edgestudio.core.metrics.regions import Region
from edgestudio.evaluation.boxes.results import BoxResult, PairedBoxes


@dataclass(frozen=True)
class SeenBox:
    image: str
    sides: tuple[float, ...]
    outcome: str  # right, false, missed or left out
    caption: str
    kind: str = ""

    @property
    def region(self) -> Region:
        left, top, width, height = self.sides
        box = max(round(left), 0), max(round(top), 0), max(round(width), 1), max(round(height), 1)
        return Region(box, self.outcome, self.kind or self.caption, box[2] * box[3])


Picked = tuple[np.ndarray, np.ndarray]  # detections, and truth boxes that are missed


def boxes_in(result: BoxResult, image: str, score: float, number: int | None, kind: str | None = None) -> list[SeenBox]:
    """An image's boxes from that score up, of one class or of all, and of one kind of error if that is given."""
    index, truth = result.paired.index_of[image], result.truth
    found, objects = result.found.of_image(index), truth.of_image(index)
    found, objects = found[result.found.scores[found] >= score], objects[result.found_from[objects] < score]
    if number is not None:
        found, objects = found[result.found.classes[found] == number], objects[truth.classes[objects] == number]
    if kind:
        found = found[result.errors.kinds[found] == BOX_KINDS.index(kind)]
        objects = objects[truth.counted[objects] & (kind == "missed")]
    return seen_boxes(result, (found, objects))


def truth_in(paired: PairedBoxes, image: str, number: int | None) -> list[SeenBox]:
    truth = paired.truth
    indices = [i for i in truth.of_image(paired.index_of[image]).tolist() if number in (None, truth.classes[i])]
    return [_of_truth(paired, i, "truth") for i in indices]


def seen_boxes(result: BoxResult, picked: Picked) -> list[SeenBox]:
    found, objects = (indices.tolist() for indices in picked)
    return [*(_of_truth(result.paired, i, "missed") for i in objects), *(_of_detection(result, i) for i in found)]


def of_kind(result: BoxResult, kind: str | None, number: int | None) -> Picked:
    """The errors of a kind at any score: false positives by falling score, and false negatives by falling area."""
    kinds, found, truth = result.errors.kinds, result.found, result.truth
    is_wanted = kinds >= 0 if kind is None else kinds == BOX_KINDS.index(kind)
    is_missed = result.errors.missed & (kind == "missed")
    if number is not None:
        is_wanted, is_missed = is_wanted & (found.classes == number), is_missed & (truth.classes == number)
    return _worst_first(result, np.flatnonzero(is_wanted), np.flatnonzero(is_missed))


def confusion(result: BoxResult, score: float) -> np.ndarray:
    """The confusion matrix, with true classes as rows and detected ones as columns. The last of each is "none"."""
    side = len(result.paired.classes) + 1
    (_, rows, columns), missed = _confused(result, score), _unnamed(result, score)
    cells = np.concatenate((rows * side + columns, result.truth.classes[missed] * side + side - 1))
    return np.bincount(cells, minlength=side * side).reshape(side, side)


def in_cell(result: BoxResult, score: float, row: int, column: int) -> Picked:
    found, rows, columns = _confused(result, score)
    missed = _unnamed(result, score) if column == len(result.paired.classes) else np.empty(0, int)
    return _worst_first(result, found[(rows == row) & (columns == column)], missed[result.truth.classes[missed] == row])


def _confused(result: BoxResult, score: float) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The detections that count, each with its true class and its detected class."""
    found = np.flatnonzero((result.found.scores >= score) & (result.matching.right | result.matching.false))
    columns, is_misnamed = result.found.classes[found], result.errors.kinds[found] == WRONG_CLASS
    rows = np.where(result.matching.right[found], columns, len(result.paired.classes))
    rows[is_misnamed] = result.truth.classes[result.errors.targets[found[is_misnamed]]]
    return found, rows, columns


def _unnamed(result: BoxResult, score: float) -> np.ndarray:
    """The objects on which no detection of any class lies."""
    is_missed = result.truth.counted & (result.found_from < score)
    is_missed[result.errors.targets[(result.errors.kinds == WRONG_CLASS) & (result.found.scores >= score)]] = False
    return np.flatnonzero(is_missed)


def _worst_first(result: BoxResult, found: np.ndarray, objects: np.ndarray) -> Picked:
    by_score, by_area = -result.found.scores[found], -result.truth.areas[objects]
    return found[np.argsort(by_score, kind="stable")], objects[np.argsort(by_area, kind="stable")]


def _of_truth(paired: PairedBoxes, index: int, outcome: str) -> SeenBox:
    truth = paired.truth
    image, sides = paired.images[truth.images[index]], tuple(truth.sides[index].tolist())
    name = paired.class_names[truth.classes[index]]
    if truth.counted[index]:
        return SeenBox(image, sides, outcome, name)
    return SeenBox(image, sides, "left out", f"{name}, {'crowd' if truth.crowds[index] else 'difficult'}")


def _of_detection(result: BoxResult, index: int) -> SeenBox:
    found, names, kind = result.found, result.paired.class_names, int(result.errors.kinds[index])
    outcome = "right" if result.matching.right[index] else "false" if kind >= 0 else "left out"
    nearest = result.neighbours.other_class if kind in (WRONG_CLASS, BOTH) else result.neighbours.same_class
    caption = f"{names[found.classes[index]]} {found.scores[index]:.2f}, IoU {nearest.overlap[index]:.2f}"
    if kind in (WRONG_CLASS, BOTH):
        caption += f" on {names[result.truth.classes[nearest.truth[index]]]}"
    image, sides = result.paired.images[found.images[index]], tuple(found.sides[index].tolist())
    return SeenBox(image, sides, outcome, caption, BOX_KINDS[kind] if kind >= 0 else "")
