"""A run's or a detector's maps, as a folder of pictures."""

from collections.abc import Mapping
from pathlib import Path

from edgestudio.core.edges.nms import apply_nms
from edgestudio.core.maps import as_bytes
from edgestudio.evaluation.batch import Batch
from edgestudio.files.formats.images import png_bytes
from edgestudio.files.inputs import Inputs
from edgestudio.files.writing import require_writable, require_writable_folder, write_file
from edgestudio.project.sources import MapSource


def export_maps(sources: Mapping[str, MapSource], nms: str, folder: Path, inputs: Inputs, batch: Batch) -> int:
    """Writes `<id>.png` in 8 bits."""
    paths = {image: folder / f"{image}.png" for image in sources}
    for parent in {path.parent for path in paths.values()}:
        inputs.require_apart(parent)
    require_writable_folder(folder)
    require_writable(paths.values(), inputs)
    for image in batch.in_order("Writing maps", list(sources)):
        write_file(paths[image], png_bytes(as_bytes(apply_nms(sources[image].load(None).values, nms))), inputs)
    return len(paths)
