"""What a project holds. Every value is immutable, dictionaries included, so background work can keep one."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from edgestudio.core.messages import Remedy
from edgestudio.core.protocol import Protocol
from edgestudio.core.side_by_side import require_together
from edgestudio.detectors.canny import Canny
from edgestudio.detectors.pipeline import Pipeline
from edgestudio.files.formats.benchmark_text import ImportedCurve
from edgestudio.files.formats.published import plain
from edgestudio.project.ids import FIRST_ANNOTATOR, LIVE_RUN, ImageKey, RunKey, is_added, unused_name
from edgestudio.project.measuring import MeasureSpec
from edgestudio.project.methods import MethodSpec
from edgestudio.project.options import BoxSpec, DataSpec, MapOptions
from edgestudio.project.published import PublishedRow, home_of
from edgestudio.project.runs.run import RunSpec
from edgestudio.project.work.drawing import Annotator, Label
from edgestudio.project.work.image_work import ImageWork

OWN_WHITE = Remedy("Use the photos' own white level", "white", "auto")
FIRST_PIPELINE = Pipeline((Canny(high=50.0, precision="float"),))
WITHOUT_TAGS = Remedy("Go on without these tags", "tags", False)
MASK_AS_KEEP = Remedy("Score what is white in the mask", "keep", True)


@dataclass(frozen=True)
class Project:
    data: DataSpec = field(default_factory=DataSpec)
    runs: tuple[RunSpec, ...] = ()
    protocol: Protocol = field(default_factory=Protocol)
    curves: tuple[ImportedCurve, ...] = ()
    work: dict[ImageKey, ImageWork] = field(default_factory=dict)
    past: dict[ImageKey | None, dict[str, int]] = field(default_factory=dict, compare=False)  # see `work/past.py`
    annotators: dict[str, Annotator] = field(default_factory=dict)  # by id
    labels: tuple[Label, ...] = ()
    mm_per_pixel: float | None = None
    measuring: MeasureSpec = field(default_factory=MeasureSpec)
    use_revisions: bool = True
    overlap: bool = False  # the overlap scores are wanted
    pipeline: Pipeline = FIRST_PIPELINE  # under the sliders
    pipeline_tuned_on: str | None = None
    pinned: tuple[ImageKey, ...] = ()
    former_runs: tuple[RunSpec, ...] = ()  # removed, while work refers to them or a pattern would bring them back
    run_patterns: tuple[str, ...] = ()  # each folder that one of them matches is a run
    methods: dict[str, MethodSpec] = field(default_factory=dict)  # by key; only those of which something is set
    baseline: str | None = None  # the id of the run, or the key of the method, that the others are measured against
    hidden_runs: tuple[str, ...] = ()  # ids
    figures: dict[str, dict[str, Any]] = field(default_factory=dict)  # the set-up of each export
    other_results: tuple[tuple[str, str], ...] = ()  # the name and path of each further data set of the table
    other_protocols: tuple[Protocol, ...] = ()  # every run is also scored under these
    protocol_position: int = 0  # how many of those come before `protocol`
    published: tuple[PublishedRow, ...] = ()
    boxes: BoxSpec | None = None
    answered: tuple[str, ...] = ()  # the codes of the questions on the ground truth that the user has answered

    @property
    def is_empty(self) -> bool:
        return not (self.data.gt or self.data.images)

    @property
    def has_ground_truth(self) -> bool:
        return bool(self.data.gt) or any(work.drawings for work in self.work.values())

    @property
    def has_only_photos(self) -> bool:
        return bool(self.data.images) and not (self.data.gt or self.runs)

    @property
    def holds_work(self) -> bool:
        """Whether there is more in it than a choice of files."""
        stored_runs = tuple(run for run in self.runs if run.source.listed_path)
        return self != Project(
            self.data, stored_runs, self.protocol, run_patterns=self.run_patterns, answered=self.answered
        )

    @property
    def protocols(self) -> list[Protocol]:
        """All that stand side by side, in order. A benchmark of classes stands only beside another such."""
        protocols = list(self.other_protocols)
        protocols.insert(self.protocol_position, self.protocol)
        is_benchmark = bool(self.protocol.benchmark)
        return [protocol for protocol in dict.fromkeys(protocols) if bool(protocol.benchmark) == is_benchmark]

    @property
    def has_imported(self) -> bool:
        return bool(self.curves or self.published)

    @property
    def shown_curves(self) -> list[ImportedCurve]:
        """The imported curves that were scored with the protocol that is shown."""
        return [curve for curve in self.curves if self.shows(curve.protocol or self.protocol)]

    @property
    def shown_published(self) -> list[PublishedRow]:
        """The published rows of this data set that were scored with the protocol that is shown."""
        return [row for row in self.published if self.is_data_set(row.data_set) and self.shows(row.protocol)]

    def shows(self, scored_with: Protocol) -> bool:
        return home_of(scored_with, self.protocols) == self.protocol

    def is_data_set(self, name: str) -> bool:
        """Whether this names the project's data: as its table does, or else as the nearest folder above it does."""
        if given := self.figures.get("table", {}).get("data_name"):
            return not name or plain(name) == plain(str(given))
        named = {plain(row.data_set) for row in self.published} - {
            "",
            *(plain(other) for other, _ in self.other_results),
        }
        folders = map(plain, reversed(Path(self.data.gt or self.data.images or "").parts))
        return not name or plain(name) == next((folder for folder in folders if folder in named), None)

    @property
    def has_classes(self) -> bool:
        return bool(self.data.classes or self.protocol.benchmark)

    @property
    def has_masks(self) -> bool:
        """Whether the overlap scores are given: they were asked for, or the files are masks."""
        options = (run.source.options for run in self.runs)
        are_regions = any(isinstance(reading, MapOptions) and reading.pred_regions for reading in options)
        return self.overlap or self.data.gt_regions or are_regions

    @cached_property
    def unscored(self) -> tuple[str, ...]:
        """The annotators who are left out. Without the revisions, those whom a consensus stood for are back."""
        is_original = self.data.gt and not self.use_revisions
        back = {annotator for settings in self.annotators.values() if is_original for annotator in settings.stands_for}
        return tuple(
            sorted(key for key, settings in self.annotators.items() if not settings.scored and key not in back)
        )

    @property
    def single_run_count(self) -> int:
        """How many runs are no checkpoint, seed, split or granularity of a method."""
        return sum(not any(run.place) for run in self.runs)

    @property
    def has_series(self) -> bool:
        return any(run.training_step is not None for run in self.runs)

    @property
    def listed_paths(self) -> list[str]:
        """The folders and patterns whose files are paired by name."""
        paths = self.data.gt, self.data.images, self.data.mask, self.data.keep, *self.map_paths
        return list(dict.fromkeys(filter(None, paths)))

    @property
    def map_paths(self) -> list[str]:
        return [path for run in self.runs if (path := run.source.listed_path)]

    @property
    def single_files(self) -> list[str]:
        """The other files that the scores depend on."""
        of_runs = (file for run in self.runs for file in run.source.files)
        return list(filter(None, (self.data.tags, (self.boxes or BoxSpec()).class_names, *of_runs)))

    @property
    def quoted_files(self) -> list[str]:
        """The files of other people's curves and figures, and of the table's other data sets."""
        of_curves = (file for curve in self.curves for file in curve.files)
        of_rows = dict.fromkeys(row.file for row in self.published if row.file)
        return [*of_curves, *of_rows, *(path for _, path in self.other_results)]

    def with_data(self, data: DataSpec) -> "Project":
        """The answers about one ground truth do not hold for another."""
        return replace(self, data=data, answered=self.answered if data.gt == self.data.gt else ())

    def with_protocols(self, protocols: Sequence[Protocol], shown: Protocol) -> "Project":
        """The one of them that is `shown` is what the window, the figures and the report are about."""
        protocols = list(dict.fromkeys(protocols))
        require_together(protocols)
        others = tuple(protocol for protocol in protocols if protocol != shown)
        return replace(self, protocol=shown, other_protocols=others, protocol_position=protocols.index(shown))

    def under(self, protocol: Protocol) -> "Project":
        """The same project, with another of its protocols shown."""
        return self.with_protocols(self.protocols, protocol)

    def with_runs(self, *runs: RunSpec) -> "Project":
        """Adds runs. One that was here before takes its id, and so its verdicts, back."""
        present, former = list(self.runs), list(self.former_runs)
        for run in runs:
            before = next((old for old in former if old.source.text == run.source.text), None)
            run_id = before.id if before else unused_name(run.name, {LIVE_RUN, *(old.id for old in present + former)})
            name = unused_name(run.name, {LIVE_RUN, *(old.name for old in present)})
            present.append(replace(run, id=run_id, name=name))
            former = [old for old in former if old is not before]
        return replace(self, runs=tuple(present), former_runs=tuple(former))

    def with_run_changed(self, changed: RunSpec) -> "Project":
        taken = {LIVE_RUN, *(run.name for run in self.runs if run.id != changed.id)}
        changed = replace(changed, name=unused_name(changed.name, taken))
        return replace(self, runs=tuple(changed if run.id == changed.id else run for run in self.runs))

    def method(self, key: str) -> MethodSpec:
        return self.methods.get(key, MethodSpec())

    def with_method(self, key: str, **changes: Any) -> "Project":
        methods = self.methods | {key: replace(self.method(key), **changes)}
        return replace(self, methods={key: spec for key, spec in methods.items() if spec != MethodSpec()})

    def without_run(self, run_id: str) -> "Project":
        referred = {key.id for work in self.work.values() for key in work.runs}
        gone = tuple(run for run in self.runs if run.id == run_id and (run_id in referred or run.family is not None))
        runs = tuple(run for run in self.runs if run.id != run_id)

        def remains(chosen: str) -> bool:
            """The id of a variant is that of its run, a space and its name."""
            return any(chosen == run.id for run in runs) or not f"{chosen} ".startswith(f"{run_id} ")

        return replace(
            self,
            runs=runs,
            former_runs=(*self.former_runs, *gone),
            baseline=self.baseline if self.baseline and remains(self.baseline) else None,
            hidden_runs=tuple(filter(remains, self.hidden_runs)),
        )

    def with_paths(self, move: Callable[[str], str]) -> "Project":
        def moved(runs: tuple[RunSpec, ...]) -> tuple[RunSpec, ...]:
            return tuple(replace(run, source=run.source.with_paths(move)) for run in runs)

        return replace(
            self,
            data=self.data.with_paths(move),
            runs=moved(self.runs),
            former_runs=moved(self.former_runs),
            run_patterns=tuple(map(move, self.run_patterns)),
            curves=tuple(replace(curve, files=tuple(map(move, curve.files))) for curve in self.curves),
            published=tuple(replace(row, file=row.file and move(row.file)) for row in self.published),
            other_results=tuple((name, move(path)) for name, path in self.other_results),
            pipeline_tuned_on=self.pipeline_tuned_on and move(self.pipeline_tuned_on),
            boxes=self.boxes and self.boxes.with_paths(move),
        )

    def run_name(self, key: RunKey) -> str:
        if key.id == LIVE_RUN:
            return "under the sliders"
        return next((run.name for run in (*self.runs, *self.former_runs) if run.id == key.id), key.id)

    def label_name(self, label: str | None) -> str:
        return next((known.name for known in self.labels if known.id == label), label or "")

    def annotator(self, annotator: str) -> Annotator:
        return self.annotators.get(annotator, Annotator())

    def annotator_names(self, annotators: Iterable[str]) -> dict[str, str]:
        """A name for each, and no two alike: truth that is added later may bring a name that is in use."""
        names = dict.fromkeys(annotators, "")
        for annotator in sorted(names, key=is_added):
            name = self.annotator(annotator).name or (FIRST_ANNOTATOR if is_added(annotator) else annotator)
            if name in names.values() and is_added(annotator):
                name += " (added)"
            names[annotator] = unused_name(name, names.values())
        return names
