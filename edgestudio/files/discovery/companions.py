"""The files that go with the truth: photos, maps and masks."""

from collections.abc import Collection, Mapping
from pathlib import Path

from edgestudio.core.messages import InputError, examples
from edgestudio.files.discovery import listing
from edgestudio.files.discovery.entries import (
    Entry,
    Paired,
    as_volumes,
    by_name,
    entries_of,
    pair,
    unpacked,
    unpaired_ids,
)
from edgestudio.files.discovery.pairing import Affix
from edgestudio.files.discovery.truth_layout import TruthLayout
from edgestudio.files.formats.containers import CONTAINERS, is_container
from edgestudio.files.formats.images import read_image
from edgestudio.files.origins import Part, Stored, files_of
from edgestudio.files.predictions import is_colour

_PLAIN: Affix = "", ""


def map_entries(source: str) -> list[Entry]:
    """The maps in a source, or those in its subfolders where the folder itself has none."""
    files = listing.list_files(source, listing.MAPS) or listing.files_below(Path(source), listing.MAPS)
    if not files:
        listing.refuse_tensors(source)
        raise InputError(f"{source} holds no edge maps. Use {', '.join(listing.MAPS)} files.")
    return entries_of(files, source)


def photo_entries(source: str) -> list[Entry]:
    """Arrays are photos only where there are no pictures."""
    given = listing.list_files(source, listing.MAPS)
    files = [file for file in given if not is_container(file)]
    if not files:
        splits = listing.split_folders(source, "images")
        files = [file for split in splits for file in listing.list_files(str(split), listing.IMAGES)]
    files = files or listing.files_below(Path(source), listing.IMAGES)
    files = files or given or listing.files_below(Path(source), CONTAINERS)
    if not files:
        listing.refuse_tensors(source)
        raise InputError(f"{source} holds no photos. They are read from {', '.join(listing.MAPS)} files.")
    return entries_of(files, source)


def is_photo(entry: Entry) -> bool:
    if entry.file.suffix.lower() not in listing.IMAGES:
        return False
    return is_colour(read_image(next(iter(entry.by_page("").values()))).pixels)


def pair_photos(
    source: str, entries: list[Entry], truth: TruthLayout, is_among_maps: bool, must_pair: bool
) -> tuple[dict[str, Stored], dict[str, int]]:
    """The photo of each image, those without truth too, and the page count of each stack among the latter."""
    origins = (file.path for files in truth.files.values() for file in files)
    truth_folders = {file.parent.name for file in files_of(origins)}

    def best(alike: list[Entry]) -> Entry:
        """Where a photo and a map share a name and a folder, the photo is the JPEG."""
        near = [entry for entry in alike if entry.file.parent.name in truth_folders] or alike
        return (max if is_among_maps else min)(near, key=lambda entry: listing.preference(entry.file))

    entries = unpacked(entries, truth.files)
    paired = pair(truth.files, entries, truth.stacks)
    if must_pair and entries and truth.files and not paired:
        raise InputError(
            f"No photo in {source} ({examples(list(by_name(entries)))}) has the name of a ground truth file "
            f"({examples(list(truth.files))}). Check both paths."
        )
    prefix, suffix = affix = _photos_variant(source, paired)
    photos = {image: best(alike).origin for image, alike in paired.get(affix, {}).items()}
    claimed = {entry.origin for group in paired.values() for alike in group.values() for entry in alike}
    claimed |= {part.file for part in claimed if isinstance(part, Part) and isinstance(part.which, int)}
    unclaimed: dict[str, list[Entry]] = {}
    for entry, entry_id in zip(entries, unpaired_ids(entries), strict=True):
        if entry.origin not in claimed and entry.name.startswith(prefix) and entry.name.endswith(suffix):
            image = entry_id.removesuffix(entry.name) + entry.name.removeprefix(prefix).removesuffix(suffix)
            unclaimed.setdefault(image, []).append(entry)
    chosen = {image: best(alike) for image, alike in unclaimed.items()}
    pages = {page: origin for image, entry in chosen.items() for page, origin in entry.by_page(image).items()}
    return pages | photos, {image: entry.pages for image, entry in chosen.items() if entry.pages > 1}


def pair_masks(source: str, images: Collection[str], stacks: Mapping[str, int]) -> dict[str, Stored]:
    files = listing.list_files(source, listing.MAPS) or listing.files_below(Path(source), listing.MAPS)
    entries = unpacked(entries_of(files, source), images)
    if Path(source).is_file() and len(entries) == as_volumes(entries)[0].pages == 1:
        return dict.fromkeys(images, files[0])
    groups = list(pair(images, entries, stacks).values())
    if len(groups) != 1:
        raise InputError(
            f"{source} should hold one mask named after each image ({examples(list(images))}), but holds "
            f"{examples(list(by_name(entries))) or 'none'}. Rename them, or pick them with a pattern."
        )
    return {
        image: min(alike, key=lambda entry: listing.preference(entry.file)).origin for image, alike in groups[0].items()
    }


def _photos_variant(source: str, paired: Paired) -> Affix:
    affixes = list(paired)
    if len(affixes) > 1:
        affixes = [affix for affix in affixes if is_photo(paired[affix][min(paired[affix])][0])] or affixes
    if _PLAIN in affixes or not affixes:
        return _PLAIN
    if len(affixes) > 1:
        patterns = [f"{prefix}*{suffix}.*" for prefix, suffix in affixes]
        raise InputError(
            f"{source} holds several files for each image. Pick the photos with a pattern: {examples(patterns)}."
        )
    return affixes[0]
