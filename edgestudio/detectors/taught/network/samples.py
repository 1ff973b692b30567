"""A head learns from samples: the features of chosen pixels, in turned and recoloured views of an annotated photo."""

from typing import Any

import numpy as np
from scipy.ndimage import distance_transform_edt

from edgestudio.core.maps import pixels_of, shape_of
from edgestudio.detectors.taught.examples import Example, Samples
from edgestudio.detectors.taught.network.backbone import FEATURE_COUNT, STAGES
from edgestudio.detectors.taught.network.running import INPUT, batch_of
from edgestudio.detectors.tiling import Window

_CONTRASTS = (1.0, 0.6, 1.3, 0.8)  # of each view
MOST_VIEWS = len(_CONTRASTS)
_EDGE_PIXELS, _OTHER_PIXELS = 840, 4160  # of each view
_NEAR_PIXELS = 1240  # of the others
_CLEARANCE, _NEAR = 2, 7  # in pixels from an edge
_WINDOW_SIDE, _WINDOW_COUNT = 512, 4


def samples_of_view(backbone: Any, example: Example, view: int, seed: int) -> Samples:
    """Samples one view of an example whose photo is at its full range."""
    random = np.random.default_rng([seed, view])
    is_counted = np.ones(shape_of(example.photo), bool) if example.ignore is None else ~example.ignore
    votes = np.asarray(np.sum(example.edges, axis=0, dtype=np.uint16))
    windows = _windows(votes * is_counted, random)
    features, answers = [np.empty((0, FEATURE_COUNT), np.uint16)], [np.empty(0, bool)]
    for window in windows:
        turn = view + seed % 4
        pixels, is_edge = _chosen(_turned(votes[window], turn), _turned(is_counted[window], turn), len(windows), random)
        batch = _recoloured(_turned(batch_of(example.photo[window]), turn), view, random)
        rows, columns = np.divmod(pixels, batch.shape[3])
        outputs = zip(STAGES, backbone.run(None, {INPUT: batch}), strict=True)
        found = [_bilinear(planes[0], rows / stage.stride, columns / stage.stride) for stage, planes in outputs]
        features.append(packed(np.hstack(found)))
        answers.append(is_edge)
    return Samples(np.vstack(features), np.concatenate(answers))


def packed(features: np.ndarray) -> np.ndarray:
    """Keeps the upper half of each float32. That is as small as float16, which NumPy is much slower to widen."""
    return ((features.view(np.uint32) + 0x8000) >> 16).astype(np.uint16)


def unpacked(features: np.ndarray) -> np.ndarray:
    return np.left_shift(features, 16, dtype=np.uint32).view(np.float32)


def _windows(votes: np.ndarray, random: np.random.Generator) -> list[Window]:
    """A large photo gives only a few windows, so that it takes bounded time. All but the first lie on drawn edges."""
    if votes.size <= _WINDOW_COUNT * _WINDOW_SIDE**2:
        return [(slice(None), slice(None))]
    centres = random.integers(votes.size, size=_WINDOW_COUNT)
    if votes.any():
        centres[1:] = random.choice(pixels_of(votes), _WINDOW_COUNT - 1)
    height, width = shape_of(votes)
    return [(_span(centre // width, height), _span(centre % width, width)) for centre in centres]


def _span(centre: int, length: int) -> slice:
    start = max(min(centre - _WINDOW_SIDE // 2, length - _WINDOW_SIDE), 0)
    return slice(start, start + _WINDOW_SIDE)


def _turned(planes: np.ndarray, turn: int) -> np.ndarray:
    if turn % 2:
        planes = planes.swapaxes(-2, -1)
    return np.ascontiguousarray(planes[..., ::-1, ::-1] if turn % 4 >= 2 else planes)


def _recoloured(batch: np.ndarray, view: int, random: np.random.Generator) -> np.ndarray:
    """Each view but the first gets another contrast, exposure and colour cast."""
    if view == 0:
        return batch
    mean = batch.mean(axis=(2, 3), keepdims=True)
    gains = np.exp(random.uniform(-0.6, 0.1) + random.uniform(-0.2, 0.2, mean.shape)).astype(np.float32)
    return ((mean + (batch - mean) * _CONTRASTS[view]) * gains).clip(0, 255)


def _chosen(
    votes: np.ndarray, is_counted: np.ndarray, window_count: int, random: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """An edge pixel is chosen by the square of how many annotators drew it.

    Pixels near edges teach where an edge ends. Fewer are taken where there are several annotators, whose lines scatter.
    """
    distance = distance_transform_edt(votes == 0) if votes.any() else np.full(votes.shape, np.inf)
    edges, is_clear = pixels_of(votes * is_counted), is_counted & (distance > _CLEARANCE)
    near_count = _NEAR_PIXELS // max(int(votes.max()), 1)
    pools = (
        (np.repeat(edges, votes.ravel()[edges] ** 2), _EDGE_PIXELS),
        (pixels_of(is_clear & (distance < _NEAR)), near_count),
        (pixels_of(is_clear), _OTHER_PIXELS - near_count),
    )
    pixels = np.concatenate([random.choice(pool, count // window_count if len(pool) else 0) for pool, count in pools])
    return pixels, votes.ravel()[pixels] > 0


def _bilinear(planes: np.ndarray, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """Reads C×H×W planes between their pixels, as the graph's Resize does, and gives N×C."""
    values = np.ascontiguousarray(planes.transpose(1, 2, 0))
    top, left = rows.astype(int), columns.astype(int)
    bottom, right = np.minimum(top + 1, values.shape[0] - 1), np.minimum(left + 1, values.shape[1] - 1)
    down, across = (rows - top).astype(np.float32)[:, None], (columns - left).astype(np.float32)[:, None]
    upper = values[top, left] * (1 - across) + values[top, right] * across
    lower = values[bottom, left] * (1 - across) + values[bottom, right] * across
    return upper * (1 - down) + lower * down
