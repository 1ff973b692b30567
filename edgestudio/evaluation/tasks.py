"""The units of work. Each is pure and picklable, and concerns one image."""

import zlib
from dataclasses import dataclass, replace
from typing import Any, ClassVar

import cv2
import numpy as np

from edgestudio.core.edges.agreement import agreement_counts
from edgestudio.core.edges.alignment import best_offset
from edgestudio.core.edges.nms import crispness
from edgestudio.core.edges.sweep import Frame, prepare, sweep
from edgestudio.core.maps import as_unit, full_scale, solid_counts
from edgestudio.core.masks.overlap import level_counts, overlap_scores, roc_auc
from edgestudio.core.metrics.difference import new_errors
from edgestudio.core.metrics.error_kinds import Errors, classify, faint_pixels
from edgestudio.core.metrics.regions import Region, error_regions
from edgestudio.core.protocol import Protocol
from edgestudio.core.stop import Stop
from edgestudio.detectors.detection import Detection
from edgestudio.detectors.pipeline import Pipeline
from edgestudio.files.labels import labels_in
from edgestudio.files.origins import Origin
from edgestudio.files.photos import Photo
from edgestudio.files.predictions import Selection, read_labels, read_prediction
from edgestudio.files.reading import MapFacts, facts_of
from edgestudio.project.map_sources import DetectedMap, LoadedMap, MapSource, StoredMap
from edgestudio.project.sources import Truth, TruthSource, load_truth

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


@dataclass(frozen=True)
class Probe:
    solid: int
    on: int
    offset: tuple[int, int] | None

    @staticmethod
    def of(edge_map: np.ndarray, annotators: list[np.ndarray]) -> "Probe":
        offset = best_offset(edge_map, annotators) if annotators else None
        return Probe(*solid_counts(edge_map >= 0.1 * full_scale(edge_map)), offset)


@dataclass(frozen=True, slots=True)
class ImageDiagnosis:
    tally: tuple[tuple[int, int], ...]
    regions: tuple[Region, ...]


@dataclass(frozen=True)
class SurveyTask:
    result: ClassVar[type] = MapFacts
    origin: Origin
    selection: Selection

    @property
    def origins(self) -> tuple[Origin, ...]:
        return (self.origin,)

    def run(self, stop: Stop) -> MapFacts:
        return facts_of(read_prediction(self.origin, self.selection))


@dataclass(frozen=True)
class LabelsTask:
    """The labels in a prediction that is a label image."""

    result: ClassVar[Any] = tuple[int, ...]
    origin: Origin
    key: str | None

    @property
    def origins(self) -> tuple[Origin, ...]:
        return (self.origin,)

    def run(self, stop: Stop) -> tuple[int, ...]:
        return labels_in(read_labels(self.origin, self.key))


@dataclass(frozen=True)
class SizeTask:
    """How many pixels a photo has."""

    result: ClassVar[type] = int
    photo: Photo

    @property
    def origins(self) -> tuple[Origin, ...]:
        return (self.photo.origin,)

    def run(self, stop: Stop) -> int:
        height, width = self.photo.load().shape[:2]
        return height * width


@dataclass(frozen=True)
class ProbeTask:
    """Whether a map is thick and, if the truth is given, whether it is offset from it."""

    result: ClassVar[type] = Probe
    source: StoredMap
    truth: TruthSource | None
    expects_areas: bool = False  # an area fits either side of its own outline better than the middle

    @property
    def origins(self) -> tuple[Origin, ...]:
        return (self.source.origin, *(self.truth.origins if self.truth else ()))

    def run(self, stop: Stop) -> Probe:
        truth = load_truth(self.truth) if self.truth else None
        edge_map = self.source.load(truth.shape if truth else None).values
        if truth is None or (self.expects_areas and "outlined-polygons" in truth.findings):
            return Probe.of(edge_map, [])
        return Probe.of(edge_map, truth.maps)


@dataclass(frozen=True)
class _Judged:
    source: MapSource
    truth: TruthSource
    protocol: Protocol

    @property
    def origins(self) -> tuple[Origin, ...]:
        return (*self.source.origins, *self.truth.origins)

    def load(self) -> tuple[Truth, LoadedMap]:
        """The truth also ignores where the map has no data."""
        truth = load_truth(self.truth).under(self.protocol)
        edge_map = self.source.load(truth.shape)
        return truth.ignoring(edge_map.no_data), edge_map


