"""The protocol: every setting that changes a score."""

import math
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

import numpy as np

from edgestudio.core.messages import InputError
from edgestudio.core.settings import BENCHMARKS, CHOICES, PRESET_NAMES, require_choice

MAX_THRESHOLDS = 10_000
MAX_TOLERANCE_FRACTION = 0.05
MAX_TOLERANCE_PIXELS = 1_000


@dataclass(frozen=True)
class Protocol:
    """The defaults are those of the BSDS500 benchmark (Arbeláez, Maire, Fowlkes and Malik, 2011)."""

    nms: str = "auto"
    tolerance: float = 0.0075
    tolerance_base: str = "diagonal"
    matcher: str = "one-to-one"
    annotators: str = "pooled"
    thresholds: int = 99
    thin: bool = True
    beta: float = 1.0
    normalize: str = "none"
    benchmark: str | None = None

    def __post_init__(self) -> None:
        require_choice("benchmark", self.benchmark or BENCHMARKS[0], BENCHMARKS)
        for setting, choices in CHOICES.items():
            require_choice(setting, getattr(self, setting), choices)
        if not (isinstance(self.thresholds, int | np.integer) and 1 <= self.thresholds <= MAX_THRESHOLDS):
            raise InputError(f"{self.thresholds} thresholds is out of range. Give from 1 to {MAX_THRESHOLDS:,}.")
        if not 0 < self.beta <= 1000:
            raise InputError(f"beta {self.beta:g} is out of range. Give a number above 0, up to 1000.")
        if not self.tolerance >= 0:
            raise InputError(f"The tolerance cannot be {self.tolerance:g}. Give 0 or more.")
        if self.tolerance_base == "pixels":
            if self.tolerance > MAX_TOLERANCE_PIXELS:
                raise InputError(f"A tolerance of {self.tolerance:g}px is over the limit of {MAX_TOLERANCE_PIXELS}px.")
        elif self.tolerance > MAX_TOLERANCE_FRACTION:
            raise InputError(
                f"A tolerance of {self.tolerance:g} is a fraction of the image, over the limit of "
                f"{MAX_TOLERANCE_FRACTION}. For pixels, write {self.tolerance:g}px."
            )

    def with_settings(self, **settings: Any) -> "Protocol":
        """Applies the settings that are not None. The tolerance may be text, such as `2px`."""
        given = {name: value for name, value in settings.items() if value is not None}
        if "tolerance" in given:
            given["tolerance"], in_pixels = _parse_tolerance(given["tolerance"])
            if in_pixels:
                given["tolerance_base"] = "pixels"
            elif self.tolerance_base == "pixels":
                given.setdefault("tolerance_base", "diagonal")
        elif self.tolerance_base == "pixels" != given.get("tolerance_base", "pixels"):
            raise InputError(f"The tolerance is {self.tolerance_text}, which has no base. Give a fraction as well.")
        return replace(self, **given)

    def radius(self, shape: tuple[int, ...]) -> float:
        lengths = {"diagonal": math.hypot(*shape), "longer-side": max(shape), "pixels": 1}
        return self.tolerance * lengths[self.tolerance_base]

    @property
    def grid(self) -> np.ndarray:
        """The thresholds, ascending."""
        return _grid(self.thresholds).copy()

    def nearest_index(self, threshold: float) -> int:
        return int(np.abs(self.grid - threshold).argmin())

    @property
    def name(self) -> str:
        return next((name for name, preset in PRESETS.items() if preset == self), "custom")

    @property
    def tolerance_text(self) -> str:
        return f"{self.tolerance:.10g}{'px' if self.tolerance_base == 'pixels' else ''}"

    def pixels_text(self, radii: tuple[float, float] | None) -> str:
        """The tolerance in pixels, given the smallest and the largest radius among the images."""
        if self.tolerance_base == "pixels":
            return f"{self.tolerance:g} px"
        return "–".join(dict.fromkeys(f"{radius:.1f}" for radius in radii)) + " px" if radii else ""

    def describe(self, radii: tuple[float, float] | None) -> str:
        tolerance = pixels = self.pixels_text(radii)
        if self.tolerance_base != "pixels":
            tolerance = f"{self.tolerance:g} of the {self.tolerance_base.replace('-', ' ')}"
            tolerance += f" ({pixels})" if pixels else ""
        parts = [
            f"NMS {self.nms}",
            f"tolerance {tolerance}",
            f"{self.matcher} matcher",
            f"annotators {self.annotators}",
            f"{self.thresholds} thresholds",
            "thinning" if self.thin else "no thinning",
            *([f"beta {self.beta:g}"] if self.beta != 1 else []),
            *(["normalized by the maximum"] if self.normalize == "max" else []),
            *([f"truth as in {self.benchmark}"] if self.benchmark not in (None, self.name) else []),
        ]
        return f"{self.name}: {', '.join(parts)}"


PRESETS = {
    "bsds": Protocol(),
    "nyud": Protocol(tolerance=0.011),
    "ceval": Protocol(nms="none", thin=False),
    "crack": Protocol(nms="none", thin=False, matcher="distance", tolerance=2.0, tolerance_base="pixels"),
    "sbd": Protocol(nms="none", tolerance=0.02, benchmark="sbd"),
    "seal-sbd": Protocol(nms="none", tolerance=0.02, benchmark="seal-sbd"),
    "cityscapes": Protocol(nms="none", tolerance=0.0035, benchmark="cityscapes"),
    "cityscapes-raw": Protocol(nms="none", tolerance=0.0035, thin=False, benchmark="cityscapes-raw"),
}


def preset(name: str) -> Protocol:
    require_choice("protocol", name, PRESET_NAMES)
    return PRESETS[name]


@lru_cache(maxsize=8)
def _grid(count: int) -> np.ndarray:
    margin = 1 / (count + 1)
    return np.linspace(margin, 1 - margin, count)


def _parse_tolerance(tolerance: str | float) -> tuple[float, bool]:
    text = str(tolerance).strip().lower()
    try:
        return float(text.removesuffix("px")), text.endswith("px")
    except ValueError:
        raise InputError(
            f"The tolerance {tolerance!r} is not a number. Give a fraction such as 0.0075, or pixels such as 2px."
        ) from None
