"""Picklable recipes for loading one image's truth and one run's map of it."""

from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import combinations

import numpy as np

from edgestudio.core.edges.thinning import thin
from edgestudio.core.geometry.tracing import THICK
from edgestudio.core.maps import Shape, mask_of, shape_of, solid_counts
from edgestudio.core.messages import InputError, size_text
from edgestudio.detectors.detection import detect
from edgestudio.detectors.onnx_model import OnnxModel
from edgestudio.detectors.operations import white_of
from edgestudio.detectors.pipeline import Pipeline
from edgestudio.detectors.taught import TaughtModel
from edgestudio.files.discovery.truth_layout import TruthFile
from edgestudio.files.fingerprints import signature
from edgestudio.files.limits import check_annotators
from edgestudio.files.origins import Origin, Stored
from edgestudio.files.photos import Photo
from edgestudio.files.predictions import WHOLE_FILE, Selection, fit_to, read_prediction
from edgestudio.files.reading import Reading
from edgestudio.files.truth import AS_SAVED, Annotation, TruthReading, read_mask, read_truth
from edgestudio.project.drawing import Drawing


@dataclass(frozen=True)
class Truth:
    shape: Shape
    edges: dict[str, np.ndarray]  # by annotator, those that are not scored too
    scored: tuple[str, ...]
    ignore: np.ndarray | None
    findings: tuple[str, ...]  # what the notes are made from

    @property
    def maps(self) -> list[np.ndarray]:
        return [self.edges[name] for name in self.scored]

    def ignoring(self, more: np.ndarray | None) -> "Truth":
        return self if more is None else replace(self, ignore=_united([self.ignore, more]))


@dataclass(frozen=True)
class TruthSource:
    image: str = field(compare=False)
    files: tuple[TruthFile, ...] = ()
    reading: TruthReading = AS_SAVED
    thinned: bool = False
    mask: Stored | None = None
    keep: Stored | None = None
    drawings: tuple[tuple[str, Drawing], ...] = ()
    ignored: Drawing | None = None
    excluded: tuple[str, ...] = ()

    @property
    def origins(self) -> tuple[Origin, ...]:
        return (*(file.path for file in self.files), *filter(None, (self.mask, self.keep)))

    @property
    def is_annotated(self) -> bool:
        """An image that nobody has drawn on, or marked as done, is not an image without edges."""
        return bool(self.files) or any(
            (drawing.done or not drawing.is_blank) and name not in self.excluded for name, drawing in self.drawings
        )

    def imported(self) -> dict[str, Annotation]:
        annotations: dict[str, Annotation] = {}
        shape = next((drawing.shape for drawing in (*dict(self.drawings).values(), self.ignored) if drawing), None)
        for file in self.files:
            found = read_truth(file.path, self.reading, shape)
            shape = shape_of(found[0].edges) if not annotations else shape
            for number, annotation in enumerate(found, 1):
                name = file.annotator or f"Annotator {len(annotations) + 1}"
                name += f" {number}" if file.annotator and len(found) > 1 else ""
                if name in annotations:
                    raise InputError(f"{file.path} is a second file for {name} of {self.image}. Remove or rename one.")
                annotations[name] = annotation
                _require_size(file.path, annotation.edges.shape, next(iter(annotations.values())).edges.shape)
        return annotations

    def load(self, imported: dict[str, Annotation] | None = None) -> Truth:
        imported = self.imported() if imported is None else imported
        edges = {name: annotation.edges for name, annotation in imported.items()}
        findings = truth_findings(list(imported.values()))
        shape = shape_of(next(iter(edges.values()))) if edges else self.drawings[0][1].shape
        if self.thinned:
            edges = {name: thin(annotator) for name, annotator in edges.items()}
        for name, drawing in self.drawings:
            _require_size(f"A drawing of {self.image}", drawing.shape, shape)
            if drawing.done or not drawing.is_blank or name in edges:
                edges[name] = mask_of(drawing.pixel_array, shape)
        check_annotators(f"The image {self.image}", len(edges))
        scored = tuple(name for name in edges if name not in self.excluded)
        masked = self._masked(shape)
        if masked is not None and _hides_most(masked, list(edges.values())):
            findings = (*findings, "mask-hides-truth")
        ignore = _united([masked, self._otherwise_ignored(shape), *(one.ignore for one in imported.values())])
        return Truth(shape, edges, scored, ignore, findings)

    def ignore_mask(self, shape: Shape) -> np.ndarray | None:
        """Of an image that has no truth yet."""
        return _united([self._masked(shape), self._otherwise_ignored(shape)])

    def _masked(self, shape: Shape) -> np.ndarray | None:
        return _mask_at(self.mask, shape) if self.mask else None

    def _otherwise_ignored(self, shape: Shape) -> np.ndarray | None:
        outside = ~_mask_at(self.keep, shape) if self.keep else None
        if self.ignored is None or self.ignored.is_blank:
            return outside
        _require_size(f"The ignored region of {self.image}", self.ignored.shape, shape)
        return _united([outside, mask_of(self.ignored.pixel_array, shape)])


