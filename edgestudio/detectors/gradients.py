"""The gradient's magnitude, by Sobel's and by Prewitt's operator."""

from dataclasses import dataclass
from typing import ClassVar

import cv2
import numpy as np

from edgestudio.detectors.channels import CHANNEL_HELP, CHANNELS, WHITE_HELP, in_8_bit_units
from edgestudio.detectors.step import Step, choice, whole_number


@dataclass(frozen=True)
class Gradient(Step):
    smoothing: ClassVar[tuple[int, int, int]]  # along the edge

    channel: str = choice(CHANNELS, CHANNEL_HELP)
    white: int = whole_number(65535, 1, 65535, WHITE_HELP)

    def apply(self, image: np.ndarray) -> np.ndarray:
        grey = in_8_bit_units(image, self.channel, self.white)
        across = np.array([-1, 0, 1], np.float32) / 255
        along = np.array(self.smoothing, np.float32) / sum(self.smoothing)
        dx = cv2.sepFilter2D(grey, cv2.CV_32F, across, along, borderType=cv2.BORDER_REPLICATE)
        dy = cv2.sepFilter2D(grey, cv2.CV_32F, along, across, borderType=cv2.BORDER_REPLICATE)
        return np.minimum(cv2.magnitude(dx, dy), 1)


@dataclass(frozen=True)
class Sobel(Gradient):
    keyword: ClassVar[str] = "sobel"
    title: ClassVar[str] = "Sobel"
    smoothing: ClassVar[tuple[int, int, int]] = (1, 2, 1)


@dataclass(frozen=True)
class Prewitt(Gradient):
    keyword: ClassVar[str] = "prewitt"
    title: ClassVar[str] = "Prewitt"
    smoothing: ClassVar[tuple[int, int, int]] = (1, 1, 1)
