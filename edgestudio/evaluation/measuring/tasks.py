"""Measuring one image, in pixels."""

from dataclasses import dataclass, replace
from typing import Any, ClassVar

import cv2
import numpy as np

from edgestudio.core.lines.blank import blankness
from edgestudio.core.lines.finding import find_lines
from edgestudio.core.lines.measuring import Measurement, measure_each
from edgestudio.core.lines.objects import LineObject, objects_of
from edgestudio.core.lines.sampling import grey_of
from edgestudio.core.maps import Shape, full_scale, mask_of, shape_of
from edgestudio.core.messages import InputError
from edgestudio.core.stop import Stop
from edgestudio.files.origins import Origin
from edgestudio.files.photos import Photo
from edgestudio.project.data.truth import TruthSource, load_truth
from edgestudio.project.runs.maps import MapSource, as_shipped
from edgestudio.project.work.drawing import Drawing
from edgestudio.project.work.importing import drawings_of

_KEPT_PRECISION = 0.1  # pixels by which the points that are kept may stray from the measured line
_SPECK = 5.0  # pixels; anything shorter in a mask is not a line


@dataclass(frozen=True, slots=True)
class MeasuredObject:
    sizes: Measurement
    packed: tuple[bytes, ...]  # compact, since the objects of thousands of images are held at once
    label: str | None = None

    @property
    def strokes(self) -> list[np.ndarray]:
        """The rows (x, y) of each stroke, the longest first."""
        return [np.frombuffer(stroke, "<f4").reshape(-1, 2) for stroke in self.packed]


@dataclass(frozen=True, slots=True)
class ImageObjects:
    objects: tuple[MeasuredObject, ...]  # the longest first
    lengths: tuple[float, float] | None = None  # the true total and the measured one, where there is ground truth
    findings: tuple[str, ...] = ()
    is_held_out: bool = False  # the measured total is that of a detector which the photo did not teach


@dataclass(frozen=True)
class PeakTask:
    """The highest value in a map, from 0 to 1."""

    result: ClassVar[Any] = float
    source: MapSource

    @property
    def origins(self) -> tuple[Origin, ...]:
        return self.source.origins

    def run(self, stop: Stop) -> float:
        values = self.source.load(None).values
        return float(values.max() / full_scale(values))


@dataclass(frozen=True)
class MeasureTask:
    result: ClassVar[Any] = ImageObjects
    truth: TruthSource
    photo: Photo | None

    @property
    def origins(self) -> tuple[Origin, ...]:
        return (*([self.photo.origin] if self.photo else []), *self.truth.origins)

    def run(self, stop: Stop) -> ImageObjects:
        raise NotImplementedError

    def load_photo(self) -> tuple[np.ndarray | None, Shape | None]:
        """Returns the photo in greys from 0 to 255, and the image's size if the photo or the ground truth tells it."""
        shape = self.truth.ignored.shape if self.truth.ignored else None
        if self.truth.files or self.truth.drawings:
            shape = load_truth(self.truth).shape
        if self.photo is None:
            return None, shape
        pixels = self.photo.load(shape)
        return grey_of(pixels) * np.float32(255 / full_scale(pixels)), shape_of(pixels)

    def region(self, shape: Shape, no_data: np.ndarray | None = None) -> np.ndarray | None:
        ignored = [mask for mask in (self.truth.ignore_mask(shape), no_data) if mask is not None]
        region = ~np.logical_or.reduce(ignored) if ignored else None
        if region is not None and not region.any():
            raise InputError(f"All of {self.truth.image} is ignored, or lies outside the region of interest.")
        return region

    def require_picture(self, photo: np.ndarray | None, region: np.ndarray | None, has_objects: bool) -> None:
        if photo is not None and (how := blankness(photo, region, has_objects)):
            where = "" if region is None else " where it is measured"
            raise InputError(f"The photo {self.truth.image} is {how}{where}, so there is no picture to inspect.")


