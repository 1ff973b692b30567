"""Truth out to the field's formats and in from a colleague, and a detector's maps out to a folder."""

import io
import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path

import numpy as np

from edgestudio.core.edges.nms import apply_nms
from edgestudio.core.maps import as_bytes, pixels_of, shape_of
from edgestudio.core.messages import InputError, examples, size_text
from edgestudio.detectors.canny import Detector
from edgestudio.evaluation.batch import Batch
from edgestudio.files.discovery.pairing import variants
from edgestudio.files.discovery.truth_layout import find_truth
from edgestudio.files.formats.images import read_photo
from edgestudio.files.writing import png_bytes, require_writable, write_bytes
from edgestudio.project.dataset import Dataset
from edgestudio.project.drawing import Drawing, pack
from edgestudio.project.model import Annotator, Project, default_name, unused_name
from edgestudio.project.sources import DetectedMap, MapSource, TruthSource


def export_truth(project: Project, dataset: Dataset, folder: Path, form: str, batch: Batch) -> int:
    """Writes `<id>.mat`, or `<annotator>/<id>.png`, with the scored annotators. Ignored regions go to `…-ignore`."""
    if not dataset.scored:
        raise InputError("No image has been annotated yet, so there is nothing to export.")
    require_apart(folder, dataset.files)
    folders: dict[str, str] = {}

    def export(image: str) -> None:
        source = dataset.truth[image]
        imported = source.imported()
        truth = source.load(imported)
        if form == "mat" and truth.scored:
            unedited = [name for name, one in imported.items() if np.array_equal(one.edges, truth.edges[name])]
            segmentations = [imported[name].segmentation if name in unedited else None for name in truth.scored]
            write_bytes(folder / f"{image}.mat", _bsds_mat(truth.maps, segmentations))
        for name in truth.scored if form == "png" else ():
            folders.setdefault(name, unused_name(file_name(project.label(name)), list(folders.values())))
            _require_not_input(folder / folders[name], dataset.files)
            write_bytes(folder / folders[name] / f"{image}.png", _mask_png(truth.edges[name]))
        if truth.ignore is not None:
            write_bytes(folder.with_name(f"{folder.name}-ignore") / f"{image}.png", _mask_png(truth.ignore))

    return _for_each(dataset.scored, export, "Exporting the truth", batch)


def import_annotators(project: Project, dataset: Dataset, source: str, batch: Batch) -> dict[str, dict[str, Drawing]]:
    """A colleague's truth, as finished drawings under new names: by image, then annotator."""
    files = find_truth(source, list(dataset.truth), None).files
    paired = next(iter(variants(list(dataset.truth), files).values()), {})
    if not paired:
        raise InputError(f"No file in {source} ({examples(list(files))}) has the name of an image of this project.")
    found: dict[str, dict[str, Drawing]] = {}

    def read(image: str) -> None:
        truth = TruthSource(image, tuple(files[paired[image]])).load()
        own = dataset.truth[image]
        shape = own.load().shape if own.is_annotated else shape_of(read_photo(dataset.photos[image]))
        if truth.shape != shape:
            raise InputError(f"{files[paired[image]][0].path} is {size_text(truth.shape)}, not {size_text(shape)}.")
        found[image] = {name: Drawing(shape, pack(pixels_of(edges)), done=True) for name, edges in truth.edges.items()}

    _for_each(list(paired), read, "Importing", batch)
    theirs = list(dict.fromkeys(name for drawings in found.values() for name in drawings))
    taken = {*project.annotators, *(file.annotator for one in dataset.truth.values() for file in one.files)} - {None}
    stem = default_name(source)
    names = {name: unused_name(stem if len(theirs) == 1 else f"{stem} {name}", set(map(str, taken))) for name in theirs}
    return {image: {names[name]: one for name, one in drawings.items()} for image, drawings in found.items()}


def with_drawings(project: Project, added: dict[str, dict[str, Drawing]]) -> Project:
    drawings = {image: project.drawings.get(image, {}) | new for image, new in added.items()}
    annotators = {name: Annotator(added=True) for new in added.values() for name in new}
    return replace(project, drawings=project.drawings | drawings, annotators=annotators | project.annotators)


def export_edges(dataset: Dataset, detector: Detector, folder: Path, batch: Batch) -> int:
    sources = {image: DetectedMap(path, detector) for image, path in dataset.photos.items()}
    require_apart(folder, dataset.files)
    return export_maps(dict(sources), "none", folder, batch)


def export_maps(sources: dict[str, MapSource], nms: str, folder: Path, batch: Batch) -> int:
    """Writes `<id>.png` in 8 bits."""
    require_apart(folder, [source.origin for source in sources.values()])

    def export(image: str) -> None:
        write_bytes(folder / f"{image}.png", png_bytes(as_bytes(apply_nms(sources[image].load(None)[0], nms))))

    return _for_each(list(sources), export, "Writing maps", batch)


def require_apart(folder: Path, inputs: Iterable[object]) -> None:
    _require_not_input(folder, inputs)
    require_writable(folder, folder=True)


def file_name(text: str) -> str:
    return re.sub(r'[\\/:*?"<>|\x00-\x1f]', "_", text).strip(". ")[:80] or "_"


def _require_not_input(folder: Path, inputs: Iterable[object]) -> None:
    if folder.resolve() in {parent.resolve() for parent in {path.parent for path in inputs if isinstance(path, Path)}}:
        raise InputError(f"{folder} holds input files, which are never written to. Choose another folder.")


def _for_each(images: list[str], work: Callable[[str], None], activity: str, batch: Batch) -> int:
    for done, image in enumerate(images, 1):
        batch.stop.check()
        work(image)
        batch.progress(activity, done, len(images))
    return len(images)


def _mask_png(mask: np.ndarray) -> bytes:
    return png_bytes(np.multiply(mask, 255, dtype=np.uint8))


def _bsds_mat(boundaries: list[np.ndarray], segmentations: list[np.ndarray | None]) -> bytes:
    from scipy.io import savemat

    cell = np.empty((1, len(boundaries)), object)
    for i, (edges, segmentation) in enumerate(zip(boundaries, segmentations, strict=True)):
        cell[0, i] = ({} if segmentation is None else {"Segmentation": segmentation}) | {"Boundaries": edges}
    content = io.BytesIO()
    savemat(content, {"groundTruth": cell}, do_compression=True)
    return content.getvalue()
