"""Pixels that the user drew, packed small enough to live in the project file and on the undo stack."""

import base64
import zlib
from dataclasses import dataclass, replace

import numpy as np

from edgestudio.core.maps import Shape


def pack(pixels: np.ndarray) -> str:
    """The gaps between the sorted pixel numbers, as little-endian uint32, deflated, in base 64."""
    gaps = np.diff(pixels, prepend=0).astype("<u4")
    return base64.b64encode(zlib.compress(gaps.tobytes())).decode() if len(pixels) else ""


def unpack(text: str) -> np.ndarray:
    return np.cumsum(np.frombuffer(zlib.decompress(base64.b64decode(text)) if text else b"", "<u4"), dtype=np.int64)


@dataclass(frozen=True)
class Adoption:
    """Pixels that were taken from a run instead of being drawn."""

    run: str
    pixels: str


@dataclass(frozen=True)
class Drawing:
    shape: Shape
    pixels: str = ""
    adopted: tuple[Adoption, ...] = ()
    done: bool = False

    @property
    def pixel_array(self) -> np.ndarray:
        return unpack(self.pixels)

    def with_pixels(self, added: np.ndarray, from_run: str | None = None) -> "Drawing":
        drawn = self.pixel_array
        new = np.setdiff1d(added, drawn)
        adopted = {adoption.run: unpack(adoption.pixels) for adoption in self.adopted}
        if from_run is not None:
            adopted[from_run] = np.union1d(adopted.get(from_run, new), new)
        return self._holding(np.union1d(drawn, new), adopted)

    def without_pixels(self, removed: np.ndarray) -> "Drawing":
        adopted = {adoption.run: np.setdiff1d(unpack(adoption.pixels), removed) for adoption in self.adopted}
        return self._holding(np.setdiff1d(self.pixel_array, removed), adopted)

    def _holding(self, pixels: np.ndarray, adopted: dict[str, np.ndarray]) -> "Drawing":
        adoptions = tuple(Adoption(run, pack(taken)) for run, taken in adopted.items() if len(taken))
        return replace(self, pixels=pack(pixels), adopted=adoptions)
