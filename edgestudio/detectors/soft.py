"""The detectors whose maps are as wide as what they find: gradients for edges, and the Hessian for lines."""

from dataclasses import dataclass
from typing import Any, ClassVar, Self

from edgestudio.detectors.step import Detector, channel_choice, choice, number, white_level


@dataclass(frozen=True)
class SoftDetector(Detector):
    threshold: float | None = number(None, 0.001, 1, "Where the soft map is cut.")

    @property
    def level(self) -> float | None:
        return self.threshold

    def at_level(self, level: float | None) -> Self:
        return self.with_values(threshold=level and max(level, 0.001))

    @property
    def arguments(self) -> dict[str, Any]:
        return {key: value for key, value in self.values.items() if key != "threshold"}


@dataclass(frozen=True)
class Gradient(SoftDetector):
    operation: ClassVar[str] = "gradient"
    middle: ClassVar[int]

    sigma: float = number(0.0, 0, 20, "The blur before the gradient, in pixels.", (0, 0.7, 1.4, 2, 3, 4, 6))
    channel: str = channel_choice("lab")
    white: int | str = white_level()

    @property
    def arguments(self) -> dict[str, Any]:
        return {"middle": self.middle} | super().arguments


@dataclass(frozen=True)
class Sobel(Gradient):
    keyword: ClassVar[str] = "sobel"
    title: ClassVar[str] = "Sobel"
    middle: ClassVar[int] = 2


@dataclass(frozen=True)
class Prewitt(Gradient):
    keyword: ClassVar[str] = "prewitt"
    title: ClassVar[str] = "Prewitt"
    middle: ClassVar[int] = 1


@dataclass(frozen=True)
class Ridge(SoftDetector):
    keyword: ClassVar[str] = "ridge"
    title: ClassVar[str] = "Lines"
    operation: ClassVar[str] = "ridge"

    sigma: float = number(3.0, 0.5, 50, "About half the width of a line, in pixels.", (1, 1.5, 2, 2.5, 3, 4, 5, 7, 10))
    lines: str = choice(("dark", "bright"), "Which lines are found.")
    channel: str = channel_choice()
    white: int | str = white_level()
