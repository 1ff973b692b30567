"""The small pictures of the image table and of the grid."""

from collections import OrderedDict
from collections.abc import Callable
from contextlib import suppress
from functools import partial

import numpy as np
from PySide6.QtCore import QObject, Signal

from edgestudio.core.edges.sweep import prepare
from edgestudio.core.maps import as_unit, pixels_of, shape_of
from edgestudio.core.messages import InputError
from edgestudio.core.orientation import upright
from edgestudio.evaluation.edges.inspection import consensus_map
from edgestudio.evaluation.engine.tasks import DiagnoseTask
from edgestudio.files.fingerprints import signature
from edgestudio.project.data.dataset import Dataset
from edgestudio.project.data.truth import load_truth
from edgestudio.render.errors import error_layers
from edgestudio.render.layers import PixelLayer, layer
from edgestudio.render.overlay import DIMMED, displayable, reduced
from edgestudio.workspace.jobs.queues import Job, JobQueue, Jobs
from edgestudio.workspace.scenes.scene import RunRequest

THUMBNAIL_SIDE, GRID_SIDE = 96, 250


THUMBNAILS_KEPT = 600
Make = Callable[[Job], np.ndarray]


class Thumbnails(QObject):
    """Makes thumbnails in the background for the rows that are asked for, the latest first."""

    arrived = Signal()

    def __init__(self, jobs: Jobs) -> None:
        super().__init__()
        self._queue = JobQueue(jobs)
        self._made: OrderedDict[object, np.ndarray | None] = OrderedDict()
        self._wanted: dict[object, Make] = {}
        self._files_version = -1
        self._signatures: dict[object, object] = {}

    def get(self, dataset: Dataset, image: str, files_version: int) -> np.ndarray | None:
        if not (image in dataset.photos or dataset.truth[image].files):
            return None
        return self.made(self._key(dataset, image, files_version), lambda job: _thumbnail(dataset, image))

    def with_overlay(
        self, dataset: Dataset, image: str, files_version: int, run: RunRequest | None, palette: str
    ) -> np.ndarray | None:
        """An image's picture for the grid, with the run's errors or else the ground truth drawn on it."""
        key = self._key(dataset, image, files_version), files_version, dataset.truth[image], run, palette
        return self.made(key, partial(_overlay, dataset, image, run, palette))

    def made(self, key: object, make: Make) -> np.ndarray | None:
        if key in self._made:
            self._made.move_to_end(key)
        elif key not in self._wanted:
            self._wanted = dict(list(self._wanted.items())[-60:]) | {key: make}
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

    def _make(self, wanted: dict[object, Make], job: Job) -> None:
        for key, make in reversed(wanted.items()):
            if job.superseded.is_set() or job.stop.is_set:
                return
            if key not in self._made:
                pixels = None
                with suppress(InputError):
                    pixels = make(job)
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
    foreground = PixelLayer("truth", "#f4f4f4", pixels_of(edges), edges.shape[1], 0.8)
    return reduced(np.zeros(edges.shape, np.uint8), [foreground], THUMBNAIL_SIDE, 1)


def _overlay(dataset: Dataset, image: str, run: RunRequest | None, palette: str, job: Job) -> np.ndarray:
    job.wait_for_kernels()
    source, photo = dataset.truth[image], dataset.photos.get(image)
    truth = load_truth(source) if source.is_annotated else None
    pixels, orientation = photo.oriented(truth.shape if truth else None) if photo else (None, 1)
    picture = np.zeros(truth.shape if truth else (1, 1), np.uint8) if pixels is None else displayable(pixels)
    shape, layers = shape_of(picture), []
    if run and truth and truth.scored:
        frame, _ = DiagnoseTask(run.source, source, run.protocol, run.index).judged(job.stop)
        layers = error_layers(frame, consensus_map(truth, run.protocol), len(truth.scored), palette)[1:]
    elif run:
        prepared = prepare(run.source.load(shape).values, run.protocol)
        layers = [layer("edges", pixels_of(as_unit(prepared) >= run.protocol.grid[run.index]), shape)]
    elif truth:
        layers = [layer("edges", pixels_of(edges), shape) for edges in truth.edges.values()]
    return upright(reduced(picture, layers, GRID_SIDE, DIMMED if layers else 1), orientation)