@dataclass(frozen=True)
class ScoreTask(_Judged):
    """The counts at the protocol's thresholds, or at one other. No rows where no annotator is scored."""

    result: ClassVar[type] = ImageCounts
    threshold: float | None = None

    def run(self, stop: Stop) -> ImageCounts:
        truth, edge_map = self.load()
        if not truth.scored:
            return ImageCounts(b"")
        thresholds = None if self.threshold is None else np.array([self.threshold])
        prepared = prepare(edge_map.values, self.protocol)
        swept = sweep(prepared, truth.maps, self.protocol, thresholds=thresholds, ignore=truth.ignore, stop=stop)
        crisp = crispness(edge_map.values) if thresholds is None and self.truth.edge_class is None else None
        return ImageCounts(
            ImageCounts.pack(swept.counts()), truth.scored, swept.radius, crisp, (*truth.findings, *edge_map.findings)
        )


@dataclass(frozen=True)
class CheckTask(_Judged):
    """Only reads, to count the bad files quickly once one is known."""

    result: ClassVar[type] = bool

    def run(self, stop: Stop) -> bool:
        self.load()
        return True


@dataclass(frozen=True)
class DiagnoseTask(_Judged):
    result: ClassVar[type] = ImageDiagnosis
    index: int

    def run(self, stop: Stop) -> ImageDiagnosis:
        frame, errors = self.judged(stop)
        tally = tuple((false, missed) for false, missed in errors.tally().tolist())
        return ImageDiagnosis(tally, tuple(error_regions(frame, errors, REGIONS_KEPT)))

    def judged(self, stop: Stop) -> tuple[Frame, Errors]:
        (truth, edge_map), grid = self.load(), self.protocol.grid
        prepared = prepare(edge_map.values, self.protocol)
        # The sweep goes downward, so stopping here leaves the very matching that the counts came from.
        swept = sweep(
            prepared, truth.maps, self.protocol, thresholds=grid[self.index :], ignore=truth.ignore, stop=stop
        )
        frame = swept.frame(0)
        return frame, classify(frame, faint_pixels(prepared, grid[0], grid[self.index], truth.ignore))


@dataclass(frozen=True, slots=True)
class ImageChanges:
    worse: tuple[Region, ...]  # errors that only the run makes
    better: tuple[Region, ...]  # those that only the baseline makes


@dataclass(frozen=True)
class ChangesTask:
    result: ClassVar[type] = ImageChanges
    own: DiagnoseTask
    baseline: DiagnoseTask

    @property
    def origins(self) -> tuple[Origin, ...]:
        return (*self.own.origins, *self.baseline.source.origins)

    def run(self, stop: Stop) -> ImageChanges:
        (own, own_errors), (other, other_errors) = self.own.judged(stop), self.baseline.judged(stop)
        return ImageChanges(
            tuple(error_regions(own, new_errors(own, own_errors, other), REGIONS_KEPT)),
            tuple(error_regions(other, new_errors(other, other_errors, own), REGIONS_KEPT)),
        )


@dataclass(frozen=True, slots=True)
class ImageOverlap:
    scores: dict[str, float | None]
    levels: bytes = b""  # of a soft map: its `level_counts`, compressed

    @property
    def level_counts(self) -> np.ndarray:
        return np.frombuffer(zlib.decompress(self.levels), "<i4").reshape(2, -1)


@dataclass(frozen=True)
class OverlapTask(_Judged):
    """The protocol gives only BF's tolerance."""

    result: ClassVar[type] = ImageOverlap
    threshold: float
    is_soft: bool

    def run(self, stop: Stop) -> ImageOverlap:
        truth = load_truth(replace(self.truth, thinned=False))
        loaded = self.source.load(truth.shape)
        wanted, found = masks_as_read(truth, loaded, self.threshold)
        ignore = truth.ignoring(loaded.no_data).ignore
        scores: dict[str, float | None] = dict(overlap_scores(wanted, found, ignore, self.protocol.radius(truth.shape)))
        if not self.is_soft:
            return ImageOverlap(scores | {"roc_auc": None})
        counts = level_counts(loaded.values, wanted, ignore)
        return ImageOverlap(scores | {"roc_auc": roc_auc(counts)}, zlib.compress(counts.astype("<i4").tobytes(), 1))


