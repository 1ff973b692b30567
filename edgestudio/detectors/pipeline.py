"""The one table of steps, and pipelines of them."""

from dataclasses import dataclass, replace

import numpy as np

from edgestudio.core.messages import InputError
from edgestudio.detectors.canny import Canny
from edgestudio.detectors.gradients import Prewitt, Sobel
from edgestudio.detectors.step import Step

STEPS: dict[str, type[Step]] = {step.keyword: step for step in (Canny, Sobel, Prewitt)}


def step_named(keyword: str) -> type[Step]:
    if keyword not in STEPS:
        raise InputError(f"There is no step called {keyword!r}. Choose among: {', '.join(STEPS)}.")
    return STEPS[keyword]


@dataclass(frozen=True)
class Pipeline:
    steps: tuple[Step, ...]

    def __post_init__(self) -> None:
        if len(self.steps) != 1:
            raise InputError(f"A pipeline needs one detector, and this has {len(self.steps)}.")

    @property
    def detector(self) -> Step:
        return self.steps[0]

    @property
    def name(self) -> str:
        return self.detector.name

    @property
    def is_thin(self) -> bool:
        return self.detector.is_thin

    @property
    def setting(self) -> Canny | None:
        """Its Canny, if that has a low and a high of its own."""
        return self.detector if isinstance(self.detector, Canny) and self.detector.high is not None else None

    @property
    def curve(self) -> "Pipeline":
        """The pipeline that gives a soft map, to be cut at every threshold."""
        return Pipeline((replace(self.setting, high=None),)) if self.setting else self

    def apply(self, photo: np.ndarray) -> np.ndarray:
        return self.detector.apply(photo)
