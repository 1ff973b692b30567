"""Canny (1986) exactly as OpenCV computes it, and as a soft map that has a curve."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any, ClassVar, Self

import cv2
import numpy as np

from edgestudio.core.maps import pixels_of, shape_of
from edgestudio.core.messages import InputError
from edgestudio.detectors.channels import CHANNEL_HELP, CHANNELS, WHITE_HELP, in_8_bit_units
from edgestudio.detectors.step import Step, choice, number, whole_number

SIGMA_RANGE = (0.3, 20.0)
MAX_MAGNITUDE = 1443.0  # of Sobel on 8 bits: 4 · 255 · √2
DEEP_GAIN = 16  # spreads a 16-bit photo's gradients over int16, under OpenCV's ceiling of 32767 on thresholds


@dataclass(frozen=True)
class Canny(Step):
    """`high` names one setting; without it there is only the curve over every `high`."""

    keyword: ClassVar[str] = "canny"
    title: ClassVar[str] = "Canny"
    is_thin: ClassVar[bool] = True

    sigma: float = number(2.0, *SIGMA_RANGE, "The blur before the gradient, in pixels.")
    ratio: float = number(0.4, 0, 1, "Low over high.")
    high: float | None = number(None, 0, MAX_MAGNITUDE, "The gradient that starts an edge, in OpenCV's units.")
    channel: str = choice(CHANNELS, CHANNEL_HELP)
    white: int = whole_number(65535, 1, 65535, WHITE_HELP)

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
    def name(self) -> str:
        thresholds = f"ratio {self.ratio:.3g}" if self.high is None else f"{self.low:.4g}–{self.high:.4g}"
        return f"Canny σ{self.sigma:g} {thresholds}" + ("" if self.channel == "grey" else f" {self.channel}")

    @property
    def text(self) -> str:
        thresholds = f"low={self.low:.12g},high={self.high:.12g}" if self.high else f"ratio={self.ratio:.12g}"
        rest = Canny(channel=self.channel, white=self.white)
        return ",".join(filter(None, (f"sigma={self.sigma:.10g}", thresholds, super(Canny, rest).text)))

    def apply(self, image: np.ndarray) -> np.ndarray:
        stages = CannyStages(image, self)
        return stages.soft_map(self.ratio) if self.high is None else stages.edges(self.low, self.high)


class CannyStages:
    """One photo at one sigma. Each stage is computed when it is first asked for, and serves every threshold."""

    def __init__(self, photo: np.ndarray, canny: Canny) -> None:
        self.sigma = canny.sigma
        self.gain = 1 if photo.dtype == np.uint8 else DEEP_GAIN
        self.smoothed = cv2.GaussianBlur(in_8_bit_units(photo, canny.channel, canny.white), (0, 0), canny.sigma)

    @cached_property
    def gradients(self) -> tuple[np.ndarray, np.ndarray]:
        """As int16, times the gain."""

        def derivative(dx: int, dy: int) -> np.ndarray:
            if self.gain == 1:
                return cv2.Sobel(self.smoothed, cv2.CV_16S, dx, dy, borderType=cv2.BORDER_REPLICATE)
            exact = cv2.Sobel(self.smoothed, cv2.CV_32F, dx, dy, scale=self.gain, borderType=cv2.BORDER_REPLICATE)
            return np.rint(exact, out=exact).astype(np.int16)

        return derivative(1, 0), derivative(0, 1)

    def edges(self, low: float, high: float) -> np.ndarray:
        return cv2.Canny(*self.gradients, low * self.gain, high * self.gain, L2gradient=True)

    @cached_property
    def ridge(self) -> tuple[np.ndarray, np.ndarray]:
        """The pixels that survive Canny's own suppression, and their gradient magnitudes."""
        pixels = pixels_of(self.edges(0, 0))
        dx, dy = (gradient.ravel()[pixels].astype(np.int32) for gradient in self.gradients)
        return pixels, np.sqrt(dx * dx + dy * dy) / self.gain

    def survival(self, ratio: float) -> np.ndarray:
        """For each ridge pixel, the `high` from which hysteresis drops it, with `low = ratio · high`."""
        from edgestudio.core.edges.kernels.ridges import reconstruct

        pixels, magnitudes = self.ridge
        # Rounded as `Canny.low` is, so that a magnitude equal to `low` falls on the same side in both.
        caps = np.round(magnitudes / ratio, 9) if ratio else np.full_like(magnitudes, np.inf)
        order = np.argsort(~(magnitudes * 40).astype(np.uint16), kind="stable")  # a radix sort; roughly is enough
        return reconstruct(shape_of(self.smoothed), pixels, magnitudes, caps, order)

    def soft_map(self, ratio: float) -> np.ndarray:
        soft = np.zeros(shape_of(self.smoothed), np.float32)
        soft.ravel()[self.ridge[0]] = np.minimum(self.survival(ratio) / step_response(self.sigma), 1)
        return soft

    def hysteresis(self, low: float, high: float) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The ridge's strong pixels, its weak ones that are kept, and those above `low` that are dropped."""
        pixels, magnitudes = self.ridge
        kept = self.edges(low, high).ravel()[pixels] != 0
        return pixels[magnitudes > high], pixels[kept & (magnitudes <= high)], pixels[~kept & (magnitudes > low)]

    def median_thresholds(self) -> tuple[float, float]:
        """Low and high from the median of the ridge, most of which is noise and texture."""
        median = float(np.median(self.ridge[1])) if len(self.ridge[1]) else 0.0
        return min(1.5 * median, MAX_MAGNITUDE / 2), min(3 * median, MAX_MAGNITUDE)

    def otsu_thresholds(self) -> tuple[float, float]:
        """High splits the ridge's magnitudes by Otsu's method (1979); low is half of it."""
        levels = np.append(self.ridge[1] * 32, 0).astype(np.uint16)[None]
        high = cv2.threshold(levels, 0, 1, cv2.THRESH_OTSU)[0] / 32
        return high / 2, high


@lru_cache(maxsize=256)
def step_response(sigma: float) -> float:
    """The magnitude at a full black-to-white step. It scales the soft map, so that images stay comparable."""
    step = np.repeat(np.array([[0, 255]], np.uint8), 100, axis=1)
    return float(CannyStages(step, Canny(sigma=sigma)).gradients[0].max())
