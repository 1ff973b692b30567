"""A large photo in overlapping tiles."""

from collections.abc import Callable, Iterator

import numpy as np

from edgestudio.core.maps import Shape, shape_of

Window = tuple[slice, slice]


def tiles(shape: Shape, size: Shape, margin: int) -> Iterator[tuple[Window, Window]]:
    """Each tile, which is of that size unless the photo is smaller, and the part of it that counts."""
    for rows, inner_rows in _spans(shape[0], size[0], margin):
        for columns, inner_columns in _spans(shape[1], size[1], margin):
            yield (rows, columns), (inner_rows, inner_columns)


def tiled(apply: Callable[[np.ndarray], np.ndarray], photo: np.ndarray, size: Shape, margin: int) -> np.ndarray:
    whole = np.empty(shape_of(photo), np.float32)
    for tile, inner in tiles(shape_of(photo), size, margin):
        whole[tile][inner] = apply(photo[tile])[inner]
    return whole


def _spans(length: int, side: int, margin: int) -> list[tuple[slice, slice]]:
    spans, done, margin = [], 0, min(margin, side // 4)
    while done < length:
        start = max(min(done - margin, length - side), 0)
        end = length if start + side >= length else start + side - margin
        spans.append((slice(start, start + side), slice(done - start, end - start)))
        done = end
    return spans
