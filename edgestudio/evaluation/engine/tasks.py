"""The tasks that judge one run's map of one image."""

from dataclasses import dataclass, replace
from typing import Any, ClassVar

import numpy as np

from edgestudio.core.edges.nms import crispness
from edgestudio.core.edges.sweep import Frame, agreement_counts, prepare, sweep, sweep_counts
from edgestudio.core.metrics.difference import new_errors
from edgestudio.core.metrics.error_kinds import Errors, classify, faint_pixels
from edgestudio.core.metrics.regions import Region, error_regions
from edgestudio.core.protocol import Protocol
from edgestudio.core.stop import Stop
from edgestudio.detectors.detection import Detection
from edgestudio.detectors.pipeline import Pipeline
from edgestudio.files.origins import Origin
from edgestudio.project.data.truth import Truth, TruthSource, load_truth
from edgestudio.project.runs.maps import DetectedMap, LoadedMap, MapSource

REGIONS_KEPT = 12


@dataclass(frozen=True, slots=True)
class ImageCounts:
    """Rows of four counts. They are kept as bytes, which are compact, immutable and easy to store."""

    packed: bytes
    annotators: tuple[str, ...] = ()
    radius: float = 0.0
    crispness: float | None = None
    findings: tuple[str, ...] = ()  # what the notes are made from

    @staticmethod
    def pack(counts: np.ndarray | list[np.ndarray]) -> bytes:
        return np.asarray(counts, "<i4").tobytes()

    @property
    def counts(self) -> np.ndarray:
        return np.frombuffer(self.packed, "<i4").reshape(-1, 4)


@dataclass(frozen=True, slots=True)
class ImageDiagnosis:
    tally: tuple[tuple[int, int], ...]
    regions: tuple[Region, ...]


@dataclass(frozen=True)
class JudgingTask:
    source: MapSource
    truth: TruthSource
    protocol: Protocol

    @property
    def origins(self) -> tuple[Origin, ...]:
        return (*self.source.origins, *self.truth.origins)

    def load(self) -> tuple[Truth, LoadedMap]:
        """Loads the ground truth and the map. Pixels where the map has no data are ignored too."""
        truth = load_truth(self.truth).under(self.protocol)
        edge_map = self.source.load(truth.shape)
        return truth.ignoring(edge_map.no_data), edge_map


@dataclass(frozen=True)
class ScoreTask(JudgingTask):
    """The counts at the protocol's thresholds, or at one other. No rows where no annotator is scored."""

    result: ClassVar[Any] = ImageCounts
    threshold: float | None = None

    def run(self, stop: Stop) -> ImageCounts:
        truth, edge_map = self.load()
        if not truth.scored:
            return ImageCounts(b"")
        thresholds = self.protocol.grid if self.threshold is None else np.array([self.threshold])
        prepared = prepare(edge_map.values, self.protocol)
        counts = sweep_counts(prepared, truth.maps, self.protocol, thresholds, truth.ignore, stop)
        crisp = crispness(edge_map.values) if self.threshold is None and self.truth.edge_class is None else None
        findings = (*truth.findings, *edge_map.findings)
        return ImageCounts(ImageCounts.pack(counts), truth.scored, self.protocol.radius(truth.shape), crisp, findings)


@dataclass(frozen=True)
class CheckTask(JudgingTask):
    """Only reads, to count the bad files quickly once one is known."""

    result: ClassVar[Any] = bool

    def run(self, stop: Stop) -> bool:
        self.load()
        return True


@dataclass(frozen=True)
class DiagnoseTask(JudgingTask):
    result: ClassVar[Any] = ImageDiagnosis
    index: int

    def run(self, stop: Stop) -> ImageDiagnosis:
        frame, errors = self.judged(stop)
        tally = tuple((false, missed) for false, missed in errors.tally().tolist())
        return ImageDiagnosis(tally, tuple(error_regions(frame, errors, REGIONS_KEPT)))

    def judged(self, stop: Stop) -> tuple[Frame, Errors]:
        (truth, edge_map), grid = self.load(), self.protocol.grid
        prepared = prepare(edge_map.values, self.protocol)
        # The sweep goes downward, so stopping here leaves the very matching that the counts came from.
        levels = grid[self.index :]
        frame = sweep(prepared, truth.maps, self.protocol, thresholds=levels, ignore=truth.ignore, stop=stop).frame(0)
        return frame, classify(frame, faint_pixels(prepared, grid[0], grid[self.index], truth.ignore))


@dataclass(frozen=True, slots=True)
class ImageChanges:
    worse: tuple[Region, ...]  # errors that only the run makes
    better: tuple[Region, ...]  # those that only the baseline makes


@dataclass(frozen=True)
class ChangesTask:
    result: ClassVar[Any] = ImageChanges
    selected: DiagnoseTask
    baseline: DiagnoseTask

    @property
    def origins(self) -> tuple[Origin, ...]:
        return (*self.selected.origins, *self.baseline.source.origins)

    def run(self, stop: Stop) -> ImageChanges:
        (frame, errors), (other, other_errors) = self.selected.judged(stop), self.baseline.judged(stop)
        return ImageChanges(
            tuple(error_regions(frame, new_errors(frame, errors, other), REGIONS_KEPT)),
            tuple(error_regions(other, new_errors(other, other_errors, frame), REGIONS_KEPT)),
        )


@dataclass(frozen=True)
class AgainstEachTask(JudgingTask):
    """A row for each annotator: the run at one threshold against that annotator alone."""

    result: ClassVar[Any] = ImageCounts
    threshold: float

    def run(self, stop: Stop) -> ImageCounts:
        (truth, edge_map), protocol = self.load(), replace(self.protocol, annotators="each")
        prepared, at = prepare(edge_map.values, protocol), np.array([self.threshold])
        frame = sweep(prepared, truth.maps, protocol, thresholds=at, ignore=truth.ignore, stop=stop).frame(0)
        return ImageCounts(ImageCounts.pack([judgement.counts for judgement in frame.judgements]), truth.scored)


@dataclass(frozen=True)
class TuneTask(JudgingTask):
    """The counts of several pipelines, one block of rows after another. The files are read once."""

    result: ClassVar[Any] = ImageCounts
    source: DetectedMap
    settings: tuple[Pipeline, ...]

    def run(self, stop: Stop) -> ImageCounts:
        truth = load_truth(self.truth)
        detection, protocol, blocks = Detection(self.source.photo.read(truth.shape)), self.protocol, []
        for setting in self.settings if truth.scored else ():
            soft = prepare(detection.soft_map(setting), protocol)
            blocks.append(sweep(soft, truth.maps, protocol, ignore=truth.ignore, stop=stop).counts())
        return ImageCounts(ImageCounts.pack(blocks), truth.scored, protocol.radius(truth.shape))


@dataclass(frozen=True)
class AgreementTask:
    """A row for each annotator against the others, or no row where there is only one."""

    result: ClassVar[Any] = ImageCounts
    truth: TruthSource
    protocol: Protocol

    @property
    def origins(self) -> tuple[Origin, ...]:
        return self.truth.origins

    def run(self, stop: Stop) -> ImageCounts:
        truth = load_truth(self.truth)
        rows = agreement_counts(truth.maps, self.protocol, truth.ignore, stop)
        radius = self.protocol.radius(truth.shape)
        return ImageCounts(ImageCounts.pack(rows), truth.scored, radius, None, truth.findings)
