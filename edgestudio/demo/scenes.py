"""Generated landscapes whose boundaries are known exactly."""

from dataclasses import dataclass

import cv2
import numpy as np

HEIGHT, WIDTH = 320, 480
Colour = tuple[float, float, float]  # RGB


@dataclass(frozen=True)
class Scene:
    photo: np.ndarray
    labels: list[np.ndarray]  # the regions at three levels of detail: objects, their parts, small things


def smooth_noise(random: np.random.Generator, grain: float) -> np.ndarray:
    coarse = random.standard_normal((int(HEIGHT / grain) + 2, int(WIDTH / grain) + 2), np.float32)
    return cv2.resize(coarse, (WIDTH, HEIGHT), interpolation=cv2.INTER_CUBIC)


class _Painter:
    def __init__(self, random: np.random.Generator) -> None:
        self.random = random
        self.photo = np.zeros((HEIGHT, WIDTH, 3), np.float32)
        self.labels = [np.zeros((HEIGHT, WIDTH), np.uint8) for _ in range(3)]
        self._regions = 0

    def fill(self, outline: np.ndarray, colour: Colour, level: int = 0, texture: float = 2, grain: float = 3) -> None:
        mask = _inside(outline)
        self._regions += 1
        for labels in self.labels[level:]:
            labels[mask] = self._regions
        ys, xs = np.nonzero(mask)
        if len(ys):
            shading = 1.08 - 0.16 * (xs - xs.min()) / (np.ptp(xs) + 1) - 0.08 * (ys - ys.min()) / (np.ptp(ys) + 1)
            tint = np.array(colour) + self.random.normal(0, 7, 3)
            self.photo[mask] = tint * shading[:, None] + texture * smooth_noise(self.random, grain)[mask][:, None]

    def shade(self, outline: np.ndarray) -> None:
        """A shadow is an edge in the photo that nobody draws."""
        self.photo *= 1 - 0.3 * cv2.GaussianBlur(_inside(outline).astype(np.float32), (0, 0), 1.2)[..., None]

    def blob(self, x: float, y: float, width: float, height: float, lumps: float) -> np.ndarray:
        angles = np.linspace(0, 2 * np.pi, 90)
        radius = 1 + sum(
            lumps * self.random.random() * np.sin(k * angles + self.random.uniform(0, 7)) for k in (3, 5, 8)
        )
        return np.column_stack((x + width * radius * np.cos(angles), y + height * radius * np.sin(angles)))

    def skyline(self, y: float, height: float) -> np.ndarray:
        xs = np.linspace(-5, WIDTH + 5, 80)
        ys = y + sum(height / k * np.sin(k * xs / 110 + self.random.uniform(0, 7)) for k in (1, 2.3, 4.9))
        return np.vstack((np.column_stack((xs, ys)), [[WIDTH + 5, HEIGHT + 5], [-5, HEIGHT + 5]]))


def draw_scene(random: np.random.Generator) -> Scene:
    painter = _Painter(random)
    dusk = random.random()
    painter.fill(painter.skyline(-99, 0), (140 + 80 * dusk, 185, 232 - 50 * dusk), texture=3, grain=70)
    painter.fill(painter.blob(random.uniform(40, 440), random.uniform(28, 55), 17, 17, 0), (255, 238, 170))
    for _ in range(2):
        cloud = painter.blob(random.uniform(0, WIDTH), random.uniform(25, 80), random.uniform(35, 60), 13, 0.14)
        painter.fill(cloud, (222, 226, 236), level=1, texture=4, grain=14)
    painter.fill(painter.skyline(125, 24), (128, 146, 178), texture=5, grain=9)
    painter.fill(painter.skyline(178, 13), (92, 132, 96), texture=7, grain=5)
    painter.fill(painter.skyline(222, 7), (140, 166, 84), texture=random.uniform(7, 22), grain=3)
    xs = random.permutation([60, 150, 240, 330, 420]) + random.uniform(-18, 18, 5)
    for number, (x, y) in enumerate(zip(xs, np.sort(random.uniform(235, 305, 5)), strict=True)):
        (_tree, _house, _rock, _tree, _house if dusk > 0.5 else _rock)[number](painter, x, y, 0.7 + (y - 235) / 130)
    photo = cv2.GaussianBlur(painter.photo, (0, 0), 0.7) + random.normal(0, random.uniform(1.5, 5), painter.photo.shape)
    return Scene(np.ascontiguousarray(photo.clip(0, 255).astype(np.uint8)[..., ::-1]), painter.labels)


def _tree(painter: _Painter, x: float, y: float, size: float) -> None:
    painter.shade(painter.blob(x + 26 * size, y, 36 * size, 7 * size, 0.08))
    painter.fill(_box(x - 5 * size, y - 55 * size, 10 * size, 55 * size), (96, 68, 48), texture=6)
    painter.fill(painter.blob(x, y - 82 * size, 36 * size, 42 * size, 0.09), (58, 108, 60), texture=15, grain=4)


def _house(painter: _Painter, x: float, y: float, size: float) -> None:
    def at(*points: tuple[float, float]) -> np.ndarray:
        return np.array(points) * size + (x, y)

    painter.shade(at((-38, 0), (38, -12), (72, -6), (60, 9), (-20, 9)))
    painter.fill(at((-38, 0), (-38, -48), (-46, -48), (0, -82), (46, -48), (38, -48), (38, 0)), (228, 212, 184))
    painter.fill(at((-46, -48), (0, -82), (46, -48)), (176, 84, 62), level=1, texture=9, grain=2.5)
    painter.fill(_box(x - 26 * size, y - 32 * size, 17 * size, 32 * size), (112, 80, 62), level=1)
    painter.fill(_box(x + 5 * size, y - 36 * size, 20 * size, 17 * size), (128, 164, 192), level=2)


def _rock(painter: _Painter, x: float, y: float, size: float) -> None:
    painter.shade(painter.blob(x + 12 * size, y, 25 * size, 5 * size, 0.05))
    painter.fill(painter.blob(x, y - 12 * size, 23 * size, 14 * size, 0.08), (152, 148, 142), texture=8)


def _box(left: float, top: float, width: float, height: float) -> np.ndarray:
    return np.array([(left, top), (left + width, top), (left + width, top + height), (left, top + height)])


def _inside(outline: np.ndarray) -> np.ndarray:
    mask = np.zeros((HEIGHT, WIDTH), np.uint8)
    cv2.fillPoly(mask, [np.rint(outline).astype(np.int32)], 1)
    return mask.view(bool)
