"""What the API returns, and the difference between two of them."""

from dataclasses import asdict, dataclass, replace

import numpy as np

from edgestudio.core.messages import InputError, Note, examples
from edgestudio.core.metrics import bootstrap
from edgestudio.core.metrics.bootstrap import Difference
from edgestudio.core.metrics.scores import Point, Scores
from edgestudio.core.protocol import Protocol
from edgestudio.core.stop import Stop


@dataclass(frozen=True, eq=False)
class Result:
    """One run's scores. A row of `images` is matched truth, truth, matched predicted, predicted."""

    scores: Scores
    protocol: Protocol
    thresholds: np.ndarray
    images: dict[str, np.ndarray]
    notes: tuple[Note, ...] = ()
    at: Point | None = None
    curve_flags: tuple[Note, ...] = ()  # warnings about the curve's shape

    @property
    def ods(self) -> float:
        return self.scores.ods

    @property
    def ois(self) -> float:
        return self.scores.ois

    @property
    def ap(self) -> float:
        return self.scores.ap

    def to_dict(self) -> dict[str, float]:
        """Flat, for a logger. A score that the run does not have is left out."""
        values = asdict(self.scores) | {
            f"at_{key}": value for key, value in (asdict(self.at) if self.at else {}).items()
        }
        return {key: value for key, value in values.items() if value is not None}

    def __repr__(self) -> str:
        codes = f", notes={[note.code for note in self.notes]}" if self.notes else ""
        return f"Result(ods={self.ods:.4f}, ois={self.ois:.4f}, ap={self.ap:.4f}, images={len(self.images)}{codes})"


def compare(result: Result, baseline: Result) -> Difference:
    """`result` minus `baseline`, with 95% intervals from a paired bootstrap over their images."""
    if lone := sorted(result.images.keys() ^ baseline.images.keys()):
        raise InputError(f"Only one of the two has {examples(lone)}. Score both on the same images.")
    if replace(result.protocol, nms="none") != replace(baseline.protocol, nms="none"):
        raise InputError("The two were scored under different protocols. Only their NMS may differ.")
    own, other = (
        bootstrap.resampled_scores(
            np.array([one.images[image] for image in sorted(one.images)]), one.protocol.beta, Stop()
        )
        for one in (result, baseline)
    )
    return Difference(
        "result", "baseline", bootstrap.intervals(result.scores, own - other, baseline.scores), len(result.images)
    )
