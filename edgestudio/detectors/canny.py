"""Canny (1986) exactly as OpenCV computes it, and as a soft map that has a curve."""

import math
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any, ClassVar, Self

import cv2
import numpy as np

from edgestudio.core.maps import shape_of
from edgestudio.core.messages import InputError
from edgestudio.detectors import operations
from edgestudio.detectors.step import Detector, channel_choice, choice, number, white_level

SIGMA_RANGE = (0.3, 20.0)
MAX_MAGNITUDE = 1443.0  # of Sobel on 8 bits: 4 · 255 · √2
MAX_GAIN = 5.0  # where the soft map of automatic thresholds reaches 1
SIGMAS = (0.7, 1.0, 1.4, 2.0, 2.5, 3.0, 4.0, 5.0, 7.0)
RATIOS = (0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)
BAND_PIXELS = 2**20


@dataclass(frozen=True)
class Canny(Detector):
    """`high` names one setting; without it there is only the curve over every `high`."""

    keyword: ClassVar[str] = "canny"
    title: ClassVar[str] = "Canny"
    is_thin: ClassVar[bool] = True

    sigma: float = number(2.0, *SIGMA_RANGE, "The blur before the gradient, in pixels.", SIGMAS)
    ratio: float = number(0.4, 0, 1, "Low over high.", RATIOS)
    high: float | None = number(None, 0, MAX_MAGNITUDE, "The gradient that starts an edge, in OpenCV's units.")
    channel: str = channel_choice("lab")
    white: int | str = white_level()
    precision: str = choice(("rounded", "float"), "Rounding the blur to 8 bits doubles faint and wide edges.")
    auto: str = choice(("off", "median", "otsu"), "Finds the thresholds anew for each photo.")
    gain: float | None = number(1.0, 0.01, MAX_GAIN, "Multiplies the thresholds that are found.")

    @classmethod
    def from_values(cls, values: dict[str, Any]) -> Self:
        """`low` may stand in place of `ratio`."""
        canny = super().from_values({key: value for key, value in values.items() if key != "low"})
        if "low" not in values:
            return canny
        if canny.high is None or "ratio" in values:
            raise InputError("In the setting of Canny, low= needs high= and cannot stand with ratio=.")
        try:
            low = float(values["low"])
        except (TypeError, ValueError):
            raise InputError(f"Canny's low cannot be {values['low']!r}. Give a number.") from None
        if not 0 <= low <= canny.high:
            raise InputError(f"Canny's low ({low:g}) must lie between 0 and high ({canny.high:g}).")
        return replace(canny, ratio=low / canny.high if low else 0.0)

    @property
    def low(self) -> float:
        return round(self.ratio * (self.high or 0), 9)  # 0.7 · 90 must be the 63 that the user typed

    @property
    def level(self) -> float | None:
        if self.auto != "off":
            return self.gain and self.gain / MAX_GAIN
        return self.high and self.high / step_response(self.sigma)

    def at_level(self, level: float | None) -> Self:
        if self.auto != "off":
            return replace(self, gain=level and max(round(level * MAX_GAIN, 3), 0.01))
        return replace(self, high=level and round(level * step_response(self.sigma), 2))

    @property
    def name(self) -> str:
        thresholds = f"ratio {self.ratio:.3g}" if self.high is None else f"{self.low:.4g}–{self.high:.4g}"
        if self.auto != "off":
            thresholds = f"{self.auto} ×{self.gain or 1:g}"
        return f"Canny σ{self.sigma:g} {thresholds}" + ("" if self.channel == "grey" else f" {self.channel}")

    @property
    def text(self) -> str:
        thresholds = f"ratio={self.ratio:.12g}" if self.high is None else f"low={self.low:.12g},high={self.high:.12g}"
        rest = replace(self, sigma=Canny.sigma, ratio=Canny.ratio, high=None)
        return ",".join(filter(None, (f"sigma={self.sigma:.10g}", thresholds, super(Canny, rest).text)))

    def apply(self, image: np.ndarray) -> np.ndarray:
        stages = CannyStages(image, self)
        return stages.soft_map(self) if self.level is None else stages.edges(*stages.thresholds(self))

    def code(self, target: str, source: str) -> list[str]:
        thresholds = f"{self.low}, {self.high}"
        lines = [
            f"smooth = blurred(planes({source}, {self.channel!r}, {self.white!r}), {self.sigma}, {self.precision!r})",
            "dx, dy, gain = canny_gradients(smooth)",
        ]
        if self.auto != "off":
            lines.append(f"found = automatic_high(canny_ridge(dx, dy, gain)[1], {self.auto!r}) * {self.gain}")
            thresholds = f"found * {self.ratio}, found"
        lines.append(f"low, high = {thresholds}")
        return [*lines, f"{target} = cv2.Canny(dx, dy, low * gain, high * gain, L2gradient=True)"]

    @property
    def smoothing(self) -> tuple[object, ...]:
        """The parameters on which `CannyStages` depends."""
        return self.sigma, self.channel, self.white, self.precision


