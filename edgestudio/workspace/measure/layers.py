"""How measured objects are drawn, on the canvas and in the grid."""

import cv2
import numpy as np

from edgestudio.core.maps import pixels_of, shape_of
from edgestudio.core.orientation import upright
from edgestudio.evaluation.measuring.results import MeasuredImage, MeasuredLine, size_text
from edgestudio.files.photos import Photo
from edgestudio.render.colours import FAILED_ON_PHOTO, MEASURED, WIDEST
from edgestudio.render.layers import CaptionLayer, PathLayer, PixelLayer, ShapeLayer
from edgestudio.render.overlay import displayable, reduced
from edgestudio.workspace.scenes.thumbnails import GRID_SIDE

_MOST_CAPTIONS = 20


def object_layers(measured: MeasuredImage, unit: str) -> tuple[ShapeLayer, ...]:
    """An object that breaks a limit by itself has another colour, and its caption comes first."""
    colours = [FAILED_ON_PHOTO if _breaks_a_limit(line, measured) else MEASURED for line in measured.lines]
    coloured = sorted(zip(measured.lines, colours, strict=True), key=lambda pair: pair[1] == MEASURED)
    paths = [
        PathLayer.along(colour, [part for line, its in coloured if its == colour for part in _strokes(line)], 1.5)
        for colour in (MEASURED, FAILED_ON_PHOTO)
    ]
    widest = PathLayer.along(WIDEST, [np.array(line.widest) for line in measured.lines if line.widest], 3)
    captions = tuple((place_of(line), _caption(line, unit), colour) for line, colour in coloured[:_MOST_CAPTIONS])
    return *paths, widest, CaptionLayer(captions)


def place_of(line: MeasuredLine) -> tuple[float, float]:
    """The widest place of a line, or else its middle. An outline has its lowest point, so that nothing is covered."""
    index = line.points[:, 1].argmax() if line.centre else len(line.points) // 2
    x, y = np.mean(line.widest, axis=0) if line.widest else line.points[index]
    return float(x), float(y)


def grid_picture(photo: Photo, measured: MeasuredImage) -> np.ndarray:
    pixels, orientation = photo.oriented()
    drawn = np.zeros(shape_of(pixels), np.uint8)
    strokes = [np.rint(stroke).astype(np.int32) for line in measured.lines for stroke in _strokes(line)]
    cv2.polylines(drawn, strokes, False, [1])
    layer = PixelLayer("objects", MEASURED, pixels_of(drawn), drawn.shape[1])
    return upright(reduced(displayable(pixels), [layer], GRID_SIDE, 0.8), orientation)


def _strokes(line: MeasuredLine) -> list[np.ndarray]:
    return [line.points, *line.branches]


def _breaks_a_limit(line: MeasuredLine, measured: MeasuredImage) -> bool:
    for limit in measured.limits:
        if limit.figure == "count" and limit.is_upper and _is_surplus(line, measured, limit.value):
            return True
        if limit.figure == "diameter":
            sizes = [line.diameter_min, line.diameter_max]
        else:
            sizes = [getattr(line, limit.figure)] if limit.is_upper and limit.figure in ("width_max", "length") else []
        if measured.doubt(line, limit) or not all(limit.allows(size) for size in sizes if size is not None):
            return True
    return False


def _is_surplus(line: MeasuredLine, measured: MeasuredImage, most: float) -> bool:
    """Where the outlines of parts use up the count that is allowed, any other line is what breaks the limit."""
    return not line.is_outline and sum(other.is_outline for other in measured.lines) >= most


def _caption(line: MeasuredLine, unit: str) -> str:
    length = f"{size_text(line.length, unit)} {'around' if line.closed else 'long'}"
    size = f"Ø {size_text(line.diameter, unit)}" if line.diameter else length
    width = "" if line.width_max is None else f"{size_text(line.width_max, unit)} wide here"
    return ", ".join(filter(None, (line.label, size, width)))
