"""What an exported annotation file calls each photo. Annotation tools find the photo by that name."""

import os
from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

from edgestudio.core.messages import ADD_PHOTOS, Note, count_text
from edgestudio.files.formats.labelme import labelme_photo
from edgestudio.files.origins import Part
from edgestudio.files.truth import is_vector
from edgestudio.project.data.dataset import Dataset


@dataclass(frozen=True)
class NamedPhoto:
    name: str  # with the folders that tell it from others
    file: Path | None = None  # where it is known to be
    data: str | None = None  # as a LabelMe file has embedded it
    is_guessed: bool = False

    def path_from(self, folder: Path) -> str:
        """The photo's path relative to the folder, or its absolute path if it is on another drive."""
        if self.file is None:
            return PurePosixPath(self.name).name
        is_near = self.file.anchor == folder.absolute().anchor
        return Path(os.path.relpath(self.file, folder) if is_near else self.file).as_posix()


def named_photos(dataset: Dataset, images: list[str], with_data: bool) -> dict[str, NamedPhoto]:
    """Images whose files give the same name are called by their ids, since a file may list a name only once."""
    photos = {image: _named(dataset, image, with_data) for image in images}
    counts = Counter(photo.name for photo in photos.values())
    for image, photo in photos.items():
        if counts[photo.name] > 1:
            name, known = f"{image}{PurePosixPath(photo.name).suffix}", PurePosixPath(photo.name).name
            photos[image] = replace(photo, name=name, is_guessed=PurePosixPath(name).name != known)
    return photos


def photo_notes(photos: dict[str, NamedPhoto], needs_files: bool) -> list[Note]:
    """Warns of photos that a tool may not find. LabelMe `needs_files`, and the others need only the names."""
    if needs_files:
        lacking = [photo.name for photo in photos.values() if not (photo.file or photo.data)]
        message = "The photos of {} were not found. LabelMe opens a file only if the photo that it names is beside it."
    else:
        lacking = [photo.name for photo in photos.values() if photo.is_guessed]
        message = "The photos' names are not known for {}, so they were guessed. Other tools may not find the photos."
    message = message.format(count_text(len(lacking), "image"))
    return [Note("unknown-photos", message, tuple(lacking), (ADD_PHOTOS,))] if lacking else []


def _named(dataset: Dataset, image: str, with_data: bool) -> NamedPhoto:
    listed, photo = _named_by_truth(dataset, image, with_data), dataset.photos.get(image)
    if photo is None or isinstance(photo.origin, Part):  # a page of a stack has no file
        return listed or NamedPhoto(f"{image}.png", is_guessed=True)
    if listed and PurePosixPath(listed.name.replace("\\", "/")).name == photo.origin.name:
        return NamedPhoto(listed.name, photo.origin)
    return NamedPhoto(_in_folders_of(image, photo.origin.name), photo.origin)


def _named_by_truth(dataset: Dataset, image: str, with_data: bool) -> NamedPhoto | None:
    for origin in filter(is_vector, (file.path for file in dataset.truth[image].files)):
        if isinstance(origin, Part):
            return NamedPhoto(str(origin.which))
        if isinstance(origin, Path) and (found := labelme_photo(origin)):
            path, data = found
            name = _in_folders_of(image, path.name)
            if os.path.isfile(path):  # noqa: PTH113 (pathlib raises on a name that is too long)
                return NamedPhoto(name, path)
            return NamedPhoto(name, data=data if with_data else None)
    return None


def _in_folders_of(image: str, name: str) -> str:
    return "/".join([*image.split("/")[:-1], name])
