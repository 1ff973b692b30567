"""Many boxes, as arrays."""

from dataclasses import dataclass, fields
from functools import cached_property

import numpy as np


@dataclass(frozen=True, eq=False)
class BoxSet:
    images: np.ndarray  # numbered from 0, as the classes are
    classes: np.ndarray
    sides: np.ndarray  # N × (left, top, width, height)
    scores: np.ndarray  # of detections
    crowds: np.ndarray  # of truth, as are the two below
    difficult: np.ndarray
    areas: np.ndarray

    def __len__(self) -> int:
        return len(self.images)

    def taken(self, which: np.ndarray) -> "BoxSet":
        return BoxSet(*(getattr(self, field.name)[which] for field in fields(self)))

    def ranked(self) -> "BoxSet":
        """Sorts the boxes by class, and then by falling score. Ties keep the order of the file."""
        return self.taken(np.lexsort((-self.scores, self.classes)))

    def of_image(self, image: int) -> np.ndarray:
        order, images = self.by_image
        return order[np.searchsorted(images, image) : np.searchsorted(images, image, "right")]

    @cached_property
    def by_image(self) -> tuple[np.ndarray, np.ndarray]:
        """The order that sorts the boxes by image, and their images in that order."""
        order = np.argsort(self.images, kind="stable")
        return order, self.images[order]

    @cached_property
    def sorted_scores(self) -> np.ndarray:
        return np.sort(self.scores)

    @cached_property
    def by_score(self) -> np.ndarray:
        return np.argsort(-self.scores, kind="stable")

    @cached_property
    def counted(self) -> np.ndarray:
        """The truth that has to be found."""
        return ~(self.crowds | self.difficult)
