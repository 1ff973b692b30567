"""The one table of steps, and pipelines of them: filters, one detector, and then clean-up."""

from dataclasses import dataclass, replace

from edgestudio.core.messages import InputError
from edgestudio.detectors.canny import Canny
from edgestudio.detectors.filters import Bilateral, Clahe, CleanUp, Filter, Flatten, Median, MinArea, Resize
from edgestudio.detectors.soft import Prewitt, Ridge, Sobel
from edgestudio.detectors.step import Detector, Step, values_in

_ALL: tuple[type[Step], ...] = (Flatten, Median, Bilateral, Clahe, Resize, Canny, Ridge, Sobel, Prewitt, MinArea)
STEPS = {step.keyword: step for step in _ALL}
MOST_STEPS = 12
STARTING_POINTS = {
    "Plain Canny": "canny:high=50,precision=float",
    "Edges in any light": "flatten | canny:ratio=0.5,precision=float,auto=median,gain=1.5",
    "Colour edges": "median:size=7 | canny:ratio=0.5,high=60,channel=lab,precision=float",
    "Sobel": "sobel:threshold=0.13",
    "Prewitt": "prewitt:threshold=0.13",
    "Dark lines": "flatten | ridge:threshold=0.22 | min-area:pixels=200",
    "Bright lines": "flatten | ridge:lines=bright,threshold=0.22 | min-area:pixels=200",
}


def step_named(keyword: str) -> type[Step]:
    if keyword not in STEPS:
        raise InputError(f"There is no step called {keyword!r}. Choose among: {', '.join(STEPS)}.")
    return STEPS[keyword]


def steps_in(text: str) -> list[tuple[type[Step], dict[str, str]]]:
    """Each step of `step:key=value,… | step | …`, with the values that the text gives it."""
    parts = (part.partition(":") for part in text.split("|"))
    return [(step_named(keyword.strip().lower()), values_in(values)) for keyword, _, values in parts]


def phase_of(step: Step | type[Step]) -> int:
    """0 for a filter, 1 for a detector and 2 for clean-up."""
    kind = step if isinstance(step, type) else type(step)
    return 0 if issubclass(kind, Filter) else 1 if issubclass(kind, Detector) else 2


@dataclass(frozen=True)
class Pipeline:
    steps: tuple[Step, ...]
    off: tuple[int, ...] = ()  # the indices of the steps that are switched off

    def __post_init__(self) -> None:
        phases = [phase_of(step) for step in self.steps]
        if phases.count(1) != 1 or phases.index(1) in self.off:
            detectors = ", ".join(keyword for keyword, step in STEPS.items() if phase_of(step) == 1)
            raise InputError(f"A pipeline needs one detector, and this has {phases.count(1)}. They are: {detectors}.")
        if phases != sorted(phases):
            raise InputError("In a pipeline, filters come before the detector, and min-area after it.")
        if len(phases) > MOST_STEPS:
            raise InputError(f"A pipeline has at most {MOST_STEPS} steps, and this has {len(phases)}.")

    @staticmethod
    def parse(text: str) -> "Pipeline":
        return Pipeline(tuple(kind.from_values(values) for kind, values in steps_in(text)))

    @staticmethod
    def of(switched: list[tuple[Step, bool]]) -> "Pipeline":
        off = tuple(index for index, (_, on) in enumerate(switched) if not on)
        return Pipeline(tuple(step for step, _ in switched), off)

    @property
    def switched(self) -> list[tuple[Step, bool]]:
        """Each step, and whether it is on."""
        return [(step, index not in self.off) for index, step in enumerate(self.steps)]

    @property
    def text(self) -> str:
        """The active steps as text that `parse` reads, with every value, defaults included."""
        return " | ".join(
            f"{step.keyword}:{','.join(f'{k}={v}' for k, v in step.values.items())}" for step in self.active.steps
        )

    @property
    def active(self) -> "Pipeline":
        return Pipeline(tuple(step for index, step in enumerate(self.steps) if index not in self.off))

    @property
    def detector(self) -> Detector:
        return next(step for step in self.steps if isinstance(step, Detector))

    @property
    def canny(self) -> Canny | None:
        return self.detector if isinstance(self.detector, Canny) else None

    @property
    def filters(self) -> tuple[Filter, ...]:
        return tuple(step for step in self.active.steps if isinstance(step, Filter))

    @property
    def clean_up(self) -> tuple[CleanUp, ...]:
        return tuple(step for step in self.active.steps if isinstance(step, CleanUp))

    @property
    def name(self) -> str:
        return " + ".join(step.name if step is self.detector else step.keyword for step in self.active.steps)

    @property
    def is_thin(self) -> bool:
        return self.detector.is_thin

    @property
    def curve(self) -> "Pipeline":
        """The pipeline that gives a soft map, to be cut at every threshold."""
        return self.at_level(None).active

    def at_level(self, level: float | None) -> "Pipeline":
        return self.with_detector(self.detector.at_level(level))

    def with_own_white(self) -> "Pipeline":
        return self.with_detector(self.detector.with_values(white="auto"))

    def for_white(self, white: int) -> "Pipeline":
        """The pipeline for photos of that white level, unless it has a level itself."""
        is_auto = self.detector.white_level == "auto"
        return self.with_detector(self.detector.with_values(white=white)) if is_auto else self

    def with_detector(self, detector: Detector) -> "Pipeline":
        return replace(self, steps=tuple(detector if isinstance(step, Detector) else step for step in self.steps))

    def with_step(self, index: int, step: Step) -> "Pipeline":
        return replace(self, steps=(*self.steps[:index], step, *self.steps[index + 1 :]))
