"""Generated photos of metal discs whose diameters are known exactly, for trying out measuring."""

import cv2
import numpy as np

from edgestudio.demo.scenes import HEIGHT, WIDTH, smooth_noise

MM_PER_PIXEL = 0.05
DIAMETERS = {  # in millimetres
    "gauge": 10.0,
    "part01": 10.02,
    "part02": 9.97,
    "part03": 10.05,
    "part04": 9.72,
    "part05": 9.99,
    "part06": 10.01,
    "part07": 9.95,
    "part08": 10.24,
    "part09": 10.03,
    "part10": 9.98,
    "part11": 10.0,
}
CRACKED = "part06"


def draw_part(name: str, random: np.random.Generator) -> np.ndarray:
    ys, xs = np.indices((HEIGHT, WIDTH), np.float32)
    x, y = np.array([WIDTH, HEIGHT]) / 2 + (0 if name == "gauge" else random.uniform(-25, 25, 2))
    radius = np.hypot(xs - x, ys - y)
    covered = np.clip(DIAMETERS[name] / MM_PER_PIXEL / 2 - radius + 0.5, 0, 1)
    metal = 185 + 2 * np.sin(radius / 1.5) + 12 * np.cos(2 * np.arctan2(ys - y, xs - x)) * np.minimum(radius / 60, 1)
    if name == CRACKED:
        metal *= 1 - 0.7 * _crack(x, y)
    belt = 55 + 3 * smooth_noise(random, 5)
    photo = (covered * metal + (1 - covered) * belt) * (1.06 - 0.12 * xs / WIDTH)
    photo = cv2.GaussianBlur(photo, (0, 0), 0.8) + random.normal(0, 1.5, photo.shape)
    return np.rint(photo).clip(0, 255).astype(np.uint8)


def _crack(x: float, y: float) -> np.ndarray:
    along = np.linspace(-45, 45, 40)
    points = np.column_stack((x + along, y - 15 + 0.4 * along + 5 * np.sin(along / 14)))
    mask = np.zeros((HEIGHT, WIDTH), np.uint8)
    cv2.polylines(mask, [np.rint(16 * points).astype(np.int32)], False, 255, 3, cv2.LINE_AA, shift=4)
    return mask / 255
