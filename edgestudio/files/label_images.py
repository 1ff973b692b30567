"""Label images, palettes and colour masks, as one number for each region."""

from dataclasses import dataclass

import numpy as np

from edgestudio.core.maps import as_bytes
from edgestudio.core.messages import InputError
from edgestudio.files.formats.decoded import Decoded
from edgestudio.files.origins import Origin

COLOURED = 1 << 24  # added to a colour's bytes, so that it is no other label
MOST_CLASSES = 255
_FEW_LEVELS = 16


@dataclass(frozen=True)
class EdgeClass:
    id: int
    name: str
    label: int | None = None  # in label images; strokes have its name instead


def label_text(label: int) -> str:
    return f"#{label - COLOURED:06x}" if label >= COLOURED else str(label)


def labels_of(origin: Origin, decoded: Decoded) -> np.ndarray:
    """One number for each pixel's region. Black and transparent are 0."""
    values = decoded.numbers
    if values.ndim == 3 and values.shape[2] - decoded.has_alpha not in (1, 3):
        raise InputError(f"{origin} has {values.shape[2]} planes, and a label image has one. Save the class numbers.")
    if decoded.lossy:
        return _from_jpeg(origin, np.atleast_3d(values)[..., :3].max(axis=2))
    if values.ndim == 3:
        values = _from_colours(values, decoded.has_alpha)
    if values.dtype.kind == "f":
        if not np.isfinite(values).all() or (values != np.round(values)).any():
            raise InputError(f"{origin} holds fractions, so it is no label image. Save a whole number for each region.")
        values = values.astype(np.int64)
    return np.ascontiguousarray(values.view(np.uint8) if values.dtype == bool else values)


def labels_in(labels: np.ndarray) -> tuple[int, ...]:
    """The distinct labels, found quickly by looking only where a row starts or changes."""
    return tuple(np.union1d(labels[:, 0], labels[:, 1:][labels[:, 1:] != labels[:, :-1]]).tolist())


def require_regions(origin: Origin, labels: np.ndarray) -> np.ndarray:
    sample = labels[:: max(len(labels) // 64, 1)]
    drawn = sample[:, 1:] != 0
    if len(labels_in(sample)) > _FEW_LEVELS and (sample[:, 1:] == sample[:, :-1])[drawn].mean() < 0.5:
        raise InputError(f"{origin} has no level regions, so it is a soft map or a photo, and not a label image.")
    return labels


def _from_colours(values: np.ndarray, has_alpha: bool) -> np.ndarray:
    colours = values[..., : values.shape[2] - has_alpha]
    is_clear = values[..., -1] == 0 if has_alpha else np.zeros(values.shape[:2], bool)
    if (colours == colours[..., :1]).all():
        labels = colours[..., 0]
    else:
        red, green, blue = np.moveaxis(as_bytes(colours).astype(np.int32), 2, 0)
        labels = np.where(colours.any(axis=2), COLOURED | red << 16 | green << 8 | blue, 0)
    if is_clear.any() and not labels[~is_clear].any():  # black ink on nothing
        return np.multiply(~is_clear, 255, dtype=np.uint8)
    return np.where(is_clear, 0, labels) if is_clear.any() else labels


def _from_jpeg(origin: Origin, grey: np.ndarray) -> np.ndarray:
    if np.mean((grey > 48) & (grey < 208)) > 0.01:
        raise InputError(f"{origin} is a JPEG, which has blurred its labels. Save label images as PNG.")
    return np.multiply(grey > 127, 255, dtype=np.uint8)
