"""Grey levels between the pixels, and the peaks among them."""

import cv2
import numpy as np

_ROWS_AT_ONCE = 512  # OpenCV remaps under 32,767 rows, and a short stretch has a small patch


def grey_of(photo: np.ndarray) -> np.ndarray:
    levels = photo.astype(np.float32, copy=False)
    return cv2.cvtColor(levels, cv2.COLOR_BGR2GRAY) if photo.ndim == 3 else levels


def profiles_at(photo: np.ndarray, points: np.ndarray, directions: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    """Returns a row of grey levels for each point, taken at the rising offsets along its direction."""
    blocks, last_pixel = [], np.array(photo.shape[1::-1]) - 1
    for start in range(0, len(points), _ROWS_AT_ONCE):
        origins, steps = points[start : start + _ROWS_AT_ONCE], directions[start : start + _ROWS_AT_ONCE]
        outermost = np.concatenate((origins + offsets[0] * steps, origins + offsets[-1] * steps))
        left, top = (outermost.min(axis=0) - 3).clip(0, last_pixel).astype(int)
        right, bottom = (outermost.max(axis=0) + 3).clip(0, last_pixel).astype(int)
        starts, steps, along = (part.astype(np.float32) for part in (origins - (left, top), steps, offsets))
        xs, ys = starts[:, :1] + steps[:, :1] * along, starts[:, 1:] + steps[:, 1:] * along
        patch = grey_of(photo[top : bottom + 1, left : right + 1])
        # Linear interpolation would blur, and so widen a thin line.
        blocks.append(cv2.remap(patch, xs, ys, cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE))
    return blocks[0] if len(blocks) == 1 else np.concatenate(blocks)


def distances_to_border(photo: np.ndarray, points: np.ndarray, directions: np.ndarray) -> np.ndarray:
    """Returns how far each point, or a single one, can move along its direction before it leaves the photo."""
    room = np.where(directions > 0, np.array(photo.shape[1::-1]) - 1 - points, points)
    return (room / np.maximum(np.abs(directions), 1e-9)).min(axis=-1)


def vertex_offsets(before: np.ndarray, peak: np.ndarray, after: np.ndarray) -> np.ndarray:
    """Returns how many samples from each peak the parabola through it and its neighbours has its top."""
    return ((after - before) / np.maximum(2 * (2 * peak - before - after), 1e-9)).clip(-0.5, 0.5)
