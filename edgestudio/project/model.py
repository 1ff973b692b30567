"""What a project holds. Every value is immutable, dictionaries included, so background work can keep one."""

import os
from collections.abc import Callable, Collection
from dataclasses import dataclass, field, fields, replace
from itertools import count
from pathlib import Path
from typing import Any

from edgestudio.core.messages import InputError, Remedy
from edgestudio.core.metrics.regions import Box
from edgestudio.core.protocol import Protocol, preset
from edgestudio.core.settings import CHOICES, LAYOUTS, POLARITIES, require_choice
from edgestudio.detectors.canny import Detector
from edgestudio.files.discovery.listing import is_pattern, name_of
from edgestudio.files.formats.benchmark_text import ImportedCurve
from edgestudio.project.drawing import Drawing

VERDICTS = ("fine", "model wrong", "truth wrong", "ambiguous")
LIVE_RUN = "Canny (live)"


@dataclass(frozen=True)
class DataSpec:
    gt: str | None = None
    images: str | None = None
    mask: str | None = None
    gt_label: int | None = None
    gt_layout: str | None = None
    thin_gt: bool = False

    def __post_init__(self) -> None:
        if self.gt_layout is not None:
            require_choice("gt_layout", self.gt_layout, LAYOUTS)


@dataclass(frozen=True)
class RunSpec:
    """Maps on disk, or a detector that is run on the photos."""

    name: str
    path: str | None = None
    detector: Detector | None = None
    nms: str | None = None  # overrides the protocol's, for this run
    polarity: str = "auto"
    resize: bool = False
    transpose: bool = False
    allow_missing: bool = False
    pred_key: str | None = None
    tuned_on: str | None = None  # the truth on which the detector's setting was searched

    def __post_init__(self) -> None:
        require_choice("polarity", self.polarity, POLARITIES)
        require_choice("nms", self.nms or "auto", CHOICES["nms"])


@dataclass(frozen=True)
class Verdict:
    """On a whole image, or on one region of it. `run` is the run that was on screen."""

    verdict: str | None
    comment: str = ""
    run: str | None = None
    region: Box | None = None

    def __post_init__(self) -> None:
        require_choice("verdict", self.verdict or VERDICTS[0], VERDICTS)


@dataclass(frozen=True)
class Annotator:
    """The settings of an imported annotator, or an annotator that the user added."""

    colour: str | None = None
    hidden: bool = False
    scored: bool = True
    label: str | None = None  # shown in place of the name that the files give
    added: bool = False


@dataclass(frozen=True)
class Project:
    data: DataSpec = field(default_factory=DataSpec)
    runs: tuple[RunSpec, ...] = ()
    protocol: Protocol = field(default_factory=Protocol)
    curves: tuple[ImportedCurve, ...] = ()
    verdicts: dict[str, tuple[Verdict, ...]] = field(default_factory=dict)  # by image
    canny: Detector = field(default_factory=lambda: Detector(high=50.0))
    canny_tuned_on: str | None = None
    pinned: tuple[str, ...] = ()
    annotators: dict[str, Annotator] = field(default_factory=dict)
    drawings: dict[str, dict[str, Drawing]] = field(default_factory=dict)  # by image, then annotator
    ignored: dict[str, Drawing] = field(default_factory=dict)  # by image
    use_revisions: bool = True

    @property
    def is_empty(self) -> bool:
        return not (self.data.gt or self.data.images)

    @property
    def holds_work(self) -> bool:
        """Whether there is more in it than a choice of files."""
        return self != Project(self.data, tuple(run for run in self.runs if run.path), self.protocol)

    def with_runs(self, *runs: RunSpec) -> "Project":
        added = list(self.runs)
        for run in runs:
            added.append(replace(run, name=unused_name(run.name, {LIVE_RUN, *(other.name for other in added)})))
        return replace(self, runs=tuple(added))

    def with_run_changed(self, run_name: str, /, **settings: Any) -> "Project":
        return replace(self, runs=tuple(replace(run, **settings) if run.name == run_name else run for run in self.runs))

    def with_remedy(self, remedy: Remedy, run: str | None) -> "Project":
        setting: dict[str, Any] = {remedy.setting: remedy.value}
        if remedy.setting == "protocol":
            return replace(self, protocol=preset(str(remedy.value)))
        if remedy.setting in _field_names(DataSpec):
            return replace(self, data=replace(self.data, **setting))
        if remedy.setting in _field_names(RunSpec) and run is not None:
            return self.with_run_changed(run, **setting)
        if remedy.setting in _field_names(Protocol):
            return replace(self, protocol=self.protocol.with_settings(**setting))
        return replace(self, **setting)

    def with_paths(self, move: Callable[[str], str]) -> "Project":
        def moved(path: str | None) -> str | None:
            return path and move(path)

        data = replace(self.data, gt=moved(self.data.gt), images=moved(self.data.images), mask=moved(self.data.mask))
        runs = tuple(replace(run, path=moved(run.path), tuned_on=moved(run.tuned_on)) for run in self.runs)
        return replace(self, data=data, runs=runs, canny_tuned_on=moved(self.canny_tuned_on))

    @property
    def sources(self) -> list[str]:
        paths = (self.data.gt, self.data.images, self.data.mask, *(run.path for run in self.runs))
        return list(dict.fromkeys(path for path in paths if path))

    def label(self, annotator: str) -> str:
        return self.annotators.get(annotator, Annotator()).label or annotator


def absolute(path: str | os.PathLike[str]) -> str:
    """Links are kept, because their names are the ones that the user knows."""
    if not str(path).strip():
        raise InputError("A path is empty. Give a folder, a file or a pattern.")
    return os.path.abspath(os.path.expanduser(path))  # noqa: PTH100, PTH111


def run_from(argument: str) -> RunSpec:
    """Reads `[NAME=]PATH`. A path that exists, or whose folder does, is taken whole."""
    name, separator, path = argument.partition("=")
    if not separator or os.path.exists(argument) or os.path.isdir(os.path.dirname(argument)):  # noqa: PTH110, PTH112, PTH120
        name, path = "", argument
    return RunSpec(name.strip() or default_name(absolute(path)), absolute(path))


def default_name(source: str) -> str:
    path = Path(source)
    if is_pattern(source):
        return name_of(path).replace("*", "").strip("-_. ") or path.parent.name
    return name_of(path) or "run"


def unused_name(name: str, taken: Collection[str]) -> str:
    return next(text for n in count(1) if (text := name if n == 1 else f"{name} {n}") not in taken)


def _field_names(kind: type) -> set[str]:
    return {one.name for one in fields(kind)}
