"""Who drew, and what. Pixels are packed small enough to live in the project file and on the undo stack."""

import base64
import zlib
from dataclasses import dataclass, replace

import numpy as np

from edgestudio.core.geometry.strokes import Position, brush_pixels, curve_pixels
from edgestudio.core.maps import Shape
from edgestudio.project.ids import RunKey


def pack(pixels: np.ndarray) -> str:
    """The gaps between the sorted pixel numbers, as little-endian uint32, deflated, in base 64."""
    gaps = np.diff(pixels, prepend=0).astype("<u4")
    return base64.b64encode(zlib.compress(gaps.tobytes())).decode() if len(pixels) else ""


def unpack(text: str) -> np.ndarray:
    return np.cumsum(np.frombuffer(zlib.decompress(base64.b64decode(text)) if text else b"", "<u4"), dtype=np.int64)


@dataclass(frozen=True)
class Annotator:
    name: str | None = None  # in place of the one that the files give
    colour: str | None = None
    hidden: bool = False
    scored: bool = True


@dataclass(frozen=True)
class Label:
    id: str
    name: str
    colour: str


@dataclass(frozen=True)
class Stroke:
    points: tuple[Position, ...]
    label: str | None = None  # an id
    width: int = 1


@dataclass(frozen=True)
class Adoption:
    """Pixels that were taken from a run instead of being drawn."""

    run: RunKey
    pixels: str


@dataclass(frozen=True)
class Drawing:
    shape: Shape
    pixels: str = ""
    adopted: tuple[Adoption, ...] = ()
    done: bool = False
    strokes: tuple[Stroke, ...] = ()

    @property
    def is_blank(self) -> bool:
        return not (self.pixels or self.strokes)

    @property
    def pixel_array(self) -> np.ndarray:
        drawn = unpack(self.pixels)
        for stroke in self.strokes:
            if stroke.width > 1:
                drawn = np.union1d(drawn, brush_pixels(stroke.points, stroke.width, self.shape))
            else:
                drawn = np.union1d(drawn, curve_pixels(stroke.points, self.shape))
        return drawn

    def with_pixels(self, added: np.ndarray, from_run: RunKey | None = None) -> "Drawing":
        drawn = self.pixel_array
        new = np.setdiff1d(added, drawn)
        adopted = {adoption.run: unpack(adoption.pixels) for adoption in self.adopted}
        if from_run is not None:
            adopted[from_run] = np.union1d(adopted.get(from_run, new), new)
        return self._holding(np.union1d(drawn, new), adopted)

    def without_pixels(self, removed: np.ndarray) -> "Drawing":
        adopted = {adoption.run: np.setdiff1d(unpack(adoption.pixels), removed) for adoption in self.adopted}
        return self._holding(np.setdiff1d(self.pixel_array, removed), adopted)

    def _holding(self, pixels: np.ndarray, adopted: dict[RunKey, np.ndarray]) -> "Drawing":
        adoptions = tuple(Adoption(run, pack(taken)) for run, taken in adopted.items() if len(taken))
        return replace(self, pixels=pack(pixels), adopted=adoptions, strokes=())
