"""Files with the names that pair them: their own, and those of the folders between them and the path that was given."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path, PurePath

from edgestudio.core.messages import InputError
from edgestudio.files.discovery import listing
from edgestudio.files.discovery.pairing import Affix, variants
from edgestudio.files.formats import tiff
from edgestudio.files.formats.containers import array_names, is_container, read_container, slice_count
from edgestudio.files.formats.images import read_image
from edgestudio.files.origins import Part, Stored, file_of


@dataclass(frozen=True)
class Entry:
    origin: Stored
    folders: tuple[str, ...]
    name: str
    is_volume: bool = False  # an array in it is a stack, and not the planes of one image

    @property
    def file(self) -> Path:
        return file_of(self.origin)

    @property
    def pages(self) -> int:
        if isinstance(self.origin, Part):
            return 1
        if self.is_volume:
            return slice_count(self.file)
        return tiff.page_count(self.file) if self.file.suffix.lower() in tiff.SUFFIXES else 1

    def by_page(self, image: str) -> dict[str, Stored]:
        """The entry's origin under the image's id or, for a stack, each page under an id of its own."""
        if (pages := self.pages) == 1:
            return {image: self.origin}
        return {f"{image}/{page:04}": Part(self.file, page) for page in range(1, pages + 1)}


Paired = dict[Affix, dict[str, list[Entry]]]  # by variant, then image


def entries_of(files: Iterable[Path], source: str) -> list[Entry]:
    root = listing.nearest_folder(source) or Path()
    folders_of = cache(lambda parts: _below(Path(*parts), root))  # pathlib is slow, and most files share a folder
    return [Entry(file, folders_of(file.parts[:-1]), listing.name_of(file)) for file in files]


def named_entry(origin: Stored, path: str) -> Entry:
    """Makes an entry from a path that a list or an annotation file gives."""
    *folders, name = PurePath(path.replace("\\", "/")).parts or ("",)
    return Entry(origin, tuple(folders), listing.name_of(Path(name)))


def as_volumes(entries: Iterable[Entry]) -> list[Entry]:
    return [replace(entry, is_volume=True) if is_container(entry.origin) else entry for entry in entries]


def members_of(entries: Sequence[Entry]) -> list[Entry]:
    """The arrays of a lone file that holds several. Those that NumPy has only numbered name no image."""
    if len(entries) != 1 or not is_container(entries[0].origin):
        return []
    names = [name for name in array_names(entries[0].file) if not name.startswith("arr_")]
    return [named_entry(Part(entries[0].file, name), name) for name in names] if len(names) > 1 else []


def unpacked(entries: list[Entry], images: Collection[str]) -> list[Entry]:
    """The entries or, where they are one archive whose arrays are named after the images, those arrays."""
    members = members_of(entries)
    return members if members and (not images or _pair_names(images, members)) else entries


def by_name(entries: Iterable[Entry]) -> dict[str, list[Entry]]:
    named = defaultdict(list)
    for entry in entries:
        named[entry.name].append(entry)
    return dict(sorted(named.items()))


def repeats_names(entries: Iterable[Entry]) -> bool:
    return any(len({entry.folders for entry in alike}) > 1 for alike in by_name(entries).values())


def telling_folders(entries: Collection[Entry]) -> dict[tuple[str, ...], tuple[str, ...]]:
    """Of each entry's folders, those that not all entries have."""
    paths = {entry.folders for entry in entries}
    shared = set.intersection(*(set(enumerate(path)) for path in paths)) if paths else set()
    return {path: tuple(name for level, name in enumerate(path) if (level, name) not in shared) for path in paths}


def unpaired_ids(entries: Sequence[Entry]) -> list[str]:
    """The id of each entry before pairing: its name, after its folders if names repeat."""
    folders = telling_folders(entries) if repeats_names(entries) else {}
    return ["/".join((*folders.get(entry.folders, ()), entry.name)) for entry in entries]


def pair(images: Collection[str], entries: Sequence[Entry], stacks: Mapping[str, int]) -> Paired:
    """The entries of each image. `stacks` has the page count of each stack among the images."""
    entries = as_volumes(entries) if stacks else entries
    given_stacks = [entry for entry in entries if stacks and entry.pages > 1]
    if stacks:
        _check_stacks(entries, stacks)
    if not given_stacks:
        return _pair_names(images, entries)
    wholes = dict.fromkeys(stack if (stack := image.rpartition("/")[0]) in stacks else image for image in images)
    paired = _pair_names(wholes, entries)
    if not paired and len(stacks) == len(given_stacks) == 1:
        paired = {("", ""): dict.fromkeys(stacks, given_stacks)}
    return {affix: _page_by_page(group, stacks) for affix, group in paired.items()}


def with_affix(image: str, affix: Affix, named: Mapping[str, list[Entry]]) -> list[Entry]:
    """The entries whose name is exactly the image's, with the prefix and suffix added."""
    return _inside(image, named.get(affix[0] + image.rpartition("/")[2] + affix[1], []))


def _check_stacks(entries: Sequence[Entry], stacks: Collection[str]) -> None:
    """A stack that cannot be read has no pages to pair, and its name would get the blame."""
    named = (entry for group in _pair_names(stacks, entries).values() for alike in group.values() for entry in alike)
    for entry in entries if len(entries) == 1 else named:
        if entry.pages == 1 and isinstance(entry.origin, Path):
            read = read_container if is_container(entry.file) else read_image
            read(entry.file)


def _pair_names(images: Collection[str], entries: Sequence[Entry]) -> Paired:
    named, paired = by_name(entries), Paired()
    for affix, names in variants({image.rpartition("/")[2] for image in images}, named).items():
        found = {image: _inside(image, named.get(names.get(image.rpartition("/")[2], ""), [])) for image in images}
        if any(found.values()):
            paired[affix] = {image: alike for image, alike in found.items() if alike}
    return paired


def _inside(image: str, entries: list[Entry]) -> list[Entry]:
    folders = image.split("/")[:-1]
    if folders:  # hundreds of sequences may have a frame of this name, and this rules them out quickly
        entries = [entry for entry in entries if folders[-1] in entry.folders]
    return [entry for entry in entries if _holds_in_order(entry.folders, folders)]


def _holds_in_order(folders: Sequence[str], wanted: Sequence[str]) -> bool:
    remaining = iter(folders)
    return all(name in remaining for name in wanted)


def _page_by_page(group: dict[str, list[Entry]], stacks: Mapping[str, int]) -> dict[str, list[Entry]]:
    paged: dict[str, list[Entry]] = defaultdict(list)
    for image, entries in group.items():
        for entry in entries:
            if image not in stacks:
                paged[image].append(entry)
                continue
            if entry.pages > stacks[image]:
                raise InputError(
                    f"{entry.file} has {entry.pages:,} pages, and its ground truth {stacks[image]:,}. Make them alike."
                )
            for page_id, page in entry.by_page(image).items():
                paged[page_id].append(Entry(page, entry.folders, entry.name))
    return dict(paged)


def _below(folder: Path, root: Path) -> tuple[str, ...]:
    return tuple(map(listing.composed, folder.relative_to(root).parts)) if folder.is_relative_to(root) else ()
