"""A picklable recipe for loading one image's truth."""

from dataclasses import dataclass, field, replace
from functools import reduce
from itertools import combinations
from pathlib import Path

import cv2
import numpy as np

from edgestudio.core.edges.thinning import thin
from edgestudio.core.geometry.tracing import THICK
from edgestudio.core.maps import AREAS, Shape, mask_of, pixels_of, shape_of, solid_counts, within
from edgestudio.core.masks.framing import Framing, framed_labels, framing_of, is_unframed
from edgestudio.core.messages import InputError, count_text, examples, size_text
from edgestudio.core.protocol import Protocol
from edgestudio.files.decoding import check_annotators
from edgestudio.files.discovery.truth_layout import TruthFile
from edgestudio.files.label_images import EdgeClass
from edgestudio.files.origins import Origin, Stored
from edgestudio.files.recent import Recent
from edgestudio.files.truth import AS_SAVED, Annotation, TruthReading, read_benchmark_truth, read_mask, read_truth
from edgestudio.project.model import Project
from edgestudio.project.work.drawing import Drawing
from edgestudio.project.work.strokes import pixels_under


@dataclass(frozen=True)
class Truth:
    shape: Shape
    edges: dict[str, np.ndarray]  # by annotator, those that are not scored too
    scored: tuple[str, ...]
    ignore: np.ndarray | None
    findings: tuple[str, ...]  # what the notes are made from
    region: np.ndarray | None = None  # the mask whose outline the edges are

    @property
    def maps(self) -> list[np.ndarray]:
        return [self.edges[name] for name in self.scored]

    def ignoring(self, more: np.ndarray | None) -> "Truth":
        return self if more is None else replace(self, ignore=_united([self.ignore, more]))

    def under(self, protocol: Protocol) -> "Truth":
        """SBD leaves out an image without the class, and ignores the inside of the class, away from its boundary."""
        if protocol.benchmark != "sbd" or self.region is None or not self.scored:
            return self
        edges, inside = np.logical_or.reduce(self.maps), pixels_of(self.region)
        if not edges.any():
            return replace(self, scored=())
        return self.ignoring(mask_of(inside[~within(inside, edges, protocol.radius(self.shape))], self.shape))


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
    roi: tuple[int, ...] = ()  # left, top, width and height; all outside it is ignored
    excluded: tuple[str, ...] = ()
    edge_class: EdgeClass | None = None  # the only one of the reading's classes that counts

    @property
    def origins(self) -> tuple[Origin, ...]:
        others = (*(file.instances for file in self.files), self.mask, self.keep)
        return (*(file.path for file in self.files), *filter(None, others))

    @property
    def is_annotated(self) -> bool:
        """An image that nobody has drawn on, or marked as done, is not an image without edges."""
        return bool(self.files) or any(
            drawing.is_ground_truth and name not in self.excluded for name, drawing in self.drawings
        )

    @property
    def is_finished(self) -> bool:
        """Ground truth that was drawn from nothing is whole once each annotator who began it has marked it as done."""
        begun = (drawing for name, drawing in self.drawings if drawing.is_ground_truth and name not in self.excluded)
        return bool(self.files) or all(drawing.done for drawing in begun)

    def imported(self) -> dict[str, Annotation]:
        annotations: dict[str, Annotation] = {}
        reading = replace(self.reading, classes=(self.edge_class,)) if self.edge_class else self.reading
        shape = next((drawing.shape for drawing in (*dict(self.drawings).values(), self.ignored) if drawing), None)
        for file in self.files:
            if self.reading.benchmark and isinstance(file.path, Path):
                found = [read_benchmark_truth(file.path, file.instances, reading)]
            else:
                found = read_truth(file.path, reading, shape)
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
        findings = () if self.reading.benchmark else truth_findings(list(imported.values()))
        shape = shape_of(next(iter(edges.values()))) if edges else self.drawings[0][1].shape
        if self.thinned:
            edges = {name: thin(annotator) for name, annotator in edges.items()}
        for name, drawing in self.drawings:
            _require_size(f"A drawing of {self.image}", drawing.shape, shape)
            if drawing.done or not drawing.is_blank or name in edges:
                edges[name] = mask_of(self._pixels_of(drawing), shape)
            if self.edge_class and (drawing.pixels or any(stroke.label is None for stroke in drawing.strokes)):
                findings = (*findings, "unlabelled-strokes")
        check_annotators(f"The image {self.image}", len(edges))
        unscored = {*self.excluded, *(name for name, drawing in self.drawings if drawing.is_untouched)}
        scored = tuple(name for name in edges if name not in unscored)
        masked = self._masked(shape)
        if masked is not None and _hides_most(masked, list(edges.values())):
            findings = (*findings, "mask-hides-truth" if _is_wide(masked) else "band-hides-truth")
        voids = [annotation.ignore for annotation in imported.values()]
        ignore = _united([masked, self._otherwise_ignored(shape), *voids])
        region = _united([annotation.region for name, annotation in imported.items() if name in scored])
        return Truth(shape, edges, scored, ignore, tuple(dict.fromkeys(findings)), region)

    def _pixels_of(self, drawing: Drawing) -> np.ndarray:
        if self.edge_class is None:
            return drawing.pixel_array
        strokes = [stroke for stroke in drawing.strokes if stroke.label == self.edge_class.name]
        return pixels_under(strokes, drawing.shape)

    def ignore_mask(self, shape: Shape) -> np.ndarray | None:
        """The ignored pixels of an image that has no ground truth yet."""
        return _united([self._masked(shape), self._otherwise_ignored(shape)])

    def _masked(self, shape: Shape) -> np.ndarray | None:
        return _mask_at(self.mask, shape, framing_of(self.reading.benchmark)) if self.mask else None

    def _otherwise_ignored(self, shape: Shape) -> np.ndarray | None:
        outside = ~_mask_at(self.keep, shape, framing_of(self.reading.benchmark)) if self.keep else None
        if self.roi:
            outside = _united([outside, _outside(self.roi, shape)])
        if self.ignored is None or self.ignored.is_blank:
            return outside
        _require_size(f"The ignored region of {self.image}", self.ignored.shape, shape)
        return _united([outside, mask_of(self.ignored.pixel_array, shape)])


