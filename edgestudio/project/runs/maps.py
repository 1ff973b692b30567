"""Picklable recipes for loading one run's map of one image."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache

import numpy as np

from edgestudio.core.maps import Shape, as_unit, shape_of
from edgestudio.core.masks.boundaries import outlines
from edgestudio.core.masks.framing import CROPPED, Framing, binary_again, framed_labels, framed_map, is_unframed
from edgestudio.detectors.detection import detect
from edgestudio.detectors.onnx_model import OnnxModel
from edgestudio.detectors.pipeline import Pipeline
from edgestudio.detectors.taught.model import TaughtModel
from edgestudio.files.fingerprints import model_files, signature
from edgestudio.files.map_facts import MapFacts
from edgestudio.files.origins import Origin, Stored
from edgestudio.files.photos import Exposure, Photo
from edgestudio.files.predictions import WHOLE_FILE, Selection, fit_to, read_labels, read_prediction
from edgestudio.files.reading import Reading, RunReading
from edgestudio.project.options import MapOptions


@dataclass(frozen=True)
class LoadedMap:
    values: np.ndarray
    findings: tuple[str, ...] = ()
    no_data: np.ndarray | None = None
    region: np.ndarray | None = None  # the mask whose outline the values are


@dataclass(frozen=True)
class StoredMap:
    origin: Origin
    selection: Selection = WHOLE_FILE
    options: MapOptions = field(default_factory=MapOptions)
    reading: Reading = field(default_factory=Reading)
    framing: Framing = "whole"

    @property
    def origins(self) -> tuple[Origin, ...]:
        return (self.origin,)

    def load(self, shape: Shape | None) -> LoadedMap:
        """Reads the map, and fits it to `shape` if one is given."""
        if self.options.pred_regions:
            return self._outlined(shape)
        prediction = read_prediction(self.origin, self.selection, shape)
        values, no_data = self.reading.apply(prediction.values), prediction.no_data
        if shape and is_unframed(shape_of(values), shape, self.framing):
            values = framed_map(values, self.framing)
            no_data = None if no_data is None else framed_labels(no_data, self.framing)
        elif shape and self.framing == "cropped" and shape_of(values) != shape:
            whole = replace(self, framing="whole").load((shape[0] + 2 * CROPPED, shape[1] + 2 * CROPPED))
            return LoadedMap(framed_map(whole.values, self.framing), whole.findings)
        shape, findings = shape or shape_of(values), ["rotated"] if prediction.is_rotated else []
        if no_data is not None:
            values = np.where(no_data, values.dtype.type(0), values)
            no_data = self._fitted(no_data.view(np.uint8), shape)[0] > 0
            findings.append("no-data")
        is_shrunk = values.size > shape[0] * shape[1]
        values, done = self._fitted(values, shape)
        if "resized" in done and self.reading.conversion == "binary":
            values = binary_again(values, is_shrunk)
        return LoadedMap(values, (*findings, *done), no_data)

    def _fitted(self, values: np.ndarray, shape: Shape) -> tuple[np.ndarray, Sequence[str]]:
        options = self.options
        return fit_to(
            shape,
            values,
            self.origin,
            crop=options.crop,
            resize=options.resize,
            transpose=options.transpose,
            are_labels=options.pred_regions,
        )

    def _outlined(self, shape: Shape | None) -> LoadedMap:
        """Reads a label image, and outlines the selected label, or else all labels."""
        labels, label = read_labels(self.origin, self.selection.key, shape), self.selection.label
        if shape and is_unframed(shape_of(labels), shape, self.framing):
            labels = framed_labels(labels, self.framing)
        labels, done = self._fitted(labels, shape or shape_of(labels))
        region = labels != 0 if label is None else labels == label
        edges = outlines(labels if label is None else region) if region.any() else region
        return LoadedMap(np.multiply(edges, 255, dtype=np.uint8), tuple(done), region=region)


@dataclass(frozen=True)
class DetectedMap:
    photo: Photo
    detector: Pipeline | OnnxModel | TaughtModel

    @property
    def origin(self) -> Stored:
        return self.photo.origin

    @property
    def origins(self) -> tuple[Origin, ...]:
        return (self.origin, *(model_files(self.detector.file) if isinstance(self.detector, OnnxModel) else ()))

    def load(self, shape: Shape | None) -> LoadedMap:
        if not isinstance(self.detector, Pipeline):
            values, size = self.model_output(shape)
            return LoadedMap(self.detector.as_map(values, size) if isinstance(self.detector, OnnxModel) else values)
        photo = self.photo.read(shape)
        return LoadedMap(detect(self.detector, photo), ("dim-photo",) if is_dimmed_by(self.detector, photo) else ())

    def model_output(self, shape: Shape | None) -> tuple[np.ndarray, Shape]:
        """What a model gives before it is scaled, and the photo's size."""
        model = replace(self.detector, scale=None) if isinstance(self.detector, OnnxModel) else self.detector
        return _modelled(self.photo, model, shape, tuple(map(signature, self.origins)))


