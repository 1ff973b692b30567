"""The layers of the views that show ground truth, in the colours of its annotators and labels."""

import zlib
from collections.abc import Iterable

import numpy as np

from edgestudio.core.maps import pixels_of
from edgestudio.project.model import Project
from edgestudio.project.work.drawing import Drawing, Label
from edgestudio.project.work.strokes import NO_PIXELS, pixels_under, unpack
from edgestudio.render.colours import CONSENSUS_COLOURS, LABEL_COLOURS
from edgestudio.render.layers import PixelLayer, layer
from edgestudio.workspace.scenes.open_image import OpenImage
from edgestudio.workspace.scenes.scene import ImageRequest


def label_of(project: Project, label: str) -> Label:
    """The label with this id. One that only a file names gets the same colour on every image."""
    colour = LABEL_COLOURS[zlib.crc32(label.encode(errors="replace")) % len(LABEL_COLOURS)]
    return next((listed for listed in project.labels if listed.id == label), Label(label, label, colour))


def labels_with(project: Project, used: Iterable[str | None]) -> list[Label]:
    ids = dict.fromkeys([*(listed.id for listed in project.labels), *sorted(filter(None, set(used)))])
    return [label_of(project, label) for label in ids]


def ignored_layers(opened: OpenImage) -> list[PixelLayer]:
    return [] if opened.ignored is None else [layer("ignored", opened.ignored, opened.shape, 0.35)]


def annotator_layers(opened: OpenImage, request: ImageRequest, alone: bool = False) -> list[PixelLayer]:
    """While annotating, the active annotator is on top and the others are fainter."""
    project, options = request.project, request.options
    active = opened.active_annotator(project, request.drawings, options.annotator) if options.editing else None
    colours = opened.annotators(project, request.drawings)
    names = project.annotator_names(colours)
    strength = 0.45 if active else 1.0
    layers = [
        PixelLayer(names[annotator], colours[annotator], opened.drawn[annotator], opened.shape[1], strength)
        for annotator in (() if alone else colours)
        if annotator != active and annotator in opened.drawn and not project.annotator(annotator).hidden
    ]
    if active is None:
        return layers
    labelled = _label_layers(active_drawing(opened, request), project)
    plain = opened.drawn.get(active, NO_PIXELS)
    for label_layer in labelled:
        plain = plain[~np.isin(plain, label_layer.pixels)]
    return [*layers, PixelLayer(names[active], colours[active], plain, opened.shape[1]), *labelled]


def active_drawing(opened: OpenImage, request: ImageRequest) -> Drawing:
    annotator = opened.active_annotator(request.project, request.drawings, request.options.annotator)
    return request.drawings.get(annotator) or opened.unedited(annotator)


def _label_layers(drawing: Drawing, project: Project) -> list[PixelLayer]:
    layers = []
    for label in labels_with(project, (stroke.label for stroke in drawing.strokes)):
        if strokes := [stroke for stroke in drawing.strokes if stroke.label == label.id]:
            layers.append(PixelLayer(label.name, label.colour, pixels_under(strokes, drawing.shape), drawing.shape[1]))
    return layers


def revision_layers(opened: OpenImage, request: ImageRequest) -> list[PixelLayer]:
    annotator = opened.active_annotator(request.project, request.drawings, request.options.annotator)
    original, drawing = opened.unedited(annotator).pixel_array, request.drawings.get(annotator)
    revised = drawing.pixel_array if drawing else original
    adopted = [unpack(adoption.pixels) for adoption in drawing.adopted] if drawing else []
    parts = {
        "unchanged": np.intersect1d(original, revised),
        "removed": np.setdiff1d(original, revised),
        "added": np.setdiff1d(revised, original),
        "adopted": np.concatenate([NO_PIXELS, *adopted]),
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
