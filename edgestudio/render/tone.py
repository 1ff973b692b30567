"""Brightness, contrast and gamma. They change what is shown, and never what is scored."""

from dataclasses import dataclass

import cv2
import numpy as np

from edgestudio.core.maps import as_bytes


@dataclass(frozen=True)
class Tone:
    brightness: float = 0.0  # added, as a share of white
    contrast: float = 1.0  # about middle grey
    gamma: float = 1.0

    def apply(self, picture: np.ndarray) -> np.ndarray:
        if self == Tone():
            return picture
        values = (np.linspace(0, 1, 256) - 0.5) * self.contrast + 0.5 + self.brightness
        return cv2.LUT(picture, as_bytes(values.clip(0, 1) ** (1 / self.gamma)))