@dataclass(frozen=True)
class AveragedMap:
    members: tuple["MapSource", ...]

    @property
    def origin(self) -> Origin:
        return self.members[0].origin

    @property
    def origins(self) -> tuple[Origin, ...]:
        return tuple(origin for member in self.members for origin in member.origins)

    def load(self, shape: Shape | None) -> LoadedMap:
        """The mean is not rounded. A pixel that any map has no data for has none."""
        maps = [self.members[0].load(shape)]
        maps += [member.load(shape_of(maps[0].values)) for member in self.members[1:]]
        mean = np.mean([as_unit(loaded.values) for loaded in maps], axis=0).astype(np.float32)
        gaps = [loaded.no_data for loaded in maps if loaded.no_data is not None]
        findings = tuple(dict.fromkeys(finding for loaded in maps for finding in loaded.findings))
        return LoadedMap(mean, findings, np.any(gaps, axis=0) if gaps else None)


MapSource = StoredMap | DetectedMap | AveragedMap


def with_reading(source: StoredMap, reading: RunReading, surveyed: object) -> StoredMap:
    """A map that was not surveyed, or could not be, gets its run's usual reading."""
    return replace(source, reading=reading.of(surveyed) if isinstance(surveyed, MapFacts) else reading.usual)


def taught_model_of(maps: Mapping[str, MapSource]) -> TaughtModel | None:
    """Gives the whole detector that makes the maps, if it is a taught one."""
    source = next(iter(maps.values()), None)
    if isinstance(source, DetectedMap) and isinstance(source.detector, TaughtModel):
        return source.detector.without(None)
    return None


def taught_setting(maps: Mapping[str, MapSource]) -> tuple[Mapping[str, MapSource], float] | None:
    model = taught_model_of(maps)
    return (maps, model.record.threshold) if model and model.record.threshold else None


def as_shipped(source: MapSource) -> MapSource:
    """A photo that taught a detector is scored with a fold. What is written or measured uses the whole detector."""
    if isinstance(source, DetectedMap) and isinstance(source.detector, TaughtModel):
        return replace(source, detector=source.detector.without(None))
    if isinstance(source, AveragedMap):
        return AveragedMap(tuple(map(as_shipped, source.members)))
    return source


def is_dimmed_by(pipeline: Pipeline, exposure: Exposure) -> bool:
    """Whether the photo is far darker than the detector's white, as one of 12 bits is under the white of 16."""
    white = pipeline.detector.white_level
    return exposure.values.dtype != np.uint8 and isinstance(white, int) and white > 4 * exposure.white


@lru_cache(maxsize=4)
def _modelled(
    photo: Photo, model: OnnxModel | TaughtModel, shape: Shape | None, _signatures: object
) -> tuple[np.ndarray, Shape]:
    """A model is slow, and the image on screen is asked for again after every stroke."""
    pixels = photo.load(shape)
    return model.raw_output(pixels) if isinstance(model, OnnxModel) else model.apply(pixels), shape_of(pixels)
