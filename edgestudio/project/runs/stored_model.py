"""A run whose detector was taught in the project, and is kept inside the project's file."""

import hashlib
import tempfile
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import ClassVar, Self

from edgestudio.detectors.taught import EXTENSION
from edgestudio.files.inputs import NO_INPUTS
from edgestudio.files.writing import write_file
from edgestudio.project.data.dataset import Dataset
from edgestudio.project.model import Project
from edgestudio.project.runs.model_file import ModelFile, model_file
from edgestudio.project.runs.run import Run, RunSource, RunSpec


@dataclass(frozen=True)
class StoredModel(RunSource):
    argument: ClassVar[str] = "model"

    content: bytes = field(repr=False)
    suffix: str = EXTENSION

    @cached_property
    def text(self) -> str:
        """The model's name inside the project's file, which follows from its content."""
        return hashlib.sha256(self.content).hexdigest()[:16] + self.suffix

    @property
    def as_file(self) -> ModelFile:
        """The model in a file that lasts as long as this process, since detectors are loaded and cached by file."""
        path = Path(_scratch_folder().name) / self.text
        if not path.exists():
            write_file(path, self.content, NO_INPUTS)
        return model_file(str(path))

    def with_paths(self, move: Callable[[str], str]) -> Self:
        return self

    def paired(self, spec: RunSpec, dataset: Dataset, project: Project) -> list[Run]:
        return self.as_file.paired(spec, dataset, project)


@cache
def _scratch_folder() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix="edgestudio-", ignore_cleanup_errors=True)
