"""Inputs that are thick, wide in tolerance or huge."""

from functools import cache

import cv2
import numpy as np

from tests.support.samples import DATA, load, save


def deepcrack(folder, times):
    """A real crack map and its thick truth, with longer sides."""
    for side, name, rule in (("gt", "label_viz", cv2.INTER_NEAREST), ("pred", "fused", cv2.INTER_LINEAR)):
        pixels = load(DATA / f"other/deepcrack/11125-1_{name}.png")
        save(folder / f"crack{times}/{side}/a.png", cv2.resize(pixels, None, fx=times, fy=times, interpolation=rule))
    return folder / f"crack{times}"


@cache
def sparse_lines(folder, megapixels):
    """Eight lines for each megapixel, of up to 600 px. The map has them two pixels off, with all strengths."""
    random, side = np.random.default_rng(0), int((megapixels * 1e6) ** 0.5)
    truth, found = np.zeros((2, side, side), np.uint8)
    for _ in range(8 * megapixels):
        start = random.integers(0, side, 2)
        end = start + random.integers(-600, 600, 2)
        cv2.line(truth, start.tolist(), end.tolist(), 255)
        cv2.line(found, (start + 2).tolist(), (end + 2).tolist(), 1)
    found[found > 0] = random.integers(1, 256, np.count_nonzero(found))
    save(folder / f"lines{megapixels}/gt/a.png", truth)
    save(folder / f"lines{megapixels}/pred/a.png", found)
    return folder / f"lines{megapixels}"
