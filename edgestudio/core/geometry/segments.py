"""A set of pixels, cut at its junctions."""

import numpy as np

from edgestudio.core.geometry.lines import Position
from edgestudio.core.geometry.painting import nearest_place
from edgestudio.core.geometry.tracing import paths_of
from edgestudio.core.maps import Shape


class Segments:
    """A segment leaves out the junctions at its ends. `pixels` are sorted."""

    def __init__(self, pixels: np.ndarray, shape: Shape) -> None:
        self._pixels, self._shape = pixels, shape
        self._paths = paths_of(pixels, shape)
        self._owners = np.zeros(len(pixels), int)
        for number, path in enumerate(self._paths):
            self._owners[np.searchsorted(pixels, path)] = number

    def at(self, point: Position, reach: float) -> np.ndarray:
        place = nearest_place(self._pixels, point, reach, self._shape)
        if place is None:
            return self._pixels[:0]
        path = self._paths[self._owners[place]]
        own = np.setdiff1d(path, [end for end in (path[0], path[-1]) if self._goes_on(end, path)])
        return own if len(own) else np.unique(path)

    def _goes_on(self, end: int, path: np.ndarray) -> bool:
        width = self._shape[1]
        first, last = np.searchsorted(self._pixels, (end - width - 1, end + width + 2))
        near = np.setdiff1d(self._pixels[first:last], path)
        return bool(((np.abs(near % width - end % width) <= 1) & (np.abs(near // width - end // width) <= 1)).any())
