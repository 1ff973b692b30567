"""The views of masks and classes: two masks filled, and all classes in their colours."""

from collections.abc import Sequence

import numpy as np

from edgestudio.core.edges.sweep import prepare
from edgestudio.core.edges.thinning import thin
from edgestudio.core.maps import Shape, as_unit, pixels_of
from edgestudio.core.stop import Stop
from edgestudio.evaluation.overlap import masks_as_read
from edgestudio.project.map_sources import LoadedMap
from edgestudio.project.sources import Truth, load_truth
from edgestudio.render.colours import OVERLAY_PALETTES
from edgestudio.render.layers import PixelLayer
from edgestudio.workspace.scene import ClassRequest

_FILL = 0.55


def mask_layers(truth: Truth, loaded: LoadedMap, threshold: float, palette: str) -> tuple[PixelLayer, ...]:
    wanted, found = masks_as_read(truth, loaded, threshold)
    colours, is_scored = OVERLAY_PALETTES[palette], True if truth.ignore is None else ~truth.ignore
    areas = {
        "both": ("hit", wanted & found),
        "only the run": ("false", found & ~wanted),
        "only the truth": ("missed", wanted & ~found),
    }
    return tuple(
        PixelLayer(
            name, colours[kind], pixels_of(mask & is_scored), truth.shape[1], _FILL if kind != "hit" else _FILL / 2
        )
        for name, (kind, mask) in areas.items()
    )


def class_layers(classes: Sequence[ClassRequest], shape: Shape, of_truth: bool, stop: Stop) -> tuple[PixelLayer, ...]:
    """Only those that the image has, so that the legend is short."""
    layers = []
    for one in classes:
        stop.check()
        if one.run and not of_truth:
            protocol = one.run.protocol
            edges = as_unit(prepare(one.run.source.load(shape).values, protocol)) >= protocol.grid[one.run.index]
            edges = thin(edges) if protocol.thin and edges.any() else edges
        else:
            edges = np.logical_or.reduce(
                [np.zeros(shape, bool), *(load_truth(one.truth).maps if one.truth.is_annotated else ())]
            )
        if edges.any():
            layers.append(PixelLayer(one.name, one.colour, pixels_of(edges), shape[1]))
    return tuple(layers)
