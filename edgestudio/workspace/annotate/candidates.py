"""What is offered for adopting: the lines of a run, of the studio's detector or of another annotator."""

from dataclasses import dataclass, replace

import numpy as np

from edgestudio.core.edges.thinning import thin
from edgestudio.core.maps import as_unit, pixels_of, shape_of
from edgestudio.core.metrics.regions import Box
from edgestudio.core.protocol import Protocol
from edgestudio.project.ids import LIVE_RUN, RunKey
from edgestudio.project.work.drawing import Drawing
from edgestudio.project.work.stroke_index import in_box
from edgestudio.project.work.strokes import Stroke, pack


@dataclass(frozen=True)
class Candidates:
    drawing: Drawing
    run: RunKey | None = None  # None for an annotator's

    @staticmethod
    def of_run(run: RunKey, prepared: np.ndarray, protocol: Protocol, index: int) -> "Candidates":
        """A run's edges at the threshold with this index, thinned unless the protocol scores thick masks."""
        on = as_unit(prepared) >= protocol.grid[index]
        return Candidates(_drawing(thin(on) if protocol.thin else on), run)

    @staticmethod
    def of_studio(edges: np.ndarray, protocol: Protocol) -> "Candidates":
        return Candidates(_drawing(thin(edges != 0) if protocol.thin else edges != 0), RunKey(LIVE_RUN))

    def only(self, stroke: Stroke) -> "Candidates":
        return replace(self, drawing=Drawing(self.drawing.shape, strokes=(stroke,)))

    def within(self, box: Box | None) -> "Candidates":
        if box is None:
            return self
        pixels = self.drawing.pixel_array
        return replace(self, drawing=self.drawing.without_pixels(pixels[~in_box(pixels, box, self.drawing.shape[1])]))


def _drawing(mask: np.ndarray) -> Drawing:
    return Drawing(shape_of(mask), pack(pixels_of(mask)))