def masks_as_read(truth: Truth, loaded: LoadedMap, threshold: float) -> tuple[np.ndarray, np.ndarray]:
    """The truth's and the run's. Of several annotators, what anyone marked."""
    wanted = np.logical_or.reduce(truth.maps) if truth.region is None else truth.region
    return wanted, as_unit(loaded.values) >= threshold if loaded.region is None else loaded.region


@dataclass(frozen=True)
class LightTask:
    """The mean and the standard deviation of a photo's grey, from 0 to 1."""

    result: ClassVar[Any] = tuple[float, float]
    photo: Photo

    @property
    def origins(self) -> tuple[Origin, ...]:
        return (self.photo.origin,)

    def run(self, stop: Stop) -> tuple[float, float]:
        photo = self.photo.load()
        mean, deviation = cv2.meanStdDev(cv2.cvtColor(photo, cv2.COLOR_BGR2GRAY) if photo.ndim == 3 else photo)
        return float(mean[0, 0]) / full_scale(photo), float(deviation[0, 0]) / full_scale(photo)


@dataclass(frozen=True)
class DensityTask:
    """The share of the pixels that an annotator drew."""

    result: ClassVar[type] = float
    truth: TruthSource

    @property
    def origins(self) -> tuple[Origin, ...]:
        return self.truth.origins

    def run(self, stop: Stop) -> float:
        shares = [np.count_nonzero(edges) / edges.size for edges in load_truth(self.truth).maps]
        return float(np.mean(shares)) if shares else 0.0


@dataclass(frozen=True)
class AgainstEachTask(_Judged):
    """A row for each annotator: the run at one threshold against that annotator alone."""

    result: ClassVar[type] = ImageCounts
    threshold: float

    def run(self, stop: Stop) -> ImageCounts:
        (truth, edge_map), protocol = self.load(), replace(self.protocol, annotators="each")
        prepared, at = prepare(edge_map.values, protocol), np.array([self.threshold])
        frame = sweep(prepared, truth.maps, protocol, thresholds=at, ignore=truth.ignore, stop=stop).frame(0)
        return ImageCounts(ImageCounts.pack([judgement.counts for judgement in frame.judgements]), truth.scored)


@dataclass(frozen=True)
class TuneTask(_Judged):
    """The counts of several pipelines, one block of rows after another. The files are read once."""

    result: ClassVar[type] = ImageCounts
    source: DetectedMap
    settings: tuple[Pipeline, ...]

    def run(self, stop: Stop) -> ImageCounts:
        truth = load_truth(self.truth)
        detection, protocol, blocks = Detection(self.source.photo.load(truth.shape)), self.protocol, []
        for setting in self.settings if truth.scored else ():
            soft = prepare(detection.soft_map(setting), protocol)
            blocks.append(sweep(soft, truth.maps, protocol, ignore=truth.ignore, stop=stop).counts())
        return ImageCounts(ImageCounts.pack(blocks), truth.scored, protocol.radius(truth.shape))


@dataclass(frozen=True)
class AgreementTask:
    """A row for each annotator against the others, or no row where there is only one."""

    result: ClassVar[type] = ImageCounts
    truth: TruthSource
    protocol: Protocol

    @property
    def origins(self) -> tuple[Origin, ...]:
        return self.truth.origins

    def run(self, stop: Stop) -> ImageCounts:
        truth = load_truth(self.truth)
        rows = agreement_counts(truth.maps, self.protocol, truth.ignore, stop)
        return ImageCounts(
            ImageCounts.pack(rows), truth.scored, self.protocol.radius(truth.shape), None, truth.findings
        )


Task = (
    SizeTask
    | LabelsTask
    | OverlapTask
    | SurveyTask
    | ProbeTask
    | ScoreTask
    | CheckTask
    | DiagnoseTask
    | ChangesTask
    | LightTask
    | DensityTask
    | AgainstEachTask
    | TuneTask
    | AgreementTask
)
