"""The truth of the scored annotators, in the field's formats."""

from pathlib import Path

import numpy as np

from edgestudio.core.messages import InputError
from edgestudio.evaluation.batch import Batch
from edgestudio.files.exported import replace_export
from edgestudio.files.formats.images import png_bytes
from edgestudio.files.formats.matlab import bsds_truth_bytes
from edgestudio.files.inputs import Inputs
from edgestudio.files.truth import Annotation
from edgestudio.files.writing import file_name, require_writable_folder
from edgestudio.project.dataset import Dataset
from edgestudio.project.ids import unused_name
from edgestudio.project.model import Project
from edgestudio.project.sources import Truth


def export_truth(project: Project, dataset: Dataset, folder: Path, form: str, inputs: Inputs, batch: Batch) -> int:
    """Writes `<id>.mat`, or `<annotator>/<id>.png`. Ignored regions go to `…-ignore`. A refusal writes nothing."""
    if not dataset.scored:
        raise InputError("No image has been annotated yet, so there is nothing to export.")
    inputs.require_apart(folder)
    require_writable_folder(folder)
    files: dict[Path, bytes] = {}
    pictures: dict[str, dict[str, bytes]] = {}  # by annotator, then image
    masks = {image: folder.with_name(f"{folder.name}-ignore") / f"{image}.png" for image in dataset.scored}
    for image in batch.in_order("Exporting the truth", dataset.scored):
        imported = dataset.truth[image].imported()
        truth = dataset.truth[image].load(imported)
        if form == "png":
            for annotator in truth.scored:
                pictures.setdefault(annotator, {})[image] = _mask_png(truth.edges[annotator])
        elif truth.scored:
            files[folder / f"{image}.mat"] = _bsds_mat(truth, imported)
        if truth.ignore is not None:
            files[masks[image]] = _mask_png(truth.ignore)
    for annotator, name in _folder_names(project, list(pictures)).items():
        files |= {folder / name / f"{image}.png": content for image, content in pictures[annotator].items()}
    outdated = [path for path in masks.values() if path not in files and path.is_file()]
    for parent in {path.parent for path in (*files, *outdated)}:
        inputs.require_apart(parent)
    replace_export(folder, files, outdated, inputs)
    return len(dataset.scored)


def _folder_names(project: Project, annotators: list[str]) -> dict[str, str]:
    folders: dict[str, str] = {}
    for annotator, name in project.annotator_names(annotators).items():
        folders[annotator] = unused_name(file_name(name), folders.values(), any_case=True)
    return folders


def _mask_png(mask: np.ndarray) -> bytes:
    return png_bytes(np.multiply(mask, 255, dtype=np.uint8))


def _bsds_mat(truth: Truth, imported: dict[str, Annotation]) -> bytes:
    """A segmentation is kept only beside the boundaries that it came with."""
    unedited = {
        name: one.segmentation for name, one in imported.items() if np.array_equal(one.edges, truth.edges[name])
    }
    return bsds_truth_bytes(truth.maps, [unedited.get(annotator) for annotator in truth.scored])
