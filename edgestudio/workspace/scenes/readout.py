"""What lies under the cursor, in words."""

import numpy as np

from edgestudio.core.maps import as_unit
from edgestudio.core.metrics.error_kinds import KINDS
from edgestudio.workspace.scenes.scene import Inspection, Scene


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
