"""What most annotators drew, and the places where they differ."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from edgestudio.core.edges.annotators import support
from edgestudio.core.edges.thinning import thin
from edgestudio.core.geometry.shapes import widened
from edgestudio.core.geometry.tracing import THICK, components, patch_of
from edgestudio.core.maps import mask_of, pixels_of, shape_of, solid_counts, within
from edgestudio.core.metrics.regions import Box

SHORTEST_DISPUTE = 6  # pixels


@dataclass(frozen=True, eq=False)
class Dispute:
    """A line that some drew, and the others did not."""

    pixels: np.ndarray
    box: Box
    votes: int
    voters: int
    remark: str = ""

    @property
    def caption(self) -> str:
        return self.remark or f"{self.votes} of {self.voters} drew this"

    @property
    def rank(self) -> tuple[int, Box]:
        """The sort key that puts the longest dispute first."""
        return -len(self.pixels), self.box


def consensus_of(annotators: Sequence[np.ndarray], radius: float) -> np.ndarray:
    """Thick masks vote pixel by pixel. Lines within the radius of each other are one, which runs between them."""
    solid, drawn = np.sum([solid_counts(edges) for edges in annotators], axis=0)
    is_thick = solid > THICK * drawn
    width = 1 if is_thick else 2 * int(np.ceil(radius / 2)) + 1
    votes = np.zeros(annotators[0].shape, np.uint8)
    for edges in annotators:
        votes += widened(np.ascontiguousarray(edges), width)
    most = votes > len(annotators) // 2
    if is_thick:
        return most
    return thin(cv2.morphologyEx(most.view(np.uint8), cv2.MORPH_CLOSE, np.ones((3, 3), np.uint8)).view(bool))


def disputes(annotators: Sequence[np.ndarray], radius: float) -> list[Dispute]:
    """A line that several drew is listed once, as the first of them drew it."""
    shape, found = shape_of(annotators[0]), []
    listed = np.zeros(shape, bool)
    for edges in annotators:
        pixels = pixels_of(edges)
        pixels = pixels[(support(pixels, annotators, radius) < len(annotators)) & ~within(pixels, listed, radius)]
        lines = [line for line in components(pixels, shape) if len(line) >= max(SHORTEST_DISPUTE, radius)]
        if lines:
            together = np.concatenate(lines)
            listed |= mask_of(together, shape)
            votes = np.split(support(together, annotators, radius), np.cumsum([len(line) for line in lines]))
            for line, line_votes in zip(lines, votes, strict=False):
                patch, (left, top) = patch_of(line, shape)
                box = int(left), int(top), patch.shape[1], patch.shape[0]
                found.append(Dispute(line, box, int(np.median(line_votes)), len(annotators)))
    return sorted(found, key=lambda dispute: dispute.rank)
