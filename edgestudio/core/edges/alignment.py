"""Finds a prediction that is offset from its truth, as after padding that was never cropped."""

from collections.abc import Sequence

import cv2
import numpy as np

from edgestudio.core.maps import as_unit, pixels_of

REACH = 64
WINDOW = 512


def best_offset(edge_map: np.ndarray, annotators: Sequence[np.ndarray]) -> tuple[int, int] | None:
    """How far right and down the map lies from its truth, if it fits much better there."""
    fit = _fit_by_offset(edge_map, annotators)
    y, x = np.unravel_index(fit.argmax(), fit.shape)
    clear = fit[y, x] > max(0.12, 5 * fit.std(), 2 * fit[REACH, REACH])
    return (int(x) - REACH, int(y) - REACH) if clear else None


def _fit_by_offset(edge_map: np.ndarray, annotators: Sequence[np.ndarray]) -> np.ndarray:
    """The correlation of map and truth, for each offset of the map up to `REACH`. Zero offset is in the middle.

    Both are band-passed first: otherwise a broad glow, or a map that is bright everywhere, fits at any offset.
    """
    drawn = pixels_of(annotators[0])
    middle = np.divmod(drawn[len(drawn) // 2] if len(drawn) else 0, edge_map.shape[1])
    corner = np.clip(np.array(middle) - WINDOW // 2, 0, np.maximum(np.array(edge_map.shape) - WINDOW, 0))
    window = np.s_[corner[0] : corner[0] + WINDOW, corner[1] : corner[1] + WINDOW]
    truth = np.add.reduce([annotator[window] for annotator in annotators], dtype=np.float32)
    predicted = _band(as_unit(edge_map[window], np.float32))
    spectrum = cv2.mulSpectrums(_spectrum(predicted), _spectrum(_band(truth)), 0, conjB=True)
    offsets = np.arange(-REACH, REACH + 1)
    return cv2.idft(spectrum, flags=cv2.DFT_SCALE | cv2.DFT_REAL_OUTPUT)[offsets][:, offsets]


def _spectrum(values: np.ndarray) -> np.ndarray:
    """The padding keeps an offset from wrapping around. `cv2.matchTemplate` would take several times as long."""
    below, beside = (cv2.getOptimalDFTSize(side + REACH) - side for side in values.shape)
    return cv2.dft(cv2.copyMakeBorder(values, 0, below, 0, beside, cv2.BORDER_CONSTANT), nonzeroRows=len(values))


def _band(values: np.ndarray) -> np.ndarray:
    band = cv2.GaussianBlur(values, (0, 0), 1.5) - cv2.blur(values, (21, 21))
    return band / np.float32(cv2.norm(band) or 1)
