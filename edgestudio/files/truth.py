"""One ground-truth file as its annotators' edges."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce
from pathlib import Path
from typing import Any

import numpy as np

from edgestudio.core.edges.thinning import thin
from edgestudio.core.geometry.shapes import DrawnShape, shapes_mask, widened
from edgestudio.core.maps import Shape
from edgestudio.core.masks.boundaries import corner_rule, outlines
from edgestudio.core.messages import InputError, Remedy
from edgestudio.files.decoding import check_annotators
from edgestudio.files.formats.containers import as_image, image_arrays, is_container, read_container
from edgestudio.files.formats.decoded import Decoded, has_label, has_number
from edgestudio.files.formats.images import read_image
from edgestudio.files.formats.labelme import read_labelme
from edgestudio.files.formats.many_images import read_part
from edgestudio.files.formats.matlab import TRUTH_VARIABLE
from edgestudio.files.formats.semantic import SBD_VARIABLES, class_boundary
from edgestudio.files.formats.vector import IGNORE_LABEL, VectorImage
from edgestudio.files.ink import ink_of
from edgestudio.files.label_images import EdgeClass, labels_of, require_regions
from edgestudio.files.origins import NamedArray, Origin, Part, Stored, file_of
from edgestudio.files.recent import Recent

OUTLINED_HALF_WIDTH = 4  # a region with less area than this for each boundary pixel is a crack, not an object
VOID = 255
VECTOR_SUFFIXES = (".json", ".xml")


@dataclass(frozen=True)
class TruthReading:
    label: int | None = None  # the edge is wherever the segmentation, or else the image, has this number
    level: float | None = None  # fainter ink is none
    void: int | None = None  # pixels of this number are ignored
    takes_all: bool = False  # nothing is void, whatever the file says
    fills_shapes: bool = False
    width: int = 1  # of lines
    regions: bool = False  # the files hold regions, whose outlines are the edges
    is_on_black: bool = False  # most files of the set are
    benchmark: str | None = None
    classes: tuple[EdgeClass, ...] = ()  # those that count; each is an evaluation by itself


@dataclass(frozen=True)
class Annotation:
    edges: np.ndarray
    segmentation: np.ndarray | None = None
    findings: frozenset[str] = frozenset()  # what the notes are made from
    ignore: np.ndarray | None = None
    shapes: tuple[DrawnShape, ...] | None = None  # where it was drawn as such
    region: np.ndarray | None = None  # the mask whose outline the edges are


AS_SAVED = TruthReading()
AS_SBD = Remedy("Score it as SBD does", "protocol", "sbd")
_recent_labels = Recent[list[np.ndarray]](lambda planes: sum(plane.nbytes for plane in planes), 100_000_000)


def read_truth(origin: Origin, reading: TruthReading = AS_SAVED, shape: Shape | None = None) -> list[Annotation]:
    """A picture with an orientation tag is turned if only then it has the shape."""
    if is_vector(origin):
        return [_from_shapes(read_shapes(origin), reading)]
    if reading.regions or reading.classes:
        return [_from_labels(labels, reading) for labels in truth_labels(origin)]
    return [_from_plane(origin, plane, segmentation, reading, shape) for plane, segmentation in truth_planes(origin)]


def read_benchmark_truth(path: Path, instances: Path | None, reading: TruthReading) -> Annotation:
    labels = [edge_class.label or 0 for edge_class in reading.classes]
    found = [class_boundary(path, instances, reading.benchmark or "", label) for label in labels]
    edges, region = (reduce(np.logical_or, masks) for masks in zip(*found, strict=True))
    return Annotation(edges, region=region)


def truth_labels(origin: Origin) -> list[np.ndarray]:
    """Each annotator's label image."""

    def read() -> list[np.ndarray]:
        saved = truth_planes(origin, as_labels=True)
        planes = (plane if segmentation is None else Decoded(segmentation) for plane, segmentation in saved)
        return [require_regions(origin, labels_of(origin, plane)) for plane in planes if plane is not None]

    if not (labels := _recent_labels.get(origin, [origin], read)):
        raise InputError(f"{origin} holds no label image. Save the regions as Segmentation, or as its only matrix.")
    return labels


