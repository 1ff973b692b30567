"""Coloured pixels over a picture, and the picture's tone. The window and the reports paint with the same code."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from edgestudio.core.maps import as_bytes, shape_of
from edgestudio.core.metrics.regions import Box
from edgestudio.detectors.operations import white_of
from edgestudio.render.layers import PixelLayer

DIMMED = 0.5  # the photo's brightness under an overlay


def paint(layers: Sequence[PixelLayer], box: Box, step: int = 1) -> np.ndarray:
    """The box as RGBA, one pixel for `step` × `step`. Every mark keeps a pixel, so that thin lines never vanish."""
    left, top, width, height = map(np.uint32, box)
    columns = -(-box[2] // step)
    words = np.zeros((-(-box[3] // step), columns), "<u4")
    for layer in layers:
        ys, xs = layer.coordinates[0] - top, layer.coordinates[1] - left  # pixels before the box wrap to beyond it
        inside = (ys < height) & (xs < width)
        targets = ys // np.uint32(step) * np.uint32(columns) + xs // np.uint32(step)
        if inside.all():
            words.ravel()[targets] = layer.words
        else:
            words.ravel()[targets[inside]] = layer.words[inside]
    return words.view(np.uint8).reshape(*words.shape, 4)


def brightness_under(layers: Sequence[PixelLayer], opacity: float, dimmed: float) -> float:
    """The picture is dimmed so that layers stand out, and comes back as they fade."""
    return 1 - (1 - dimmed) * opacity if layers else 1


def displayable(image: np.ndarray, white: int | str = "auto") -> np.ndarray:
    """Converts to 8-bit BGR or grey."""
    if image.dtype == np.uint16:
        return cv2.convertScaleAbs(image, alpha=255 / white_of(image, white))
    return as_bytes(image)


def compose(
    base: np.ndarray | None,
    layers: Sequence[PixelLayer],
    box: Box,
    brightness: float = DIMMED,
    opacity: float = 1,
    step: int = 1,
) -> np.ndarray:
    """The box of an 8-bit picture with the layers on it, as BGR."""
    left, top, width, height = box
    overlay = paint(layers, box, step)
    picture = np.zeros((*overlay.shape[:2], 3), np.uint8)
    if base is not None:
        crop = base[top : top + height, left : left + width]
        crop = cv2.resize(crop, picture.shape[1::-1], interpolation=cv2.INTER_AREA)
        picture[:] = np.atleast_3d(cv2.convertScaleAbs(crop, alpha=brightness))
    marked = overlay[..., 3] > 0
    alpha = overlay[marked][:, 3:] * (opacity / 255)
    picture[marked] = np.rint(overlay[marked][:, 2::-1] * alpha + picture[marked] * (1 - alpha))
    return picture


def reduced(picture: np.ndarray, layers: list[PixelLayer], side: int, brightness: float) -> np.ndarray:
    """The whole picture, with no side longer than `side`."""
    height, width = shape_of(picture)
    return compose(picture, layers, (0, 0, width, height), brightness, step=-(-max(height, width) // side))


@dataclass(frozen=True)
class Tone:
    brightness: float = 0.0  # added, as a share of white
    contrast: float = 1.0  # about middle grey
    gamma: float = 1.0

    def apply(self, picture: np.ndarray) -> np.ndarray:
        if self == Tone():
            return picture
        values = (np.linspace(0, 1, 256) - 0.5) * self.contrast + 0.5 + self.brightness
        return cv2.LUT(picture, as_bytes(values.clip(0, 1) ** (1 / self.gamma)))
