"""Which files hold the truth of which image, and for which annotator."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from pathlib import Path

from natsort import natsorted

from edgestudio.core.messages import InputError
from edgestudio.files.decoding import MAX_ANNOTATORS, check_annotators
from edgestudio.files.discovery import listing
from edgestudio.files.discovery.entries import (
    Entry,
    as_volumes,
    by_name,
    entries_of,
    members_of,
    named_entry,
    repeats_names,
    telling_folders,
    unpaired_ids,
)
from edgestudio.files.discovery.lists import is_list, read_list
from edgestudio.files.discovery.observers import observers_in
from edgestudio.files.discovery.pairing import found_among, trimmed_ids
from edgestudio.files.formats.coco_shapes import COCO_FOLDER
from edgestudio.files.formats.containers import is_container, slice_count
from edgestudio.files.formats.images import read_image
from edgestudio.files.formats.label_studio import refuse_label_studio
from edgestudio.files.formats.labelme import is_labelme
from edgestudio.files.formats.many_images import image_names, is_collection
from edgestudio.files.ink import ink_of
from edgestudio.files.origins import Origin, Part
from edgestudio.files.truth import VECTOR_SUFFIXES

FEWEST_SLICES = 8  # fewer planes are more likely annotators, or a network's side outputs


@dataclass(frozen=True)
class TruthFile:
    path: Origin
    annotator: str | None = None  # None where the file's own order names them
    name: str = field(default="", compare=False)  # the id that it would have by itself
    instances: Path | None = None  # Cityscapes' second file


@dataclass(frozen=True)
class Partners:
    """The names of the photos, the maps and their folders, which tell what the ground truth's names mean."""

    names: frozenset[str] = frozenset()
    folders: frozenset[str] = frozenset()
    depths: frozenset[int] = frozenset()  # the numbers of pages or slices of the stacks among them

    @staticmethod
    def of(entries: Collection[Entry] = (), ids: Collection[str] = ()) -> "Partners":
        paths = [*((*entry.folders, entry.name) for entry in entries), *(image.split("/") for image in ids)]
        return Partners(frozenset(path[-1] for path in paths), frozenset(name for path in paths for name in path[:-1]))


@dataclass
class TruthLayout:
    files: dict[str, list[TruthFile]] = field(default_factory=lambda: defaultdict(list))
    photos: dict[str, Path] = field(default_factory=dict)  # those that a list names
    photos_beside: list[Entry] = field(default_factory=list)  # in the folder of an annotation tool's files
    ignored: list[Path] = field(default_factory=list)
    stacks: dict[str, int] = field(default_factory=dict)  # the number of pages of each
    list_file: Path | None = None  # SBD's, of ids


@dataclass(frozen=True)
class _Placed:
    entry: Entry
    sequence: tuple[str, ...]  # the folders that are a part of the image's id
    image: str
    annotator: str | None


def find_truth(source: str, partners: Partners, layout: str | None, taken: Collection[Path] = ()) -> TruthLayout:
    """Finds each image's files of ground truth. `taken` are files known to be something else."""
    found = TruthLayout()
    if is_list(Path(source)):
        placed = _from_list(Path(source), partners, layout, found)
    else:
        source, entries, found.photos_beside = truth_entries(source, taken)
        entries = _with_arrays_opened(entries, partners, layout)
        placed = _from_folders(source, entries, partners, layout, found)
    for item in placed:
        image, unpaired_id = ("/".join((*item.sequence, name)) for name in (item.image, item.entry.name))
        for page_id, origin in item.entry.by_page(image).items():
            found.files[page_id].append(TruthFile(origin, item.annotator, unpaired_id + page_id.removeprefix(image)))
        if item.entry.pages > 1:
            found.stacks[image] = item.entry.pages
    if not found.files:
        listing.refuse_tensors(source)
        raise InputError(f"{source} holds no ground truth. It is read from {', '.join(listing.TRUTHS)} files.")
    for image, files in found.files.items():
        check_annotators(f"The image {image} in {source}", len(files))
    found.files = dict(sorted(found.files.items()))
    return found


def _with_arrays_opened(entries: list[Entry], partners: Partners, layout: str | None) -> list[Entry]:
    """An array's planes are annotators, unless there are too many, or the maps or photos have as many."""
    if not entries or not is_container(entries[0].origin):
        return entries
    members = members_of(entries)
    names = {member.name for member in members}
    if members and "Boundaries" not in names and (not partners.names or found_among(names, partners.names)):
        return members
    depth = slice_count(entries[0].file)
    is_alike = depth in partners.depths and (depth >= FEWEST_SLICES or layout == "images")
    return as_volumes(entries) if layout != "annotators" and (is_alike or depth > MAX_ANNOTATORS) else entries


