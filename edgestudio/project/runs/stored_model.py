"""A run whose detector was taught in the project, and is kept inside the project's file."""

import hashlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import ClassVar, Self

from edgestudio.detectors.taught.model import TaughtModel
from edgestudio.project.data.dataset import Dataset
from edgestudio.project.model import Project
from edgestudio.project.runs.maps import MapSource, taught_setting
from edgestudio.project.runs.run import Run, RunSource, RunSpec, run_on_photos


@dataclass(frozen=True)
class StoredModel(RunSource):
    argument: ClassVar[str] = "model"

    content: bytes = field(repr=False)
    suffix: str

    @cached_property
    def text(self) -> str:
        """The model's name inside the project's file, which follows from its content."""
        return hashlib.sha256(self.content).hexdigest()[:16] + self.suffix

    @property
    def model(self) -> TaughtModel:
        return TaughtModel(self.content)

    def with_paths(self, move: Callable[[str], str]) -> Self:
        return self

    def paired(self, spec: RunSpec, dataset: Dataset, project: Project) -> list[Run]:
        self.model.check()
        return [run_on_photos(spec, dataset, self.model)]

    def own_setting(self, maps: Mapping[str, MapSource]) -> tuple[Mapping[str, MapSource], float] | None:
        return taught_setting(maps)
