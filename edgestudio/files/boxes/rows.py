"""Detections from rows of text, whose five numbers can be read in several layouts."""

from dataclasses import replace

import numpy as np

from edgestudio.core.boxes.layouts import CORNERS, LAYOUTS, YOLO, Layout
from edgestudio.core.messages import InputError
from edgestudio.files.boxes.listed import ListedBoxes

LARGEST_SHARE = 1.01  # tools round


def are_shares(boxes: np.ndarray) -> bool:
    """Whether the numbers are fractions of the image's size. A box may reach a little beyond its image."""
    return bool(np.mean(boxes.max(axis=1) <= LARGEST_SHARE) > 0.5 and boxes.max() < 2)


def possible_layouts(rows: np.ndarray) -> list[Layout]:
    """The layouts that the sizes of the numbers allow, with the most usual first."""
    boxes = {first: rows[:, 1:] if first else rows[:, :4] for first in (False, True)}
    if as_shares := [first for first, numbers in boxes.items() if are_shares(numbers)]:
        layouts = [
            layout for layout in LAYOUTS.values() if layout.is_score_first in as_shares and not layout.in_percent
        ]
        return sorted(layouts, key=lambda layout: (layout.box != YOLO.box, layout.is_score_first))
    as_percent = [first for first, numbers in boxes.items() if are_shares(numbers / 100)]
    return [layout for layout in LAYOUTS.values() if not layout.in_percent or layout.is_score_first in as_percent]


def laid_out(listed: ListedBoxes, layout: Layout) -> ListedBoxes:
    """The boxes as that layout reads them. Some may then end before they begin."""
    assert listed.rows is not None
    numbers = listed.rows.numbers
    boxes, scores = (numbers[:, 1:], numbers[:, 0]) if layout.is_score_first else (numbers[:, :4], numbers[:, 4])
    is_relative = layout.in_percent or are_shares(boxes)
    start, size = np.hsplit(boxes / 100 if layout.in_percent else boxes, 2)
    if layout.box == "xyxy":
        size = size - start + (0 if is_relative else 1)  # in pixels, both corners are inside the box
    elif layout.box == "cxcywh":
        start = start - size / 2
    if layout != CORNERS and 2 <= scores.max() <= 100:
        scores = scores / 100
    values = np.column_stack((start, size, scores, listed.values[:, 5:]))
    return replace(listed, values=values, is_relative=is_relative)


def require_sound(listed: ListedBoxes, layout: Layout) -> None:
    """Refuses boxes that cannot be detections, once they are laid out."""
    assert listed.rows is not None
    if len(reversed_boxes := np.flatnonzero(listed.values[:, 2:4].min(axis=1) < 0)):
        raise InputError(
            f"{listed.rows.place(reversed_boxes[0])}: read as `{layout.text}`, a box ends before it begins. Check the "
            "order of its numbers."
        )
    if layout == YOLO and _are_track_ids(listed.rows.numbers[:, 4], listed.rows.places[:, 0]):
        raise InputError(
            f"The rows of {listed.source} end in the ids of tracks, and not in scores. In Ultralytics, save them from "
            "predict, with save_conf=True."
        )


def _are_track_ids(last: np.ndarray, files: np.ndarray) -> bool:
    """Ids are whole numbers that count up from 1, and no image has one twice."""
    if (last % 1).any() or not np.isin((1, 2), last).all():
        return False
    return len(np.unique(np.column_stack((files, last)), axis=0)) == len(last)