@dataclass(frozen=True)
class LoadedMap:
    values: np.ndarray
    findings: tuple[str, ...] = ()
    no_data: np.ndarray | None = None


@dataclass(frozen=True)
class StoredMap:
    origin: Origin
    selection: Selection = WHOLE_FILE
    reading: Reading = field(default_factory=Reading)
    resize: bool = False
    transpose: bool = False

    @property
    def origins(self) -> tuple[Origin, ...]:
        return (self.origin,)

    def load(self, shape: Shape | None) -> LoadedMap:
        """At the shape, if one is given."""
        prediction = read_prediction(self.origin, self.selection, shape)
        values, no_data = self.reading.apply(prediction.values), prediction.no_data
        shape, findings = shape or shape_of(values), ["rotated"] if prediction.is_rotated else []
        if no_data is not None:
            values = np.where(no_data, values.dtype.type(0), values)
            no_data = fit_to(shape, no_data.view(np.uint8), self.origin, self.resize, self.transpose)[0] > 0
            findings.append("no-data")
        values, done = fit_to(shape, values, self.origin, self.resize, self.transpose)
        return LoadedMap(values, (*findings, *done), no_data)


@dataclass(frozen=True)
class DetectedMap:
    photo: Photo
    detector: Pipeline | OnnxModel | TaughtModel

    @property
    def origin(self) -> Stored:
        return self.photo.origin

    @property
    def origins(self) -> tuple[Origin, ...]:
        return (self.origin,) if isinstance(self.detector, Pipeline) else (self.origin, self.detector.file)

    def load(self, shape: Shape | None) -> LoadedMap:
        if not isinstance(self.detector, Pipeline):
            return LoadedMap(_modelled(self.photo, self.detector, shape, tuple(map(signature, self.origins))))
        photo = self.photo.load(shape)
        return LoadedMap(detect(self.detector, photo), ("dim-photo",) if is_dimmed_by(self.detector, photo) else ())


MapSource = StoredMap | DetectedMap


def _require_size(what: object, found: tuple[int, ...], wanted: tuple[int, ...]) -> None:
    if found != wanted:
        raise InputError(
            f"{what} is {size_text(found)}, but the image's truth is {size_text(wanted)}. Make them alike."
        )


def truth_findings(annotations: list[Annotation]) -> tuple[str, ...]:
    codes = {code for annotation in annotations for code in annotation.findings}
    if any("outline-truth" not in annotation.findings for annotation in annotations):
        codes.discard("outline-truth")
    counts = [solid_counts(annotation.edges) for annotation in annotations]
    if any(solid > THICK * drawn for solid, drawn in counts):
        codes.add("thick-truth")
    for (one, one_counts), (other, other_counts) in combinations(zip(annotations, counts, strict=True), 2):
        if one_counts[1] and one_counts == other_counts and np.array_equal(one.edges, other.edges):
            codes.add("duplicate-annotators")
    return tuple(sorted(codes))


def _mask_at(origin: Stored, shape: Shape) -> np.ndarray:
    mask = read_mask(origin, shape)
    _require_size(origin, mask.shape, shape)
    return mask


def _united(masks: list[np.ndarray | None]) -> np.ndarray | None:
    present = [mask for mask in masks if mask is not None]
    return np.logical_or.reduce(present) if present else None


def _hides_most(mask: np.ndarray, annotators: list[np.ndarray]) -> bool:
    hidden = sum(np.count_nonzero(edges & mask) for edges in annotators)
    return bool(2 * hidden > sum(map(np.count_nonzero, annotators)))


def is_dimmed_by(pipeline: Pipeline, photo: np.ndarray) -> bool:
    """As a photo of 12 bits is, under the white of 16."""
    return white_of(photo, pipeline.detector.white_level) > 4 * white_of(photo, "auto")


@lru_cache(maxsize=4)
def _modelled(photo: Photo, model: OnnxModel | TaughtModel, shape: Shape | None, _signatures: object) -> np.ndarray:
    """A model is slow, and the image on screen is asked for again after every stroke."""
    return model.apply(photo.load(shape))
