"""A table of text, and how figures are written in it."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from edgestudio.core.metrics.regions import Box


@dataclass(frozen=True)
class Table:
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    text_columns: Sequence[int] = (0,)  # aligned left; the others hold figures

    def __str__(self) -> str:
        lines = [self.header, *self.rows]
        widths = [max(display_width(line[column]) for line in lines) for column in range(len(self.header))]

        def padded(cell: str, column: int) -> str:
            gap = " " * (widths[column] - display_width(cell))
            return cell + gap if column in self.text_columns else gap + cell

        return "\n".join("  ".join(padded(cell, i) for i, cell in enumerate(line)).rstrip() for line in lines)


def score_text(value: float | None) -> str:
    return "–" if value is None else f"{value:.3f}"


def marked_as_ours(name: str, is_ours: bool) -> str:
    return f"{name} (ours)" if is_ours and not re.search(r"\bours\b", name, re.IGNORECASE) else name


def box_text(box: Box) -> str:
    left, top, width, height = box
    return f"{width}×{height} at x {left}, y {top}"


def display_width(text: str) -> int:
    return len(text) + sum(unicodedata.east_asian_width(character) in "WF" for character in text)
