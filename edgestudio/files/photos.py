"""A photo as the detectors and the canvas take it: grey or BGR, in 8 or 16 bits."""

from dataclasses import dataclass

import numpy as np

from edgestudio.core.maps import Shape, shape_of
from edgestudio.core.masks.framing import Framing, framed_labels
from edgestudio.core.messages import InputError, Remedy, size_text
from edgestudio.files.formats.decoded import Decoded
from edgestudio.files.formats.images import read_image
from edgestudio.files.origins import Stored


@dataclass(frozen=True)
class Photo:
    origin: Stored
    bands: tuple[int, ...] = ()  # red, green and blue, or one grey; counted from 1
    is_turned: bool = False  # its truth was drawn in a tool that shows it upright
    framing: Framing = "whole"

    def load(self, shape: Shape | None = None) -> np.ndarray:
        return self.oriented(shape)[0]

    def oriented(self, shape: Shape | None = None) -> tuple[np.ndarray, int]:
        """The pixels, at the shape if one is given, and the turn that would still make them upright."""
        decoded = read_image(self.origin)
        if self.framing != "whole" and shape_of(decoded.pixels) != shape:
            decoded = Decoded(framed_labels(decoded.pixels, self.framing), has_alpha=decoded.has_alpha)
        decoded = decoded.turned() if self.is_turned and shape is None else self._fitted(decoded, shape)
        if shape not in (None, shape_of(decoded.pixels)):
            raise InputError(
                f"{self.origin} is {size_text(decoded.pixels.shape)}, but the image's truth is "
                f"{size_text(shape or ())}. Make them alike."
            )
        pixels = self._whole_numbers(self._chosen_bands(decoded), decoded.no_data)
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

    def _whole_numbers(self, pixels: np.ndarray, no_data: np.ndarray | None) -> np.ndarray:
        if pixels.dtype in (np.uint8, np.uint16):
            return pixels
        values = np.nan_to_num(pixels.astype(np.float32))
        if no_data is not None:
            values[no_data] = 0
        lowest, highest = float(values.min()), float(values.max())
        if lowest < 0 or highest > 65535:
            raise InputError(f"{self.origin} holds values from {lowest:g} to {highest:g}. Save it with 8 or 16 bits.")
        gain = 1 if pixels.dtype.kind != "f" or highest > 255 else 257 if highest > 1 else 65535
        return np.rint(values * gain).astype(np.uint16)
