"""The images of a project: which photo, truth and masks belong to each, and the work that was done on it."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from pathlib import Path

from edgestudio.core.masks.framing import framing_of
from edgestudio.core.messages import InputError, Note, Remedy, count_text, examples
from edgestudio.core.sampling import spread
from edgestudio.files.discovery import listing
from edgestudio.files.discovery.benchmarks import benchmark_in, benchmark_truth
from edgestudio.files.discovery.companions import map_entries, pair_masks, pair_photos, photo_entries
from edgestudio.files.discovery.entries import Entry, as_volumes, members_of
from edgestudio.files.discovery.truth_layout import FEWEST_SLICES, Partners, TruthFile, TruthLayout, find_truth
from edgestudio.files.fingerprints import signature
from edgestudio.files.formats.containers import is_container
from edgestudio.files.formats.images import orientation_of
from edgestudio.files.formats.tags import Tags, read_tags
from edgestudio.files.label_images import EdgeClass
from edgestudio.files.origins import Stored, files_of
from edgestudio.files.photos import Photo, with_shared_white
from edgestudio.files.truth import VOID, TruthReading, is_drawn_upright
from edgestudio.files.void import MOST_FILES, guess_void, is_on_black
from edgestudio.project.data.classes import chosen_classes, known_classes, labels_found, void_among
from edgestudio.project.data.truth import Truth, TruthSource
from edgestudio.project.model import WITHOUT_TAGS, Project
from edgestudio.project.options import DataSpec
from edgestudio.project.work.attachment import Attachment, ImageFiles
from edgestudio.project.work.image_work import ImageWork


@dataclass(frozen=True)
class Dataset:
    truth: dict[str, TruthSource] = field(default_factory=dict)  # of every image, in text order, annotated or not
    photos: dict[str, Photo] = field(default_factory=dict)
    notes: tuple[Note, ...] = ()
    attachment: Attachment = field(default_factory=Attachment)
    stacks: dict[str, int] = field(default_factory=dict)  # the number of pages of each
    tags: Tags = field(default_factory=dict)  # from the file; those given by hand are in the project's work
    classes: tuple[EdgeClass, ...] = ()  # the classes that are scored
    known_classes: tuple[EdgeClass, ...] = ()
    list_file: Path | None = None

    def of_class(self, edge_class: EdgeClass) -> "Dataset":
        truth = {image: replace(source, edge_class=edge_class) for image, source in self.truth.items()}
        return replace(self, truth=truth)

    @cached_property
    def scored(self) -> list[str]:
        return [image for image, source in self.truth.items() if source.is_annotated]

    @cached_property
    def finished(self) -> list[str]:
        """The images that count in the data set's score. The other scored ones have only a score of their own."""
        return [image for image in self.scored if self.truth[image].is_finished]

    @cached_property
    def files(self) -> set[Path]:
        of_truth = (origin for source in self.truth.values() for origin in source.origins)
        return files_of([*(photo.origin for photo in self.photos.values()), *of_truth, *filter(None, [self.list_file])])


def require_finished(dataset: Dataset) -> None:
    if dataset.scored and not dataset.finished:
        raise InputError("No drawing is marked as done, so there is no score yet. Mark the finished ones in Annotate.")


def readable_truth(dataset: Dataset) -> Iterator[Truth]:
    """Loads the ground truth image by image. A bad file is passed over, unless all of them are bad."""
    errors = []
    for image in dataset.scored:
        try:
            yield dataset.truth[image].load()
        except InputError as error:
            errors.append(error)
    if errors and len(errors) == len(dataset.scored):
        raise errors[0]


