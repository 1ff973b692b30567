"""The pictures of the contact sheet and of the gallery."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from PySide6.QtCore import QObject, Signal

from edgestudio.core.maps import as_bytes, pixels_of, shape_of
from edgestudio.core.memo import Identity, Memo
from edgestudio.core.messages import InputError
from edgestudio.core.metrics.regions import Region, surroundings
from edgestudio.core.orientation import upright
from edgestudio.detectors.detection import Detection
from edgestudio.detectors.onnx_model import OnnxModel
from edgestudio.detectors.pipeline import Pipeline
from edgestudio.evaluation.boxes.results import BoxEvaluation, BoxResult
from edgestudio.evaluation.boxes.review import Picked, seen_boxes
from edgestudio.evaluation.edges.analysis import diagnose_task
from edgestudio.evaluation.edges.comparison import changes_between
from edgestudio.evaluation.edges.inspection import consensus_map
from edgestudio.evaluation.edges.results import RunResult
from edgestudio.files.fingerprints import signature
from edgestudio.files.photos import Photo
from edgestudio.project.data.dataset import Dataset
from edgestudio.project.data.truth import TruthSource, load_truth
from edgestudio.project.options import MODEL_INPUTS
from edgestudio.render.errors import error_layers
from edgestudio.render.layers import layer
from edgestudio.render.overlay import compose, displayable, reduced
from edgestudio.report.boxes.pictures import box_picture
from edgestudio.workspace.jobs.queues import Job, JobQueue, Jobs
from edgestudio.workspace.scenes.scene import Scene

SHEET_SIDE = 330
CROP_SIDE = 240
GALLERY_SIZE = 24


@dataclass(frozen=True, eq=False)
class Tile:
    image: str
    pixels: np.ndarray | None  # BGR; None where it cannot be read
    caption: str = ""
    region: Region | None = None
    scene: Scene | None = None  # at full size
    orientation: int = 1


class Tiles(QObject):
    """A list of tiles that is made again whenever what it shows changes."""

    changed = Signal()

    def __init__(self, jobs: Jobs) -> None:
        super().__init__()
        self.tiles: list[Tile] = []
        self._queue = JobQueue(jobs)

    def request(self, make: Callable[[Job], Iterator[Tile]], one_by_one: bool) -> None:
        def collect(job: Job) -> None:
            tiles = []
            for tile in make(job):
                job.stop.check()
                tiles.append(tile)
                if one_by_one:
                    job.post(self._show, list(tiles))
            job.post(self._show, tiles)

        self._queue.request(collect, interrupt=one_by_one)

    def clear(self) -> None:
        self._queue.cancel()
        self._show([])

    def _show(self, tiles: list[Tile]) -> None:
        self.tiles = tiles
        self.changed.emit()


def contact_sheet(photos: list[tuple[TruthSource, Photo]], pipeline: Pipeline, memo: Memo, job: Job) -> Iterator[Tile]:
    """The pipeline runs at full size, as it would in use, and its edges are then reduced."""
    for slot, (truth, file) in enumerate(photos):
        try:
            exposure = memo.get(("photo", slot), (file, signature(file.origin)), file.read)
            photo, orientation = exposure.values, exposure.orientation
            ignore = truth.ignore_mask(shape_of(photo))
        except InputError as error:
            yield Tile(truth.image, None, str(error))
            continue
        on = memo.get(("detection", slot), Identity(photo), partial(Detection, exposure)).edges(pipeline) != 0
        layers = [layer("edges", pixels_of(on if ignore is None else on & ~ignore), shape_of(photo))]
        layers += [] if ignore is None else [layer("ignored", pixels_of(ignore), shape_of(photo), 0.35)]
        picture = displayable(photo, pipeline.for_white(exposure.white).detector.white_level)
        small = upright(reduced(picture, layers, SHEET_SIDE, 0.5), orientation)
        yield Tile(truth.image, small, truth.image, scene=Scene(picture, tuple(layers)), orientation=orientation)


def model_inputs(photo: Photo, model: OnnxModel, job: Job) -> Iterator[Tile]:
    """The model's map of one photo under each way to scale its input."""
    pixels, orientation = photo.oriented()
    for name, title in MODEL_INPUTS.items():
        picture = reduced(as_bytes(replace(model, input=name).apply(pixels)), [], SHEET_SIDE, 1)
        yield Tile(name, upright(picture, orientation), title)


def gallery(dataset: Dataset, result: RunResult | None, kind: str | None, palette: str, job: Job) -> Iterator[Tile]:
    """The largest regions of error in the whole data set."""
    if result is None or result.diagnosis is None:
        return
    found = [(image, region) for image, diagnosis in result.diagnosis.images.items() for region in diagnosis.regions]
    found = [(image, region) for image, region in found if kind in (None, region.kind)]
    yield from _crops(dataset, result, sorted(found, key=lambda item: -item[1].size)[:GALLERY_SIZE], palette, job)


def changes_gallery(
    dataset: Dataset, result: RunResult, other: RunResult, worse: bool, palette: str, job: Job
) -> Iterator[Tile]:
    """Crops where the run errs and the other does not, or the reverse. Each shows the run that errs."""
    changes = changes_between(dataset, result, other, job.batch())
    yield from _crops(dataset, result if worse else other, changes.worse if worse else changes.better, palette, job)


def _crops(
    dataset: Dataset, result: RunResult, regions: list[tuple[str, Region]], palette: str, job: Job
) -> Iterator[Tile]:
    job.wait_for_kernels()
    for image, region in regions:
        with suppress(InputError):  # a file that has changed since; the scores are about to follow it
            truth, photo_file = load_truth(dataset.truth[image]), dataset.photos.get(image)
            frame, _ = diagnose_task(dataset, result, image).judged(job.stop)
            layers = error_layers(frame, consensus_map(truth, result.protocol), len(truth.scored), palette)[1:]
            box = surroundings(region.box, truth.shape, 48)
            photo = displayable(photo_file.load(truth.shape)) if photo_file else None
            crop = compose(photo, layers, box, step=-(-max(box[2:]) // CROP_SIDE))
            yield Tile(image, crop, f"{region.kind} {region.size:.0f} px", region)


def box_gallery(
    evaluation: BoxEvaluation, result: BoxResult, pick: Callable[[], Picked], palette: str, job: Job
) -> Iterator[Tile]:
    found, objects = pick()
    for box in seen_boxes(result, (found[:GALLERY_SIZE], objects[:GALLERY_SIZE])):
        with suppress(InputError):
            crop = box_picture(evaluation, box.image, [box], CROP_SIDE, box.region.box, palette)
            yield Tile(box.image, crop, box.caption.partition(",")[0], box.region)
