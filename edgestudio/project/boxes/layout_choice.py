"""Which layout a run's rows of text have. Only the right one puts its boxes on the objects."""

import math
from pathlib import Path

from edgestudio.core.boxes.layouts import CORNERS, YOLO, Layout
from edgestudio.core.messages import Note, Question, Remedy

LEAST_HITS = 3
LEAST_SHARE = 0.1  # of the boxes that could lie on an object


def chosen_layout(source: Path, hits: dict[Layout, int], most: int) -> tuple[Layout, list[Note]]:
    """`hits` has the boxes that lie on an object under each layout, the most usual layout first, and is `most` at best.

    Chance gives a poor detector a few hits under any layout, so the usual one stands unless another is clearly better.
    """
    usual, (best, *rest) = next(iter(hits)), sorted(hits, key=lambda layout: -hits[layout])
    is_common = hits[best] >= LEAST_SHARE * most
    is_beyond_chance = hits[best] - hits[usual] > 3 * math.sqrt(hits[best] + hits[usual])
    if best == usual or not (is_common or is_beyond_chance):
        return usual, _notes(source, usual, "the sizes of their numbers allow no usual layout")
    if is_common and hits[best] >= LEAST_HITS and hits[best] > 2 * hits[rest[0]]:
        return best, _notes(source, best, "only this puts their boxes on the objects")
    rivals = list(dict.fromkeys([best, *(layout for layout in rest[:2] if 2 * hits[layout] >= hits[best]), usual]))
    counts = ", ".join(f"{hits[layout]:,} as `{layout.text}`" for layout in rivals)
    message = f"The rows of {source} can be read in several ways. Of their boxes, this many lie on an object: {counts}."
    answers = (Remedy(f"Read them as `{layout.text}`", "box_layout", layout.name) for layout in rivals)
    return usual, [Question("box-layout", message, remedies=tuple(answers))]


def _notes(source: Path, layout: Layout, reason: str) -> list[Note]:
    message = f"The rows of {source} were read as `{layout.text}`, since {reason}."
    return [] if layout in (CORNERS, YOLO) else [Note("box-layout", message)]
