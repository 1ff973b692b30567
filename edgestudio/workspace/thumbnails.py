"""The small pictures of the image table."""

from collections import OrderedDict
from collections.abc import Callable
from contextlib import suppress
from functools import partial

import numpy as np
from PySide6.QtCore import QObject, Signal

from edgestudio.core.maps import pixels_of
from edgestudio.core.messages import InputError
from edgestudio.core.orientation import upright
from edgestudio.files.fingerprints import signature
from edgestudio.project.dataset import Dataset
from edgestudio.render.layers import PixelLayer
from edgestudio.render.overlay import displayable, reduced
from edgestudio.workspace.jobs import Job, JobQueue, Jobs

THUMBNAIL_SIDE = 96


THUMBNAILS_KEPT = 600


class Thumbnails(QObject):
    """Made for the rows that are asked for, the latest first."""

    arrived = Signal()

    def __init__(self, jobs: Jobs) -> None:
        super().__init__()
        self._queue = JobQueue(jobs)
        self._made: OrderedDict[object, np.ndarray | None] = OrderedDict()
        self._wanted: dict[object, Callable[[], np.ndarray]] = {}
        self._files_version = -1
        self._signatures: dict[object, object] = {}

    def get(self, dataset: Dataset, image: str, files_version: int) -> np.ndarray | None:
        key = self._key(dataset, image, files_version)
        if key in self._made:
            self._made.move_to_end(key)
        elif key not in self._wanted:
            self._wanted = dict(list(self._wanted.items())[-60:]) | {key: partial(_thumbnail, dataset, image)}
            self._queue.request(partial(self._make, dict(self._wanted)), interrupt=False)
        return self._made.get(key)

    def _key(self, dataset: Dataset, image: str, files_version: int) -> object:
        """Files are looked at once for each version, not at each repaint."""
        if files_version != self._files_version:
            self._files_version, self._signatures = files_version, {}
        truth, photo = dataset.truth[image], dataset.photos.get(image)
        origin = photo.origin if photo else truth.files[0].path
        if origin not in self._signatures:
            self._signatures[origin] = signature(origin)
        return origin, self._signatures[origin], photo or truth.reading

    def _make(self, wanted: dict[object, Callable[[], np.ndarray]], job: Job) -> None:
        for key, make in reversed(wanted.items()):
            if job.superseded.is_set() or job.stop.is_set:
                return
            if key not in self._made:
                pixels = None
                with suppress(InputError):
                    pixels = make()
                job.post(self._keep, key, pixels)

    def _keep(self, key: object, pixels: np.ndarray | None) -> None:
        self._wanted.pop(key, None)
        self._made[key] = pixels
        if len(self._made) > THUMBNAILS_KEPT:
            self._made.popitem(last=False)
        self.arrived.emit()


def _thumbnail(dataset: Dataset, image: str) -> np.ndarray:
    if photo := dataset.photos.get(image):
        pixels, orientation = photo.oriented()
        return upright(reduced(displayable(pixels), [], THUMBNAIL_SIDE, 1), orientation)
    edges = next(iter(dataset.truth[image].imported().values())).edges
    ink = PixelLayer("truth", "#f4f4f4", pixels_of(edges), edges.shape[1], 0.8)
    return reduced(np.zeros(edges.shape, np.uint8), [ink], THUMBNAIL_SIDE, 1)
