"""A run that a model makes from the photos: an ONNX network, or a taught detector."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import ClassVar, Self

from edgestudio.core.options import Options
from edgestudio.detectors.onnx_model import OnnxModel
from edgestudio.detectors.taught import trees
from edgestudio.detectors.taught.model import TaughtModel, read_taught
from edgestudio.files.discovery.listing import refuse_tensors
from edgestudio.files.fingerprints import is_model_file, model_files
from edgestudio.project.data.dataset import Dataset
from edgestudio.project.model import Project
from edgestudio.project.options import ModelOptions
from edgestudio.project.runs.map_files import MapFiles
from edgestudio.project.runs.maps import MapSource, taught_setting
from edgestudio.project.runs.run import Run, RunSource, RunSpec, run_on_photos


@dataclass(frozen=True)
class ModelFile(RunSource):
    argument: ClassVar[str] = "model"

    file: str

    @property
    def text(self) -> str:
        return self.file

    @property
    def files(self) -> tuple[str, ...]:
        _, *weights = model_files(Path(self.file))
        return (self.file, *(str(file) for file in weights if file.exists()))

    @property
    def model(self) -> OnnxModel | TaughtModel:
        if taught := read_taught(Path(self.file)):
            return taught
        assert isinstance(self.options, ModelOptions)
        return OnnxModel(Path(self.file), self.options.model_input, self.options.model_output)

    def with_paths(self, move: Callable[[str], str]) -> Self:
        return replace(self, file=move(self.file))

    def paired(self, spec: RunSpec, dataset: Dataset, project: Project) -> list[Run]:
        if Path(self.file).is_file():
            refuse_tensors(self.file)
        if dataset.photos:
            self.model.check()
        return [run_on_photos(spec, dataset, self.model)]

    def own_setting(self, maps: Mapping[str, MapSource]) -> tuple[Mapping[str, MapSource], float] | None:
        return taught_setting(maps)


def model_file(file: str) -> ModelFile:
    """Boosted trees have no options."""
    return ModelFile(file, options=Options() if file.lower().endswith(trees.SUFFIX) else ModelOptions())


def source_at(path: str) -> MapFiles | ModelFile:
    """Wherever a run is given by its path, that may be a model's file."""
    return model_file(path) if is_model_file(Path(path)) else MapFiles(path)
