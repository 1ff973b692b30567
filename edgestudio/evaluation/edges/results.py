"""The result of one run, whole or so far, and what the analyses add to it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from edgestudio.core.messages import InputError, Note
from edgestudio.core.metrics import bootstrap
from edgestudio.core.metrics.bootstrap import Difference, Interval
from edgestudio.core.metrics.calibration import curve_flags
from edgestudio.core.metrics.error_kinds import KINDS, KindCost
from edgestudio.core.metrics.regions import Region
from edgestudio.core.metrics.scores import Point, Scores, point_of, precision_recall_f
from edgestudio.core.protocol import Protocol
from edgestudio.evaluation.edges.aggregation import stacked_counts
from edgestudio.evaluation.engine.tasks import ImageCounts, ImageDiagnosis
from edgestudio.evaluation.measures import MEASURES, SCORE_NAMES
from edgestudio.project.runs.maps import taught_model_of
from edgestudio.project.runs.run import Run


@dataclass(frozen=True)
class Diagnosis:
    index: int  # of the threshold
    costs: dict[str, KindCost]
    images: dict[str, ImageDiagnosis]

    @property
    def tally(self) -> np.ndarray:
        return np.array([(self.costs[kind].false, self.costs[kind].missed) for kind in KINDS])


@dataclass(frozen=True)
class Changes:
    """The regions, each with its image, in which a run differs most from its baseline. The largest come first."""

    worse: list[tuple[str, Region]]
    better: list[tuple[str, Region]]


def attribute_title(column: str) -> str:
    """What the user reads for an attribute. The JSON and the figure's set-up keep the released name."""
    return "density of edges" if column == "density of truth" else column


@dataclass(frozen=True)
class Slice:
    column: str
    value: str
    images: tuple[str, ...]

    @property
    def title(self) -> str:
        return f"{attribute_title(self.column)}: {self.value}"


@dataclass(frozen=True)
class SliceScore:
    slice: Slice
    scores: Scores
    intervals: dict[str, Interval]


@dataclass(frozen=True)
class Variation:
    """A run's scores with one setting of the protocol changed."""

    label: str
    protocol: Protocol
    scores: Scores


@dataclass(frozen=True, eq=False)
class Overlap:
    means: dict[str, float | None]
    images: dict[str, dict[str, float | None]]


