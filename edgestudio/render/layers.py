"""What is drawn over a picture: layers of pixels, of paths and of boxes."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from edgestudio.core.maps import Shape
from edgestudio.core.metrics.regions import Box
from edgestudio.render.colours import LAYER_COLOURS, rgb


@dataclass(frozen=True, eq=False)
class PixelLayer:
    """Pixels of one colour, which make one entry of the legend."""

    name: str
    colour: str
    pixels: np.ndarray
    width: int  # of the image
    strength: np.ndarray | float = 1.0

    @cached_property
    def coordinates(self) -> tuple[np.ndarray, np.ndarray]:
        pixels = self.pixels.astype(np.uint32)
        ys = pixels // np.uint32(self.width)
        return ys, pixels - ys * np.uint32(self.width)

    @cached_property
    def words(self) -> np.ndarray:
        """Each pixel's RGBA bytes, as one little-endian word."""
        red, green, blue = rgb(self.colour)
        alpha = (np.asarray(self.strength) * 255).astype(np.uint32)
        return np.broadcast_to(alpha << 24 | np.uint32(red | green << 8 | blue << 16), self.pixels.shape)


def layer(name: str, pixels: np.ndarray, shape: Shape, strength: np.ndarray | float = 1.0) -> PixelLayer:
    return PixelLayer(name, LAYER_COLOURS[name], pixels, shape[1], strength)


@dataclass(frozen=True, eq=False)
class PathLayer:
    """Straight pieces between the centres of pixels, which stay thin at any zoom."""

    colour: str
    pieces: np.ndarray  # N × 2 ends × (x, y)
    least_scale: float = 0.0  # zoomed out further, it is not drawn
    width: float = 1.0  # pixels of the screen

    @staticmethod
    def along(colour: str, lines: Sequence[np.ndarray], width: float = 1.0) -> "PathLayer":
        pieces = [np.stack((line[:-1, :2], line[1:, :2]), axis=1) for line in lines]
        return PathLayer(colour, np.concatenate([np.empty((0, 2, 2)), *pieces]), width=width)


@dataclass(frozen=True)
class OutlineLayer:
    colour: str
    boxes: tuple[tuple[Box, str], ...]  # each with its caption
    margin: int = 5  # pixels of the screen


def dashed_layer(name: str, pixels: np.ndarray, shape: Shape) -> PixelLayer:
    """Dashes the pixels of a proposal, so that it is not mistaken for a drawing of any colour."""
    ys, xs = np.divmod(pixels, shape[1])
    dash = max(3, max(shape) // 300)
    return layer(name, pixels, shape, np.where((xs // dash + ys // dash) % 2, 0.35, 1.0))


@dataclass(frozen=True)
class BoxLayer:
    """The boxes of objects, with a caption on each. It is an entry of the legend."""

    name: str
    colour: str
    boxes: tuple[tuple[tuple[float, ...], str], ...]


@dataclass(frozen=True, eq=False)
class PointLayer:
    """Points that are drawn as handles, which keep their size at any zoom."""

    colour: str
    points: np.ndarray  # N × (x, y)


@dataclass(frozen=True)
class CaptionLayer:
    """Text near points of the image. Where there is no room for all, the first ones win."""

    captions: tuple[tuple[tuple[float, float], str, str], ...]  # the point, the text and its colour


ShapeLayer = PathLayer | OutlineLayer | PointLayer | CaptionLayer
