"""The pictures and the marks of the views that show truth, and of those that show Canny's stages."""

import cv2
import numpy as np

from edgestudio.core.maps import pixels_of, shape_of
from edgestudio.detectors.canny import CannyStages, Detector
from edgestudio.project.drawing import unpack
from edgestudio.project.model import Annotator, Project
from edgestudio.render.colours import CONSENSUS_COLOURS
from edgestudio.render.overlay import PixelLayer, layer
from edgestudio.workspace.open_image import OpenImage
from edgestudio.workspace.view import SceneOptions

_NO_PIXELS = np.empty(0, np.int64)


def ignored_layers(opened: OpenImage) -> list[PixelLayer]:
    return [] if opened.ignored is None else [layer("ignored", opened.ignored, opened.shape, 0.35)]


def annotator_layers(
    opened: OpenImage, project: Project, options: SceneOptions, alone: bool = False
) -> list[PixelLayer]:
    """While annotating, the active annotator is on top and the others are fainter."""
    active = opened.active_annotator(project, options.annotator) if options.mode == "annotate" else None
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


def hysteresis_layers(stages: CannyStages, detector: Detector) -> list[PixelLayer]:
    strong, kept, dropped = stages.hysteresis(detector.low, detector.high or 0)
    parts = {"dropped": dropped, "weak, kept": kept, "strong": strong}
    return [layer(name, pixels, shape_of(stages.smoothed)) for name, pixels in parts.items()]


def stage_picture(stages: CannyStages, stage: str) -> np.ndarray:
    if stage == "smoothed":
        return cv2.convertScaleAbs(stages.smoothed)
    dx, dy = (gradient.astype(np.float32) for gradient in stages.gradients)
    magnitude = cv2.magnitude(dx, dy)
    brightness = cv2.convertScaleAbs(magnitude, alpha=255 / max(float(np.percentile(magnitude[::3, ::3], 99.5)), 1))
    if stage == "magnitude":
        return brightness
    if stage == "ridge":
        return cv2.bitwise_and(brightness, stages.edges(0, 0))
    hue = cv2.convertScaleAbs(cv2.phase(dx, dy, angleInDegrees=True), alpha=0.498)
    return cv2.cvtColor(cv2.merge([hue, np.full_like(hue, 220), brightness]), cv2.COLOR_HSV2BGR)
