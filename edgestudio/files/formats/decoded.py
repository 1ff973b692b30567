"""What every reader of pictures gives."""

from dataclasses import dataclass, replace

import numpy as np

from edgestudio.core.maps import Shape, shape_of
from edgestudio.core.orientation import upright


@dataclass(frozen=True)
class Decoded:
    pixels: np.ndarray  # H×W, or H×W×bands in the file's own order, such as RGB
    lossy: bool = False
    has_alpha: bool = False  # as its last band
    is_rgb: bool = False  # the file says that its first three bands are, whatever follows them
    labels: np.ndarray | None = None  # the stored numbers, where `pixels` are their colours or are stretched
    no_data: np.ndarray | None = None
    orientation: int = 1  # EXIF's

    @property
    def numbers(self) -> np.ndarray:
        return self.pixels if self.labels is None else self.labels

    def turned(self) -> "Decoded":
        """The picture turned upright, as viewers show it."""

        def turn(plane: np.ndarray | None) -> np.ndarray | None:
            return None if plane is None else upright(plane, self.orientation)

        pixels = upright(self.pixels, self.orientation)
        return replace(self, pixels=pixels, labels=turn(self.labels), no_data=turn(self.no_data), orientation=1)

    def fitted(self, shape: Shape | None) -> "Decoded":
        """The picture in its stored order, or turned upright if only then it has the shape."""
        if shape is None or self.orientation == 1 or shape_of(self.pixels) == shape:
            return self
        turned = self.turned()
        return turned if shape_of(turned.pixels) == shape else self


def stretched(values: np.ndarray, white: int) -> np.ndarray:
    """Scales values from the file's own white level to that of an 8-bit or 16-bit type."""
    dtype = np.uint8 if white <= 255 else np.uint16
    return np.rint(np.minimum(values, white) * (np.iinfo(dtype).max / white)).astype(dtype)


def has_number(decoded: Decoded, number: int) -> np.ndarray:
    numbers = decoded.numbers
    if numbers.ndim == 3:
        return (numbers[..., : numbers.shape[2] - decoded.has_alpha] == number).all(axis=2)
    return np.ascontiguousarray(numbers == number)


def has_label(decoded: Decoded, label: int) -> np.ndarray:
    """A grey file of few bits holds 1 and shows 255, and people name either."""
    if label == 255 and decoded.labels is not None and decoded.pixels.ndim == 2 and decoded.labels.max() < 16:
        return decoded.pixels == label
    return has_number(decoded, label)
