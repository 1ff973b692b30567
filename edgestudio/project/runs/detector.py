"""A run that a pipeline makes from the photos."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import ClassVar, Self

from edgestudio.core.messages import Note
from edgestudio.detectors.pipeline import Pipeline
from edgestudio.project.data.dataset import Dataset
from edgestudio.project.model import Project
from edgestudio.project.runs.maps import DetectedMap, MapSource
from edgestudio.project.runs.run import Run, RunSource, RunSpec, run_on_photos

_TUNED_HERE = Note(
    "tuned-here", "This setting was tuned on these very images, so its scores flatter it. Score it on another set."
)


@dataclass(frozen=True)
class DetectorSource(RunSource):
    argument: ClassVar[str] = "detector"
    gives_probabilities: ClassVar[bool] = False

    pipeline: Pipeline
    tuned_on: str | None = None  # the ground truth on which its setting was searched

    @property
    def text(self) -> str:
        return self.pipeline.text

    @property
    def is_thin(self) -> bool:
        return self.pipeline.is_thin

    def with_paths(self, move: Callable[[str], str]) -> Self:
        return replace(self, tuned_on=self.tuned_on and move(self.tuned_on))

    def paired(self, spec: RunSpec, dataset: Dataset, project: Project) -> list[Run]:
        run = run_on_photos(spec, dataset, self.pipeline.curve)
        is_tuned_here = self.tuned_on and self.tuned_on == (project.data.gt or project.data.images)
        return [replace(run, notes=(*run.notes, _TUNED_HERE)) if is_tuned_here else run]

    def own_setting(self, maps: Mapping[str, MapSource]) -> tuple[Mapping[str, MapSource], float] | None:
        """Canny's own edges are binary. Any other detector's are a cut through its soft map."""
        if (level := self.pipeline.detector.level) is None:
            return None
        return (self.edges(maps), 0.5) if self.pipeline.canny else (maps, level)

    def edges(self, maps: Mapping[str, MapSource]) -> dict[str, MapSource]:
        """What the pipeline gives as it stands, and so what its copied code gives."""
        photos = {image: source.photo for image, source in maps.items() if isinstance(source, DetectedMap)}
        return {image: DetectedMap(photo, self.pipeline) for image, photo in photos.items()}


def detector_run(pipeline: Pipeline, name: str = "", tuned_on: str | None = None) -> RunSpec:
    return RunSpec(name.strip() or pipeline.name, DetectorSource(pipeline, tuned_on))
