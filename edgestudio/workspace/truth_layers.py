"""The layers of the views that show truth."""

import numpy as np

from edgestudio.core.maps import pixels_of
from edgestudio.project.drawing import unpack
from edgestudio.project.model import Annotator, Project
from edgestudio.render.colours import CONSENSUS_COLOURS
from edgestudio.render.layers import PixelLayer, layer
from edgestudio.workspace.open_image import OpenImage
from edgestudio.workspace.scene import SceneOptions

_NO_PIXELS = np.empty(0, np.int64)


def ignored_layers(opened: OpenImage) -> list[PixelLayer]:
    return [] if opened.ignored is None else [layer("ignored", opened.ignored, opened.shape, 0.35)]


def annotator_layers(
    opened: OpenImage, project: Project, options: SceneOptions, alone: bool = False
) -> list[PixelLayer]:
    """While annotating, the active annotator is on top and the others are fainter."""
    active = opened.active_annotator(project, options.annotator) if options.edits_truth else None
    colours = opened.annotators(project)
    others = [
        name
        for name in colours
        if name != active and name in opened.drawn and not project.annotators.get(name, Annotator()).hidden
    ]
    strengths = dict.fromkeys([] if alone else others, 0.45 if active else 1.0) | ({active: 1.0} if active else {})
    return [
        PixelLayer(project.label(name), colours[name], opened.drawn.get(name, _NO_PIXELS), opened.shape[1], strength)
        for name, strength in strengths.items()
    ]


def revision_layers(opened: OpenImage, project: Project, options: SceneOptions) -> list[PixelLayer]:
    name = opened.active_annotator(project, options.annotator)
    original, drawing = opened.unedited(name).pixel_array, project.drawings.get(opened.name, {}).get(name)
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
