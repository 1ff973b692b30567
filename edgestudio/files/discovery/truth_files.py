"""Which files under the truth's path are truth, and which are the photos that an annotation tool keeps beside it."""

from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from edgestudio.core.messages import InputError
from edgestudio.files.discovery import listing
from edgestudio.files.discovery.entries import Entry, entries_of, named_entry, own_ids
from edgestudio.files.formats.images import read_image
from edgestudio.files.formats.labelme import is_labelme
from edgestudio.files.formats.many_images import image_names, is_collection
from edgestudio.files.ink import ink_of
from edgestudio.files.origins import Part
from edgestudio.files.truth import VECTOR_SUFFIXES


def truth_entries(source: str, taken: Collection[Path]) -> tuple[str, list[Entry], list[Entry]]:
    """The path that is meant, its truth, and its photos. `taken` are files known to be something else."""
    files = listing.list_files(source, listing.TRUTHS)
    if not files:
        source = listing.one_split(source, "groundTruth")
        files = listing.list_files(source, listing.TRUTHS) or listing.files_below(Path(source), listing.TRUTHS)
    files = [file for file in files if file not in taken] or files
    documents = [file for file in files if file.suffix.lower() in VECTOR_SUFFIXES]
    pictures = [file for file in files if file.suffix.lower() not in VECTOR_SUFFIXES]
    collections = [
        file for file in documents if is_collection(file) or (len(files) == 1 and file.suffix.lower() == ".xml")
    ]
    singles = [file for file in documents if file.suffix.lower() == ".json" and file not in collections]
    if pictures or collections:  # a manifest or a log beside the truth
        singles = list(filter(is_labelme, singles))
    photos = _photos_among(pictures) if singles or collections else set()
    pictures = [file for file in pictures if file not in photos]
    entries = entries_of(sorted([*singles, *pictures], key=str), source)
    if not entries:
        entries = [part for whole in entries_of(collections, source) for part in _parts(whole, collections)]
    return source, entries, entries_of(sorted(photos), source)


def _photos_among(files: list[Path]) -> set[Path]:
    """The first file of each extension decides for the rest."""
    firsts = {file.suffix.lower(): file for file in reversed(files) if file.suffix.lower() in listing.IMAGES}
    suffixes = {suffix for suffix, file in firsts.items() if suffix in listing.LOSSY or _has_no_ground(file)}
    return {file for file in files if file.suffix.lower() in suffixes}


def _has_no_ground(file: Path) -> bool:
    try:
        ink_of(file, read_image(file).pixels)
    except InputError:
        return True
    return False


def _parts(whole: Entry, collections: list[Path]) -> list[Entry]:
    """A file that has others of its kind beside it stands for a folder: an annotator's, or a task's."""
    has_neighbours = sum(other.parent == whole.file.parent for other in collections) > 1
    folders = (*whole.folders, whole.name) if has_neighbours else whole.folders
    parts = [named_entry(Part(whole.file, name), name) for name in image_names(whole.file)]
    return [replace(part, folders=folders, name=image) for part, image in zip(parts, own_ids(parts), strict=True)]
