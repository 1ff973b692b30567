"""Canny's stages, as pictures and layers."""

import cv2
import numpy as np

from edgestudio.detectors.canny import Canny, CannyStages
from edgestudio.render.layers import PixelLayer, layer


def hysteresis_layers(stages: CannyStages, detector: Canny) -> list[PixelLayer]:
    strong, kept, dropped = stages.hysteresis(*stages.thresholds(detector))
    parts = {"dropped": dropped, "weak, kept": kept, "strong": strong}
    return [layer(name, pixels, stages.shape) for name, pixels in parts.items()]


def stage_picture(stages: CannyStages, stage: str) -> np.ndarray:
    if stage == "smoothed":
        return cv2.convertScaleAbs(np.atleast_3d(stages.smoothed)[..., 0])
    dx, dy = (gradient.astype(np.float32) for gradient in stages.gradients)
    magnitude = cv2.magnitude(dx, dy)
    brightness = cv2.convertScaleAbs(magnitude, alpha=255 / max(float(np.percentile(magnitude[::3, ::3], 99.5)), 1))
    if stage == "magnitude":
        return brightness
    if stage == "ridge":
        return cv2.bitwise_and(brightness, stages.edges(0, 0))
    hue = cv2.convertScaleAbs(cv2.phase(dx, dy, angleInDegrees=True), alpha=0.498)
    return cv2.cvtColor(cv2.merge([hue, np.full_like(hue, 220), brightness]), cv2.COLOR_HSV2BGR)