def open_dataset(project: Project, known_ids: Collection[str] = ()) -> Dataset:
    """Finds and pairs the project's files. `known_ids` are the image ids of predictions that are not files."""
    data = project.data
    if project.boxes:
        raise InputError("This project holds boxes, not edges. Score it with `edgestudio boxes`.")
    given_photos = photo_entries(data.images) if data.images else []
    layout = _find_truth(project, given_photos, known_ids) if data.gt else TruthLayout()
    origins, photo_stacks = _photos(project, layout, given_photos)
    images, stacks = sorted({*layout.files, *origins}), photo_stacks | layout.stacks
    masked = list(layout.files) or images
    masks, keeps = (pair_masks(source, masked, stacks) if source else {} for source in (data.mask, data.keep))
    reading, classes = class_reading(project, layout.files)
    framing = framing_of(project.protocol.benchmark)
    truth, photos, image_files = {}, {}, {}
    for image in images:
        files = tuple(layout.files.get(image, ()))
        truth[image] = TruthSource(image, files, reading, data.thin_gt, masks.get(image), keeps.get(image))
        if image in origins:
            is_turned = any(is_drawn_upright(file.path) for file in files)
            photos[image] = Photo(origins[image], data.bands, is_turned, framing)
        image_files[image] = ImageFiles(image, origins.get(image), files)
    photos = with_shared_white(photos)
    tags, tag_notes = file_tags(data.tags, image_files)
    notes = (
        *tag_notes,
        *_missing_mask_notes(data.mask, masks, masked),
        *_missing_mask_notes(data.keep, keeps, masked),
        *_ignored_notes(project, layout),
        *_volume_notes(layout),
        *_rotation_notes(origins.values() if data.gt or project.runs else ()),  # photos alone line up with nothing
    )
    chosen = chosen_classes(project, classes) if project.has_classes else ()
    dataset = Dataset(truth, photos, notes, Attachment(image_files), stacks, tags, chosen, classes, layout.list_file)
    return with_work(dataset, project)


def class_reading(
    project: Project, files: Mapping[str, Collection[TruthFile]]
) -> tuple[TruthReading, tuple[EdgeClass, ...]]:
    """How the truth is read, and all its classes if it is scored by class."""
    data, benchmark = project.data, project.protocol.benchmark
    if data.gt_shapes == "auto" and project.protocol.scores_areas:
        data = replace(data, gt_shapes="fill")
    if not (project.has_classes or data.gt_regions):
        return truth_reading(data, files), ()
    all_files = [file for of_image in files.values() for file in of_image]
    reading = replace(truth_reading(data, {}), regions=data.gt_regions, benchmark=benchmark)
    if data.gt_void is None and data.gt_label != VOID and not benchmark:
        looked_at = all_files if project.has_classes else spread(all_files, MOST_FILES)
        reading = replace(reading, void=void_among(labels_found(looked_at)))
    classes = known_classes(project, all_files, reading.void) if project.has_classes else ()
    return replace(reading, classes=classes), classes


def truth_reading(data: DataSpec, files: Mapping[str, Collection[TruthFile]]) -> TruthReading:
    void = data.gt_void if isinstance(data.gt_void, int) else None
    origins = [file.path for of_image in files.values() for file in of_image]
    if data.gt_void is None and data.gt_label != VOID and data.gt_level is None:
        void = guess_void(origins)
    return TruthReading(
        label=data.gt_label,
        level=data.gt_level,
        void=void,
        takes_all=data.gt_void == "none",
        fills_shapes=data.gt_shapes == "fill",
        width=data.gt_width,
        is_on_black=is_on_black(origins),
    )


def revised_truth(source: TruthSource, work: ImageWork, project: Project) -> TruthSource:
    """The image's files, with what the project has drawn over them."""
    is_revised = project.use_revisions or not project.data.gt
    drawings, ignored = (tuple(work.drawings.items()), work.ignored) if is_revised else ((), None)
    roi = work.roi or project.data.roi
    if (drawings, ignored, roi, project.unscored) == (source.drawings, source.ignored, source.roi, source.excluded):
        return source
    return replace(source, drawings=drawings, ignored=ignored, roi=roi, excluded=project.unscored)


def with_work(dataset: Dataset, project: Project) -> Dataset:
    """The same files, under the project's present drawings and annotators."""
    attachment = dataset.attachment.searched({*project.work, *project.pinned})
    work = attachment.attach(project.work)
    truth = {image: revised_truth(source, work.on(image), project) for image, source in dataset.truth.items()}
    return replace(dataset, truth=truth, attachment=attachment)


def _find_truth(project: Project, photos: list[Entry], known_ids: Collection[str]) -> TruthLayout:
    """Files that another path picks out of the truth's folder are not truth."""
    gt = project.data.gt or ""
    listed = {project.data.images or "": photos}
    for path in project.map_paths:
        if path not in listed:
            with suppress(InputError):  # reported with the run
                listed[path] = map_entries(path)
    elsewhere = [entries for source, entries in listed.items() if not Path(gt).is_relative_to(source or gt)]
    taken = {entry.file for entries in elsewhere for entry in entries} if Path(gt).is_dir() else set()
    truth_files = set() if Path(gt).is_dir() or Path(gt).is_file() else set(listing.list_files(gt, listing.TRUTHS))
    partners = [entry for entries in listed.values() for entry in entries if entry.file not in truth_files]
    benchmark, wants_labels = project.protocol.benchmark, project.has_classes or project.data.gt_regions
    if benchmark is None and (benchmark := benchmark_in(gt)) and not wants_labels:
        message = f"{gt} is {'SBD' if benchmark == 'sbd' else 'Cityscapes'}, which has classes."
        raise InputError(message, Remedy("Score it as its benchmark does", "protocol", benchmark))
    if benchmark:
        return benchmark_truth(gt, benchmark, Partners.of(partners, known_ids))
    members = [member for entries in listed.values() for member in members_of(entries)]
    known = replace(Partners.of([*partners, *members], known_ids), depths=_depths(project, listed.values()))
    return find_truth(gt, known, project.data.gt_layout, taken)


