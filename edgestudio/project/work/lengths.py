"""How long strokes are."""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from edgestudio.core.edges.thinning import thin
from edgestudio.core.geometry.lines import lengths_of
from edgestudio.core.geometry.tracing import patch_of, trace_lines
from edgestudio.core.maps import Shape, pixels_of, shape_of
from edgestudio.project.work.strokes import Stroke

Totals = dict[str | None, tuple[int, float]]  # by label: how many strokes, and their length in pixels


def stroke_lengths(strokes: Sequence[Stroke], shape: Shape) -> list[float]:
    """In pixels, along the middle of each. That of a filled one is its skeleton's."""
    along = iter(lengths_of([stroke.line for stroke in strokes if not stroke.filled]).tolist())
    return [_skeleton_length(stroke, shape) if stroke.filled else next(along) for stroke in strokes]


def totals_by_label(strokes: Sequence[Stroke], lengths: Sequence[float]) -> Totals:
    by_label = defaultdict(list)
    for stroke, length in zip(strokes, lengths, strict=True):
        by_label[stroke.label].append(length)
    return {label: (len(own), sum(own)) for label, own in by_label.items()}


def length_text(pixels: float, mm_per_pixel: float | None) -> str:
    if mm_per_pixel is None:
        return f"{pixels:,.1f} px"
    millimetres = pixels * mm_per_pixel
    return f"{millimetres:,.1f} mm" if millimetres >= 100 else f"{millimetres:.3g} mm"


@lru_cache(maxsize=1000)
def _skeleton_length(stroke: Stroke, shape: Shape) -> float:
    if not len(pixels := stroke.pixels(shape)):
        return 0.0
    skeleton = thin(np.pad(patch_of(pixels, shape)[0], 1))
    return float(lengths_of(trace_lines(pixels_of(skeleton), shape_of(skeleton))).sum())