@dataclass(frozen=True, eq=False)
class RunResult:
    run: Run
    protocol: Protocol  # with this run's NMS
    by_image: dict[str, ImageCounts] = field(default_factory=dict)  # every image that has been scored
    failures: dict[str, InputError] = field(default_factory=dict)
    images: tuple[str, ...] = ()  # the images that the scores are computed on, which all runs have
    expected: int = 0
    totals: np.ndarray | None = None
    scores: Scores | None = None
    notes: tuple[Note, ...] = ()
    at: Point | None = None
    at_setting: dict[str, ImageCounts] | None = None  # one row for each image, at the detector's own level
    against: dict[str, Point] | None = None  # each annotator alone, at the ODS threshold
    diagnosis: Diagnosis | None = None
    resampled: np.ndarray | None = None  # ODS, OIS and AP of each resample of the images
    overlap: Overlap | None = None
    variations: tuple[Variation, ...] = ()
    is_mean: bool = False  # its scores are means over classes, and its counts their sums

    @property
    def name(self) -> str:
        return self.run.name

    @property
    def has_truth(self) -> bool:
        return self.totals is not None and bool(self.totals[0, 1])

    @cached_property
    def has_thick_truth(self) -> bool:
        """Whether most of the ground truth was drawn as thick lines or masks."""
        drawn = [counts for counts in self.by_image.values() if counts.counts[0, 1]]
        return 2 * sum("thick-truth" in counts.findings for counts in drawn) > len(drawn)

    @property
    def is_partial(self) -> bool:
        return len(self.images) < self.expected

    @property
    def counts(self) -> np.ndarray:
        """The counts of `images`, as an array of images × thresholds × 4."""
        return stacked_counts(self.by_image, self.images, self.protocol)

    @cached_property
    def intervals(self) -> dict[str, Interval] | None:
        if self.scores is None or self.resampled is None or self.is_out_of_contest:
            return None
        return bootstrap.intervals(self.scores, self.resampled)

    def score(self, key: str) -> float | None:
        """The score with that key in the table of measures, or None where the run has no such score."""
        if key in self.withheld:
            return None
        if MEASURES[key].is_of_masks:
            return self.overlap.means[key] if self.overlap else None
        return getattr(self.scores, key, None)

    @property
    def is_out_of_contest(self) -> bool:
        """Whether the protocol judges raw maps, and these have been thinned already, which would win it unfairly."""
        return self.run.is_already_thinned and self.protocol.scores_raw_maps

    @property
    def withheld(self) -> tuple[str, ...]:
        """The scores that would measure an earlier NMS rather than the method. Tables give a dash for them."""
        if self.is_out_of_contest:
            return tuple(SCORE_NAMES)
        return ("crispness",) if self.run.is_already_thinned else ()

    def minus(self, baseline: "RunResult") -> Difference | None:
        """The difference from the baseline with its intervals, or None until both runs have been resampled."""
        if self.resampled is None or baseline.resampled is None or not (self.scores and baseline.scores):
            return None
        if self.is_out_of_contest or baseline.is_out_of_contest:
            return None
        spans = bootstrap.intervals(self.scores, self.resampled - baseline.resampled, baseline.scores)
        return Difference(self.name, baseline.name, spans, len(self.images))

    @cached_property
    def setting(self) -> Point | None:
        counts = [self.at_setting[image] for image in self.images] if self.at_setting else []
        return summed_point(counts, self.protocol.beta) if counts else None

    @property
    def best_index(self) -> int:
        threshold = self.scores.ods_on_grid_threshold if self.scores else self.taught_threshold
        return self.protocol.nearest_index(threshold or 0.5)

    @property
    def taught_threshold(self) -> float | None:
        model = taught_model_of(self.run.maps)
        return model.record.threshold if model else None

    @cached_property
    def flags(self) -> list[Note]:
        if self.totals is None or self.scores is None or self.is_partial or self.is_mean:
            return []
        return curve_flags(self.totals, self.scores, self.protocol)

    @property
    def warnings(self) -> list[Note]:
        return [*self.notes, *self.flags]

    def curve(self) -> tuple[np.ndarray, np.ndarray]:
        """Recall and precision, at the thresholds that have a predicted pixel."""
        return mean_curve([] if self.totals is None else [self.totals])


@dataclass(frozen=True)
class Agreement:
    overall: Point
    annotators: dict[str, Point]
    images: dict[str, Point]
    by_image: dict[str, ImageCounts]
    notes: tuple[Note, ...]
    is_provisional: bool = False  # no image is marked as done yet, so only the images' own figures may be shown

    @property
    def is_simulated(self) -> bool:
        """Whether an annotator is simulated, as the demo's are. They must not pass for people."""
        return any(name.startswith("simulated") for name in self.annotators)


def mean_curve(totals: Sequence[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    """The mean recall and precision of several runs, at the thresholds at which each has a predicted pixel."""
    if not totals:
        return np.zeros(0), np.zeros(0)
    stacked = np.array(totals)
    precision, recall, _ = precision_recall_f(stacked[:, (stacked[..., 3] > 0).all(axis=0)], 1)
    return recall.mean(axis=0), precision.mean(axis=0)


def summed_point(results: Iterable[ImageCounts], beta: float) -> Point:
    return point_of(np.sum([result.counts[0] for result in results], axis=0, dtype=np.int64), beta)


def radius_range(results: list[ImageCounts]) -> tuple[float, float] | None:
    radii = {counts.radius for counts in results}
    return (min(radii), max(radii)) if radii else None
