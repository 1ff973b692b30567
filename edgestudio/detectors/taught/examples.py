"""What every learner is given, and what it makes of it."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from edgestudio.core.stop import Stop
from edgestudio.detectors.taught.record import Record


@dataclass(frozen=True, eq=False)
class Example:
    """A grey or BGR photo comes with a boolean map of each annotator's edges, and perhaps one of what to ignore."""

    photo: np.ndarray
    edges: Sequence[np.ndarray]
    ignore: np.ndarray | None = None

    def digest(self) -> bytes:
        digest = hashlib.sha256(repr((self.photo.shape, self.photo.dtype.name, len(self.edges))).encode())
        for array in (self.photo, *self.edges, *([] if self.ignore is None else [self.ignore])):
            digest.update(np.ascontiguousarray(array).data)
        return digest.digest()


@dataclass(frozen=True, eq=False)
class Samples:
    """Each row of `features` belongs to one pixel, and `is_edge` holds its answer."""

    features: np.ndarray
    is_edge: np.ndarray

    @staticmethod
    def joined(parts: Sequence["Samples"]) -> "Samples":
        return Samples(np.vstack([part.features for part in parts]), np.concatenate([part.is_edge for part in parts]))


class Learner(Protocol):
    def samples_of(self, example: Example, photo_count: int, stop: Stop) -> list[Samples]:
        """Samples one of `photo_count` photos."""

    def train(self, samples: Sequence[Samples], stop: Stop) -> str:
        """Gives the learnt parameters as text. The same samples always give the same parameters."""

    def file_of(self, parameters: str, record: Record) -> bytes:
        """Gives the content of the detector's file."""


def can_learn(samples: Sequence[Samples]) -> bool:
    return any(part.is_edge.any() for part in samples) and not all(part.is_edge.all() for part in samples)
