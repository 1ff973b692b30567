"""The edge in a truth image is its ink, whatever its value, colour or depth."""

from collections.abc import Iterable

import cv2
import numpy as np

from edgestudio.core.maps import AREAS, solid_counts
from edgestudio.core.messages import ADD_PHOTOS, InputError, Remedy
from edgestudio.files.origins import Origin

AS_REGIONS = Remedy("Score the regions' outlines", "gt_regions", True)
_JPEG_NOISE = 3  # grey levels, on a plain ground
_PLAIN_SHARE = 0.4  # of a JPEG that is a drawing; a photo has far less of any one colour
_MOST_INKS = 12
_HALF = 128
_LEAST_BACKGROUND = 0.02  # of a mask


def ink_of(
    origin: Origin, values: np.ndarray, lossy: bool = False, level: float | None = None, is_on_black: bool = False
) -> tuple[np.ndarray, frozenset[str]]:
    """Returns where the image differs from its ground, by at least `level` if that is given, and the findings."""
    if values.dtype.kind == "f" and not np.isfinite(values).all():
        raise InputError(f"{origin} holds NaN or infinite values. Save the ground truth as 0 and 1.")
    if values.ndim == 3 and values.shape[2] in (2, 4):
        alpha, values = values[..., -1], values[..., :-1]
        if 2 * np.count_nonzero(alpha) < alpha.size:
            return _against(alpha, 0, level)
        if not alpha.all():
            values = np.where(alpha[..., None] == 0, _ground(origin, values[alpha != 0][None], lossy), values)
    if values.ndim == 3 and values.shape[2] == 1:
        values = values[..., 0]
    if is_on_black and not lossy and _is_large_object(values):
        return _against(np.atleast_3d(values).max(axis=2), 0, level)
    ground = _ground(origin, values, lossy)
    if values.ndim == 2 and not lossy:
        return _against(values, ground.item(), level)
    distance = np.abs(values.astype(np.float32) - ground.astype(np.float32))
    if values.ndim == 3:
        distance = distance.mean(axis=2) if lossy else distance.max(axis=2)
    if lossy and level is None:  # the ringing around the ink is not ink, nor is the noise of a blank page
        return distance > max(distance.max() / 2, 16), frozenset()
    return _against(distance, 0, level)


def strong_values(values: np.ndarray, level: float | None) -> tuple[np.ndarray, frozenset[str]]:
    """The foreground of ground truth whose background is 0, and what its strengths suggest."""
    return _against(values, 0, level)


def levels_in(planes: Iterable[np.ndarray]) -> tuple[float, ...]:
    """The values above 0 if there are few, as of labels; or else just the highest."""
    levels = sorted({float(level) for plane in planes for level in _few_or_highest(np.unique(plane)) if level > 0})
    return tuple(_few_or_highest(np.array(levels)).tolist())


def _few_or_highest(levels: np.ndarray) -> np.ndarray:
    return levels if len(levels) <= _MOST_INKS else levels[-1:]


def _is_large_object(values: np.ndarray) -> bool:
    """Whether black is the rarer colour, and yet lies in areas. Black lines on white are a drawing."""
    if 2 * np.count_nonzero(values) < values.size:
        return False
    solid, black = solid_counts(np.atleast_3d(values).max(axis=2) == 0)
    return solid > AREAS * black and black > _LEAST_BACKGROUND * values.shape[0] * values.shape[1]


def _ground(origin: Origin, values: np.ndarray, lossy: bool) -> np.ndarray:
    """The background's colour: one value, or one for each channel."""
    if values.ndim == 2 and not lossy and (values.dtype == bool or 2 * np.count_nonzero(values) < values.size):
        return np.zeros((), values.dtype)
    sample = np.atleast_3d(values).reshape(-1, 1 if values.ndim == 2 else values.shape[2])
    sample = sample[:: len(sample) // 20_000 * 2 + 1]
    ground = _plain_ground_of_jpeg(sample) if lossy else _plain_ground(sample)
    if ground is None:
        raise InputError(
            f"{origin} has no plain background, so it looks like a photo and not like ground truth. If photos "
            "share the ground truth's folder, pick the ground truth with a pattern such as 'folder/*_label.png'.",
            ADD_PHOTOS,
            AS_REGIONS,
        )
    return ground


def _plain_ground(sample: np.ndarray) -> np.ndarray | None:
    """A colour that covers most of the image; or else black or white, which thick ink may leave little of."""
    middle = np.sort(sample, axis=0)[len(sample) // 2]
    candidates = [(middle, 0.5), *((np.full_like(middle, end), 0.25) for end in (sample.min(), sample.max()))]
    if sample.shape[1] == 1 and sample.min() == 0 and middle[0] < sample.max():
        candidates.pop(0)  # a grey between black and a brighter one is a label, or soft ink
    shares = [(float((sample == colour).all(axis=1).mean()), least, colour) for colour, least in candidates]
    fitting = [(share, colour) for share, least, colour in shares if share >= least]
    return max(fitting, key=lambda pair: pair[0])[1] if fitting else None


def _plain_ground_of_jpeg(sample: np.ndarray) -> np.ndarray | None:
    ground = np.median(sample, axis=0)
    distance = np.abs(sample - ground).max(axis=1)
    black_or_white = np.mean(sample.min(axis=1) > 231) + np.mean(sample.max(axis=1) < 24)
    if np.mean(distance <= _JPEG_NOISE) < _PLAIN_SHARE and black_or_white < 0.8:
        return None
    inks = sample[distance > 64]
    hues = (inks.astype(int) - inks.mean(axis=1, keepdims=True)) // 24
    counts = np.unique(np.column_stack((hues, inks.mean(axis=1) // 48)), axis=0, return_counts=True)[1]
    is_object = len(inks) > 0.1 * len(sample) and np.sort(counts)[-_MOST_INKS:].sum() < 0.8 * len(inks)
    return None if is_object else ground  # a photo of something on a plain backdrop


def _against(values: np.ndarray, ground: float, level: float | None) -> tuple[np.ndarray, frozenset[str]]:
    if values.flags.fnc:  # column by column, as MATLAB stores it; NumPy is slow against the grain
        ink, findings = _against(values.T, ground, level)
        return cv2.transpose(ink.view(np.uint8)).view(bool), findings
    if level is not None:
        return np.ascontiguousarray(np.abs(values.astype(np.float32) - ground) >= level), frozenset()
    ink = np.ascontiguousarray(values != ground)
    if values.dtype.kind in "bu" and values.max() <= 1:
        return ink, frozenset()
    strengths = np.abs(values[ink].astype(float) - ground)
    if not len(strengths) or strengths.min() >= 0.8 * strengths.max():
        return ink, frozenset()
    if ground == 0 and ((strengths == 1) | (strengths == 255)).all():
        return ink, frozenset({"maybe-void"})
    if _is_residue(strengths):
        return _against(values, ground, _HALF)[0], frozenset({"faint-residue"})
    return ink, frozenset({"soft-truth"})


def _is_residue(strengths: np.ndarray) -> bool:
    """Whether a mask was once saved as JPEG. That blurs the strong values too, which small labels beside 255 do not."""
    strong, faint = strengths[strengths > 191], strengths[strengths < 64]
    is_split = len(strong) and len(faint) and len(strong) + len(faint) > 0.9 * len(strengths)
    return bool(is_split and strong.min() < strong.max() <= 255)
