"""What the steps compute. Copy code hands these very functions to the user, so they use only OpenCV and NumPy.

A photo is grey or BGR, in 8 or 16 bits, and a filter gives another.
"""

import cv2
import numpy as np


def white_of(image: np.ndarray, white: int | str) -> int:
    """The value that is white. Auto is the top of the range."""
    if image.dtype == np.uint8:
        return 255
    return white if isinstance(white, int) else 65535


def full_range(image: np.ndarray, white: int | str) -> np.ndarray:
    if image.dtype == np.uint8:
        return image
    return cv2.addWeighted(image, 65535 / white_of(image, white), image, 0, 0)


def median(image: np.ndarray, size: int) -> np.ndarray:
    if image.dtype == np.uint16 and size > 5:  # OpenCV has the larger ones for 8 bits only
        return cv2.medianBlur(cv2.convertScaleAbs(image, alpha=1 / 257), size | 1)
    return cv2.medianBlur(image, size | 1)


def bilateral(image: np.ndarray, sigma: float, contrast: float) -> np.ndarray:
    if image.dtype == np.uint8:
        return cv2.bilateralFilter(image, 0, contrast, sigma)
    return np.rint(cv2.bilateralFilter(image.astype(np.float32), 0, contrast * 257, sigma)).astype(np.uint16)


def clahe(image: np.ndarray, limit: float, tiles: int) -> np.ndarray:
    levels = image if image.dtype == np.uint8 else cv2.convertScaleAbs(image, alpha=1 / 257)
    equalize = cv2.createCLAHE(limit, (tiles, tiles)).apply
    if image.ndim == 2:
        return equalize(levels)
    lightness, a, b = cv2.split(cv2.cvtColor(levels, cv2.COLOR_BGR2Lab))
    return cv2.cvtColor(cv2.merge([equalize(lightness), a, b]), cv2.COLOR_Lab2BGR)


def resize(image: np.ndarray, scale: float) -> np.ndarray:
    size = max(round(image.shape[1] * scale), 1), max(round(image.shape[0] * scale), 1)
    return cv2.resize(image, size, interpolation=cv2.INTER_AREA)


def flatten(image: np.ndarray, sigma: float) -> np.ndarray:
    """The lighting becomes middle grey, in 16 bits. A wide blur is made on a reduced photo, which is far quicker."""
    values, scale = image.astype(np.float32), min(4 / sigma, 1)
    lighting = cv2.GaussianBlur(resize(values, scale), (0, 0), sigma * scale)
    lighting = cv2.resize(np.maximum(lighting, 0.5), image.shape[1::-1], interpolation=cv2.INTER_LINEAR)
    return cv2.divide(values, lighting, scale=128 * 257, dtype=cv2.CV_16U)


def planes(image: np.ndarray, channel: str, white: int | str) -> np.ndarray:
    """On the scale of 8 bits: one channel, or Lab's three."""
    level = white_of(image, white)
    if channel == "lab":
        colour = image if image.ndim == 3 else cv2.cvtColor(image, cv2.COLOR_GRAY2BGR)
        lab = cv2.cvtColor(np.minimum(colour, level).astype(np.float32) / np.float32(level), cv2.COLOR_BGR2Lab)
        return cv2.transform(lab, np.diag([2.55, 5, 5]))
    if image.ndim == 3 and channel == "grey":
        image = cv2.cvtColor(image, cv2.COLOR_BGR2GRAY)
    elif image.ndim == 3:
        image = cv2.extractChannel(image, ("blue", "green", "red").index(channel))
    return image if image.dtype == np.uint8 else np.minimum(image, level).astype(np.float32) * np.float32(255 / level)


def blurred(image: np.ndarray, sigma: float, precision: str = "float") -> np.ndarray:
    values = image.astype(np.float32, copy=False) if precision == "float" else image
    return cv2.GaussianBlur(values, (0, 0), sigma) if sigma else values


def length(dx: np.ndarray, dy: np.ndarray) -> np.ndarray:
    """The last bit of cv2.magnitude depends on where its arrays lie in memory."""
    return np.sqrt(dx * dx + dy * dy)


