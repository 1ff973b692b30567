"""A quick answer to a slider on a very large photo: the edges of the part that the user is looking at."""

import math
from dataclasses import replace

import numpy as np

from edgestudio.core.maps import pixels_of
from edgestudio.core.metrics.regions import Box
from edgestudio.detectors.detection import Detection
from edgestudio.render.layers import OutlineLayer, layer
from edgestudio.workspace.scenes.scene import ImageRequest, Inspection, Scene

HUGE = 16_000_000  # pixels; up to here, the whole photo is quick enough
DRAFTED = 3_000_000  # pixels, at most
_CAPTION = "A draft of this part; the whole photo follows"


def draft_of(request: ImageRequest, shown: Inspection, seen: Box) -> Scene | None:
    """The part keeps the photo's resolution, since a reduced photo would have other edges at the same setting."""
    opened, pipeline = shown.opened, request.project.pipeline
    if opened.exposure is None or math.prod(opened.shape) <= HUGE or request.options.shows not in ("edges", "errors"):
        return None
    left, top, width, height = box = _middle_of(seen)
    part = np.s_[top : top + height, left : left + width]
    edges = Detection(replace(opened.exposure, values=opened.exposure.values[part].copy())).edges(pipeline)
    ys, xs = np.divmod(pixels_of(edges if opened.ignore is None else edges * ~opened.ignore[part]), width)
    return Scene(
        shown.scene.base,
        (layer("edges", (ys + top) * opened.shape[1] + xs + left, opened.shape),),
        f"{pipeline.name} (draft)",
        shapes=(OutlineLayer("#ffffff", ((box, _CAPTION),), margin=0),),
    )


def _middle_of(seen: Box) -> Box:
    left, top, width, height = seen
    share = min(math.sqrt(DRAFTED / (width * height)), 1)
    across, down = math.ceil(width * share), math.ceil(height * share)
    return left + (width - across) // 2, top + (height - down) // 2, across, down
