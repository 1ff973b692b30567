"""For a validation loop: scores that grow image by image, and a picture for the logger."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from edgestudio.api.result import Result
from edgestudio.api.wording import Keywords
from edgestudio.core.edges.sweep import prepare, sweep
from edgestudio.core.maps import Shape, shape_of
from edgestudio.core.messages import ALL_ANSWERED, InputError, size_text
from edgestudio.core.metrics.calibration import curve_flags
from edgestudio.core.options import options_of
from edgestudio.core.protocol import Protocol, preset
from edgestudio.evaluation.edges.aggregation import aggregate
from edgestudio.evaluation.edges.inspection import consensus_map
from edgestudio.evaluation.edges.stream import Stream, read_planes
from edgestudio.files.arrays import annotator_planes, is_one_picture, picture_array
from edgestudio.files.origins import NamedArray
from edgestudio.files.predictions import read_prediction
from edgestudio.files.white import white_in
from edgestudio.project.answers import given_answers, with_answers
from edgestudio.project.data.truth import Truth
from edgestudio.project.model import Project
from edgestudio.project.options import DataSpec, MapOptions
from edgestudio.render.errors import error_layers
from edgestudio.render.overlay import compose, displayable

_READING = {"gt_void", "gt_level", "thin_gt", "polarity", "pred_range", "as_is"}
_WORDING = Keywords({*options_of(Protocol), "protocol", *_READING})


class Evaluator:
    """Scores maps one at a time, as in a validation loop. After the first few, it keeps only their counts.

    It decides their range, polarity and NMS as `evaluate` does, on its first maps that are not blank. `settings` are
    the protocol's, and `gt_void`, `gt_level`, `thin_gt`, `polarity`, `pred_range` and `as_is`, as in `evaluate`.
    """

    def __init__(self, protocol: str | None = None, **settings: Any) -> None:
        asked = preset(protocol or "bsds").with_settings(**{key: settings[key] for key in settings.keys() - _READING})
        if asked.benchmark:
            raise InputError(f"The protocol {protocol} has classes, and reads its data set's files. Use `evaluate`.")
        project = Project(DataSpec().with_options(settings), protocol=asked)
        answered = given_answers(settings | {"protocol": protocol})
        self._settings = with_answers(project, answered), MapOptions().with_options(settings)
        self.reset()

    def reset(self) -> None:
        """Forgets every image, for the next epoch."""
        self._stream = Stream(*self._settings)

    @property
    def protocol(self) -> Protocol:
        """The protocol in use, with the NMS that the maps so far have called for."""
        return self._stream.protocol

    @_WORDING.in_errors()
    def update(
        self, probabilities: ArrayLike, annotators: ArrayLike, *, ignore: ArrayLike | None = None, image: object = None
    ) -> None:
        """Adds one H×W map, with truth of H×W or A×H×W in which any value but 0 is an edge.

        An `image` that was given before takes the new map in place of the old.
        """
        self._stream.add(_name(image), *_checked(probabilities, annotators, ignore))

    @_WORDING.in_errors()
    def compute(self) -> Result:
        """The scores of all images so far. Those without an id are numbered from 0."""
        by_image, protocol = self._stream.counts(), self.protocol
        if not by_image:
            raise InputError("There is nothing to score yet. Call update first.")
        images = {image: scored.counts.astype(np.int64) for image, scored in by_image.items()}
        notes = tuple(note.worded(_WORDING) for note in self._stream.notes())
        totals, scores = aggregate(by_image, list(by_image), protocol, self._stream.is_binary)
        worded_flags = tuple(note.worded(_WORDING) for note in curve_flags(totals, scores, protocol))
        return Result(scores, protocol, protocol.grid, images, notes, curve_flags=worded_flags)

    @_WORDING.in_errors()
    def update_batch(self, maps: Any, truths: Any, *, images: Any = None, ignore: Any = None) -> None:
        """Maps are N×H×W or N×1×H×W; truth is N×H×W, N×A×H×W or a list. A batch with a bad image adds nothing."""
        if isinstance(images, str):
            images = [images]
        images, ignore = ([None] * len(maps) if side is None else side for side in (images, ignore))
        for name, side in (("truths", truths), ("images", images), ("ignore", ignore)):
            if len(side) != len(maps):
                raise InputError(f"There are {len(maps)} maps, but {name} has {len(side)}. Give one for each edge map.")
        checked = [_checked(*sample) for sample in zip(maps, truths, ignore, strict=True)]
        stream = self._stream.copy()
        for image, arrays in zip(images, checked, strict=True):
            stream.add(_name(image), *arrays)
        self._stream = stream

    @_WORDING.in_errors()
    def merge(self, other: "Evaluator") -> None:
        """Takes in the images of another, as from another process. One that both know by `image=` counts once."""
        if other._settings != self._settings:
            raise InputError("The two evaluators have different settings, so their counts cannot be added.")
        self._stream = self._stream.merged(other._stream)

    def __repr__(self) -> str:
        return f"Evaluator({self._settings[0].protocol.name!r}, nms={self.protocol.nms!r}, images={len(self._stream)})"


def overlay(
    probabilities: ArrayLike,
    annotators: ArrayLike,
    threshold: float,
    photo: ArrayLike | None = None,
    *,
    protocol: str = "bsds",
    ignore: ArrayLike | None = None,
    **settings: Any,
) -> np.ndarray:
    """Draws true positives in white, false positives in orange and false negatives in blue, as H×W×3 RGB bytes.

    The photo is grey or RGB, with its colours first or last. NMS and `settings` are those of an `Evaluator`.
    """
    if not 0 < threshold <= 1:
        raise InputError(f"A threshold of {threshold:g} is out of range. Give a number above 0, up to 1.")
    edge_map, planes, ignored = _checked(probabilities, annotators, ignore)
    meter = Evaluator(protocol, **settings | {"as_is": ALL_ANSWERED})  # a picture is no score
    meter.update(edge_map, planes)
    settled, edge_map = meter.protocol, meter._stream.read(edge_map)
    maps, ignored, _ = read_planes(planes, ignored, meter._settings[0].data)
    edges = {str(number): annotator for number, annotator in enumerate(maps)}
    truth = Truth(shape_of(edge_map), edges, tuple(edges), ignored, ())
    at = np.array([float(threshold)])
    frame = sweep(prepare(edge_map, settled), truth.maps, settled, thresholds=at, ignore=ignored).frame(0)
    layers = error_layers(frame, consensus_map(truth, settled), len(planes), "safe")[1:]
    base = None if photo is None else _picture(photo, truth.shape)
    return np.ascontiguousarray(compose(base, layers, (0, 0, truth.shape[1], truth.shape[0]))[..., ::-1])


def _picture(photo: ArrayLike, shape: Shape) -> np.ndarray:
    """The photo as 8-bit BGR or grey. Floats beyond [0, 1], as after a network's normalisation, are stretched."""
    pixels = picture_array("photo", photo)
    if pixels.ndim == 3 and pixels.shape[:2] != shape:
        pixels = np.moveaxis(pixels, 0, 2)
    if pixels.shape[:2] != shape or pixels.shape[2:] not in ((), (3,), (4,)):
        raise InputError(f"photo has the shape {np.shape(photo)}. Give H×W or H×W×3, of {size_text(shape)} pixels.")
    if pixels.dtype not in (np.uint8, np.uint16) and not 0 <= pixels.min() <= pixels.max() <= 1:
        pixels = (pixels - pixels.min()) / max(np.ptp(pixels), 1e-12)
    pixels = np.ascontiguousarray(pixels[..., 2::-1] if pixels.ndim == 3 else pixels)
    return displayable(pixels, int(white_in(pixels)) if pixels.dtype == np.uint16 else "auto")


