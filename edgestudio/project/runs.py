"""A run's maps, paired with the images."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from edgestudio.core.messages import InputError, Note, Remedy, count_text, examples
from edgestudio.files.discovery import listing
from edgestudio.files.discovery.pairing import variants
from edgestudio.files.formats.images import read_photo
from edgestudio.files.origins import Origin
from edgestudio.files.predictions import is_colour, read_prediction
from edgestudio.project.dataset import Dataset, map_files
from edgestudio.project.ids import LIVE_RUN, RunKey, unused_name
from edgestudio.project.model import Project, RunSpec
from edgestudio.project.sources import DetectedMap, MapSource, StoredMap


@dataclass(frozen=True)
class Run:
    """A folder of several variants gives several runs, which share one spec."""

    name: str
    spec: RunSpec
    sources: dict[str, MapSource] = field(default_factory=dict)  # by image
    notes: tuple[Note, ...] = ()
    error: InputError | None = None
    nms: str = "none"  # settled by the survey
    binary: bool = False
    variant: str = ""
    has_siblings: bool = False

    @property
    def key(self) -> RunKey:
        return RunKey(self.spec.id, self.variant)

    @property
    def is_live(self) -> bool:
        return self.spec.id == LIVE_RUN

    def answers_to(self, key: RunKey | None) -> bool:
        if key is None:
            return False
        if not self.has_siblings:
            return key.id == self.spec.id
        return key in (self.key, RunKey(f"{self.spec.id} {self.variant}"))  # format 1 named a variant so


def pair_runs(project: Project, dataset: Dataset) -> list[Run]:
    """A run that cannot be paired carries its error, so that the others go on."""
    runs: list[Run] = []
    for spec in project.runs:
        try:
            found = [_detector_run(spec, dataset)] if spec.detector else _stored_runs(spec, dataset, project)
        except InputError as error:
            found = [Run(spec.name, spec, error=error)]
        for run in found:
            runs.append(replace(run, name=unused_name(run.name, [other.name for other in runs])))
    return runs


def stored_run(name: str, spec: RunSpec, origins: Mapping[str, Origin], dataset: Dataset, others: Sequence[str]) -> Run:
    """`others` are the names that the run holds, for the message where they do not fit."""
    sources: dict[str, MapSource] = {
        image: StoredMap(origin, spec.pred_key, resize=spec.resize, transpose=spec.transpose)
        for image, origin in sorted(origins.items())
    }
    return _with_missing(Run(name, spec, sources), dataset, "prediction", spec.path or name, others)


def _detector_run(spec: RunSpec, dataset: Dataset) -> Run:
    assert spec.detector is not None
    if not dataset.photos:
        raise InputError(f"{spec.name} runs on the photos, and there are none. Give them with --images.")
    curve = spec.detector.curve
    sources: dict[str, MapSource] = {image: DetectedMap(path, curve) for image, path in sorted(dataset.photos.items())}
    folder = next(iter(dataset.photos.values())).parent
    return _with_missing(Run(spec.name, spec, sources), dataset, "photo", str(folder), list(dataset.photos))


def _stored_runs(spec: RunSpec, dataset: Dataset, project: Project) -> list[Run]:
    source = spec.path or ""
    files = map_files(source)
    named = listing.by_name([file for file in files if file not in dataset.files] or files)
    groups = variants(dataset.scored or list(dataset.truth), named)
    notes = []
    if not groups and Path(source).is_file() and Path(project.data.gt or "").is_file() and len(dataset.truth) == 1:
        groups = {("", ""): dict(zip(dataset.truth, named, strict=True))}
        message = f"{source} and {project.data.gt} have different names. They were paired because each was given alone."
        notes.append(Note("names-differ", message, (source,)))
    if len(groups) > 1:
        photos = {affix for affix, group in groups.items() if _is_photo(named[min(group.values())][0])}
        groups = {affix: groups[affix] for affix in sorted(groups) if affix not in photos} or groups
    runs = []
    for (prefix, suffix), group in (groups or {("", ""): {}}).items():
        unscored = {image: prefix + image + suffix for image in dataset.truth if prefix + image + suffix in named}
        chosen = {image: _choose(named[name], image, dataset, spec) for image, name in (unscored | group).items()}
        variant, has_siblings = f"{prefix}{suffix}".strip("-_. "), len(groups) > 1
        name = f"{spec.name} {variant}".strip() if has_siblings else spec.name
        run = replace(stored_run(name, spec, chosen, dataset, list(named)), variant=variant, has_siblings=has_siblings)
        ignored = tuple(str(path) for image, name in group.items() for path in named[name] if path != chosen[image])
        message = (
            f"Some images have several files. The lossless one of the right size was scored, and "
            f"{count_text(len(ignored), 'file')} ignored; a pattern such as 'folder/*.jpg' picks the others."
        )
        runs.append(replace(run, notes=(*notes, *run.notes, *([Note("ignored", message, ignored)] if ignored else []))))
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


def _is_photo(path: Path) -> bool:
    return path.suffix.lower() in listing.IMAGES and is_colour(read_photo(path))


def _choose(candidates: list[Path], image: str, dataset: Dataset, spec: RunSpec) -> Path:
    ranked = sorted(candidates, key=listing.preference)
    if len(ranked) == 1 or not dataset.truth[image].is_annotated:
        return ranked[0]
    try:
        shape = dataset.truth[image].load().shape
        return next((path for path in ranked if read_prediction(path, spec.pred_key).pixels.shape == shape), ranked[0])
    except InputError:  # reported when the image is scored
        return ranked[0]
