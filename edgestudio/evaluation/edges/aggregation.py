"""From the counts of single images to the scores of any choice of them. Nothing is matched again."""

from collections.abc import Mapping, Sequence

import numpy as np

from edgestudio.core.metrics.scores import Scores, score
from edgestudio.core.protocol import Protocol
from edgestudio.evaluation.engine.tasks import ImageCounts


def stacked_counts(by_image: Mapping[str, ImageCounts], images: Sequence[str], protocol: Protocol) -> np.ndarray:
    """The counts of those images, as an array of images × thresholds × 4."""
    packed = b"".join(by_image[image].packed for image in images)
    return np.frombuffer(packed, "<i4").reshape(-1, protocol.thresholds, 4)


def aggregate(
    by_image: Mapping[str, ImageCounts], images: Sequence[str], protocol: Protocol, binary: bool = False
) -> tuple[np.ndarray, Scores]:
    """The summed counts and the scores of those images, as if they had been scored alone."""
    counts = stacked_counts(by_image, images, protocol)
    crispness = [by_image[image].crispness for image in images]
    return counts.sum(axis=0, dtype=np.int64), score(counts, protocol, crispness, binary)
