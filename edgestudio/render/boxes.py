"""Right, false and missed boxes: as layers for the canvas, and painted into a picture."""

from collections.abc import Sequence

import cv2
import numpy as np

from edgestudio.core.metrics.regions import Box
from edgestudio.evaluation.boxes.review import SeenBox
from edgestudio.render.colours import ANNOTATOR_COLOURS, LAYER_COLOURS, OVERLAY_PALETTES, rgb
from edgestudio.render.layers import BoxLayer

MOST_CAPTIONS = 40  # in one picture


def object_layers(boxes: Sequence[SeenBox], palette: str) -> tuple[BoxLayer, ...]:
    """Makes a layer for each outcome, with the errors last so that they lie on top."""
    outcomes = OVERLAY_PALETTES[palette]
    colours = {"left out": LAYER_COLOURS["ignored"], "truth": ANNOTATOR_COLOURS[0], "right": outcomes["hit"]} | outcomes

    def caption(box: SeenBox) -> str:
        return "" if len(boxes) > MOST_CAPTIONS else ", ".join(filter(None, (box.caption, box.kind)))

    layers = (
        BoxLayer(outcome, colour, tuple((box.sides, caption(box)) for box in boxes if box.outcome == outcome))
        for outcome, colour in colours.items()
    )
    return tuple(layer for layer in layers if layer.boxes)


def boxed_picture(photo: np.ndarray | None, layers: Sequence[BoxLayer], box: Box, longest: int) -> np.ndarray:
    """Draws the layers on the `box` of an 8-bit photo, with `longest` pixels on its longer side, as BGR."""
    left, top, width, height = box
    scale = longest / max(width, height)
    size = max(round(width * scale), 1), max(round(height * scale), 1)
    picture = np.full((size[1], size[0], 3), 40, np.uint8)
    if photo is not None and (part := photo[top : top + height, left : left + width]).size:
        picture[:] = np.atleast_3d(cv2.resize(part, size, interpolation=cv2.INTER_AREA))
    for layer in layers:
        for (x, y, across, down), _ in layer.boxes:
            scaled = np.array([x - left, y - top, across, down]) * scale
            corners = scaled.clip(-1e6, 1e6).round().astype(int).tolist()
            cv2.rectangle(picture, corners, (20, 20, 20), 5)
            cv2.rectangle(picture, corners, rgb(layer.colour)[::-1], 2)
    return picture
