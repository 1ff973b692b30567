"""What a project measures, and the limits that each image must keep to."""

import math
import re
from dataclasses import dataclass, field
from typing import Self

from edgestudio.core.messages import InputError, Remedy
from edgestudio.core.options import Options, option
from edgestudio.project.ids import RunKey

FIGURES = {
    "count": "Count",
    "length": "Total length",
    "width_mean": "Mean width",
    "width_max": "Greatest width",
    "diameter": "Diameter",
}
SET_SCALE = Remedy("Set the scale", "mm_per_pixel")
LONGEST = 100_000  # pixels, for the shortest object
WIDEST_GAP = 1000
_LIMIT = re.compile(r"\s*(\w+)\s*(<=|>=|≤|≥)\s*((?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?)\s*(mm|px)?\s*", re.IGNORECASE)


@dataclass(frozen=True)
class Limit:
    """A bound on one figure. It keeps the unit that it was given in, so that a new scale cannot change its meaning."""

    figure: str
    is_upper: bool
    value: float
    unit: str  # "mm" or "px"; none for a count
    pixels: float | None = field(default=None, compare=False)  # what was given, if this is its size under a scale

    @classmethod
    def parse(cls, text: str, unit: str) -> Self:
        """Reads text such as `width_max<=0.3`. The number is in `unit`, unless it has one of its own."""
        found = _LIMIT.fullmatch(text)
        if found is None or not math.isfinite(float(found[3])):
            raise InputError(
                f"The limit {text!r} cannot be read. Give a figure, <= or >=, and a number from 0 up with a decimal "
                "point, all in quotes: 'width_max<=0.3'."
            )
        figure = found[1].lower()
        if figure not in FIGURES:
            raise InputError(f"The limit {text!r} names no figure. Choose one of: {', '.join(FIGURES)}.")
        if figure == "count" and found[4]:
            raise InputError(f"The limit {text!r} cannot be read, since a count has no unit.")
        unit = "" if figure == "count" else (found[4] or unit).lower()
        return cls(figure, found[2] in ("<=", "≤"), float(found[3]), unit)

    @property
    def text(self) -> str:
        return f"{self.figure}{'<=' if self.is_upper else '>='}{repr(self.value).removesuffix('.0')}{self.unit}"

    def under(self, mm_per_pixel: float | None) -> "Limit":
        """The same limit in the unit of the results. One in millimetres stays so while there is no scale."""
        if mm_per_pixel and self.unit == "px":
            return Limit(self.figure, self.is_upper, float(f"{self.value * mm_per_pixel:.12g}"), "mm", self.value)
        return self

    def allows(self, value: float) -> bool:
        return value <= self.value if self.is_upper else value >= self.value


@dataclass(frozen=True)
class MeasureSpec(Options):
    """With neither a run nor an annotator, the newest run is measured. Sizes are kept in pixels."""

    run: RunKey | None = None
    annotator: str | None = None  # an id
    at: float | None = option(
        None, "Threshold", "The threshold; by default the detector's or the model's own.", float, metavar="T"
    )
    bridge: float = option(20.0, "Widest gap", "The widest gap that is closed; 20 px by default.", float)
    min_length: float = option(40.0, "Shortest line", "The shortest object that counts; 40 px by default.", float)
    limits: tuple[Limit, ...] = ()

    def __post_init__(self) -> None:
        if self.at is not None and not 0 < self.at <= 1:
            raise InputError(
                f"A threshold of {self.at:g} is out of range. Give a number above 0, up to 1, such as 0.5."
            )
        for what, size, most in (("widest gap", self.bridge, WIDEST_GAP), ("shortest line", self.min_length, LONGEST)):
            if not 0 <= size <= most:
                raise InputError(f"The {what} cannot be {size:,g} px. It must lie between 0 and {most:,} px.")


def unit_of(mm_per_pixel: float | None) -> str:
    return "mm" if mm_per_pixel else "px"
