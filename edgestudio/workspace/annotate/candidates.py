"""What is offered for adopting: the lines of a run, of the studio's detector or of another annotator."""

from dataclasses import dataclass, replace

import numpy as np

from edgestudio.core.edges.sweep import prepare
from edgestudio.core.edges.thinning import thin
from edgestudio.core.geometry.line_edits import remnants
from edgestudio.core.geometry.lines import chain_of, pixels_along
from edgestudio.core.lines.finding import find_lines
from edgestudio.core.maps import as_unit, mask_of, pixels_of, shape_of, within
from edgestudio.core.metrics.regions import Box
from edgestudio.core.protocol import Protocol
from edgestudio.project.ids import RunKey
from edgestudio.project.work.drawing import Drawing
from edgestudio.project.work.stroke_index import in_box
from edgestudio.project.work.strokes import Stroke, pack

_BESIDE = 2.5  # pixels; a proposal this near to a drawn line is that line
_CROSSING = 8  # pixels for which a line may stay near another that it only meets


@dataclass(frozen=True)
class Candidates:
    drawing: Drawing
    run: RunKey | None = None  # None for an annotator's

    def only(self, stroke: Stroke) -> "Candidates":
        return replace(self, drawing=Drawing(self.drawing.shape, strokes=(stroke,)))

    def within(self, box: Box | None) -> "Candidates":
        if box is None:
            return self
        pixels = self.drawing.pixel_array
        return replace(self, drawing=self.drawing.without_pixels(pixels[~in_box(pixels, box, self.drawing.shape[1])]))

    def beside(self, drawing: Drawing) -> "Candidates":
        """Leaves out the stretches of a detector's lines that run along what is drawn, so that none is doubled."""
        if self.run is None or drawing.is_blank:
            return self
        drawn = mask_of(drawing.pixel_array, drawing.shape)
        strokes = tuple(piece for stroke in self.drawing.strokes for piece in _undrawn(stroke, drawn))
        return replace(self, drawing=replace(self.drawing, strokes=strokes))


@dataclass(frozen=True)
class Proposer:
    """The settings that turn a map into candidates."""

    run: RunKey
    protocol: Protocol
    threshold: float
    as_lines: bool
    width: int  # of the strokes
    bridge: float
    min_length: float
    follows_lines: bool  # the two edges of a dark or bright line then give its middle

    def candidates(self, raw: np.ndarray, photo: np.ndarray | None, ignore: np.ndarray | None) -> Candidates:
        """Offers whole lines, or else the pixels as they are scored."""
        shape, values = shape_of(raw), prepare(raw, self.protocol)
        region = None if ignore is None else ~ignore
        if not self.as_lines:
            is_on = as_unit(values) >= self.threshold
            is_on = thin(is_on) if self.protocol.thin else is_on
            return Candidates(Drawing(shape, pack(pixels_of(is_on if region is None else is_on & region))), self.run)
        objects = find_lines(
            values,
            self.threshold,
            photo,
            bridge=self.bridge,
            min_length=self.min_length,
            region=region,
            pair_edges=self.follows_lines,
        )
        strokes = (Stroke((), width=self.width).along(line) for found in objects for line in found.pixel_lines())
        return Candidates(Drawing(shape).with_strokes(strokes), self.run)


def _undrawn(stroke: Stroke, drawn: np.ndarray) -> list[Stroke]:
    chain = chain_of(stroke.line)
    is_near = within(pixels_along(chain, shape_of(drawn)), drawn, _BESIDE)
    stretches = np.cumsum(np.diff(is_near, prepend=is_near[0]))
    is_drawn = is_near & (np.bincount(stretches)[stretches] >= min(_CROSSING, len(chain)))
    if not is_drawn.any():
        return [stroke]
    return [stroke.along(line) for line in remnants(chain, is_drawn) if len(chain_of(line)) >= _CROSSING]
