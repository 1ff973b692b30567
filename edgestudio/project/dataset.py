"""The images of a project: which photo, truth and mask belongs to each. Nothing is decoded here."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from pathlib import Path

from edgestudio.core.messages import InputError, Note, count_text, examples
from edgestudio.files.discovery import listing
from edgestudio.files.discovery.pairing import variants
from edgestudio.files.discovery.truth_layout import TruthLayout, find_truth
from edgestudio.files.fingerprints import signature
from edgestudio.files.formats.images import is_rotated, read_photo
from edgestudio.files.predictions import is_colour
from edgestudio.project.attachment import Attachment, OwnFiles
from edgestudio.project.model import Project
from edgestudio.project.sources import TruthSource
from edgestudio.project.work import ImageWork


@dataclass(frozen=True)
class Dataset:
    truth: dict[str, TruthSource] = field(default_factory=dict)  # of every image, in text order, annotated or not
    photos: dict[str, Path] = field(default_factory=dict)
    notes: tuple[Note, ...] = ()
    attachment: Attachment = field(default_factory=Attachment)

    @cached_property
    def scored(self) -> list[str]:
        return [image for image, source in self.truth.items() if source.is_annotated]

    @cached_property
    def files(self) -> set[object]:
        return {*self.photos.values(), *(origin for source in self.truth.values() for origin in source.origins)}


def open_dataset(project: Project, known_ids: Collection[str] = ()) -> Dataset:
    """`known_ids` are those of predictions that are not files."""
    data = project.data
    photo_files = _photo_files(data.images) if data.images else []
    layout = _find_truth(project, photo_files, known_ids) if data.gt else TruthLayout()
    truth_files = {file.path for files in layout.files.values() for file in files}
    photos = layout.photos | _pair_photos(
        layout.files, [file for file in photo_files if file not in truth_files], project
    )
    images = sorted({*layout.files, *photos})
    masks, notes = _pair_masks(data.mask, list(layout.files) or images) if data.mask else ({}, [])
    truth = {
        image: TruthSource(image, tuple(layout.files.get(image, ())), data.gt_label, data.thin_gt, masks.get(image))
        for image in images
    }
    attachment = Attachment({image: _own_files(image, layout, photos.get(image)) for image in images})
    shared_folders = {Path(source) for source in project.sources if source != data.gt}
    if ignored := [str(path) for path in layout.ignored if path.parent not in shared_folders]:
        message = (
            f"Some images have their truth in two formats. The fuller one was read and "
            f"{count_text(len(ignored), 'file')} ignored; a pattern such as 'folder/*.png' picks the other."
        )
        notes.append(Note("ignored", message, tuple(ignored)))
    if rotated := [str(path) for path in photos.values() if _is_rotated(path, signature(path))]:
        message = (
            f"An EXIF tag tells viewers to turn {count_text(len(rotated), 'photo')}. They were read in their stored "
            "pixel order; if the truth was drawn on the turned view, save them upright."
        )
        notes.append(Note("rotated", message, tuple(rotated)))
    return with_work(Dataset(truth, photos, tuple(notes), attachment), project)


def revised_truth(source: TruthSource, work: ImageWork, project: Project) -> TruthSource:
    """The image's files, with what the project has drawn over them."""
    is_revised = project.use_revisions or not project.data.gt
    return replace(
        source,
        drawings=tuple(work.drawings.items()) if is_revised else (),
        ignored=work.ignored if is_revised else None,
        excluded=tuple(sorted(annotator for annotator, settings in project.annotators.items() if not settings.scored)),
    )


def with_work(dataset: Dataset, project: Project) -> Dataset:
    """The same files, under the project's present drawings and annotators."""
    attachment = dataset.attachment.searched({*project.work, *project.pinned})
    work = attachment.place(project.work)
    truth = {image: revised_truth(source, work.on(image), project) for image, source in dataset.truth.items()}
    return replace(dataset, truth=truth, attachment=attachment)


def map_files(source: str) -> list[Path]:
    files = listing.list_files(source, listing.MAPS)
    if not files:
        inside = [folder.name for folder in listing.subfolders(Path(source))]
        hint = f"Give one of its folders: {examples(inside, 6)}." if inside else f"Use {', '.join(listing.MAPS)} files."
        raise InputError(f"{source} holds no edge maps. {hint}")
    return files


