"""The protocol: every setting that changes a score."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from numbers import Integral
from typing import TYPE_CHECKING, Any, Self

from edgestudio.core.messages import InputError
from edgestudio.core.options import Options, choice_option, option, options_of, require_choice, switch_option

if TYPE_CHECKING:
    import numpy as np

BENCHMARKS = ("sbd", "seal-sbd", "cityscapes", "cityscapes-raw")  # each has rules of its own for truth by class
NMS_CHOICES = ("auto", "none", "hed", "rcf", "rcf-nyud", "dexined")
MAX_THRESHOLDS = 10_000
MAX_TOLERANCE_FRACTION = 0.05
MAX_TOLERANCE_PIXELS = 1_000


@dataclass(frozen=True)
class Protocol(Options):
    """The defaults are those of the BSDS500 benchmark (Arbeláez, Maire, Fowlkes and Malik, 2011)."""

    nms: str = choice_option(
        "NMS", "Thins a thick edge map to its ridge. auto is hed for a thick run and none for a thin one.", NMS_CHOICES
    )
    tolerance: float = option(
        0.0075, "Tolerance", "How far a pixel may lie from its match: a fraction such as 0.0075, or pixels such as 2px."
    )
    tolerance_base: str = choice_option(
        "Tolerance base", "The length of which the tolerance is a fraction.", ("diagonal", "longer-side", "pixels")
    )
    matcher: str = choice_option(
        "Matcher", "one-to-one uses each pixel once; distance takes any pixel nearby.", ("one-to-one", "distance")
    )
    annotators: str = choice_option(
        "Annotators", "How several become one score. Papers use pooled.", ("pooled", "each", "union", "majority")
    )
    thresholds: int = option(
        99, "Thresholds", "How many evenly spaced thresholds make the curve.", int, limits=(1, MAX_THRESHOLDS)
    )
    thin: bool = switch_option(
        "Thinning", "Thins each thresholded edge map to one pixel before matching.", default=True
    )
    beta: float = option(
        1.0, "Beta", "The weight of recall in F. Above 1, recall counts more.", float, limits=(0.001, 1000)
    )
    normalize: str = choice_option(
        "Normalize", "max makes thresholds shares of each edge map's maximum.", ("none", "max")
    )
    ap_form: str = choice_option(
        "Form of AP",
        "bsds counts recall that is never reached as precision 0; area is the area under the envelope.",
        ("bsds", "area"),
    )
    benchmark: str | None = None

    def __post_init__(self) -> None:
        require_choice("benchmark", self.benchmark or BENCHMARKS[0], BENCHMARKS)
        super().__post_init__()
        if not isinstance(self.thresholds, Integral):
            raise InputError(f"There cannot be {self.thresholds} thresholds. Give a whole number.")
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

    def with_options(self, given: Mapping[str, Any]) -> Self:
        """The tolerance may be text, such as `2px`, and then decides its own base."""
        values = {name: given[name] for name in options_of(Protocol) if given.get(name) is not None}
        if "tolerance" in values:
            values["tolerance"], in_pixels = _parse_tolerance(values["tolerance"])
            if in_pixels:
                values["tolerance_base"] = "pixels"
            elif self.tolerance_base == "pixels":
                values.setdefault("tolerance_base", "diagonal")
        elif self.tolerance_base == "pixels" != values.get("tolerance_base", "pixels"):
            raise InputError(f"The tolerance is {self.tolerance_text}, which has no base. Give a fraction as well.")
        return replace(self, **values)

    def with_settings(self, **settings: Any) -> Self:
        if unknown := settings.keys() - options_of(Protocol).keys():
            raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
        return self.with_options(settings)

    def radius(self, shape: tuple[int, ...]) -> float:
        lengths = {"diagonal": math.hypot(*shape), "longer-side": max(shape), "pixels": 1}
        return self.tolerance * lengths[self.tolerance_base]

    @property
    def grid(self) -> "np.ndarray":
        """The thresholds, ascending."""
        return _grid(self.thresholds).copy()

    def nearest_index(self, threshold: float) -> int:
        return int(abs(self.grid - threshold).argmin())

    @property
    def name(self) -> str:
        return next((name for name, preset in PRESETS.items() if preset == self), "custom")

    @property
    def scores_areas(self) -> bool:
        """Whether thick lines and masks are compared as they are, as under `crack` and `pixel`."""
        return not self.thin and self.matcher == "distance"

    @property
    def truth_reading(self) -> tuple[str | None, bool]:
        """What of the protocol decides how the ground truth is listed and read."""
        return self.benchmark, self.scores_areas

    @property
    def scores_raw_maps(self) -> bool:
        """Whether lines are matched with no NMS and no thinning, as `ceval` does to reward crisp maps."""
        return self.nms == "none" and not self.thin and self.matcher == "one-to-one"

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
            *(["AP as the area under the envelope"] if self.ap_form == "area" else []),
            *([f"ground truth as in {self.benchmark}"] if self.benchmark not in (None, self.name) else []),
        ]
        return f"{self.name}: {', '.join(parts)}"


_CRACK = Protocol(nms="none", thin=False, matcher="distance", tolerance=2.0, tolerance_base="pixels", ap_form="area")
PRESETS = {
    "bsds": Protocol(),
    "nyud": Protocol(tolerance=0.011),
    "ceval": Protocol(nms="none", thin=False),
    "crack": _CRACK,
    "pixel": replace(_CRACK, tolerance=0.0, thresholds=255),
    "sbd": Protocol(nms="none", tolerance=0.02, benchmark="sbd"),
    "seal-sbd": Protocol(nms="none", tolerance=0.02, benchmark="seal-sbd"),
    "cityscapes": Protocol(nms="none", tolerance=0.0035, benchmark="cityscapes"),
    "cityscapes-raw": Protocol(nms="none", tolerance=0.0035, thin=False, benchmark="cityscapes-raw"),
}


def preset(name: str) -> Protocol:
    require_choice("protocol", name, PRESETS)
    return PRESETS[name]


@lru_cache(maxsize=8)
def _grid(count: int) -> "np.ndarray":
    import numpy as np  # not before it is needed, so that the help comes up at once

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
