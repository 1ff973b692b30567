"""An image's ground truth as other tools hold it: as a BSDS500 file, and as the shapes of annotation tools."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from edgestudio.core.geometry.shapes import DrawnShape
from edgestudio.core.maps import Shape, mask_of, pixels_of
from edgestudio.core.orientation import TURNS, upright
from edgestudio.files.formats.matlab import bsds_truth_bytes, stored_contents
from edgestudio.files.formats.vector import IGNORE_LABEL, VectorImage
from edgestudio.files.truth import Annotation
from edgestudio.project.data.truth import Truth, TruthSource
from edgestudio.project.model import Project
from edgestudio.project.work.importing import drawings_of
from edgestudio.project.work.strokes import Stroke

UNLABELLED = "edge"


def truth_shapes(
    project: Project, source: TruthSource, truth: Truth, imported: dict[str, Annotation]
) -> dict[str, VectorImage]:
    """Gives each scored annotator's shapes. Those that were imported and not edited go out as they came."""
    drawings, revised = drawings_of(source, imported), dict(source.drawings)
    is_as_saved = source.reading.width == 1 and not source.thinned
    ignored = []
    if truth.ignore is not None and truth.ignore.any():
        ignored.append(_mask(IGNORE_LABEL, pixels_of(truth.ignore), truth.shape))
    images = {}
    for annotator in truth.scored:
        given = imported[annotator].shapes if annotator not in revised and is_as_saved else None
        if given is None:
            shapes = [_shape_of(stroke, truth.shape) for stroke in drawings[annotator].traced().strokes]
        else:
            shapes = [replace(shape, is_area=shape.is_filled(source.reading.fills_shapes)) for shape in given]
        named = [replace(shape, label=project.label_name(shape.label) or UNLABELLED) for shape in shapes]
        images[annotator] = VectorImage(truth.shape, (*named, *ignored))
    return images


def turned_upright(image: VectorImage, orientation: int) -> VectorImage:
    transposes, mirrors, flips = TURNS[orientation]
    height, width = image.size[::-1] if transposes else image.size

    def turned(shape: DrawnShape) -> DrawnShape:
        points, area = shape.points[:, :: -1 if transposes else 1], shape.area
        points = np.where((mirrors, flips), (width, height) - points, points)
        return replace(shape, points=points, area=area and (lambda: upright(area(), orientation)))

    return VectorImage((height, width), tuple(map(turned, image.shapes)))


def _shape_of(stroke: Stroke, size: Shape) -> DrawnShape:
    label, centres = stroke.label or "", np.array(stroke.points) + 0.5
    if stroke.is_thin:
        return DrawnShape("line", label, centres if len(centres) > 1 else centres.repeat(2, axis=0))
    if stroke.filled and not stroke.holes and len(centres) > 3:
        return DrawnShape("polygon", label, centres[:-1], is_area=True)
    return _mask(label, stroke.pixels(size), size)


def _mask(label: str, pixels: np.ndarray, size: Shape) -> DrawnShape:
    return DrawnShape("mask", label, np.zeros((1, 2)), partial(mask_of, pixels, size), is_area=True)


def truth_mat(source: TruthSource, truth: Truth, imported: dict[str, Annotation]) -> bytes:
    """Pictures, such as a Segmentation, are kept only beside the boundaries that they came with."""
    records, variables = _originals(source, imported)
    edited = {name for name, original in imported.items() if not np.array_equal(original.edges, truth.edges[name])}
    written = []
    for annotator in truth.scored:
        record, edges = records.get(annotator, {}), truth.edges[annotator]
        if annotator in edited:
            record = _without_pictures(record, truth.shape) | _relabelled(record, edges, source.reading.label)
        written.append(record | {"Boundaries": edges})
    is_same = not edited and truth.scored == tuple(imported)
    return bsds_truth_bytes(written, variables if is_same else _without_pictures(variables, truth.shape))


def _originals(
    source: TruthSource, imported: dict[str, Annotation]
) -> tuple[dict[str, dict[str, Any]], dict[str, Any]]:
    paths = [file.path for file in source.files if isinstance(file.path, Path) and file.path.suffix.lower() == ".mat"]
    contents = [stored_contents(path) for path in paths]
    records = [record for of_file, _ in contents for record in of_file]
    if len(records) != len(imported):
        segmentations = (annotation.segmentation for annotation in imported.values())
        records = [{} if segments is None else {"Segmentation": segments} for segments in segmentations]
    return dict(zip(imported, records, strict=True)), contents[0][1] if len(contents) == 1 else {}


def _without_pictures(values: dict[str, Any], shape: Shape) -> dict[str, Any]:
    return {name: value for name, value in values.items() if np.shape(value)[:2] != shape}


def _relabelled(record: dict[str, Any], edges: np.ndarray, label: int | None) -> dict[str, Any]:
    """If the ground truth is one of a segmentation's two labels, rebuilds the segmentation from the edited mask."""
    segmentation = record.get("Segmentation")
    if label is None or segmentation is None or len(others := np.setdiff1d(segmentation, [label])) != 1:
        return {}
    return {"Segmentation": np.where(edges, label, others[0]).astype(segmentation.dtype)}
