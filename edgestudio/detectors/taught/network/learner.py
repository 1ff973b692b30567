"""The learner that stands on the pretrained network. It keeps each photo's samples between teachings."""

import threading
from collections.abc import Sequence
from functools import lru_cache, partial
from math import ceil
from pathlib import Path

from cachetools import LRUCache

from edgestudio.core.stop import Stop, side_by_side
from edgestudio.detectors.taught.examples import Example, Samples
from edgestudio.detectors.taught.network.backbone import backbone_bytes
from edgestudio.detectors.taught.network.export import detector_bytes
from edgestudio.detectors.taught.network.head import Head, train_head
from edgestudio.detectors.taught.network.onnx_file import with_record
from edgestudio.detectors.taught.network.running import session_of
from edgestudio.detectors.taught.network.samples import MOST_VIEWS, samples_of_view
from edgestudio.detectors.taught.network.weights import Weights, read_weights
from edgestudio.detectors.taught.record import Record

_VIEWS_IN_ALL = 16
_MEMORY = 400_000_000  # bytes; a view takes 5 MB


class NetworkLearner:
    """A photo is sampled again only if it or its drawing has changed."""

    def __init__(self, weights: Weights) -> None:
        self._weights = weights
        self._backbone = session_of(backbone_bytes(weights))
        self._views: LRUCache[tuple[bytes, int], Samples] = LRUCache(_MEMORY, lambda view: view.features.nbytes)
        self._lock = threading.Lock()

    def samples_of(self, example: Example, photo_count: int, stop: Stop) -> list[Samples]:
        """The fewer the photos, the more views are taken of each."""
        sample = partial(self._view, example, example.digest(), stop)
        view_count = min(ceil(_VIEWS_IN_ALL / photo_count), MOST_VIEWS)
        return side_by_side([partial(sample, view) for view in range(view_count)])

    def train(self, samples: Sequence[Samples], stop: Stop) -> str:
        return train_head(samples, stop).as_text()

    def file_of(self, parameters: str, record: Record) -> bytes:
        return with_record(detector_bytes(self._weights, Head.from_text(parameters)), record)

    def _view(self, example: Example, digest: bytes, stop: Stop, view: int) -> Samples:
        stop.check()
        with self._lock:
            samples = self._views.get((digest, view))
        if samples is None:
            samples = samples_of_view(self._backbone, example, view, seed=int.from_bytes(digest[:4]))
            with self._lock:
                self._views[digest, view] = samples
        return samples


@lru_cache(maxsize=1)
def network_learner(folder: Path) -> NetworkLearner:
    """Gives the same learner each time, so that its samples are kept. The folder holds the weights."""
    return NetworkLearner(read_weights(folder))
