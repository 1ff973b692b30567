"""The truth of the scored annotators, in the field's formats."""

import os
from collections import defaultdict
from pathlib import Path

import numpy as np

from edgestudio.core.maps import Shape
from edgestudio.core.messages import InputError
from edgestudio.evaluation.engine.batch import Batch
from edgestudio.files.exported import replace_export
from edgestudio.files.formats.coco_shapes import coco_bytes
from edgestudio.files.formats.cvat import cvat_bytes
from edgestudio.files.formats.images import orientation_of, png_bytes
from edgestudio.files.formats.labelme import labelme_bytes
from edgestudio.files.formats.vector import VectorImage
from edgestudio.files.inputs import Inputs
from edgestudio.files.origins import file_of
from edgestudio.files.writing import file_name, require_writable_folder
from edgestudio.project.data.dataset import Dataset
from edgestudio.project.data.truth import TruthUsed
from edgestudio.project.ids import unused_name
from edgestudio.project.model import Project
from edgestudio.report.data.truth_forms import truth_mat, truth_shapes, turned_upright


def export_truth(
    project: Project, dataset: Dataset, folder: Path, form: str, inputs: Inputs, batch: Batch
) -> TruthUsed:
    """Writes a folder for each annotator, except in the `mat` form. A refused export writes nothing.

    Forms that cannot hold ignored regions put them into `…-ignore`.
    """
    if not dataset.scored:
        raise InputError("No image has been annotated yet, so there is nothing to export.")
    inputs.require_apart(folder)
    require_writable_folder(folder)
    files, used = dict[Path, bytes](), TruthUsed()
    pictures, shapes = defaultdict[str, dict[str, bytes]](dict), defaultdict[str, dict[str, VectorImage]](dict)
    masks = {image: folder.with_name(f"{folder.name}-ignore") / f"{image}.png" for image in dataset.scored}
    for image in batch.in_order("Exporting the truth", dataset.scored):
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
            files[folder / f"{image}.mat"] = truth_mat(source, truth, imported)
        if truth.ignore is not None and form in ("png", "mat"):
            files[masks[image]] = _mask_png(truth.ignore)
    if not used.findings:
        raise InputError("Every annotator is left out, so there is nothing to export. Tick Score for one of them.")
    for annotator, name in _folder_names(project, [*pictures, *shapes]).items():
        files |= {folder / name / f"{image}.png": content for image, content in pictures[annotator].items()}
        files |= _vector_files(dataset, folder / name, form, shapes[annotator])
    outdated = [path for path in masks.values() if path not in files and path.is_file()]
    for parent in {path.parent for path in (*files, *outdated)}:
        inputs.require_apart(parent)
    replace_export(folder, files, outdated, inputs)
    return used


def _vector_files(dataset: Dataset, folder: Path, form: str, images: dict[str, VectorImage]) -> dict[Path, bytes]:
    photos = {image: file_of(dataset.photos[image].origin) for image in images if image in dataset.photos}
    named = {f"{image}{photos[image].suffix if image in photos else '.png'}": images[image] for image in images}
    if form == "cvat":
        return {folder / "annotations.xml": cvat_bytes(named)}
    if form == "coco":
        return {folder / "annotations.json": coco_bytes(named)}
    files = {}
    for image, name in zip(images, named, strict=True):
        path = folder / f"{image}.json"
        files[path] = labelme_bytes(images[image], _way_to(photos.get(image, folder / name), path.parent))
    return files


def _way_to(photo: Path, folder: Path) -> str:
    """The photo's path relative to the folder, or its absolute path if it is on another drive."""
    return Path(os.path.relpath(photo, folder) if photo.anchor == folder.absolute().anchor else photo).as_posix()


def _orientation(dataset: Dataset, image: str, shape: Shape) -> int:
    """LabelMe and CVAT show a photo upright, so their coordinates are the turned photo's."""
    photo = dataset.photos.get(image)
    return photo.oriented(shape)[1] if photo and orientation_of(file_of(photo.origin)) != 1 else 1


def _folder_names(project: Project, annotators: list[str]) -> dict[str, str]:
    folders: dict[str, str] = {}
    for annotator, name in project.annotator_names(annotators).items():
        folders[annotator] = unused_name(file_name(name), folders.values(), any_case=True)
    return folders


def _mask_png(mask: np.ndarray) -> bytes:
    return png_bytes(np.multiply(mask, 255, dtype=np.uint8))
