"""What a project holds. Every value is immutable, dictionaries included, so background work can keep one."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any

from edgestudio.core.messages import InputError, Remedy
from edgestudio.core.protocol import Protocol, preset
from edgestudio.core.settings import (
    CHOICES,
    LAYOUTS,
    MAX_LINE_WIDTH,
    MODEL_INPUTS,
    POLARITIES,
    SHAPE_RULES,
    require_choice,
)
from edgestudio.detectors.canny import Canny
from edgestudio.detectors.pipeline import Pipeline
from edgestudio.files.formats.benchmark_text import ImportedCurve
from edgestudio.files.photos import parse_bands
from edgestudio.files.predictions import Selection
from edgestudio.project.ids import FIRST_ANNOTATOR, LIVE_RUN, ImageKey, RunKey, is_added, unused_name
from edgestudio.project.work.drawing import Annotator, Label
from edgestudio.project.work.image_work import ImageWork

OWN_WHITE = Remedy("Use each photo's own depth", "white", "auto")
FIRST_PIPELINE = Pipeline((Canny(high=50.0, white="auto", precision="float"),))
WITHOUT_TAGS = Remedy("Go on without these tags", "tags", False)
MASK_AS_KEEP = Remedy("White is what counts", "keep", True)


@dataclass(frozen=True)
class DataSpec:
    gt: str | None = None
    images: str | None = None
    mask: str | None = None
    gt_label: int | None = None
    gt_layout: str | None = None
    thin_gt: bool = False
    keep: str | None = None  # masks of what is scored
    gt_void: int | str | None = None  # a number or "none"; None looks at the files
    gt_level: float | None = None
    gt_shapes: str = "outline"
    gt_width: int = 1
    bands: tuple[int, ...] = ()
    tags: str | None = None  # a CSV with a row for each image
    gt_regions: bool = False
    classes: str | None = None  # "all", or numbers and names with commas

    def __post_init__(self) -> None:
        require_choice("gt_shapes", self.gt_shapes, SHAPE_RULES)
        if isinstance(self.gt_void, str) and self.gt_void != "none":
            raise InputError(f"The void value cannot be {self.gt_void!r}. Give a whole number, or none.")
        if self.gt_level is not None and not self.gt_level > 0:
            raise InputError(f"The truth's level cannot be {self.gt_level:g}. Give a number above 0, such as 128.")
        if not 1 <= self.gt_width <= MAX_LINE_WIDTH:
            raise InputError(f"Lines cannot be {self.gt_width} px wide. Give from 1 to {MAX_LINE_WIDTH}.")
        if self.bands:
            parse_bands(",".join(map(str, self.bands)))
        if self.gt_layout is not None:
            require_choice("gt_layout", self.gt_layout, LAYOUTS)


@dataclass(frozen=True)
class RunSpec:
    """Maps on disk, or a detector or a model that is run on the photos."""

    name: str
    path: str | None = None
    detector: Pipeline | None = None
    nms: str | None = None  # overrides the protocol's, for this run
    polarity: str = "auto"
    resize: bool = False
    transpose: bool = False
    allow_missing: bool = False
    pred_key: str | None = None
    tuned_on: str | None = None  # the truth on which the detector's setting was searched
    pred_channel: int | None = None
    pred_label: int | None = None
    score_no_data: bool = False
    pred_regions: bool = False
    class_offset: int = 0  # added to the class numbers of boxes
    model: str | None = None  # an ONNX file, or a taught detector's
    model_input: str = "auto"
    model_output: str | None = None
    family: str | None = None  # what its pattern calls it, apart from seed and step; None without a pattern
    seed: str | None = None  # the seeds of one family and step are a group
    step: float | None = None  # its place in a series
    id: str = ""  # its first name, unless that was taken

    def __post_init__(self) -> None:
        object.__setattr__(self, "id", self.id or self.name)
        require_choice("polarity", self.polarity, POLARITIES)
        require_choice("model_input", self.model_input, ("auto", *MODEL_INPUTS))
        require_choice("nms", self.nms or "auto", CHOICES["nms"])

    @property
    def source(self) -> tuple[object, ...]:
        """What makes it the same run."""
        return self.path, self.detector, self.model

    @property
    def selection(self) -> Selection:
        return Selection(self.pred_key, self.pred_channel, self.pred_label, self.score_no_data)


@dataclass(frozen=True)
class BoxSpec:
    """With it, the truth and the runs are boxes."""

    iou: float = 0.5
    class_names: str | None = None
    coco: bool = False  # COCO's figures are wanted too


@dataclass(frozen=True)
class Project:
    data: DataSpec = field(default_factory=DataSpec)
    runs: tuple[RunSpec, ...] = ()
    protocol: Protocol = field(default_factory=Protocol)
    curves: tuple[ImportedCurve, ...] = ()
    work: dict[ImageKey, ImageWork] = field(default_factory=dict)
    annotators: dict[str, Annotator] = field(default_factory=dict)  # by id
    labels: tuple[Label, ...] = ()
    mm_per_pixel: float | None = None
    use_revisions: bool = True
    overlap: bool = False  # the overlap scores are wanted
    pipeline: Pipeline = FIRST_PIPELINE  # under the sliders
    pipeline_tuned_on: str | None = None
    pinned: tuple[ImageKey, ...] = ()
    former_runs: tuple[RunSpec, ...] = ()  # removed, while work refers to them or a pattern would bring them back
    run_patterns: tuple[str, ...] = ()  # whose folders are runs
    baseline: str | None = None  # the id of the run that the others are measured against
    hidden_runs: tuple[str, ...] = ()  # ids
    figures: dict[str, dict[str, Any]] = field(default_factory=dict)  # the set-up of each export
    other_results: tuple[tuple[str, str], ...] = ()  # the name and path of each further data set of the table
    boxes: BoxSpec | None = None

    @property
    def is_empty(self) -> bool:
        return not (self.data.gt or self.data.images)

    @property
    def holds_work(self) -> bool:
        """Whether there is more in it than a choice of files."""
        stored_runs = tuple(run for run in self.runs if run.path)
        return self != Project(self.data, stored_runs, self.protocol, run_patterns=self.run_patterns)

    @property
    def has_classes(self) -> bool:
        return bool(self.data.classes or self.protocol.benchmark)

    @property
    def has_masks(self) -> bool:
        """Whether the window gives the overlap scores."""
        return self.overlap or self.data.gt_regions or any(run.pred_regions for run in self.runs)

    @property
    def sources(self) -> list[str]:
        paths = (self.data.gt, self.data.images, self.data.mask, self.data.keep, *(run.path for run in self.runs))
        return list(dict.fromkeys(path for path in paths if path))

    @property
    def models(self) -> list[Path]:
        return [Path(run.model) for run in self.runs if run.model]

    def with_runs(self, *runs: RunSpec) -> "Project":
        """Adds runs. One that was here before takes its id, and so its verdicts, back."""
        present, former = list(self.runs), list(self.former_runs)
        for run in runs:
            before = next((one for one in former if one.source == run.source), None)
            run_id = before.id if before else unused_name(run.name, {LIVE_RUN, *(one.id for one in present + former)})
            name = unused_name(run.name, {LIVE_RUN, *(one.name for one in present)})
            present.append(replace(run, id=run_id, name=name))
            former = [one for one in former if one is not before]
        return replace(self, runs=tuple(present), former_runs=tuple(former))

    def with_run_changed(self, changed: RunSpec) -> "Project":
        taken = {LIVE_RUN, *(run.name for run in self.runs if run.id != changed.id)}
        changed = replace(changed, name=unused_name(changed.name, taken))
        return replace(self, runs=tuple(changed if run.id == changed.id else run for run in self.runs))

    def without_run(self, run_id: str) -> "Project":
        referred = {key.id for work in self.work.values() for key in work.runs}
        gone = tuple(run for run in self.runs if run.id == run_id and (run_id in referred or run.family is not None))
        runs = tuple(run for run in self.runs if run.id != run_id)
        return replace(
            self,
            runs=runs,
            former_runs=(*self.former_runs, *gone),
            baseline=None if self.baseline == run_id else self.baseline,
            hidden_runs=tuple(one for one in self.hidden_runs if one != run_id),
        )

    def with_remedy(self, remedy: Remedy, run_id: str | None) -> "Project":
        setting: dict[str, Any] = {remedy.setting: remedy.value}
        run = next((run for run in self.runs if run.id == run_id), None)
        if remedy.setting == "protocol":
            return replace(self, protocol=preset(str(remedy.value)))
        if remedy == OWN_WHITE:
            old = run.detector if run and run.detector else self.pipeline
            new = old.with_detector(old.detector.with_values(white="auto"))
            return self.with_run_changed(replace(run, detector=new)) if run else replace(self, pipeline=new)
        if remedy == WITHOUT_TAGS:
            return replace(self, data=replace(self.data, tags=None))
        if remedy == MASK_AS_KEEP:
            return replace(self, data=replace(self.data, mask=None, keep=self.data.mask))
        if remedy.setting in _field_names(DataSpec):
            return replace(self, data=replace(self.data, **setting))
        if remedy.setting in _field_names(RunSpec) and run:
            return self.with_run_changed(replace(run, **setting))
        if remedy.setting in _field_names(Protocol):
            return replace(self, protocol=self.protocol.with_settings(**setting))
        return replace(self, **setting)

    def with_paths(self, move: Callable[[str], str]) -> "Project":
        def moved(path: str | None) -> str | None:
            return path and move(path)

        def moved_runs(runs: tuple[RunSpec, ...]) -> tuple[RunSpec, ...]:
            return tuple(
                replace(run, path=moved(run.path), model=moved(run.model), tuned_on=moved(run.tuned_on)) for run in runs
            )

        data = self.data
        return replace(
            self,
            data=replace(
                data,
                gt=moved(data.gt),
                images=moved(data.images),
                mask=moved(data.mask),
                keep=moved(data.keep),
                tags=moved(data.tags),
            ),
            runs=moved_runs(self.runs),
            former_runs=moved_runs(self.former_runs),
            run_patterns=tuple(map(move, self.run_patterns)),
            curves=tuple(replace(curve, files=tuple(map(move, curve.files))) for curve in self.curves),
            other_results=tuple((name, move(path)) for name, path in self.other_results),
            pipeline_tuned_on=moved(self.pipeline_tuned_on),
            boxes=self.boxes and replace(self.boxes, class_names=moved(self.boxes.class_names)),
        )

    def run_name(self, key: RunKey) -> str:
        if key.id == LIVE_RUN:
            return "under the sliders"
        return next((run.name for run in (*self.runs, *self.former_runs) if run.id == key.id), key.id)

    def label_name(self, label: str | None) -> str:
        return next((one.name for one in self.labels if one.id == label), label or "")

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


def _field_names(kind: type) -> set[str]:
    return {one.name for one in fields(kind)}
