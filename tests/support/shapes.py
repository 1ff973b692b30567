"""Photos of lines and discs of known size, with blur, uneven light and noise."""

import cv2
import numpy as np

from tests.support.samples import save

SIDE = 240


def photo_of(distances, seed=0):
    """Takes each pixel's distance outside the dark shape, which is negative within it."""
    covered = cv2.GaussianBlur((0.5 - distances).clip(0, 1), (0, 0), 0.8)
    light = np.linspace(170, 200, SIDE)
    noise = np.random.default_rng(seed).normal(0, 2, covered.shape)
    return np.rint(light * (1 - 0.7 * covered) + noise).astype(np.uint8)


def bar(length, width, degrees=0, centre=(120, 120)):
    ys, xs = np.mgrid[:SIDE, :SIDE] - np.array(centre)[::-1, None, None]
    cosine, sine = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return np.maximum(np.abs(xs * cosine + ys * sine) - length / 2, np.abs(ys * cosine - xs * sine) - width / 2)


def disc(diameter, centre=(120, 120)):
    ys, xs = np.mgrid[:SIDE, :SIDE]
    return np.hypot(xs - centre[0], ys - centre[1]) - diameter / 2


NOTHING = np.full((SIDE, SIDE), 9.0)
SHAPES = {"disc": disc(100), "empty": NOTHING, "thin": bar(160, 4), "wide": bar(120, 8, 30)}


def write_parts(folder):
    for name, distances in SHAPES.items():
        save(folder / f"{name}.png", photo_of(distances))
    return folder
