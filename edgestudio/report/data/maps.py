"""A run's or a detector's maps, as a folder of pictures."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path

from edgestudio.core.edges.sweep import prepare
from edgestudio.core.maps import as_bytes, as_unit, shape_of
from edgestudio.core.protocol import Protocol
from edgestudio.detectors.operations import binary
from edgestudio.evaluation.engine.batch import Batch
from edgestudio.files.exported import ExportFile, FolderExport
from edgestudio.files.formats.images import png_bytes
from edgestudio.files.inputs import Inputs
from edgestudio.project.data.dataset import Dataset
from edgestudio.project.runs.maps import MapSource, as_shipped
from edgestudio.project.work.importing import image_size


def export_maps(
    sources: Mapping[str, MapSource],
    protocol: Protocol,
    folder: Path,
    inputs: Inputs,
    batch: Batch,
    at: float | None = None,
    dataset: Dataset | None = None,
) -> dict[str, tuple[str, ...]]:
    """Writes `<id>.png` after NMS, cut at `at` and black where `dataset` ignores it. Returns each map's findings."""
    paths = {image: folder / f"{image}.png" for image in sources}
    for parent in {path.parent for path in paths.values()}:
        inputs.require_apart(parent)
    findings = {}

    def png_of(image: str) -> bytes:
        loaded = as_shipped(sources[image]).load(image_size(dataset, image) if dataset else None)
        values, findings[image] = prepare(loaded.values, protocol), loaded.findings
        picture = as_bytes(values) if at is None else binary(as_unit(values), at)
        if dataset and (ignore := dataset.truth[image].ignore_mask(shape_of(picture))) is not None:
            picture = picture * ~ignore
        return png_bytes(picture)

    files = {path: ExportFile(partial(png_of, image), (image,)) for image, path in paths.items()}
    FolderExport(folder, files, "maps", inputs, partial(batch.in_order, "Writing edge maps")).write()
    return findings
