"""The truth of a project of boxes: its images, their photos and its classes."""

import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from natsort import natsorted

from edgestudio.core.maps import Shape
from edgestudio.core.messages import ADD_TRUTH, InputError, examples
from edgestudio.files.boxes.forms import box_files, read_boxes
from edgestudio.files.boxes.listed import BoxKey, ListedBoxes
from edgestudio.files.boxes.text import names_beside, read_class_names
from edgestudio.files.discovery import listing
from edgestudio.files.discovery.companions import photo_entries
from edgestudio.files.discovery.entries import pair
from edgestudio.files.discovery.truth_layout import TruthFile
from edgestudio.files.formats.images import upright_size
from edgestudio.files.origins import Part
from edgestudio.files.photos import Photo
from edgestudio.project.data.dataset import Dataset, file_tags, with_work
from edgestudio.project.data.truth import TruthSource
from edgestudio.project.model import Project
from edgestudio.project.work.attachment import Attachment, ImageFiles

UNKNOWN_SIZE = 1000, 1000  # for shares of an image, whose overlaps do not depend on its size


@dataclass(frozen=True, eq=False)
class BoxTruth:
    listed: ListedBoxes
    images: dict[BoxKey, str]  # the id of each, by its key in the file
    sizes: dict[str, Shape]  # as far as they are known
    photos: dict[str, Path]
    classes: dict[BoxKey, str]  # the name of each, by its number in the file, or else by that name
    has_ids: bool  # its keys are COCO's ids, which results can refer to


def read_box_truth(project: Project) -> BoxTruth:
    if not project.data.gt:
        raise InputError("There is no ground truth to score the boxes against.", ADD_TRUTH)
    listed = read_boxes(project.data.gt, is_truth=True)
    has_ids = listed.source.suffix.lower() == ".json"
    images = _ids(listed)
    for number, (image, key) in enumerate(zip(listed.image_keys, listed.class_keys, strict=True), 1):
        if has_ids and (image not in images or key not in listed.classes):
            what = f"category_id {key!r}" if image in images else f"image_id {image!r}"
            section = "categories" if image in images else "images"
            raise InputError(f"{listed.source}: box {number} has the unknown {what}, which is not among its {section}.")
    photos = _photos(project.data.images, set(images.values()), takes_all=listed.is_relative)
    images |= {image: image for image in photos.keys() - images.values()}  # YOLO has no file for an empty image
    sizes = {images[key]: image.size for key, image in listed.images.items() if image.size}
    if listed.is_relative:
        sizes |= {image: upright_size(path) for image, path in photos.items()}
    names = listed.classes or class_names(project, listed)
    keys = list(names) + [key for key in natsorted(set(listed.class_keys)) if key not in names]
    return BoxTruth(listed, images, sizes, photos, {key: names.get(key) or str(key) for key in keys}, has_ids)


def class_names(project: Project, listed: ListedBoxes) -> dict[BoxKey, str]:
    """Reads the names of classes that the boxes give only as numbers."""
    if not listed.class_keys or isinstance(listed.class_keys[0], str):
        return {}
    path = names_file(project, listed.source)
    return read_class_names(path) if path else {}


def names_file(project: Project, source: Path) -> Path | None:
    if project.boxes and project.boxes.class_names:
        return Path(project.boxes.class_names)
    return None if source.suffix.lower() == ".json" else names_beside(listing.nearest_folder(str(source)) or source)


def box_dataset(project: Project, truth: BoxTruth) -> Dataset:
    """The data set of a box project, with no edge ground truth. Work finds its image by photo, or else by name."""
    images = sorted(truth.images.values())
    files = {
        image: ImageFiles(image, truth.photos.get(image), (TruthFile(Part(truth.listed.source, image), name=image),))
        for image in images
    }
    photos = {image: Photo(path, project.data.bands, is_turned=True) for image, path in truth.photos.items()}
    tags, notes = file_tags(project.data.tags, files)
    sources = {image: TruthSource(image) for image in images}
    return with_work(Dataset(sources, photos, tuple(notes), Attachment(files), tags=tags), project)


def box_inputs(project: Project) -> set[Path]:
    files: set[Path] = set()
    for source in filter(None, (project.data.gt, *project.map_paths)):
        with suppress(InputError):
            files |= {*box_files(source), *filter(None, [names_file(project, Path(source))])}
    return files


def plain_name(name: str) -> str:
    """`traffic light` and `Traffic_Light` are one class."""
    return re.sub(r"[-_ ]+", " ", listing.composed(name).strip().casefold())


def _ids(listed: ListedBoxes) -> dict[BoxKey, str]:
    """Each image's id is the name of its file, preceded by its folders where names repeat."""
    whole = {key: image.name or str(key) for key, image in listed.images.items()}
    for ids in ({key: name.rpartition("/")[2] for key, name in whole.items()}, whole):
        if len(set(ids.values())) == len(ids):
            return ids
    return {key: f"{name} ({key})" for key, name in whole.items()}


def _photos(source: str | None, images: set[str], takes_all: bool) -> dict[str, Path]:
    if source is None:
        return {}
    entries = photo_entries(source)
    paired = next(iter(pair(images, entries, {}).values()), {})
    if images and not paired:
        raise InputError(
            f"No photo in {source} has the name of an image of the ground truth ({examples(sorted(images))})."
        )
    photos = {image: alike[0].file for image, alike in paired.items()}
    claimed = {entry.file for alike in paired.values() for entry in alike}
    return photos | {entry.name: entry.file for entry in entries if takes_all and entry.file not in claimed}
