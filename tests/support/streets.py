"""Generated street scenes, in Cityscapes' layout."""

import cv2
import numpy as np

from edgestudio.files.formats.semantic import CITYSCAPES_CLASSES
from tests.support.samples import save

LABELS = [one.label for one in CITYSCAPES_CLASSES]


def street(seed, shape):
    """Label and instance images: sky, houses, a road, and things of every class."""
    random, (height, width) = np.random.default_rng(seed), shape
    labels, instances = np.full(shape, 23, np.uint8), np.full(shape, 23, np.uint16)

    def paint(label, corners, instance=None):
        points = np.rint(np.array(corners) * (width, height)).astype(np.int32)
        cv2.fillPoly(labels, [points], label)
        cv2.fillPoly(instances, [points], label if instance is None else label * 1000 + instance)

    def blob(x, y, across, down):
        angles = np.linspace(0, 2 * np.pi, 24, endpoint=False)
        reach = random.uniform(0.8, 1, 24)
        return np.column_stack((x + across * reach * np.cos(angles), y + down * reach * np.sin(angles)))

    roofs = [
        (x + step, y)
        for x, y in zip(np.arange(8) / 8, random.uniform(0.05, 0.35, 8), strict=True)
        for step in (0, 1 / 8)
    ]
    paint(11, [*roofs, (1, 0.6), (0, 0.6)])
    paint(8, [(0, 0.55), (1, 0.55), (1, 1), (0, 1)])
    paint(7, [(0.42, 0.55), (0.58, 0.55), (1, 0.9), (1, 1), (0, 1), (0, 0.9)])
    for number, label in enumerate([*random.choice(LABELS[3:], 8), 21, 21, 26, 26, 26, 26, 24, 24, LABELS[seed % 19]]):
        across = 0.004 if label == 17 else random.uniform(0.015, 0.08)
        where = blob(random.uniform(0, 1), random.uniform(0.4, 0.65), across, random.uniform(0.04, 0.16))
        paint(int(label), where, number if label >= 24 else None)
    paint(1, blob(0.5, 1, 0.4, 0.1))
    for image in (labels, instances):
        image[:5], image[:, -6:] = 3, 2
    return labels, instances


def class_map(labels, label, seed):
    """A network's output at half size: a soft band near the class's outline, and now and then a stray one."""
    random = np.random.default_rng([seed, label])
    mask = np.roll(labels[1::2, 1::2] == label, random.integers(-2, 3, 2), (0, 1)).astype(np.uint8)
    if random.random() < 0.5:
        cv2.circle(mask, random.integers(0, mask.shape[::-1]).tolist(), len(mask) // 20, 1, -1)
    band = cv2.GaussianBlur(cv2.morphologyEx(mask, cv2.MORPH_GRADIENT, np.ones((3, 3))).astype(np.float32), (0, 0), 1.5)
    strength = cv2.resize(random.uniform(0.3, 1, (8, 16)).astype(np.float32), mask.shape[::-1])
    return (band * strength * 500).clip(0, 255).astype(np.uint8)


def write_streets(root, count, shape=(1024, 2048), photos=False):
    """Returns the ids."""
    ids = [f"town{seed % 2}_{seed:06}_000019" for seed in range(count)]
    for seed, image in enumerate(ids):
        labels, instances = street(seed, shape)
        save(root / f"gtFine/val/town{seed % 2}/{image}_gtFine_labelIds.png", labels)
        save(root / f"gtFine/val/town{seed % 2}/{image}_gtFine_instanceIds.png", instances)
        if photos:
            colours = cv2.applyColorMap(labels * 7, cv2.COLORMAP_TURBO)
            save(root / f"gtFine/val/town{seed % 2}/{image}_gtFine_color.png", colours)
            save(root / f"leftImg8bit/val/town{seed % 2}/{image}_leftImg8bit.png", colours)
        for number, label in enumerate(LABELS, 1):
            save(root / f"pred/class_{number:03}/{image}_leftImg8bit.png", class_map(labels, label, seed))
    return ids