def strongest(dx: np.ndarray, dy: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Of several planes, at each pixel that with the steepest gradient."""
    if dx.ndim == 2:
        return dx, dy
    best = (dx * dx + dy * dy).argmax(axis=2)[..., None]
    return np.take_along_axis(dx, best, 2)[..., 0], np.take_along_axis(dy, best, 2)[..., 0]


def canny_gradients(smooth: np.ndarray) -> tuple[np.ndarray, np.ndarray, int]:
    """cv2.Canny takes int16. Floats are first multiplied, by the number that comes last, to keep their fine steps."""
    depth, gain = (cv2.CV_16S, 1) if smooth.dtype == np.uint8 else (cv2.CV_32F, 16)
    dx = cv2.Sobel(smooth, depth, 1, 0, scale=gain, borderType=cv2.BORDER_REPLICATE)
    dy = cv2.Sobel(smooth, depth, 0, 1, scale=gain, borderType=cv2.BORDER_REPLICATE)
    if gain > 1:
        dx, dy = (cv2.addWeighted(slope, 1, slope, 0, 0, dtype=cv2.CV_16S) for slope in strongest(dx, dy))
    return dx, dy, gain


def canny_ridge(dx: np.ndarray, dy: np.ndarray, gain: int) -> tuple[np.ndarray, np.ndarray]:
    """The pixels that survive Canny's own suppression, and their gradient magnitudes."""
    pixels = np.flatnonzero(cv2.Canny(dx, dy, 0, 0, L2gradient=True) != 0)
    across, down = dx.ravel()[pixels].astype(np.int64), dy.ravel()[pixels].astype(np.int64)
    return pixels, np.sqrt(across * across + down * down) / gain


def automatic_high(magnitudes: np.ndarray, method: str) -> float:
    """Three times the ridge's median, most of which is noise and texture; or the split of Otsu's method (1979)."""
    if method == "median":
        return 3 * float(np.median(magnitudes)) if len(magnitudes) else 0.0
    levels = np.append(np.minimum(magnitudes * 32, 65535), 0).astype(np.uint16)[None]
    is_strong = levels > cv2.threshold(levels, 0, 1, cv2.THRESH_OTSU)[0]
    # Where the two classes lie apart, OpenCV gives the foot of the gap, right at the noise. This is its middle.
    return float(levels[is_strong].mean() + levels[~is_strong].mean()) / 64 if is_strong.any() else 0.0


def gradient(image: np.ndarray, middle: int, sigma: float, channel: str, white: int | str) -> np.ndarray:
    """`middle` weighs the middle row: 2 for Sobel, and 1 for Prewitt. A step from black to white gives 1."""
    smooth = blurred(planes(image, channel, white), sigma, "float" if sigma else "rounded")
    step = np.repeat(np.array([[0, 1]], np.float32), 99, axis=1)
    rise = blurred(step, sigma)[0, 99] - blurred(step, sigma)[0, 97]
    across = np.array([-1, 0, 1], np.float32) / 255 / rise
    along = np.array([1, middle, 1], np.float32) / (middle + 2)
    dx = cv2.sepFilter2D(smooth, cv2.CV_32F, across, along, borderType=cv2.BORDER_REPLICATE)
    dy = cv2.sepFilter2D(smooth, cv2.CV_32F, along, across, borderType=cv2.BORDER_REPLICATE)
    return np.minimum(length(*strongest(dx, dy)), 1)


def hessian_eigenvalues(smooth: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The two eigenvalues of the Hessian at each pixel, the larger first."""
    xx, yy, xy = (cv2.Sobel(smooth, -1, across, down, scale=0.125) for across, down in ((2, 0), (0, 2), (1, 1)))
    mean, spread = xx + yy, length(xx - yy, 2 * xy)
    return mean + spread, mean - spread


def ridge(image: np.ndarray, sigma: float, lines: str, channel: str, white: int | str) -> np.ndarray:
    """The curvature across a line, times sigma². 25 grey levels give 1."""
    larger, smaller = hessian_eigenvalues(blurred(planes(image, channel, white), sigma))
    return np.clip((larger if lines == "dark" else -smaller) * np.float32(sigma * sigma / 25), 0, 1)


def at_size(edges: np.ndarray, photo: np.ndarray, is_thin: bool) -> np.ndarray:
    how = cv2.INTER_NEAREST_EXACT if is_thin else cv2.INTER_LINEAR
    return edges if edges.shape == photo.shape[:2] else cv2.resize(edges, photo.shape[1::-1], interpolation=how)


def binary(soft: np.ndarray, threshold: float) -> np.ndarray:
    return (soft >= np.float64(threshold)).view(np.uint8) * np.uint8(255)


def min_area(edges: np.ndarray, pixels: int) -> np.ndarray:
    on = edges != 0
    labels, kept = cv2.connectedComponents(edges, connectivity=8)[1][on], np.zeros_like(edges)
    kept[on] = (np.bincount(labels) >= pixels)[labels] * np.uint8(255)
    return kept
