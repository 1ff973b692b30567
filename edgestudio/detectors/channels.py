"""The one plane of a photo that a detector works on."""

import cv2
import numpy as np

CHANNELS = ("grey", "red", "green", "blue")
CHANNEL_HELP = "The channel of the photo that is used."
WHITE_HELP = "The white level of 16-bit photos: 1023 for 10 bits, 4095 for 12."


def grey_of(photo: np.ndarray, channel: str) -> np.ndarray:
    """Photos are grey or BGR, as OpenCV decodes them."""
    if photo.ndim == 2:
        return photo
    if channel == "grey":
        return cv2.cvtColor(photo, cv2.COLOR_BGR2GRAY)
    return cv2.extractChannel(photo, ("blue", "green", "red").index(channel))


def in_8_bit_units(photo: np.ndarray, channel: str, white: int) -> np.ndarray:
    grey = grey_of(photo, channel)
    if grey.dtype == np.uint8:
        return grey
    return np.minimum(grey, white).astype(np.float32) * np.float32(255 / white)
