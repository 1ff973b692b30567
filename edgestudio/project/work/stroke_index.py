"""Finds the strokes of a drawing by where they lie. Pixels that belong to no stroke are traced first."""

from functools import cached_property, lru_cache

import numpy as np

from edgestudio.core.geometry.lines import Position, chains_of, pixels_along
from edgestudio.core.geometry.painting import nearest_index
from edgestudio.core.geometry.tracing import Segments
from edgestudio.core.metrics.regions import Box
from edgestudio.project.work.drawing import Drawing
from edgestudio.project.work.strokes import NO_PIXELS, Stroke


class StrokeIndex:
    def __init__(self, drawing: Drawing) -> None:
        self.drawing, self.shape = drawing.traced(), drawing.shape
        self.strokes = tuple(self.drawing.strokes)
        self._known = set(self.strokes)
        self._centres = self._owners = NO_PIXELS
        if self.strokes:
            chains, owners = chains_of([stroke.line for stroke in self.strokes])
            centres = pixels_along(chains, self.shape)
            order = np.argsort(centres, kind="stable")
            self._centres, self._owners = centres[order], owners[order]
        self._areas = {stroke: stroke.pixels(self.shape) for stroke in self.strokes if not stroke.is_thin}

    def __contains__(self, stroke: Stroke) -> bool:
        return stroke in self._known

    def at(self, spot: Position, reach: float) -> Stroke | None:
        if (index := nearest_index(self._centres, spot, reach, self.shape)) is not None:
            return self.strokes[self._owners[index]]
        for stroke, pixels in self._areas.items():
            if nearest_index(pixels, spot, 0, self.shape) is not None:
                return stroke
        return None

    def touching(self, box: Box) -> list[Stroke]:
        return [self.strokes[owner] for owner in np.unique(self._owners[in_box(self._centres, box, self.shape[1])])]

    def crossed_by(self, pixels: np.ndarray) -> list[Stroke]:
        owners = np.unique(self._owners[np.isin(self._centres, pixels)])
        areas = [stroke for stroke, area in self._areas.items() if np.isin(area, pixels).any()]
        return [*(self.strokes[owner] for owner in owners), *areas]

    def segment_at(self, spot: Position, reach: float) -> np.ndarray:
        """The pixels of a thin line as far as its junctions, whatever strokes it is made of; or a whole wide stroke."""
        stroke = self.at(spot, reach)
        return self._areas[stroke] if stroke and not stroke.is_thin else self._segments.at(spot, reach)

    @cached_property
    def _ends(self) -> np.ndarray:
        ends = [end for stroke in self.strokes if not stroke.filled for end in (stroke.points[0], stroke.points[-1])]
        return np.unique(pixels_along(np.array(ends, np.int64).reshape(-1, 2), self.shape))

    @cached_property
    def _segments(self) -> Segments:
        is_thin = np.array([stroke.is_thin for stroke in self.strokes], bool)
        return Segments(np.unique(self._centres[is_thin[self._owners]]), self.shape)

    def without(self, removed: np.ndarray) -> Drawing:
        """The drawing, with its strokes cut where those pixels were."""
        return self.drawing.without_pixels(removed, self.crossed_by(removed))

    def snapped(self, spot: Position, reach: float) -> Position | None:
        """Snaps to a line's end or, from half as far, to any point on it, so that a branch leaves no gap."""
        for pixels, distance in ((self._ends, reach), (self._centres, reach / 2)):
            if (index := nearest_index(pixels, spot, distance, self.shape)) is not None:
                y, x = divmod(int(pixels[index]), self.shape[1])
                return x, y
        return None


@lru_cache(maxsize=3)
def index_of(drawing: Drawing) -> StrokeIndex:
    """A drawing's index is built in the background with the picture, and cached here for the tools."""
    return StrokeIndex(drawing)


def in_box(pixels: np.ndarray, box: Box, width: int) -> np.ndarray:
    ys, xs = np.divmod(pixels, width)
    return (xs >= box[0]) & (xs < box[0] + box[2]) & (ys >= box[1]) & (ys < box[1] + box[3])