def read_shapes(origin: Origin) -> VectorImage:
    assert not isinstance(origin, NamedArray)
    return read_part(origin) if isinstance(origin, Part) else read_labelme(origin)


def is_vector(origin: Origin) -> bool:
    return not isinstance(origin, NamedArray) and file_of(origin).suffix.lower() in VECTOR_SUFFIXES


def is_drawn_upright(origin: Origin) -> bool:
    """LabelMe and CVAT heed a photo's orientation tag. COCO's makers differ."""
    return is_vector(origin) and (
        isinstance(origin, Path) or (isinstance(origin, Part) and origin.file.suffix.lower() == ".xml")
    )


def truth_planes(origin: Origin, as_labels: bool = False) -> Iterator[tuple[Decoded | None, np.ndarray | None]]:
    """Each annotator's boundaries and segmentation, as they were saved."""
    if isinstance(origin, NamedArray):
        yield from ((Decoded(plane), None) for plane in origin.values)
    elif is_container(origin):
        contents = read_container(origin)
        if as_labels and isinstance(contents.get("GTcls"), dict):
            contents = {"Boundaries": None, "Segmentation": contents["GTcls"].get("Segmentation")}
        elif not contents.keys().isdisjoint(SBD_VARIABLES):
            raise InputError(f"{origin} is SBD's ground truth, which has classes.", AS_SBD)
        records = _records(origin, contents)
        check_annotators(origin, len(records))
        for record in records:
            boundaries = as_image(record.get("Boundaries"))
            decoded = Decoded(boundaries) if boundaries is not None and boundaries.ndim == 2 else None
            yield decoded, as_image(record.get("Segmentation"))
    else:
        yield read_image(origin), None


def read_mask(origin: Stored, shape: Shape | None = None) -> np.ndarray:
    """A mask can cover most of an image, so it has no ground: whatever is not black or transparent counts."""
    if is_container(origin):
        return np.ascontiguousarray(_only_array(origin, read_container(origin)) != 0)
    decoded = read_image(origin).fitted(shape)
    values = np.atleast_3d(decoded.pixels)
    if decoded.has_alpha:
        values, alpha = values[..., :-1], values[..., -1]
        if not alpha.all():
            return alpha != 0
    return values.max(axis=2) > (127 if decoded.lossy else 0)


def _from_shapes(image: VectorImage, reading: TruthReading) -> Annotation:
    shapes = tuple(shape for shape in image.shapes if shape.label != IGNORE_LABEL)
    ignored = [shape for shape in image.shapes if shape.label == IGNORE_LABEL]
    if reading.classes:
        shapes = tuple(shape for shape in shapes if shape.label in {edge_class.name for edge_class in reading.classes})
    ignore = shapes_mask(ignored, image.size, filled=True) if ignored else None
    if reading.regions:
        region = shapes_mask(shapes, image.size, filled=True)
        edges = np.zeros(image.size, bool)
        for shape in shapes:
            mask = shapes_mask([shape], image.size, filled=True)
            edges |= corner_rule(mask) if shape.is_filled(True) else mask
        return Annotation(widened(thin(edges), reading.width), findings=image.findings, ignore=ignore, region=region)
    is_outlined = any(shape.is_closed and not shape.is_filled(reading.fills_shapes) for shape in shapes)
    edges = shapes_mask(shapes, image.size, reading.fills_shapes, reading.width)
    findings = image.findings | ({"outlined-polygons"} if is_outlined else set())
    return Annotation(edges, findings=findings, ignore=ignore, shapes=shapes)


def _from_labels(labels: np.ndarray, reading: TruthReading) -> Annotation:
    void = labels == reading.void if reading.void is not None and (labels == reading.void).any() else None
    wanted = [edge_class.label for edge_class in reading.classes] or ([] if reading.label is None else [reading.label])
    if wanted:
        region = reduce(np.logical_or, (labels == label for label in wanted))
        edges = outlines(region if len(wanted) == 1 else labels * region)
    else:
        region, edges = labels != 0, outlines(labels)
    findings = frozenset(() if void is None else {"void-truth"})
    return Annotation(widened(edges, reading.width), None, findings, void, region=region)


