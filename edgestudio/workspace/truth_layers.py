"""The layers of the views that show truth."""

import numpy as np

from edgestudio.core.maps import pixels_of
from edgestudio.project.drawing import unpack
from edgestudio.render.colours import CONSENSUS_COLOURS
from edgestudio.render.layers import PixelLayer, layer
from edgestudio.workspace.open_image import OpenImage
from edgestudio.workspace.scene import ImageRequest

_NO_PIXELS = np.empty(0, np.int64)


def ignored_layers(opened: OpenImage) -> list[PixelLayer]:
    return [] if opened.ignored is None else [layer("ignored", opened.ignored, opened.shape, 0.35)]


def annotator_layers(opened: OpenImage, request: ImageRequest, alone: bool = False) -> list[PixelLayer]:
    """While annotating, the active annotator is on top and the others are fainter."""
    project, options = request.project, request.options
    active = opened.active_annotator(project, request.drawings, options.annotator) if options.edits_truth else None
    colours = opened.annotators(project, request.drawings)
    names = project.annotator_names(colours)
    strengths = {
        annotator: 0.45 if active else 1.0
        for annotator in (() if alone else colours)
        if annotator != active and annotator in opened.drawn and not project.annotator(annotator).hidden
    }
    if active:
        strengths[active] = 1.0
    return [
        PixelLayer(
            names[annotator], colours[annotator], opened.drawn.get(annotator, _NO_PIXELS), opened.shape[1], strength
        )
        for annotator, strength in strengths.items()
    ]


def revision_layers(opened: OpenImage, request: ImageRequest) -> list[PixelLayer]:
    annotator = opened.active_annotator(request.project, request.drawings, request.options.annotator)
    original, drawing = opened.unedited(annotator).pixel_array, request.drawings.get(annotator)
    revised = drawing.pixel_array if drawing else original
    adopted = [unpack(adoption.pixels) for adoption in drawing.adopted] if drawing else []
    parts = {
        "unchanged": np.intersect1d(original, revised),
        "removed": np.setdiff1d(original, revised),
        "added": np.setdiff1d(revised, original),
        "adopted": np.concatenate([_NO_PIXELS, *adopted]),
    }
    return [layer(part, pixels, opened.shape) for part, pixels in parts.items()]


def consensus_layers(votes: np.ndarray, annotators: int) -> list[PixelLayer]:
    pixels = pixels_of(votes)
    count = votes.ravel()[pixels].astype(int)
    groups = (count == 1) & (annotators > 1), (count > 1) & (2 * count <= annotators), 2 * count > annotators
    members = (*groups[:2], groups[2] & (count < annotators), count == annotators)
    return [
        PixelLayer(name, colour, pixels[member], votes.shape[1])
        for (name, colour), member in zip(CONSENSUS_COLOURS.items(), members, strict=True)
    ]