@dataclass(frozen=True)
class MapTask(MeasureTask):
    source: MapSource
    threshold: float
    bridge: float
    min_length: float

    @property
    def origins(self) -> tuple[Origin, ...]:
        return (*self.source.origins, *super().origins)

    def run(self, stop: Stop) -> ImageObjects:
        photo, shape = self.load_photo()
        loaded = as_shipped(self.source).load(shape)
        region = self.region(shape_of(loaded.values), loaded.no_data)
        found = self._lines(loaded.values, photo, region)
        self.require_picture(photo, region, bool(found))
        objects = _measured(found, photo, stop)
        if not (self.truth.is_annotated and self.truth.is_finished) or not (maps := load_truth(self.truth).maps):
            return ImageObjects(tuple(objects), None, loaded.findings)
        # A detector would be flattered by a photo that taught it.
        if is_held_out := as_shipped(self.source) != self.source:
            found = self._lines(self.source.load(shape).values, photo, region)
        true_length = np.mean([_total(_middle_lines(mask, None, region)) for mask in maps])
        return ImageObjects(tuple(objects), (float(true_length), _total(found)), loaded.findings, is_held_out)

    def _lines(self, values: np.ndarray, photo: np.ndarray | None, region: np.ndarray | None) -> list[LineObject]:
        return find_lines(values, self.threshold, photo, bridge=self.bridge, min_length=self.min_length, region=region)


@dataclass(frozen=True)
class DrawingTask(MeasureTask):
    """What a person drew is taken as it is: no gap is closed, and no stroke is too short."""

    annotator: str

    def run(self, stop: Stop) -> ImageObjects:
        drawing = drawings_of(self.truth).get(self.annotator)
        if drawing is None or not drawing.is_ground_truth:
            raise InputError(f"The annotator has not drawn on {self.truth.image}, nor marked it as done.")
        photo, region = self.load_photo()[0], self.region(drawing.shape)
        if region is not None:
            pixels = drawing.pixel_array
            drawing = drawing.without_pixels(pixels[~region.ravel()[pixels]])
        edge_class = self.truth.edge_class
        labels = [edge_class.name] if edge_class else dict.fromkeys([None, *(each.label for each in drawing.strokes)])
        objects = [each for label in labels for each in _measured(_drawn(drawing, label, photo), photo, stop, label)]
        if not objects:
            self.require_picture(photo, region, has_objects=False)
        return ImageObjects(tuple(sorted(objects, key=lambda measured: -measured.sizes.length)))


def _drawn(drawing: Drawing, label: str | None, photo: np.ndarray | None) -> list[LineObject]:
    """The objects with that label. An area, and pixels that are in no stroke, count by their middle line."""
    strokes = [stroke for stroke in drawing.strokes if stroke.label == label]
    areas = replace(drawing, pixels="" if label else drawing.pixels, strokes=[each for each in strokes if each.filled])
    objects = objects_of([stroke.line for stroke in strokes if not stroke.filled], photo)
    return objects if areas.is_blank else objects + _middle_lines(mask_of(areas.pixel_array, areas.shape), photo, None)


def _middle_lines(mask: np.ndarray, photo: np.ndarray | None, region: np.ndarray | None) -> list[LineObject]:
    return find_lines(mask, 0.5, photo, bridge=0, min_length=_SPECK, region=region, pair_edges=False)


def _total(objects: list[LineObject]) -> float:
    return float(sum(found.length for found in objects))


def _measured(
    found: list[LineObject], photo: np.ndarray | None, stop: Stop, label: str | None = None
) -> list[MeasuredObject]:
    objects = []
    for line_object, sizes in zip(found, measure_each(found, photo), strict=True):
        stop.check()
        objects.append(MeasuredObject(sizes, tuple(map(_packed, line_object.strokes)), label))
    return objects


def _packed(stroke: np.ndarray) -> bytes:
    """OpenCV would take a line that ends on its first point for a ring, and drop that point."""
    points = stroke.astype("<f4")
    kept = cv2.approxPolyDP(points[:-1], _KEPT_PRECISION, False)[:, 0] if len(points) > 2 else points[:-1]
    return np.vstack((kept, points[-1:])).tobytes()