def _name(image: Any) -> str | None:
    """An image's id as text. A data loader gives numeric ids as tensors."""
    return None if image is None else str(image.item() if hasattr(image, "item") else image)


def _checked(
    probabilities: ArrayLike, annotators: ArrayLike, ignore: ArrayLike | None
) -> tuple[np.ndarray, np.ndarray, np.ndarray | None]:
    edge_map, truth = _probabilities(probabilities), annotator_planes("annotators", annotators)
    ignored = None if ignore is None else np.ascontiguousarray(annotator_planes("ignore", ignore).any(axis=0))
    for name, plane in (("annotators", truth[0]), ("ignore", ignored)):
        if plane is not None and plane.shape != edge_map.shape:
            raise InputError(f"probabilities is {size_text(edge_map.shape)}, but {name} is {size_text(plane.shape)}.")
    return edge_map, truth, ignored


def _probabilities(values: ArrayLike) -> np.ndarray:
    edge_map = picture_array("probabilities", values)
    if edge_map.ndim == 3 and edge_map.shape[2] > 2 and is_one_picture(edge_map):
        edge_map = read_prediction(NamedArray("probabilities", edge_map)).values
    if edge_map.ndim != 2:
        raise InputError(f"probabilities has the shape {edge_map.shape}. Give one H×W map at a time.")
    if not np.isfinite(edge_map).all():
        raise InputError("probabilities holds NaN or infinite values. Check the model's output.")
    if edge_map.dtype in (np.uint8, np.uint16):
        return np.ascontiguousarray(edge_map)
    return np.ascontiguousarray(edge_map, np.float32 if edge_map.dtype == np.float32 else np.float64)