def _from_list(path: Path, partners: Partners, layout: str | None, found: TruthLayout) -> list[_Placed]:
    rows = read_list(path)
    files = [photo or truth for photo, truth in rows]
    naming = [Entry(file, file.parent.parts, listing.name_of(file)) for file in files]
    has_photos = any(photo for photo, _ in rows)
    sequences = _sequences(naming, partners, layout)
    ids = (
        unpaired_ids(naming) if has_photos else ["/".join((*sequences[entry.folders], entry.name)) for entry in naming]
    )
    placed = []
    for (photo, truth), image in zip(rows, ids, strict=True):
        if photo and found.photos.setdefault(image, photo) != photo:
            raise InputError(f"{path} names two photos called {image}: {found.photos[image]} and {photo}. Rename one.")
        *sequence, name = image.split("/")
        placed.append(_Placed(Entry(truth, (), name), tuple(sequence), name, None))
    found.photos = {image: photo for image, photo in found.photos.items() if photo.is_file()}
    return placed


def _from_folders(
    source: str, entries: list[Entry], partners: Partners, layout: str | None, found: TruthLayout
) -> list[_Placed]:
    sequences, by_folder = _sequences(entries, partners, layout), defaultdict(list)
    for entry in entries:
        by_folder[entry.folders].append(entry)
    owners = _folder_annotators(source, sequences)
    placed = []
    for folders in natsorted(by_folder):
        named = by_name(by_folder[folders])
        observed = observers_in(source, named, partners.names, layout or ("images" if owners[folders] else None))
        for name in natsorted(named):
            best, *rest = sorted(named[name], key=lambda entry: listing.TRUTHS.index(entry.file.suffix.lower()))
            found.ignored += [entry.file for entry in rest if best.file.suffix.lower() != ".json"]
            image, observer = observed.get(name, (name, None))
            *inner, image = image.split("/")  # an annotation file may name folders of its own
            sequence, annotator = (*sequences[folders], *inner), " ".join(filter(None, (owners[folders], observer)))
            placed.append(_Placed(replace(best, name=name.rpartition("/")[2]), sequence, image, annotator or None))
    placed = _without_folders_suffixes(placed, partners)
    ids = trimmed_ids({item.image for item in placed}, partners.names)
    return [replace(item, image=ids[item.image]) for item in placed]


def _sequences(entries: list[Entry], partners: Partners, layout: str | None) -> dict[tuple[str, ...], tuple[str, ...]]:
    """The same names in several folders are annotators, unless the partners have those folders too."""
    paths = {entry.folders for entry in entries}
    if not repeats_names(entries):
        return dict.fromkeys(paths, ())
    telling = telling_folders(entries)
    if layout == "images" and not partners.names:
        return telling
    levels = {
        level for path in paths for level, name in enumerate(path) if name in telling[path] and name in partners.folders
    }
    return {path: tuple(name for level, name in enumerate(path) if level in levels) for path in paths}


def _folder_annotators(
    source: str, sequences: dict[tuple[str, ...], tuple[str, ...]]
) -> dict[tuple[str, ...], str | None]:
    rest = {path: tuple(name for name in path if name not in sequence) for path, sequence in sequences.items()}
    distinct = set(rest.values())
    if len(distinct) == 1 and not (Path(source).is_dir() and len(next(iter(distinct))) == 1):
        return dict.fromkeys(rest)
    is_told_by_last = len({path[-1:] for path in distinct}) == len(distinct)
    start = -1 if is_told_by_last else 0
    return {path: " ".join(names[start:]) or Path(source).name for path, names in rest.items()}


def _without_folders_suffixes(placed: list[_Placed], partners: Partners) -> list[_Placed]:
    """Trims each annotator's suffix, so that `1st_manual/01_manual1` and `2nd_manual/01_manual2` are one image."""
    names = defaultdict(set)
    for item in placed:
        names[item.annotator].add(item.image)
    everyones = set().union(*names.values())
    if len(names) < 2 or len(everyones) < sum(map(len, names.values())):
        return placed
    ids = {annotator: trimmed_ids(images, partners.names or everyones - images) for annotator, images in names.items()}
    trimmed = [image for by_image in ids.values() for image in by_image.values()]
    are_joined = len(set(trimmed)) < len(trimmed)
    if not are_joined or (partners.names and len(found_among(everyones, partners.names)) == len(everyones)):
        return placed
    return [replace(item, image=ids[item.annotator][item.image]) for item in placed]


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
    if singles and not collections and not is_labelme(singles[0]) and len(_photos_among(pictures)) == len(pictures):
        refuse_label_studio(singles[0])
    if pictures or collections:  # a manifest or a log beside the truth
        singles = list(filter(is_labelme, singles))
    photos = _photos_among(pictures) if singles or collections else set()
    pictures = [file for file in pictures if file not in photos]
    entries = entries_of(sorted([*singles, *pictures], key=str), source)
    if not entries:
        entries = [part for whole in entries_of(collections, source) for part in _parts(whole, collections)]
    return source, entries, entries_of(sorted(photos), source)


def _photos_among(files: list[Path]) -> set[Path]:
    """The files that are photos. The first file of each extension decides for the rest."""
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
    folders = whole.folders[:-1] if whole.folders[-1:] == (COCO_FOLDER,) else whole.folders
    folders = (*folders, whole.name) if has_neighbours else folders
    parts = [named_entry(Part(whole.file, name), name) for name in image_names(whole.file)]
    return [replace(part, folders=folders, name=image) for part, image in zip(parts, unpaired_ids(parts), strict=True)]
