"""The tasks that look at one image's files, and match nothing."""

from dataclasses import dataclass
from typing import Any, ClassVar

import cv2
import numpy as np

from edgestudio.core.edges.alignment import best_offset
from edgestudio.core.edges.matching import crowding
from edgestudio.core.edges.sweep import layers_of
from edgestudio.core.maps import full_scale, solid_counts
from edgestudio.core.protocol import Protocol
from edgestudio.core.stop import Stop
from edgestudio.files.ink import levels_in
from edgestudio.files.label_images import labels_in
from edgestudio.files.map_facts import MapFacts, facts_of
from edgestudio.files.origins import Origin
from edgestudio.files.photos import Photo
from edgestudio.files.predictions import Selection, read_labels, read_prediction
from edgestudio.files.truth import truth_planes
from edgestudio.project.data.truth import Truth, TruthSource, load_truth
from edgestudio.project.runs.maps import StoredMap


@dataclass(frozen=True)
class Probe:
    solid: int
    on: int
    offset: tuple[int, int] | None

    @staticmethod
    def of(edge_map: np.ndarray, annotators: list[np.ndarray]) -> "Probe":
        offset = best_offset(edge_map, annotators) if annotators else None
        return Probe(*solid_counts(edge_map >= 0.1 * full_scale(edge_map)), offset)


@dataclass(frozen=True)
class SurveyTask:
    result: ClassVar[Any] = MapFacts
    origin: Origin
    selection: Selection

    @property
    def origins(self) -> tuple[Origin, ...]:
        return (self.origin,)

    def run(self, stop: Stop) -> MapFacts:
        return facts_of(read_prediction(self.origin, self.selection))


@dataclass(frozen=True)
class TruthFacts:
    findings: tuple[str, ...]
    has_edges: bool
    levels: tuple[float, ...] = ()  # where the foreground has several

    @staticmethod
    def of(source: TruthSource, truth: Truth) -> "TruthFacts":
        levels: tuple[float, ...] = ()
        if "soft-truth" in truth.findings:
            planes = (plane for file in source.files for plane, _ in truth_planes(file.path))
            levels = levels_in(plane.numbers for plane in planes if plane)
        return TruthFacts(truth.findings, any(edges.any() for edges in truth.maps), levels)


@dataclass(frozen=True)
class TruthTask:
    """What reading one image's ground truth notices."""

    result: ClassVar[Any] = TruthFacts
    truth: TruthSource

    @property
    def origins(self) -> tuple[Origin, ...]:
        return self.truth.origins

    def run(self, stop: Stop) -> TruthFacts:
        return TruthFacts.of(self.truth, load_truth(self.truth))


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

    result: ClassVar[Any] = int
    photo: Photo

    @property
    def origins(self) -> tuple[Origin, ...]:
        return (self.photo.origin,)

    def run(self, stop: Stop) -> int:
        height, width = self.photo.load().shape[:2]
        return height * width


@dataclass(frozen=True)
class BrightnessTask(SizeTask):
    """The level that all but the brightest hundredth of a photo stays under. It tells how the photo was exposed."""

    def run(self, stop: Stop) -> int:
        return int(np.percentile(self.photo.load()[::4, ::4], 99))


@dataclass(frozen=True)
class ProbeTask:
    """Whether a map is thick and, if the truth is given, whether it is offset from it."""

    result: ClassVar[Any] = Probe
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
class CrowdingTask:
    """Estimates the cost of matching: the crowding of the layers that are matched with weights, and of the rest."""

    result: ClassVar[Any] = tuple[int, int]
    truth: TruthSource
    protocol: Protocol

    @property
    def origins(self) -> tuple[Origin, ...]:
        return self.truth.origins

    def run(self, stop: Stop) -> tuple[int, int]:
        truth, sums = load_truth(self.truth), {True: 0, False: 0}
        for layer in layers_of(truth.maps, self.protocol, truth.ignore) if truth.scored else ():
            sums[layer.is_weighed] += crowding(layer.pixels, truth.shape, self.protocol.radius(truth.shape))
        return sums[True], sums[False]


@dataclass(frozen=True)
class DensityTask:
    """The share of the pixels that an annotator drew."""

    result: ClassVar[Any] = float
    truth: TruthSource

    @property
    def origins(self) -> tuple[Origin, ...]:
        return self.truth.origins

    def run(self, stop: Stop) -> float:
        shares = [np.count_nonzero(edges) / edges.size for edges in load_truth(self.truth).maps]
        return float(np.mean(shares)) if shares else 0.0
