"""Which files hold the truth of which image, and for which annotator."""

import re
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path

from natsort import natsorted

from edgestudio.core.messages import InputError, Remedy, examples
from edgestudio.files.discovery import listing
from edgestudio.files.discovery.lists import is_list, read_list
from edgestudio.files.discovery.pairing import found_among, trimmed_ids
from edgestudio.files.limits import check_annotators
from edgestudio.files.origins import Origin

_NUMBERED = re.compile(r"(.+)[-_.](\d+)")


@dataclass(frozen=True)
class TruthFile:
    path: Origin
    annotator: str | None = None  # None where the file's own order names them


@dataclass
class TruthLayout:
    files: dict[str, list[TruthFile]] = field(default_factory=lambda: defaultdict(list))
    photos: dict[str, Path] = field(default_factory=dict)  # those that a list names
    ignored: list[Path] = field(default_factory=list)
    names: dict[str, str] = field(default_factory=dict)  # of each image's truth, where its id is shorter


def find_truth(source: str, partners: Collection[str], layout: str | None, taken: Collection[Path] = ()) -> TruthLayout:
    """`partners` are the names of the photos or the predictions; `taken` are files known to be something else."""
    found = _from_list(Path(source)) if is_list(Path(source)) else _from_folder(source, partners, layout, taken)
    if not found.files:
        raise InputError(f"{source} holds no ground truth. It is read from {', '.join(listing.TRUTHS)} files.")
    for image, files in found.files.items():
        check_annotators(f"The image {image} in {source}", len(files))
    found.files = dict(sorted(found.files.items()))
    return found


def _from_list(path: Path) -> TruthLayout:
    found = TruthLayout()
    for photo, truth in read_list(path):
        image = listing.name_of(photo or truth)
        if photo and found.photos.setdefault(image, photo) != photo:
            raise InputError(f"{path} names two photos called {image}: {found.photos[image]} and {photo}. Rename one.")
        found.files[image].append(TruthFile(truth))
    found.photos = {image: photo for image, photo in found.photos.items() if photo.is_file()}
    return found


def _from_folder(source: str, partners: Collection[str], layout: str | None, taken: Collection[Path]) -> TruthLayout:
    files = listing.list_files(source, listing.TRUTHS)
    if not files:
        source = listing.one_split(source, "groundTruth")
        files = listing.list_files(source, listing.TRUTHS)
    if not files:
        files = [f for sub in listing.subfolders(Path(source)) for f in listing.list_files(str(sub), listing.TRUTHS)]
    files = [file for file in files if file not in taken] or files
    if any(file.suffix.lower() != ".json" for file in files):  # a manifest or a log beside the truth
        files = [file for file in files if file.suffix.lower() != ".json" or _is_labelme(file)]
    by_folder = defaultdict(list)
    for file in files:
        by_folder[file.parent].append(file)
    named_folders = len(by_folder) > 1 or any(Path(source) == folder.parent for folder in by_folder)
    found = TruthLayout()
    for folder in natsorted(by_folder):
        named = listing.by_name(by_folder[folder])
        numbers = _annotator_numbers(source, named, partners, layout or ("images" if named_folders else None))
        for name in natsorted(named):
            best, *rest = sorted(named[name], key=lambda file: listing.TRUTHS.index(file.suffix.lower()))
            found.ignored += [file for file in rest if best.suffix.lower() != ".json"]
            image, number = numbers.get(name, (name, None))
            own = [folder.name] * named_folders + [f"Annotator {number}"] * (number is not None)
            found.files[image].append(TruthFile(best, " ".join(own) or None))
    ids = trimmed_ids(found.files, partners)
    found.files = {ids[name]: files for name, files in found.files.items()}
    found.names = {image: name for name, image in ids.items()}
    return found


def _is_labelme(path: Path) -> bool:
    return path.is_file() and b'"shapes"' in path.read_bytes()


def _annotator_numbers(
    source: str, named: listing.Named, partners: Collection[str], layout: str | None
) -> dict[str, tuple[str, int]]:
    """The image and the annotator of each name whose trailing number is an annotator."""
    numbered = {name: (match[1], int(match[2])) for name in named if (match := _NUMBERED.fullmatch(name))}
    if layout is not None or not numbered:
        return numbered if layout == "annotators" else {}
    if partners:
        whole = found_among(named, partners)
        bases = found_among({base for name, (base, _) in numbered.items() if name not in whole}, partners)
        bases -= {base for name, (base, _) in numbered.items() if name in whole}
        if bases and whole.isdisjoint(numbered):
            return numbered
        return {name: (base, number) for name, (base, number) in numbered.items() if base in bases}
    if all(file.suffix.lower() == ".mat" for name in numbered for file in named[name]):
        return {}
    raise InputError(
        f"In {source}, names such as {examples(list(numbered), 2)} end in a number, and there are no photos or "
        "predictions to tell what it means. Say which with --gt-layout images or --gt-layout annotators.",
        Remedy("They are images", "gt_layout", "images"),
        Remedy("They are annotators", "gt_layout", "annotators"),
    )