def _from_plane(
    origin: Origin, decoded: Decoded | None, segmentation: np.ndarray | None, reading: TruthReading, shape: Shape | None
) -> Annotation:
    if reading.label is not None and segmentation is not None and segmentation.ndim == 2:
        decoded, segmentation = Decoded(segmentation), None
    if decoded is None:
        message = f"{origin} has no 2-D Boundaries. Add them, or pick a label of Segmentation."
        raise InputError(message, Remedy("Pick one", "gt_label"))
    if decoded.pixels.ndim == 3 and decoded.pixels.shape[2] - decoded.has_alpha not in (1, 3):
        raise InputError(f"{origin} has {decoded.pixels.shape[2]} bands. Save each annotator as a picture of one.")
    findings = {"rotated-truth"} if decoded.orientation != 1 else set()
    decoded = decoded.fitted(shape)
    void, void_findings = _void_of(decoded, reading)
    findings |= void_findings
    if reading.label is not None:
        edges = has_label(decoded, reading.label)
    else:
        edges, of_ink = ink_of(origin, _without_void(decoded, void), decoded.lossy, reading.level, reading.is_on_black)
        if "maybe-void" in of_ink and void is None and not reading.takes_all:
            void = has_number(decoded, VOID)
            edges, of_ink = edges & ~void, frozenset({"void-truth"})
        findings |= of_ink - {"maybe-void"}
        if decoded.lossy:
            findings.add("lossy")
        if segmentation is not None and _outlines_thin_region(edges, segmentation):
            findings.add("outline-truth")
    return Annotation(widened(edges, reading.width), segmentation, frozenset(findings), void)


def _void_of(decoded: Decoded, reading: TruthReading) -> tuple[np.ndarray | None, set[str]]:
    void, findings = None, set()
    if reading.void is not None and (found := has_number(decoded, reading.void)).any():
        void, findings = found, {"void-truth"}
    # Map software often calls a mask's background no data, and the background is what false edges are counted on.
    if not reading.takes_all and decoded.no_data is not None and decoded.numbers[decoded.no_data].any():
        void = decoded.no_data if void is None else void | decoded.no_data
        findings.add("no-data-truth")
    return void, findings


def _without_void(decoded: Decoded, void: np.ndarray | None) -> np.ndarray:
    """Where a number is void, the file holds numbers, whatever colours its palette gives them."""
    if void is None:
        return decoded.pixels
    values = decoded.numbers.copy()
    values[void] = np.median(values[~void], axis=0) if (~void).any() and values[~void].all() else 0
    return values


def _records(path: Stored, contents: dict[str, Any]) -> list[dict[str, Any]]:
    truth = contents.get(TRUTH_VARIABLE, contents if "Boundaries" in contents else None)
    if truth is None or (isinstance(truth, np.ndarray) and truth.dtype != object):
        array = _only_array(path, contents if truth is None else {TRUTH_VARIABLE: truth})
        if array.ndim == 3:  # a stack of annotators, along its shortest axis
            planes = np.moveaxis(array, int(np.argmin(array.shape)), 0)
            return [{"Boundaries": plane} for plane in planes]
        return [{"Boundaries": array}]
    if isinstance(truth, dict):
        columns = {name: value if isinstance(value, list) else [value] for name, value in truth.items()}
        truth = [dict(zip(columns, row, strict=False)) for row in zip(*columns.values(), strict=False)]
    records = [item if isinstance(item, dict) else {"Boundaries": item} for item in truth]
    if not records:
        raise InputError(f"{path} holds no annotator. Remove the file, or save it again.")
    return records


def _only_array(path: Stored, contents: dict[str, Any]) -> np.ndarray:
    arrays = image_arrays(contents)
    if len(arrays) != 1:
        raise InputError(
            f"{path} holds {', '.join(arrays) or 'no 2-D array'}. Save the ground truth as groundTruth with "
            "Boundaries, or as the file's only matrix."
        )
    return next(iter(arrays.values()))


def _outlines_thin_region(edges: np.ndarray, segmentation: np.ndarray) -> bool:
    if np.count_nonzero(segmentation[::8, ::8] != 1) > segmentation.size / 64 / 4:
        return False
    is_thin = np.count_nonzero(segmentation != 1) < OUTLINED_HALF_WIDTH * np.count_nonzero(edges)
    return bool(is_thin and (segmentation == 2).any() and not np.array_equal(segmentation == 2, edges))
