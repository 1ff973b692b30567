"""A run whose maps are files, and their pairing with the images."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import ClassVar, Self

from edgestudio.core.masks.framing import framing_of
from edgestudio.core.messages import InputError, Note, Question, Remedy, as_is, count_text, examples
from edgestudio.files.discovery import listing
from edgestudio.files.discovery.class_folders import class_folders, has_class_folders
from edgestudio.files.discovery.companions import is_photo, map_entries
from edgestudio.files.discovery.entries import Entry, Paired, by_name, pair, unpacked, unpaired_ids, with_affix
from edgestudio.files.discovery.roles import kinds_among
from edgestudio.files.origins import Origin, files_of
from edgestudio.files.predictions import Selection, read_prediction
from edgestudio.project.data.classes import ALL_CLASSES
from edgestudio.project.data.dataset import Dataset
from edgestudio.project.model import Project
from edgestudio.project.options import MapOptions
from edgestudio.project.runs.classes import run_of_folders, run_of_planes
from edgestudio.project.runs.maps import MapSource, StoredMap
from edgestudio.project.runs.run import Run, RunSource, RunSpec, checked_for_missing

_AS_RUNS = Remedy("Score each folder as a run", "runs")


@dataclass(frozen=True)
class MapFiles(RunSource):
    argument: ClassVar[str] = "pred"

    path: str
    options: MapOptions = field(default=MapOptions(), kw_only=True)

    @property
    def text(self) -> str:
        return self.path

    @property
    def listed_path(self) -> str:
        return self.path

    def with_paths(self, move: Callable[[str], str]) -> Self:
        return replace(self, path=move(self.path))

    def paired(self, spec: RunSpec, dataset: Dataset, project: Project) -> list[Run]:
        def runs_in(path: str) -> list[Run]:
            return _stored_runs(spec, replace(self, path=path), dataset, project)

        if not dataset.classes:
            if has_class_folders(Path(self.path)):
                raise InputError(f"{self.path} has a folder for each class.", ALL_CLASSES)
            return runs_in(self.path)
        if folders := class_folders(self.path, dataset.known_classes):
            return [run_of_folders(spec, dataset, folders, runs_in)]
        return [run_of_planes(run, self.options, dataset) for run in runs_in(self.path)]


def stored_maps(origins: Mapping[str, Origin], options: MapOptions, dataset: Dataset) -> dict[str, MapSource]:
    framing = framing_of(next((source.reading.benchmark for source in dataset.truth.values()), None))
    selection = selection_of(options)
    return {image: StoredMap(origin, selection, options, framing=framing) for image, origin in sorted(origins.items())}


def selection_of(options: MapOptions) -> Selection:
    return Selection(options.pred_key, options.pred_channel, options.pred_label, options.score_no_data)


def _stored_runs(spec: RunSpec, files: MapFiles, dataset: Dataset, project: Project) -> list[Run]:
    source, selection = files.path, selection_of(files.options)
    entries = map_entries(source)
    apart = [entry for entry in entries if entry.file not in dataset.files]
    notes = _one_folder(source, entries, apart, dataset, project)
    entries = (apart or entries) if selection.key else unpacked(apart or entries, dataset.truth)
    groups = pair(dataset.scored or list(dataset.truth), entries, dataset.stacks)
    _require_one_run(source, entries, groups, dataset)
    if not groups and Path(source).is_file() and Path(project.data.gt or "").is_file() and len(dataset.truth) == 1:
        groups = {("", ""): dict.fromkeys(dataset.truth, entries)}
        message = f"{source} and {project.data.gt} have different names. They were paired because each was given alone."
        notes.append(Note("names-differ", message, (source,)))
    if len(groups) > 1:
        photos = {affix for affix, group in groups.items() if is_photo(group[min(group)][0])}
        groups = {affix: groups[affix] for affix in sorted(groups) if affix not in photos} or groups
    runs, named = [], by_name(entries)
    for affix, group in (groups or {("", ""): {}}).items():
        unscored = {image: found for image in dataset.truth if (found := with_affix(image, affix, named))}
        chosen = {image: _choose(alike, image, dataset, selection) for image, alike in (unscored | group).items()}
        variant, has_siblings = "".join(affix).strip("-_. "), len(groups) > 1
        name = f"{spec.name} {variant}".strip() if has_siblings else spec.name
        origins = {image: entry.origin for image, entry in chosen.items()}
        run = Run(name, spec, stored_maps(origins, files.options, dataset))
        run = checked_for_missing(run, dataset, "prediction", source, list(dict.fromkeys(unpaired_ids(entries))))
        run_notes = (*notes, *run.notes, *_ignored_notes(group, chosen))
        runs.append(replace(run, notes=run_notes, variant=variant, has_siblings=has_siblings))
    return runs


def _one_folder(
    source: str, entries: list[Entry], apart: list[Entry], dataset: Dataset, project: Project
) -> list[Note]:
    """Asks where nothing but a guess tells the ground truth from the predictions beside it."""
    gt = project.data.gt or ""
    of_truth = files_of(file.path for truth in dataset.truth.values() for file in truth.files)
    shared = [entry.file for entry in entries if entry.file in of_truth]
    # Of two formats of one name, the ground truth takes the fuller. That is a guess, unless the other is a JPEG.
    is_plain = any(file.suffix.lower() == ".mat" for file in shared) or all(
        entry.file.suffix.lower() in listing.LOSSY for entry in apart
    )
    if not shared or (apart and (is_plain or not Path(gt).is_dir())):
        return []
    if not (kinds := kinds_among([entry.file for entry in entries])):
        return []
    message = (
        f"{Path(source).name} is given as both ground truth and predictions, and holds several files for each image. "
        + (
            f"The {shared[0].suffix} files count as the ground truth."
            if apart
            else "Each file is scored against itself."
        )
    )
    folder = Path(gt) if Path(gt).is_dir() else Path(gt).parent
    answers = tuple(Remedy(f"Take {kind} as the ground truth", "gt", str(folder / kind)) for kind in kinds)
    keep = as_is("one-folder", "Keep that" if apart else "Score the files against themselves")
    return [Question("one-folder", message, tuple(map(str, shared)), answers, keep)]


def _choose(candidates: list[Entry], image: str, dataset: Dataset, selection: Selection) -> Entry:
    ranked = sorted(candidates, key=lambda entry: listing.preference(entry.file))
    if len(ranked) == 1 or not dataset.truth[image].is_annotated:
        return ranked[0]
    try:
        shape = dataset.truth[image].load().shape
        fitting = (entry for entry in ranked if read_prediction(entry.origin, selection, shape).values.shape == shape)
        return next(fitting, ranked[0])
    except InputError:  # reported when the image is scored
        return ranked[0]


def _require_one_run(source: str, entries: list[Entry], groups: Paired, dataset: Dataset) -> None:
    """A folder of folders is a run only where the truth has those folders too. Otherwise it may be many."""
    folders = {name for entry in entries for name in entry.folders} if Path(source).is_dir() else set()
    if not folders:
        return
    of_truth = {file.parent.name for file in dataset.files}
    of_truth |= {name for image in dataset.truth for name in image.split("/")[:-1]}
    is_mixed = any(len({entry.folders for entry in alike}) > 1 for group in groups.values() for alike in group.values())
    if is_mixed or folders.isdisjoint(of_truth):
        inside = examples(sorted({entry.folders[0] for entry in entries}), 6)
        raise InputError(f"{source} holds no edge maps itself. Give one of its folders ({inside}).", _AS_RUNS)


def _ignored_notes(group: dict[str, list[Entry]], chosen: dict[str, Entry]) -> list[Note]:
    passed_over = [(chosen[image], entry) for image in group for entry in group[image] if entry != chosen[image]]
    ignored = tuple(str(entry.origin) for _, entry in passed_over)
    if taken := [str(scored.file.parent) for scored, other in passed_over if scored.folders != other.folders]:
        folders = examples(list(dict.fromkeys(taken)))
        message = f"The pattern matches the same images in several folders. One run can hold only those of {folders}."
        return [
            Question("several-folders", message, ignored, (_AS_RUNS,), as_is("several-folders", "Score only those"))
        ]
    message = (
        f"Some images have several files. The lossless one of the right size was scored, and "
        f"{count_text(len(ignored), 'file')} ignored; a pattern such as 'folder/*.jpg' picks the others."
    )
    return [Note("ignored", message, ignored)] if ignored else []
