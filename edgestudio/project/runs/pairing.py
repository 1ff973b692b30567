"""Pairs a run's maps with the images."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from edgestudio.core.masks.framing import framing_of
from edgestudio.core.messages import InputError, Note, Remedy, count_text, examples
from edgestudio.detectors import taught
from edgestudio.detectors.onnx_model import OnnxModel
from edgestudio.detectors.taught import TaughtModel
from edgestudio.files.discovery import listing
from edgestudio.files.discovery.class_folders import class_folders, has_class_folders
from edgestudio.files.discovery.companions import is_photo, map_entries
from edgestudio.files.discovery.entries import Entry, Paired, by_name, own_ids, pair, with_affix
from edgestudio.files.origins import Origin, file_of
from edgestudio.files.predictions import read_prediction
from edgestudio.files.reading import Reading
from edgestudio.project.data.classes import ALL_CLASSES
from edgestudio.project.data.dataset import Dataset
from edgestudio.project.ids import unused_name
from edgestudio.project.model import Project, RunSpec
from edgestudio.project.runs.classes import run_of_folders, run_of_planes
from edgestudio.project.runs.maps import DetectedMap, MapSource, StoredMap
from edgestudio.project.runs.run import Run


def pair_runs(project: Project, dataset: Dataset) -> list[Run]:
    """A run that cannot be paired carries its error, so that the others go on."""
    runs: list[Run] = []
    for spec in project.runs:
        try:
            found = _paired(spec, dataset, project)
        except InputError as error:
            found = [Run(spec.name, spec, error=error)]
        for run in found:
            runs.append(replace(run, name=unused_name(run.name, [other.name for other in runs])))
    return runs


def _paired(spec: RunSpec, dataset: Dataset, project: Project) -> list[Run]:
    """A detector knows no classes, so its one map is scored against each."""
    if not spec.path:
        return [_detector_run(spec, dataset)]
    if not dataset.classes:
        if has_class_folders(Path(spec.path)):
            raise InputError(f"{spec.path} has a folder for each class. Score them with --classes all.", ALL_CLASSES)
        return _stored_runs(spec, dataset, project)
    if folders := class_folders(spec.path, dataset.known_classes):
        return [run_of_folders(spec, dataset, folders, lambda own: _stored_runs(own, dataset, project))]
    return [run_of_planes(run, dataset) for run in _stored_runs(spec, dataset, project)]


def stored_run(name: str, spec: RunSpec, origins: Mapping[str, Origin], dataset: Dataset, others: Sequence[str]) -> Run:
    """`others` are the names that the run holds, for the message where they do not fit."""
    framing = framing_of(next((source.reading.benchmark for source in dataset.truth.values()), None))
    sources: dict[str, MapSource] = {
        image: StoredMap(origin, spec.selection, Reading(), spec.resize, spec.transpose, spec.pred_regions, framing)
        for image, origin in sorted(origins.items())
    }
    return _with_missing(Run(name, spec, sources), dataset, "prediction", spec.path or name, others)


def model_of(spec: RunSpec) -> OnnxModel | TaughtModel:
    """It refuses a file that is no model."""
    file = Path(spec.model or "")
    model = (
        TaughtModel(file)
        if file.suffix.lower() == taught.EXTENSION
        else OnnxModel(file, spec.model_input, spec.model_output)
    )
    model.check()
    return model


def _detector_run(spec: RunSpec, dataset: Dataset) -> Run:
    if not dataset.photos:
        raise InputError(f"{spec.name} runs on the photos, and there are none. Give them with --images.")
    detector = spec.detector.curve if spec.detector else model_of(spec)
    sources: dict[str, MapSource] = {
        image: DetectedMap(photo, detector) for image, photo in sorted(dataset.photos.items())
    }
    folder = file_of(next(iter(dataset.photos.values())).origin).parent
    return _with_missing(Run(spec.name, spec, sources), dataset, "photo", str(folder), list(dataset.photos))


def _stored_runs(spec: RunSpec, dataset: Dataset, project: Project) -> list[Run]:
    source = spec.path or ""
    entries = map_entries(source)
    entries = [entry for entry in entries if entry.file not in dataset.files] or entries
    groups, notes = pair(dataset.scored or list(dataset.truth), entries, dataset.stacks), []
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
        unscored = {image: own for image in dataset.truth if (own := with_affix(image, affix, named))}
        chosen = {image: _choose(alike, image, dataset, spec) for image, alike in (unscored | group).items()}
        variant, has_siblings = "".join(affix).strip("-_. "), len(groups) > 1
        name = f"{spec.name} {variant}".strip() if has_siblings else spec.name
        origins = {image: entry.origin for image, entry in chosen.items()}
        run = stored_run(name, spec, origins, dataset, list(dict.fromkeys(own_ids(entries))))
        own_notes = (*notes, *run.notes, *_ignored_notes(group, chosen))
        runs.append(replace(run, notes=own_notes, variant=variant, has_siblings=has_siblings))
    return runs


def _with_missing(run: Run, dataset: Dataset, noun: str, place: str, others: Sequence[str]) -> Run:
    missing = [image for image in dataset.scored if image not in run.sources]
    if not missing and run.sources:
        return run
    missing = missing or list(dataset.truth)
    seen = f"{place} has no {noun} for {len(missing):,} of {count_text(len(dataset.scored or missing), 'image')}"
    if len(missing) >= len(dataset.scored):
        way_out = (
            f"It holds {examples(others)}. Files are paired by name: name them after the images, or check the paths."
        )
        return replace(run, error=InputError(f"{seen} ({examples(missing)}). {way_out}"))
    if not run.spec.allow_missing:
        way_out = f"It holds {examples(others)}. Add the missing ones, or use --allow-missing to score the rest."
        remedy = Remedy("Score the rest", "allow_missing", True)
        return replace(run, error=InputError(f"{seen} ({examples(missing)}). {way_out}", remedy))
    message = f"{seen} ({examples(missing)}). They were left out, so the scores are not those of the whole set."
    return replace(run, notes=(Note("missing", message, tuple(missing)),))


def _choose(candidates: list[Entry], image: str, dataset: Dataset, spec: RunSpec) -> Entry:
    ranked = sorted(candidates, key=lambda entry: listing.preference(entry.file))
    if len(ranked) == 1 or not dataset.truth[image].is_annotated:
        return ranked[0]
    try:
        shape = dataset.truth[image].load().shape
        fitting = (one for one in ranked if read_prediction(one.origin, spec.selection, shape).values.shape == shape)
        return next(fitting, ranked[0])
    except InputError:  # reported when the image is scored
        return ranked[0]


def _require_one_run(source: str, entries: list[Entry], groups: Paired, dataset: Dataset) -> None:
    """A folder of folders is a run only where the truth has those folders too. Otherwise it may be many."""
    folders = {name for entry in entries for name in entry.folders} if Path(source).is_dir() else set()
    if not folders:
        return
    of_truth = {file.parent.name for file in dataset.files} | {
        name for image in dataset.truth for name in image.split("/")[:-1]
    }
    is_mixed = any(len({entry.folders for entry in alike}) > 1 for group in groups.values() for alike in group.values())
    if is_mixed or folders.isdisjoint(of_truth):
        inside = sorted({entry.folders[0] for entry in entries})
        raise InputError(
            f"{source} holds no edge maps itself. Give one of its folders ({examples(inside, 6)}), or all with --runs."
        )


def _ignored_notes(group: dict[str, list[Entry]], chosen: dict[str, Entry]) -> list[Note]:
    passed_over = [(chosen[image], one) for image, alike in group.items() for one in alike if one != chosen[image]]
    ignored = tuple(str(entry.origin) for _, entry in passed_over)
    if taken := [str(own.file.parent) for own, other in passed_over if own.folders != other.folders]:
        message = (
            f"The pattern matches the same images in several folders. Those in {examples(list(dict.fromkeys(taken)))} "
            f"were scored, and {count_text(len(ignored), 'file')} ignored. To score each folder as a run, use --runs."
        )
    else:
        message = (
            f"Some images have several files. The lossless one of the right size was scored, and "
            f"{count_text(len(ignored), 'file')} ignored; a pattern such as 'folder/*.jpg' picks the others."
        )
    return [Note("ignored", message, ignored)] if ignored else []
