"""One image for print: its photo, its truth, and each run's map or errors, whole or in part."""

from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from edgestudio.core.edges.sweep import prepare
from edgestudio.core.edges.thinning import thin
from edgestudio.core.maps import Shape, as_unit, shape_of
from edgestudio.core.memo import Memo
from edgestudio.core.metrics.regions import Box
from edgestudio.core.orientation import upright
from edgestudio.core.stop import Stop
from edgestudio.detectors.operations import planes
from edgestudio.evaluation.edges.evaluation import EdgeEvaluation
from edgestudio.evaluation.edges.inspection import consensus_map, inspect_run
from edgestudio.evaluation.edges.results import RunResult
from edgestudio.project.data.truth import load_truth
from edgestudio.render.colours import class_colour
from edgestudio.render.errors import error_layers, vote_strength
from edgestudio.render.layers import PixelLayer
from edgestudio.render.overlay import compose, displayable

ERROR_LEGEND = (
    "Black pixels are true positives, orange ones false positives and blue ones false negatives. What fewer "
    "annotators drew is fainter."
)
_ON_PAPER = {"hit": "#111111", "false": "#f06400", "missed": "#0a7cff"}
_WEAKEST = 0.45  # anything fainter is lost in print
_FAINTEST_CLASS = 0.2  # anything fainter would paint over the other classes
_LEAST_SIDE, _THICKENED_FROM = 240, 260  # pixels of a picture's longer side


@dataclass(frozen=True, eq=False)
class Picture:
    caption: str
    pixels: np.ndarray  # BGR

    def jpeg(self) -> bytes:
        """Full chroma resolution keeps the colour of a one-pixel line."""
        sampling = cv2.IMWRITE_JPEG_SAMPLING_FACTOR, cv2.IMWRITE_JPEG_SAMPLING_FACTOR_444
        return cv2.imencode(".jpg", self.pixels, [cv2.IMWRITE_JPEG_QUALITY, 93, *sampling])[1].tobytes()


class ImagePictures:
    """Makes the pictures of one image. A run is read and matched only when its picture is asked for."""

    def __init__(self, evaluation: EdgeEvaluation, image: str, stop: Stop) -> None:
        self.image, self.stop, self._evaluation = image, stop, evaluation
        source, photo = evaluation.dataset.truth[image], evaluation.dataset.photos.get(image)
        self._truth = load_truth(source) if source.is_annotated else None
        pixels, self.orientation = photo.oriented(self._truth.shape if self._truth else None) if photo else (None, 1)
        self.photo = None if pixels is None else displayable(pixels)
        self.shape = self._truth.shape if self._truth else (1, 1) if pixels is None else shape_of(pixels)
        self._memo = Memo()

    def pixels(self, shows: str, result: RunResult | None, longest: int, box: Box | None = None) -> np.ndarray:
        """Draws an upright BGR picture with no side over `longest`. A run is cut at its ODS threshold."""
        box = inside(box, self.shape) if box else (0, 0, self.shape[1], self.shape[0])
        step = -(-max(box[2:]) // longest)
        if shows == "photo" and self.photo is not None:
            base = self.photo
        else:
            base = self._pale if shows == "errors" else self._white
        parts = self._evaluation.parts if shows != "photo" else []
        layers = [layer for part in parts for layer in self._layers(part, shows, result and part.named(result.name))]
        layers.sort(key=lambda layer: layer.name != "hit")
        if (shows == "errors" or self._evaluation.classes) and max(box[2:]) // step > _THICKENED_FROM:
            layers = [layer if layer.name == "hit" else _thickened(layer, step) for layer in layers]
        return upright(compose(base, layers, box, 1, step=step), self.orientation)

    def _layers(self, part: EdgeEvaluation, shows: str, result: RunResult | None) -> list[PixelLayer]:
        """Makes the layers of one class in the class's colour, or in black where there are no classes."""
        colour = class_colour(part.edge_class.id) if part.edge_class else "#000000"
        truth = load_truth(part.dataset.truth[self.image]) if self._truth else None
        votes = consensus_map(truth, part.protocol) if truth and shows in ("truth", "errors") else None
        if shows == "truth" and truth and votes is not None:
            return [_ink(vote_strength(votes, max(len(truth.scored), 1)) * (votes > 0), colour)]
        if result is None or self.image not in result.run.maps:
            return []
        source, protocol = result.run.maps[self.image], result.protocol
        if shows == "errors" and truth and votes is not None:
            seen = self._memo.get("run", (result.name, colour), lambda: inspect_run(source, truth, protocol, self.stop))
            if not seen.sweep:
                return []
            layers = error_layers(seen.sweep.frame(result.best_index), votes, len(truth.scored), "safe")[1:]
            return [
                replace(layer, colour=_ON_PAPER[layer.name], strength=np.maximum(layer.strength, _WEAKEST))
                for layer in layers
            ]
        values = source.load(self.shape).values
        values = as_unit(values if shows == "raw" else prepare(values, protocol))
        if shows not in ("raw", "prepared"):
            values = values >= protocol.grid[result.best_index]
            values = thin(values) if protocol.thin else values
        return [_ink(values * (values > _FAINTEST_CLASS) if part.edge_class else values, colour)]

    @cached_property
    def _white(self) -> np.ndarray:
        return np.full(self.shape, 255, np.uint8)

    @cached_property
    def _pale(self) -> np.ndarray:
        """The photo in light greys. On paper, its colours and shadows would hide what is drawn over it."""
        if self.photo is None:
            return self._white
        return cv2.convertScaleAbs(planes(self.photo, "grey", "auto"), alpha=0.33, beta=171)


def enlarged(pixels: np.ndarray) -> np.ndarray:
    """The pixels of a small picture become squares, where a viewer would blur them."""
    times = -(-_LEAST_SIDE // max(pixels.shape[:2]))
    return pixels.repeat(times, 0).repeat(times, 1)


def inside(box: Box, shape: Shape) -> Box:
    left, top = min(max(box[0], 0), shape[1] - 1), min(max(box[1], 0), shape[0] - 1)
    return left, top, max(min(box[2], shape[1] - left), 1), max(min(box[3], shape[0] - top), 1)


def _ink(strengths: np.ndarray, colour: str) -> PixelLayer:
    """Makes a layer with the strongest pixels last, so that they win where a picture is reduced."""
    pixels = np.flatnonzero(strengths)
    pixels = pixels[np.argsort(strengths.ravel()[pixels], kind="stable")]
    return PixelLayer("ink", colour, pixels, strengths.shape[1], strengths.ravel()[pixels])


def _thickened(layer: PixelLayer, step: int) -> PixelLayer:
    right = np.where(layer.pixels % layer.width + step < layer.width, step, 0)
    pixels = [layer.pixels + across + down for across in (0, right) for down in (0, step * layer.width)]
    strength = np.tile(np.broadcast_to(layer.strength, layer.pixels.shape), 4)
    return replace(layer, pixels=np.concatenate(pixels), strength=strength)
