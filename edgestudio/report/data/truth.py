"""The ground truth of the scored annotators, in the field's formats."""

from collections import defaultdict
from collections.abc import Collection
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from edgestudio.core.maps import Shape
from edgestudio.core.messages import InputError, Note, count_text
from edgestudio.evaluation.engine.batch import Batch
from edgestudio.files.discovery import listing
from edgestudio.files.exported import ExportFile, FolderExport
from edgestudio.files.formats.coco_shapes import COCO_FOLDER, coco_bytes
from edgestudio.files.formats.cvat import cvat_bytes
from edgestudio.files.formats.images import orientation_of, png_bytes
from edgestudio.files.formats.labelme import labelme_bytes
from edgestudio.files.formats.vector import VectorImage
from edgestudio.files.inputs import Inputs
from edgestudio.files.origins import file_of
from edgestudio.files.writing import file_name, require_writable_folder
from edgestudio.project.data.dataset import Dataset
from edgestudio.project.data.truth import TruthUsed
from edgestudio.project.ids import DEFAULT_ANNOTATOR, FIRST_ANNOTATOR, unused_name
from edgestudio.project.model import Project
from edgestudio.report.data.photo_names import NamedPhoto, named_photos, photo_notes
from edgestudio.report.data.truth_forms import truth_mat, truth_shapes, turned_upright

_IMAGES_README = b"Copy the photos here. Datumaro opens a COCO data set only if it has this folder.\n"


def export_truth(
    project: Project, dataset: Dataset, folder: Path, form: str, inputs: Inputs, batch: Batch
) -> tuple[TruthUsed, list[Note]]:
    """Writes a folder for each annotator, except in the `mat` form. A refused export writes nothing.

    Forms that cannot hold ignored regions put them into `…-ignore`.
    """
    if not dataset.scored:
        raise InputError("No image has been annotated yet, so there is nothing to export.")
    inputs.require_apart(folder)
    require_writable_folder(folder)
    files, used = dict[Path, ExportFile](), TruthUsed()
    pictures, shapes = defaultdict[str, dict[str, bytes]](dict), defaultdict[str, dict[str, VectorImage]](dict)
    for image in batch.in_order("Exporting the ground truth", dataset.scored):
        source = dataset.truth[image]
        imported = source.imported()
        truth = source.load(imported)
        if not truth.scored:
            continue
        used.add(image, truth)
        if form == "png":
            for annotator in truth.scored:
                pictures[annotator][image] = _mask_png(truth.edges[annotator])
        elif form != "mat":
            orientation = 1 if form == "coco" else _orientation(dataset, image, truth.shape)
            for annotator, vector in truth_shapes(project, source, truth, imported).items():
                shapes[annotator][image] = turned_upright(vector, orientation)
        else:
            files[folder / f"{image}.mat"] = ExportFile(truth_mat(source, truth, imported), (image,))
        if truth.ignore is not None and form in ("png", "mat"):
            files[_mask_path(folder, image)] = ExportFile(_mask_png(truth.ignore), (image,))
    if not used.findings:
        raise InputError("Every annotator is left out, so there is nothing to export. Tick Score for one of them.")
    photos = named_photos(dataset, list(used.findings) if shapes else [], with_data=form == "labelme")
    for by_annotator in (pictures, shapes):
        _join_first_annotators(project, by_annotator)
    for annotator, name in _folder_names(project, [*pictures, *shapes]).items():
        if form == "png":
            pngs = pictures[annotator].items()
            files |= {folder / name / f"{image}.png": ExportFile(png, (image,)) for image, png in pngs}
        else:
            files |= _vector_files(folder / name, form, shapes[annotator], photos)
    for parent in {path.parent for path in files}:
        inputs.require_apart(parent)
    source_name = f"ground truth of {project.data.gt or project.data.images}"
    FolderExport(folder, files, source_name, inputs, partial(batch.in_order, "Writing the files")).write()
    return used, [
        *photo_notes(photos, needs_files=form == "labelme"),
        *_other_files_notes(folder, files, used.findings),
    ]


def _vector_files(
    folder: Path, form: str, images: dict[str, VectorImage], photos: dict[str, NamedPhoto]
) -> dict[Path, ExportFile]:
    named = {photos[image].name: shapes for image, shapes in images.items()}
    if form == "cvat":
        return {folder / "annotations.xml": ExportFile(cvat_bytes(named), tuple(images))}
    if form == "coco":
        contents = {f"{COCO_FOLDER}/instances_default.json": coco_bytes(named), "images/README.txt": _IMAGES_README}
        return {folder / name: ExportFile(content, tuple(images)) for name, content in contents.items()}
    files = {}
    for image, shapes in images.items():
        path, photo = folder / f"{image}.json", photos[image]
        files[path] = ExportFile(labelme_bytes(shapes, photo.path_from(path.parent), photo.data), (image,))
    return files


def _mask_path(folder: Path, image: str) -> Path:
    return folder.parent / f"{folder.name}-ignore" / f"{image}.png"


def _other_files_notes(folder: Path, exported: Collection[Path], images: Collection[str]) -> list[Note]:
    """Warns of files that would be read with the export, or in its place, if the folder were given as ground truth."""
    found = []
    with suppress(InputError):
        found = listing.list_files(str(folder), listing.TRUTHS) or listing.files_below(folder, listing.TRUTHS)
    found += filter(Path.exists, (_mask_path(folder, image) for image in images))
    if not (others := tuple(str(path) for path in found if path not in exported)):
        return []
    message = (
        f"Besides the export, {folder} or a folder beside it holds {count_text(len(others), 'other file')}, which may "
        "be read as part of this ground truth."
    )
    return [Note("other-files", message, others)]


def _orientation(dataset: Dataset, image: str, shape: Shape) -> int:
    """LabelMe and CVAT show a photo upright, so their coordinates are the turned photo's."""
    photo = dataset.photos.get(image)
    return photo.oriented(shape)[1] if photo and orientation_of(file_of(photo.origin)) != 1 else 1


def _join_first_annotators(project: Project, by_annotator: dict[str, dict[str, Any]]) -> None:
    """What was drawn on images without a file continues the files' ground truth, unless either has been named."""
    of_files, drawn = by_annotator.get(FIRST_ANNOTATOR), by_annotator.get(DEFAULT_ANNOTATOR)
    is_named = project.annotator(FIRST_ANNOTATOR).name or project.annotator(DEFAULT_ANNOTATOR).name
    if of_files and drawn and not is_named and of_files.keys().isdisjoint(drawn):
        of_files |= by_annotator.pop(DEFAULT_ANNOTATOR)


def _folder_names(project: Project, annotators: list[str]) -> dict[str, str]:
    folders: dict[str, str] = {}
    for annotator, name in project.annotator_names(annotators).items():
        folders[annotator] = unused_name(file_name(name), folders.values(), any_case=True)
    return folders


def _mask_png(mask: np.ndarray) -> bytes:
    return png_bytes(np.multiply(mask, 255, dtype=np.uint8))