class CannyStages:
    """One photo at one sigma. Each stage is computed when it is first asked for, and serves every threshold."""

    def __init__(self, photo: np.ndarray, canny: Canny) -> None:
        """A large photo is done in bands of rows, since fresh memory for its floats costs more than the filters."""
        self.sigma, self._precision, self.shape = canny.sigma, canny.precision, shape_of(photo)
        self._planes = operations.planes(photo, canny.channel, canny.white)
        self.gradients = np.empty(self.shape, np.int16), np.empty(self.shape, np.int16)  # times the gain
        margin = math.ceil(4 * self.sigma) + 2  # as far as OpenCV's Gaussian and Sobel reach together
        height = max(BAND_PIXELS // self.shape[1], 16 * margin)
        for top in range(0, self.shape[0], height):
            above = min(margin, top)
            band = operations.blurred(self._planes[top - above : top + height + margin], self.sigma, self._precision)
            dx, dy, self.gain = operations.canny_gradients(band)
            for whole, slope in zip(self.gradients, (dx, dy), strict=True):
                whole[top : top + height] = slope[above : above + height]

    @cached_property
    def smoothed(self) -> np.ndarray:
        return operations.blurred(self._planes, self.sigma, self._precision)

    def thresholds(self, canny: Canny) -> tuple[float, float]:
        """The detector's low and high thresholds on this photo."""
        if canny.auto == "off":
            return canny.low, canny.high or 0
        found = operations.automatic_high(self.ridge[1], canny.auto) * (canny.gain or 1)
        return found * canny.ratio, found

    def edges(self, low: float, high: float) -> np.ndarray:
        return cv2.Canny(*self.gradients, low * self.gain, high * self.gain, L2gradient=True)

    @cached_property
    def ridge(self) -> tuple[np.ndarray, np.ndarray]:
        return operations.canny_ridge(*self.gradients, self.gain)

    def survival(self, ratio: float) -> np.ndarray:
        """For each ridge pixel, the `high` from which hysteresis drops it, with `low = ratio · high`."""
        from edgestudio.core.edges.kernels.ridges import reconstruct

        pixels, magnitudes = self.ridge
        # Rounded as `Canny.low` is, so that a magnitude equal to `low` falls on the same side in both.
        caps = np.round(magnitudes / ratio, 9) if ratio else np.full_like(magnitudes, np.inf)
        order = np.argsort(~(magnitudes * 40).astype(np.uint16), kind="stable")  # a radix sort; roughly is enough
        return reconstruct(self.shape, pixels, magnitudes, caps, order)

    def soft_map(self, canny: Canny) -> np.ndarray:
        top = step_response(self.sigma) if canny.auto == "off" else self.thresholds(replace(canny, gain=MAX_GAIN))[1]
        soft = np.zeros(self.shape, np.float32)
        soft.ravel()[self.ridge[0]] = np.minimum(self.survival(canny.ratio) / max(top, 1e-9), 1)
        return soft

    def hysteresis(self, low: float, high: float) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The ridge's strong pixels, its weak ones that are kept, and those above `low` that are dropped."""
        pixels, magnitudes = self.ridge
        kept = self.edges(low, high).ravel()[pixels] != 0
        return pixels[magnitudes > high], pixels[kept & (magnitudes <= high)], pixels[~kept & (magnitudes > low)]


@lru_cache(maxsize=256)
def step_response(sigma: float) -> float:
    """The magnitude at a full black-to-white step. It scales the soft map, so that images stay comparable."""
    step = np.repeat(np.array([[0, 255]], np.uint8), 100, axis=1)
    return float(CannyStages(step, Canny(sigma=sigma)).gradients[0].max())
