"""The edge in a truth image is its ink, whatever its value, colour or depth."""

import cv2
import numpy as np

from edgestudio.core.messages import InputError
from edgestudio.files.origins import Origin


def ink_of(path: Origin, values: np.ndarray, lossy: bool = False) -> tuple[np.ndarray, bool]:
    """Where the image differs from its black, white or transparent ground, and whether the ink has many strengths."""
    if values.dtype.kind == "f" and not np.isfinite(values).all():
        raise InputError(f"{path} holds NaN or infinite values. Save the truth as 0 and 1.")
    if values.ndim == 3 and values.shape[2] == 4:
        alpha, values = values[..., 3], values[..., :3]
        if 2 * np.count_nonzero(alpha) < alpha.size:
            return _against(alpha, 0)
        values = np.where(alpha[..., None] == 0, _ground(path, values[alpha != 0], lossy), values)
    ground = _ground(path, values, lossy)
    if values.ndim == 2 and not lossy:
        return _against(values, ground)
    distance = np.abs(values.astype(np.float32) - np.float32(ground))
    if values.ndim == 3:
        distance = distance.mean(axis=2) if lossy else distance.max(axis=2)
    if lossy:  # the ringing around the ink is not ink, nor is the noise of a blank page
        return distance > max(distance.max() / 2, 16), False
    return _against(distance, 0)


def _ground(path: Origin, values: np.ndarray, lossy: bool) -> float:
    if values.dtype == bool or 2 * np.count_nonzero(values) < values.size:
        return 0
    if lossy:
        return float(np.median(values))
    shares = {value: np.count_nonzero(values == value) / values.size for value in (values.min(), values.max())}
    ground = max(shares, key=lambda value: shares[value])
    if shares[ground] < 0.25:
        raise InputError(
            f"{path} has no plain black, white or transparent ground, so it does not look like ground truth. "
            "If photos share its folder, pick the truth with a pattern such as 'folder/*_label.png'."
        )
    return ground


def _against(values: np.ndarray, ground: float) -> tuple[np.ndarray, bool]:
    if values.flags.fnc:  # column by column, as MATLAB stores it; NumPy is slow against the grain
        ink, is_soft = _against(values.T, ground)
        return cv2.transpose(ink.view(np.uint8)).view(bool), is_soft
    ink = np.ascontiguousarray(values != ground)
    if values.dtype.kind in "bu" and values.max() <= 1:
        return ink, False
    strengths = np.abs(values[ink].astype(float) - ground)
    return ink, bool(len(strengths) and strengths.min() < 0.8 * strengths.max())


def has_many_strengths(values: np.ndarray) -> bool:
    """Of truth on a ground of 0."""
    return _against(values, 0)[1]