def _depths(project: Project, sources: Iterable[list[Entry]]) -> frozenset[int]:
    """How many slices the first file of each source has. Planes that the user picks from are none."""
    if project.data.bands or any(getattr(run.source.options, "pred_channel", None) is not None for run in project.runs):
        return frozenset()
    return frozenset(first.pages for entries in sources for first in as_volumes(entries[:1])) - {1}


def _photos(project: Project, layout: TruthLayout, given: list[Entry]) -> tuple[dict[str, Stored], dict[str, int]]:
    """The photo of each image, and the stacks among them."""
    source = project.data.images or project.data.gt or ""
    truth_files = files_of(file.path for files in layout.files.values() for file in files)
    entries = [entry for entry in given or layout.photos_beside if entry.file not in truth_files]
    volumes = [] if layout.files or project.data.bands else as_volumes(entries)
    entries = volumes if volumes and volumes[0].pages >= FEWEST_SLICES else entries
    is_among_maps = any(source in (path, str(Path(path).parent)) for path in project.map_paths)
    paired, stacks = pair_photos(source, entries, layout, is_among_maps, must_pair=bool(given))
    return {**layout.photos, **paired}, stacks


def _missing_mask_notes(source: str | None, masks: Collection[str], images: list[str]) -> list[Note]:
    bare = tuple(image for image in images if image not in masks)
    message = f"{source} has no mask for {count_text(len(bare), 'image')} ({examples(bare)}): nothing is ignored there."
    return [Note("mask-missing", message, bare)] if source and bare else []


def _ignored_notes(project: Project, layout: TruthLayout) -> list[Note]:
    shared_folders = {Path(source) for source in project.listed_paths if source != project.data.gt}
    ignored = tuple(str(path) for path in layout.ignored if path.parent not in shared_folders)
    message = (
        f"Some images have their ground truth in two formats. The fuller one was read and "
        f"{count_text(len(ignored), 'file')} ignored; a pattern such as 'folder/*.png' picks the other."
    )
    return [Note("ignored", message, ignored)] if ignored else []


def _volume_notes(layout: TruthLayout) -> list[Note]:
    pages = (files[0].path for image, files in layout.files.items() if image.rpartition("/")[0] in layout.stacks)
    volumes = tuple(str(file) for file in sorted(files_of(pages)) if is_container(file))
    message = "The arrays of the ground truth were read as stacks: each slice is an image, and not an annotator."
    as_annotators = Remedy("Take the slices as annotators", "gt_layout", "annotators")
    return [Note("volume", message, volumes, (as_annotators,))] if volumes else []


def _rotation_notes(photos: Collection[Stored]) -> list[Note]:
    rotated = tuple(str(path) for path in sorted(files_of(photos)) if _is_rotated(path, signature(path)))
    return [rotation_note(count_text(len(rotated), "photo"), rotated)] if rotated else []


def rotation_note(what: str, files: tuple[str, ...]) -> Note:
    message = (
        f"A tag tells viewers to turn {what}. Each was read in its stored pixel order, unless only the turned picture "
        "fits the ground truth, or the ground truth was drawn in LabelMe or CVAT. If they do not line up, save "
        "them upright."
    )
    return Note("rotated", message, files)


@lru_cache(maxsize=100_000)
def _is_rotated(path: Path, _signature: object) -> bool:
    return orientation_of(path) != 1


def file_tags(source: str | None, images: Mapping[str, ImageFiles]) -> tuple[Tags, list[Note]]:
    if source is None:
        return {}, []
    try:
        tags, unknown = read_tags(Path(source), {image: files.names for image, files in images.items()})
    except InputError as error:
        raise InputError(str(error), WITHOUT_TAGS) from None
    if not unknown.count:
        return tags, []
    listed = unknown.first if len(unknown.first) == unknown.count else unknown.first[:3]
    message = f"{count_text(unknown.count, 'row')} of {source} named no image here, such as {examples(listed)}."
    return tags, [Note("tags-unmatched", message, tuple(listed))]
