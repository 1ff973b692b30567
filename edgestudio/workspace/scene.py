"""What the canvas draws, and what lies under the cursor."""

from dataclasses import dataclass

import numpy as np

from edgestudio.core.edges.sweep import Frame
from edgestudio.core.maps import as_unit
from edgestudio.core.metrics.error_kinds import KINDS, Errors
from edgestudio.core.metrics.regions import Region
from edgestudio.core.metrics.scores import Point
from edgestudio.detectors.canny import CannyStages
from edgestudio.render.overlay import DIMMED, PixelLayer
from edgestudio.workspace.open_image import OpenImage


@dataclass(frozen=True, eq=False)
class Scene:
    base: np.ndarray | None = None  # 8 bits, grey or BGR
    layers: tuple[PixelLayer, ...] = ()
    title: str = ""
    frame: Frame | None = None
    point: Point | None = None  # from the frame's own counts
    raw: np.ndarray | None = None
    prepared: np.ndarray | None = None
    stages: CannyStages | None = None
    dimmed: float = DIMMED


@dataclass(frozen=True, eq=False)
class Inspection:
    """It arrives twice: first with what the canvas needs, and then complete."""

    opened: OpenImage
    own: Scene
    other: Scene | None = None
    problem: str | None = None
    adoptable: tuple[str, np.ndarray] | None = None  # a run's name and its pixels
    is_complete: bool = False
    counts: np.ndarray | None = None  # this image's, at every threshold
    errors: Errors | None = None
    regions: tuple[Region, ...] = ()
    histogram: tuple[np.ndarray, np.ndarray] | None = None  # of the magnitudes on Canny's ridge


def describe(inspection: Inspection, scene: Scene, x: int, y: int) -> str:
    height, width = inspection.opened.shape
    if not (0 <= x < width and 0 <= y < height):
        return ""
    parts, pixel = [f"x {x} y {y}"], y * width + x
    if scene.stages is not None:
        dx, dy = (float(gradient[y, x]) / scene.stages.gain for gradient in scene.stages.gradients)
        parts.append(f"magnitude {np.hypot(dx, dy):.1f}, {np.degrees(np.arctan2(dy, dx)):.0f}°")
    elif scene.raw is not None and scene.prepared is not None:
        raw, prepared = (float(as_unit(values[y, x : x + 1])[0]) for values in (scene.raw, scene.prepared))
        parts.append(f"{raw:.2f}" if scene.raw is scene.prepared else f"{prepared:.2f} (raw {raw:.2f})")
    names = {layer.name: None for layer in scene.layers if (layer.pixels == pixel).any()}
    errors = inspection.errors if scene is inspection.own else None
    for name in names:
        if errors and name in ("false", "missed"):
            kinds = getattr(errors, f"{name}_kinds")[getattr(errors, name) == pixel]
            name = ", ".join([name, *(KINDS[kind] for kind in kinds[:1])])
        parts.append(name)
    return " · ".join(parts)
