"""A photo as the detectors and the canvas take it: grey or BGR, in 8 or 16 bits."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import cv2
import numpy as np

from edgestudio.core.maps import Shape, shape_of
from edgestudio.core.masks.framing import Framing, framed_labels
from edgestudio.core.messages import InputError, Remedy, size_text
from edgestudio.core.sampling import spread
from edgestudio.files.fingerprints import signature
from edgestudio.files.formats.decoded import Decoded
from edgestudio.files.formats.images import may_be_deep, read_image
from edgestudio.files.origins import Stored, file_of
from edgestudio.files.white import FULL_WHITE, brightest, in_16_bits, shared_white, white_in

SAMPLED = 9  # photos of a set, for its white level
_UNDERSHOOT = 0.1  # as a share of white


@dataclass(frozen=True, eq=False)
class Exposure:
    """A photo's values as its camera counted them, and the one that is white."""

    values: np.ndarray
    white: int
    orientation: int = 1  # the turn that would still make it upright

    @cached_property
    def pixels(self) -> np.ndarray:
        """The photo with white at the top of its 8 or 16 bits."""
        if self.values.dtype == np.uint8 or self.white == FULL_WHITE:
            return self.values
        return cv2.addWeighted(self.values, FULL_WHITE / self.white, self.values, 0, 0)


@dataclass(frozen=True)
class Photo:
    origin: Stored
    bands: tuple[int, ...] = ()  # red, green and blue, or one grey; counted from 1
    is_turned: bool = False  # its truth was drawn in a tool that shows it upright
    framing: Framing = "whole"
    whole_white: float = 0  # of the set's photos of whole numbers; see `with_shared_white`
    float_white: float = 0

    def load(self, shape: Shape | None = None) -> np.ndarray:
        return self.read(shape).pixels

    def oriented(self, shape: Shape | None = None) -> tuple[np.ndarray, int]:
        """The pixels, at the shape if one is given, and the turn that would still make them upright."""
        exposure = self.read(shape)
        return exposure.pixels, exposure.orientation

    def read(self, shape: Shape | None = None) -> Exposure:
        """A photo that is brighter than the set's white gets a white of its own, since it would go blank."""
        values, orientation = self.values(shape)
        if values.dtype == np.uint8:
            return Exposure(values, 255, orientation)
        white = max(white_in(values), self.float_white if values.dtype.kind == "f" else self.whole_white)
        if values.min() < 0 and brightest(-values) > _UNDERSHOOT * white:
            raise InputError(
                f"{self.origin} holds values from {values.min():g} to {values.max():g}, so its black is not 0. "
                "Save it without negative values."
            )
        return Exposure(*in_16_bits(values, white), orientation)

    def values(self, shape: Shape | None) -> tuple[np.ndarray, int]:
        """The chosen bands in their stored type, and the turn that would still make them upright."""
        decoded = read_image(self.origin)
        if self.framing != "whole" and shape_of(decoded.pixels) != shape:
            decoded = Decoded(framed_labels(decoded.pixels, self.framing), has_alpha=decoded.has_alpha)
        decoded = decoded.turned() if self.is_turned and shape is None else self._fitted(decoded, shape)
        if shape not in (None, shape_of(decoded.pixels)):
            raise InputError(
                f"{self.origin} is {size_text(decoded.pixels.shape)}, but the image's ground truth is "
                f"{size_text(shape or ())}. Make them alike."
            )
        pixels = _black_without_data(self._chosen_bands(decoded), decoded.no_data)
        return np.ascontiguousarray(pixels[..., ::-1] if pixels.ndim == 3 else pixels), decoded.orientation

    def _fitted(self, decoded: Decoded, shape: Shape | None) -> Decoded:
        if self.is_turned and shape_of((turned := decoded.turned()).pixels) == shape:
            return turned
        return decoded.fitted(shape)

    def _chosen_bands(self, decoded: Decoded) -> np.ndarray:
        pixels = np.atleast_3d(decoded.pixels)
        count = pixels.shape[2]
        if self.bands and max(self.bands) > count:
            raise InputError(
                f"{self.origin} has no band {max(self.bands)}: it has {count}.", Remedy("Choose others", "bands")
            )
        colours = count - decoded.has_alpha
        if not self.bands and colours not in (1, 3) and not decoded.is_rgb:
            raise InputError(
                f"{self.origin} has {count} bands. Choose one or three to show, counted from 1.",
                *([Remedy("Show bands 1, 2, 3", "bands", (1, 2, 3))] if count > 2 else []),
                Remedy("Show band 1", "bands", (1,)),
            )
        chosen = [band - 1 for band in self.bands] or list(range(1 if colours == 1 else 3))
        if len(chosen) == 1:
            return pixels[..., chosen[0]]
        return pixels if chosen == list(range(count)) else pixels[..., chosen]


def with_shared_white(photos: Mapping[str, Photo]) -> dict[str, Photo]:
    """The photos under one white level, so that a dark one stays darker than the rest."""
    sampled = spread([photos[image] for image in sorted(photos)], SAMPLED)
    found = list(filter(None, (_white_of(photo, signature(photo.origin)) for photo in sampled)))
    whole, floats = (shared_white([white for white, is_float in found if is_float == kind]) for kind in (False, True))
    if not found:
        return dict(photos)
    return {image: replace(photo, whole_white=whole, float_white=floats) for image, photo in photos.items()}


@lru_cache(maxsize=256)
def _white_of(photo: Photo, _signature: object) -> tuple[float, bool] | None:
    """The photo's own white and whether it holds floats, unless it has 8 bits."""
    try:
        values = photo.values(None)[0] if may_be_deep(file_of(photo.origin)) else None
    except InputError:  # reported when its pixels are needed
        return None
    return None if values is None or values.dtype == np.uint8 else (white_in(values), values.dtype.kind == "f")


def _black_without_data(pixels: np.ndarray, no_data: np.ndarray | None) -> np.ndarray:
    if pixels.dtype.kind == "f":
        pixels = np.nan_to_num(pixels.astype(np.float32), posinf=0, neginf=0)
    elif pixels.dtype not in (np.uint8, np.uint16):
        pixels = pixels.astype(np.int64)
    if no_data is not None and pixels.dtype != np.uint8:
        pixels = pixels.copy()
        pixels[no_data] = 0
    return pixels
