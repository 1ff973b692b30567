"""One ground-truth file as its annotators' edges."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from edgestudio.core.messages import InputError
from edgestudio.files.formats.containers import CONTAINERS, as_image, image_arrays, read_container
from edgestudio.files.formats.images import read_image, read_palette_indices
from edgestudio.files.formats.labelme import read_labelme
from edgestudio.files.formats.matlab import TRUTH_VARIABLE
from edgestudio.files.ink import ink_of
from edgestudio.files.limits import check_annotators
from edgestudio.files.origins import NamedArray, Origin

OUTLINED_HALF_WIDTH = 4  # a region with less area than this for each boundary pixel is a crack, not an object


@dataclass(frozen=True)
class Annotation:
    edges: np.ndarray
    segmentation: np.ndarray | None = None
    findings: frozenset[str] = frozenset()  # note codes


def read_truth(path: Origin, label: int | None = None) -> list[Annotation]:
    """With a label, the edge is wherever the segmentation, or else the image, has that number."""
    if isinstance(path, NamedArray):
        return [_from_record(path, {"Boundaries": plane}, label) for plane in path.values]
    suffix = path.suffix.lower()
    if suffix == ".json":
        return [Annotation(read_labelme(path))]
    if suffix in CONTAINERS:
        records = _records(path, read_container(path))
        check_annotators(path, len(records))
        return [_from_record(path, record, label) for record in records]
    decoded = read_image(path)
    if label is not None:
        indices = read_palette_indices(path)
        labels = decoded.pixels if indices is None else indices
        return [Annotation(labels == label if labels.ndim == 2 else (labels[..., :3] == label).all(axis=2))]
    edges, soft = ink_of(path, decoded.pixels, decoded.lossy)
    return [Annotation(edges, None, _codes(("soft-truth", soft), ("lossy", decoded.lossy)))]


def read_mask(path: Path) -> np.ndarray:
    """An ignore mask can cover most of an image, so it has no ground: whatever is not black or transparent counts."""
    if path.suffix.lower() in CONTAINERS:
        return np.ascontiguousarray(_only_array(path, read_container(path)) != 0)
    decoded = read_image(path)
    values = np.atleast_3d(decoded.pixels)
    if values.shape[2] == 4 and not values[..., 3].all():
        return values[..., 3] != 0
    return values[..., :3].max(axis=2) > (127 if decoded.lossy else 0)


def _records(path: Path, contents: dict[str, Any]) -> list[dict[str, Any]]:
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


def _only_array(path: Path, contents: dict[str, Any]) -> np.ndarray:
    arrays = image_arrays(contents)
    if len(arrays) != 1:
        raise InputError(
            f"{path} holds {', '.join(arrays) or 'no 2-D array'}. Save the truth as groundTruth with Boundaries, "
            "or as the file's only matrix."
        )
    return next(iter(arrays.values()))


def _from_record(path: Origin, record: dict[str, Any], label: int | None) -> Annotation:
    boundaries, segmentation = as_image(record.get("Boundaries")), as_image(record.get("Segmentation"))
    source = segmentation if label is not None and segmentation is not None else boundaries
    if source is None or source.ndim != 2:
        raise InputError(f"{path} has no 2-D Boundaries. Add them, or pick a label of Segmentation with --gt-label.")
    if label is not None:
        return Annotation(np.ascontiguousarray(source == label))
    edges, soft = ink_of(path, source)
    outline = segmentation is not None and _outlines_thin_region(edges, segmentation)
    return Annotation(edges, segmentation, _codes(("soft-truth", soft), ("outline-truth", outline)))


def _outlines_thin_region(edges: np.ndarray, segmentation: np.ndarray) -> bool:
    if np.count_nonzero(segmentation[::8, ::8] != 1) > segmentation.size / 64 / 4:
        return False
    is_thin = np.count_nonzero(segmentation != 1) < OUTLINED_HALF_WIDTH * np.count_nonzero(edges)
    return bool(is_thin and (segmentation == 2).any())


def _codes(*findings: tuple[str, bool]) -> frozenset[str]:
    return frozenset(code for code, found in findings if found)
