"""Picklable recipes for loading one image's truth and one run's map of it."""

from dataclasses import dataclass, field
from itertools import combinations
from pathlib import Path

import numpy as np

from edgestudio.core.edges.thinning import thin
from edgestudio.core.maps import Shape, mask_of, shape_of, solid_counts
from edgestudio.core.messages import InputError, size_text
from edgestudio.detectors.pipeline import Pipeline
from edgestudio.files.discovery.truth_layout import TruthFile
from edgestudio.files.formats.images import read_photo
from edgestudio.files.limits import check_annotators
from edgestudio.files.origins import Origin
from edgestudio.files.predictions import fit_to, read_prediction
from edgestudio.files.reading import Reading
from edgestudio.files.truth import Annotation, read_mask, read_truth
from edgestudio.project.drawing import Drawing

THICK_TRUTH = 0.2  # the share of pixels that start a solid 2×2 block; thin truth stays under 0.04


@dataclass(frozen=True)
class Truth:
    shape: Shape
    edges: dict[str, np.ndarray]  # by annotator, those that are not scored too
    scored: tuple[str, ...]
    ignore: np.ndarray | None
    findings: tuple[str, ...]  # note codes

    @property
    def maps(self) -> list[np.ndarray]:
        return [self.edges[name] for name in self.scored]


@dataclass(frozen=True)
class TruthSource:
    image: str = field(compare=False)
    files: tuple[TruthFile, ...] = ()
    label: int | None = None
    thinned: bool = False
    mask: Path | None = None
    drawings: tuple[tuple[str, Drawing], ...] = ()
    ignored: Drawing | None = None
    excluded: tuple[str, ...] = ()

    @property
    def origins(self) -> tuple[Origin, ...]:
        return (*(file.path for file in self.files), *([self.mask] if self.mask else []))

    @property
    def is_annotated(self) -> bool:
        """An image that nobody has drawn on, or marked as done, is not an image without edges."""
        return bool(self.files) or any(
            (drawing.done or not drawing.is_blank) and name not in self.excluded for name, drawing in self.drawings
        )

    def imported(self) -> dict[str, Annotation]:
        annotations: dict[str, Annotation] = {}
        for file in self.files:
            found = read_truth(file.path, self.label)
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
        return Truth(shape, edges, scored, self.ignore_mask(shape), findings)

    def ignore_mask(self, shape: Shape) -> np.ndarray | None:
        ignore = None
        if self.mask:
            ignore = read_mask(self.mask)
            _require_size(self.mask, ignore.shape, shape)
        if self.ignored and not self.ignored.is_blank:
            _require_size(f"The ignored region of {self.image}", self.ignored.shape, shape)
            brushed = mask_of(self.ignored.pixel_array, shape)
            ignore = brushed if ignore is None else ignore | brushed
        return ignore


@dataclass(frozen=True)
class StoredMap:
    origin: Origin
    key: str | None = None
    reading: Reading = field(default_factory=Reading)
    resize: bool = False
    transpose: bool = False

    def load(self, shape: Shape | None) -> tuple[np.ndarray, list[str]]:
        """The map, at the shape if one is given, and the note codes of what that took."""
        edge_map = self.reading.apply(read_prediction(self.origin, self.key).pixels)
        return fit_to(shape or shape_of(edge_map), edge_map, self.origin, self.resize, self.transpose)


@dataclass(frozen=True)
class DetectedMap:
    origin: Path
    detector: Pipeline

    def load(self, shape: Shape | None) -> tuple[np.ndarray, list[str]]:
        return self.detector.apply(load_photo(self.origin, shape)), []


MapSource = StoredMap | DetectedMap


def load_photo(path: Path, shape: Shape | None) -> np.ndarray:
    photo = read_photo(path)
    _require_size(path, photo.shape[:2], shape or photo.shape[:2])
    return photo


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
    if any(solid > THICK_TRUTH * drawn for solid, drawn in counts):
        codes.add("thick-truth")
    for (one, one_counts), (other, other_counts) in combinations(zip(annotations, counts, strict=True), 2):
        if one_counts[1] and one_counts == other_counts and np.array_equal(one.edges, other.edges):
            codes.add("duplicate-annotators")
    return tuple(sorted(codes))
