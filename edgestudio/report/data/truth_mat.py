"""One image's truth as a BSDS500 file, with whatever else its original held that is still true."""

from pathlib import Path
from typing import Any

import numpy as np

from edgestudio.core.maps import Shape
from edgestudio.files.formats.matlab import bsds_truth_bytes, stored_contents
from edgestudio.files.truth import Annotation
from edgestudio.project.data.truth import Truth, TruthSource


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
