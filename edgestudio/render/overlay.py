"""Coloured pixels over a picture. The window and the reports paint with the same code."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from edgestudio.core.edges.sweep import Frame
from edgestudio.core.maps import Shape, as_bytes, mask_of, within
from edgestudio.core.metrics.error_kinds import Errors
from edgestudio.core.metrics.regions import Box
from edgestudio.render.colours import LAYER_COLOURS, OVERLAY_PALETTES, rgb

DIMMED = 0.5  # the photo's brightness under an overlay
_WEAKEST = 0.22


@dataclass(frozen=True, eq=False)
class PixelLayer:
    """One entry of the legend."""

    name: str
    colour: str
    pixels: np.ndarray
    width: int  # of the image
    strength: np.ndarray | float = 1.0

    @cached_property
    def places(self) -> tuple[np.ndarray, np.ndarray]:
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


def vote_strength(votes: np.ndarray, annotators: int) -> np.ndarray:
    return _WEAKEST + (1 - _WEAKEST) * votes / annotators


def error_layers(
    frame: Frame, votes: np.ndarray, annotators: int, palette: str, only: Errors | None = None
) -> list[PixelLayer]:
    """Hits first, so that errors win where pixels share a place. `votes` weakens what few annotators drew."""
    colours, width = OVERLAY_PALETTES[palette], frame.shape[1]
    predicted, truth = frame.judgements[0].predicted, np.concatenate([one.truth for one in frame.judgements])
    found = np.concatenate([one.mates >= 0 for one in frame.judgements])
    refusals = np.sum([~one.hit for one in frame.judgements], axis=0)
    shown = refusals > 0 if only is None else mask_of(only.false, frame.shape).ravel()[predicted]
    missed = truth[~found] if only is None else only.missed
    return [
        layer("matched truth", truth[found], frame.shape, 0.55),
        PixelLayer("hit", colours["hit"], predicted[refusals == 0], width, 1.0 if only is None else 0.3),
        PixelLayer("missed", colours["missed"], missed, width, vote_strength(votes.ravel()[missed], annotators)),
        PixelLayer(
            "false", colours["false"], predicted[shown], width, vote_strength(refusals[shown], len(frame.judgements))
        ),
    ]


def difference_layers(own: Frame, other: Frame) -> list[PixelLayer]:
    """What only one run got right: truth that it alone found, and false edges that the other alone drew."""

    def only_right(right: Frame, wrong: Frame) -> np.ndarray:
        parts = []
        for good, bad in zip(right.judgements, wrong.judgements, strict=True):
            false = bad.predicted[~bad.hit]
            shared = within(false, mask_of(good.predicted[~good.hit], right.shape), right.radius)
            parts += [good.truth[(good.mates >= 0) & (bad.mates < 0)], false[~shared]]
        return np.concatenate(parts)

    return [
        layer("only the other", only_right(other, own), own.shape),
        layer("only this run", only_right(own, other), own.shape),
    ]


def paint(layers: Sequence[PixelLayer], box: Box, step: int = 1) -> np.ndarray:
    """The box as RGBA, one pixel for `step` × `step`. Every mark keeps a pixel, so that thin lines never vanish."""
    left, top, width, height = map(np.uint32, box)
    columns = -(-box[2] // step)
    words = np.zeros((-(-box[3] // step), columns), "<u4")
    for one in layers:
        ys, xs = one.places[0] - top, one.places[1] - left  # those before the box wrap around, to beyond it
        inside = (ys < height) & (xs < width)
        targets = ys // np.uint32(step) * np.uint32(columns) + xs // np.uint32(step)
        if inside.all():
            words.ravel()[targets] = one.words
        else:
            words.ravel()[targets[inside]] = one.words[inside]
    return words.view(np.uint8).reshape(*words.shape, 4)


def brightness_under(layers: Sequence[PixelLayer], opacity: float, dimmed: float) -> float:
    """The picture is dimmed so that layers stand out, and comes back as they fade."""
    return 1 - (1 - dimmed) * opacity if layers else 1


def displayable(image: np.ndarray) -> np.ndarray:
    """8-bit BGR or grey. A 16-bit photo is stretched to its maximum, since few cameras fill the range."""
    if image.dtype == np.uint16:
        return cv2.convertScaleAbs(image, alpha=255 / max(int(image.max()), 1))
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
        crop = cv2.resize(
            base[top : top + height, left : left + width], picture.shape[1::-1], interpolation=cv2.INTER_AREA
        )
        picture[:] = np.atleast_3d(cv2.convertScaleAbs(crop, alpha=brightness))
    marked = overlay[..., 3] > 0
    alpha = overlay[marked][:, 3:] * (opacity / 255)
    picture[marked] = np.rint(overlay[marked][:, 2::-1] * alpha + picture[marked] * (1 - alpha))
    return picture