def _find_truth(project: Project, photo_files: list[Path], known_ids: Collection[str]) -> TruthLayout:
    """Files that another path picks out of the truth's folder are not truth."""
    gt = project.data.gt or ""
    listed = {project.data.images or "": photo_files}
    for run in project.runs:
        if run.path and run.path not in listed:
            try:
                listed[run.path] = map_files(run.path)
            except InputError:  # reported with the run
                continue
    elsewhere = [files for source, files in listed.items() if not Path(gt).is_relative_to(source or gt)]
    taken = {file for files in elsewhere for file in files} if Path(gt).is_dir() else set()
    own = set() if Path(gt).is_dir() or Path(gt).is_file() else set(listing.list_files(gt, listing.TRUTHS))
    partners = {listing.name_of(file) for files in listed.values() for file in files if file not in own}
    return find_truth(gt, partners.union(known_ids), project.data.gt_layout, taken)


def _photo_files(source: str) -> list[Path]:
    files = listing.list_files(source, listing.IMAGES)
    if not files:
        splits = listing.split_folders(source, "images")
        files = [file for split in splits for file in listing.list_files(str(split), listing.IMAGES)]
    if not files:
        raise InputError(f"{source} holds no photos. They are read from {', '.join(listing.IMAGES)} files.")
    return files


def _pair_photos(ids: Collection[str], files: list[Path], project: Project) -> dict[str, Path]:
    # Where a photo and a map share a name and a folder, the photo is the JPEG.
    shared = any(run.path and project.data.images in (run.path, str(Path(run.path).parent)) for run in project.runs)
    named = {
        name: (max if shared else min)(paths, key=lambda path: listing.IMAGES.index(path.suffix.lower()))
        for name, paths in listing.by_name(files).items()
    }
    if not ids or not named:
        return named
    groups = variants(ids, named)
    if len(groups) > 1:
        in_colour = {key: group for key, group in groups.items() if is_colour(read_photo(named[min(group.values())]))}
        groups = in_colour or groups
        if len(groups) > 1 and ("", "") not in groups:
            patterns = [f"{prefix}*{suffix}.*" for prefix, suffix in groups]
            raise InputError(
                f"{project.data.images} holds several files for each image. Pick the photos with a pattern: "
                f"{examples(patterns)}."
            )
    if not groups:
        raise InputError(
            f"No photo in {project.data.images} ({examples(list(named))}) has the name of a truth file "
            f"({examples(list(ids))}). Check both paths."
        )
    prefix, suffix = affix = ("", "") if ("", "") in groups else next(iter(groups))
    photos = {image: named[name] for image, name in groups[affix].items()}
    claimed = {name for group in variants(ids, named).values() for name in group.values()}
    for name, path in named.items():
        if name not in claimed and name.startswith(prefix) and name.endswith(suffix):
            photos.setdefault(name.removeprefix(prefix).removesuffix(suffix), path)
    return photos


def _pair_masks(source: str, ids: list[str]) -> tuple[dict[str, Path], list[Note]]:
    files = listing.list_files(source, listing.MAPS)
    if Path(source).is_file():
        return dict.fromkeys(ids, files[0]), []
    named = listing.by_name(files)
    groups = list(variants(ids, named).values())
    if len(groups) != 1:
        raise InputError(
            f"{source} should hold one mask named after each image ({examples(ids)}), but holds "
            f"{examples(list(named)) or 'none'}. Rename them, or pick them with a pattern."
        )
    bare = tuple(image for image in ids if image not in groups[0])
    message = f"{source} has no mask for {count_text(len(bare), 'image')} ({examples(bare)}): nothing is ignored there."
    masks = {image: min(named[name], key=listing.preference) for image, name in groups[0].items()}
    return masks, [Note("mask-missing", message, bare)] if bare else []


@lru_cache(maxsize=100_000)
def _is_rotated(path: Path, _signature: object) -> bool:
    return is_rotated(path)


def _own_files(image: str, layout: TruthLayout, photo: Path | None) -> OwnFiles:
    truth = tuple(file.path for file in layout.files.get(image, ()) if isinstance(file.path, Path))
    return OwnFiles(
        listing.name_of(photo) if photo else None, layout.names.get(image, image) if truth else None, photo, truth
    )