@dataclass
class TruthUsed:
    """The images and the annotators that a teaching or an export has used."""

    findings: dict[str, tuple[str, ...]] = field(default_factory=dict)  # by image
    annotators: dict[str, None] = field(default_factory=dict)

    def add(self, image: str, truth: Truth) -> None:
        self.findings[image] = truth.findings
        self.annotators |= dict.fromkeys(truth.scored)

    def text(self, project: Project) -> str:
        unscored = project.unscored
        names = project.annotator_names([*self.annotators, *unscored])
        used, left_out = (examples([names[annotator] for annotator in ids], 6) for ids in (self.annotators, unscored))
        text = f"the lines of {used} on {count_text(len(self.findings), 'image')}"
        return f"{text}, and not those of {left_out}" if left_out else text


def load_truth(source: TruthSource) -> Truth:
    """Loads the ground truth through a cache, so its arrays are shared and must not be changed."""
    return _recent.get(source, source.origins, source.load)


_recent = Recent[Truth](lambda truth: sum(edges.size for edges in truth.edges.values()), 120_000_000)


def _require_size(what: object, found: tuple[int, ...], wanted: tuple[int, ...]) -> None:
    if found != wanted:
        message = f"{what} is {size_text(found)}, but the image's ground truth is {size_text(wanted)}. Make them alike."
        raise InputError(message)


def truth_findings(annotations: list[Annotation]) -> tuple[str, ...]:
    codes = {code for annotation in annotations for code in annotation.findings}
    if any("outline-truth" not in annotation.findings for annotation in annotations):
        codes.discard("outline-truth")
    counts = [solid_counts(annotation.edges) for annotation in annotations]
    if any(solid > THICK * drawn for solid, drawn in counts):
        codes.add("thick-truth")
    if any(solid > AREAS * drawn for solid, drawn in counts):
        codes.add("regions-truth")
    for (first, first_counts), (second, second_counts) in combinations(zip(annotations, counts, strict=True), 2):
        if first_counts[1] and first_counts == second_counts and np.array_equal(first.edges, second.edges):
            codes.add("duplicate-annotators")
    return tuple(sorted(codes))


def _mask_at(origin: Stored, shape: Shape, framing: Framing) -> np.ndarray:
    mask = read_mask(origin, shape)
    mask = framed_labels(mask, framing) if is_unframed(shape_of(mask), shape, framing) else mask
    _require_size(origin, mask.shape, shape)
    return mask


def _outside(box: tuple[int, ...], shape: Shape) -> np.ndarray:
    left, top, width, height = box
    outside = np.ones(shape, bool)
    outside[top : top + height, left : left + width] = False
    return outside


def _united(masks: list[np.ndarray | None]) -> np.ndarray | None:
    present = [mask for mask in masks if mask is not None]
    return reduce(np.logical_or, present) if present else None


def _hides_most(mask: np.ndarray, annotators: list[np.ndarray]) -> bool:
    hidden = sum(np.count_nonzero(edges & mask) for edges in annotators)
    return bool(2 * hidden > sum(map(np.count_nonzero, annotators)))


def _is_wide(mask: np.ndarray) -> bool:
    """Whether the mask could be a field of view: somewhere it is a fifth as wide as the image."""
    return bool(cv2.distanceTransform(mask.astype(np.uint8), cv2.DIST_L2, 3).max() > min(mask.shape) / 10)
