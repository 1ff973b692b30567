"""What the API returns, and the difference between two of them."""

from dataclasses import asdict, dataclass, field, replace

import numpy as np

from edgestudio.core.messages import InputError, Note, Wording, examples
from edgestudio.core.metrics import bootstrap
from edgestudio.core.metrics.bootstrap import Difference
from edgestudio.core.metrics.scores import Point, Scores
from edgestudio.core.protocol import Protocol
from edgestudio.core.stop import Stop
from edgestudio.evaluation.edges.evaluation import EdgeEvaluation


@dataclass(frozen=True, eq=False)
class Scored:
    scores: Scores

    @property
    def ods(self) -> float:
        return self.scores.ods

    @property
    def ois(self) -> float:
        return self.scores.ois

    @property
    def ap(self) -> float | None:
        return self.scores.ap


@dataclass(frozen=True, eq=False)
class Result(Scored):
    """One run's scores. A row of `images` is matched truth, truth, matched predicted, predicted."""

    protocol: Protocol
    thresholds: np.ndarray
    images: dict[str, np.ndarray]
    notes: tuple[Note, ...] = ()
    at: Point | None = None
    curve_flags: tuple[Note, ...] = ()  # warnings about the curve's shape
    classes: dict[int, "Result"] = field(default_factory=dict)  # those that have truth; the scores are their means
    name: str = ""  # of a class
    overlap: dict[str, float | None] | None = None
    image_overlaps: dict[str, dict[str, float | None]] | None = None
    protocols: tuple["Result", ...] = ()  # one for each, in order, where several were asked for
    withheld: tuple[str, ...] = ()  # the scores that mislead, because the maps are already thinned

    def to_dict(self) -> dict[str, float]:
        """The scores as a flat dictionary, for a logger. A score that the run does not have is left out."""
        at = asdict(self.at) if self.at else {}
        values = asdict(self.scores) | {f"at_{key}": value for key, value in at.items()}
        values |= (self.overlap or {}) | {f"ods_{result.name}": result.ods for result in self.classes.values()}
        return {key: value for key, value in values.items() if value is not None}

    def __repr__(self) -> str:
        codes = f", notes={[note.code for note in self.notes]}" if self.notes else ""
        ap = None if self.ap is None else f"{self.ap:.4f}"
        return f"Result(ods={self.ods:.4f}, ois={self.ois:.4f}, ap={ap}, images={len(self.images)}{codes})"


def compare(result: Result, baseline: Result) -> Difference:
    """`result` minus `baseline`, with 95% intervals from a paired bootstrap over their images."""
    if lone := sorted(result.images.keys() ^ baseline.images.keys()):
        raise InputError(f"Only one of the two has {examples(lone)}. Score both on the same images.")
    if replace(result.protocol, nms="none") != replace(baseline.protocol, nms="none"):
        raise InputError("The two were scored under different protocols. Only their NMS may differ.")
    if result.classes.keys() != baseline.classes.keys():
        raise InputError("The two were scored on different classes. Score both on the same.")
    intervals = bootstrap.intervals(result.scores, _resampled(result) - _resampled(baseline), baseline.scores)
    return Difference("result", "baseline", intervals, len(result.images))


def result_of(evaluation: EdgeEvaluation, wording: Wording) -> Result:
    """The API's form of an evaluation that holds exactly one run."""
    (result,) = evaluation.results
    assert result.scores is not None
    return Result(
        result.scores,
        result.protocol,
        result.protocol.grid,
        dict(zip(result.images, result.counts.astype(np.int64), strict=True)),
        tuple(note.worded(wording) for note in result.notes),
        result.at,
        tuple(note.worded(wording) for note in result.flags),
        {number: result_of(part, wording) for number, part in evaluation.classes.items() if part.results[0].has_truth},
        evaluation.class_name,
        result.overlap.means if result.overlap else None,
        result.overlap.images if result.overlap else None,
        tuple(result_of(replace(under, others={}), wording) for under in evaluation.side_by_side if evaluation.others),
        result.withheld,
    )


def _resampled(result: Result) -> np.ndarray:
    images, nothing = sorted(result.images), np.zeros((len(result.thresholds), 4))
    parts = result.classes.values() or [result]
    counts = [np.array([part.images.get(image, nothing) for image in images]) for part in parts]
    return bootstrap.resampled_means(counts, result.protocol, Stop())
