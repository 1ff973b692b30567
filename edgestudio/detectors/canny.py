"""Canny (1986) exactly as OpenCV computes it, and Sobel and Prewitt, as maps that have a curve."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import cv2
import numpy as np

from edgestudio.core.maps import pixels_of, shape_of
from edgestudio.core.messages import InputError
from edgestudio.core.settings import require_choice

METHODS = ("canny", "sobel", "prewitt")
CHANNELS = ("grey", "red", "green", "blue")
SIGMA_RANGE = (0.3, 20.0)
MAX_MAGNITUDE = 1443.0  # of Sobel on 8 bits: 4 · 255 · √2
DEEP_GAIN = 16  # spreads a 16-bit photo's gradients over int16, under OpenCV's ceiling of 32767 on thresholds


@dataclass(frozen=True)
class Detector:
    """`high`, in OpenCV's units, names one setting; without it there is only the curve over every `high`."""

    method: str = "canny"
    sigma: float = 2.0
    ratio: float = 0.4
    high: float | None = None
    channel: str = "grey"
    white: int = 65535  # of 16-bit photos

    def __post_init__(self) -> None:
        require_choice("The detector", self.method, METHODS)
        require_choice("channel", self.channel, CHANNELS)
        for name, value, (least, most) in (
            ("sigma", self.sigma, SIGMA_RANGE),
            ("high", self.high or 0, (0, MAX_MAGNITUDE)),
            ("ratio (low over high)", self.ratio, (0, 1)),
            ("white", self.white, (1, 65535)),
        ):
            if not least <= value <= most:
                raise InputError(f"Canny's {name} cannot be {value:g}. Give a number from {least:g} to {most:g}.")

    @property
    def low(self) -> float:
        return round(self.ratio * (self.high or 0), 9)  # 0.7 · 90 must be the 63 that the user typed

    @property
    def name(self) -> str:
        if self.method != "canny":
            return self.method.capitalize()
        thresholds = f"ratio {self.ratio:.3g}" if self.high is None else f"{self.low:.4g}–{self.high:.4g}"
        return f"Canny σ{self.sigma:g} {thresholds}" + ("" if self.channel == "grey" else f" {self.channel}")

    @property
    def text(self) -> str:
        """As `parse_canny` reads it."""
        parts = [f"sigma={self.sigma:.10g}"]
        parts += [f"low={self.low:.12g},high={self.high:.12g}"] if self.high else [f"ratio={self.ratio:.12g}"]
        parts += [f"{key}={getattr(self, key)}" for key in ("channel", "white") if getattr(self, key) != _DEFAULT[key]]
        return ",".join(parts)


_DEFAULT = vars(Detector())


def parse_canny(text: str) -> Detector:
    """Reads `sigma=2,ratio=0.4` or `sigma=2,low=20,high=50`, with an optional `channel=` and `white=`."""
    readers = {"sigma": float, "ratio": float, "low": float, "high": float, "channel": str, "white": int}
    given = {}
    for part in filter(None, map(str.strip, text.lower().replace("gray", "grey").split(","))):
        key, _, value = map(str.strip, part.partition("="))
        try:
            given[key] = readers[key](value)
        except (KeyError, ValueError):
            raise InputError(
                f"Cannot read {part!r} in the Canny setting. Write it like sigma=2.5,ratio=0.5 or "
                f"sigma=2,low=20,high=50. The keys are {', '.join(readers)}."
            ) from None
    if "low" in given:
        low = given.pop("low")
        if "high" not in given or "ratio" in given:
            raise InputError(f"In the Canny setting {text!r}, low= needs high= and cannot stand with ratio=.")
        if not 0 <= low <= given["high"]:
            raise InputError(f"Canny's low ({low:g}) must lie between 0 and high ({given['high']:g}).")
        given["ratio"] = low / given["high"] if low else 0.0
    return Detector(**given)


def grey_of(photo: np.ndarray, channel: str) -> np.ndarray:
    """Photos are grey or BGR, as OpenCV decodes them."""
    if photo.ndim == 2:
        return photo
    if channel == "grey":
        return cv2.cvtColor(photo, cv2.COLOR_BGR2GRAY)
    return cv2.extractChannel(photo, ("blue", "green", "red").index(channel))


class CannyStages:
    """One photo at one sigma. Each stage is computed when it is first asked for, and serves every threshold."""

    def __init__(self, photo: np.ndarray, detector: Detector) -> None:
        self.sigma = detector.sigma
        self.gain = 1 if photo.dtype == np.uint8 else DEEP_GAIN
        self.smoothed = cv2.GaussianBlur(_in_8_bit_units(photo, detector), (0, 0), detector.sigma)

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
        # Rounded as `Detector.low` is, so that a magnitude equal to `low` falls on the same side in both.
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
    return float(CannyStages(step, Detector(sigma=sigma)).gradients[0].max())


def detect(photo: np.ndarray, detector: Detector) -> np.ndarray:
    """The detector's map in [0, 1]. Canny's is thin; the others still need NMS."""
    if detector.method == "canny":
        return CannyStages(photo, detector).soft_map(detector.ratio)
    grey = _in_8_bit_units(photo, detector)
    across = np.array([-1, 0, 1], np.float32) / 255
    along = np.array([1, 2 if detector.method == "sobel" else 1, 1], np.float32)
    dx, dy = (
        cv2.sepFilter2D(grey, cv2.CV_32F, x_taps, y_taps, borderType=cv2.BORDER_REPLICATE)
        for x_taps, y_taps in ((across, along / along.sum()), (along / along.sum(), across))
    )
    return np.minimum(cv2.magnitude(dx, dy), 1)


def _in_8_bit_units(photo: np.ndarray, detector: Detector) -> np.ndarray:
    grey = grey_of(photo, detector.channel)
    if grey.dtype == np.uint8:
        return grey
    return np.minimum(grey, detector.white).astype(np.float32) * np.float32(255 / detector.white)
