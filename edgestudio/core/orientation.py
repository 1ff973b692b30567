"""EXIF's eight orientations. Each is a transposition or none, and then flips."""

import numpy as np

TURNS = {  # whether to transpose, to flip left and right, and to flip top and bottom
    1: (False, False, False),
    2: (False, True, False),
    3: (False, True, True),
    4: (False, False, True),
    5: (True, False, False),
    6: (True, True, False),
    7: (True, True, True),
    8: (True, False, True),
}


def upright(pixels: np.ndarray, orientation: int) -> np.ndarray:
    transposes, mirrors, flips = TURNS[orientation]
    turned = pixels.swapaxes(0, 1) if transposes else pixels
    return np.ascontiguousarray(turned[:: -1 if flips else 1, :: -1 if mirrors else 1])


def known_orientation(tag: object) -> int:
    return int(tag) if isinstance(tag, int) and tag in TURNS else 1


def upright_box(box: tuple[int, int, int, int], shape: tuple[int, int], orientation: int) -> tuple[int, int, int, int]:
    """Where a box of the stored image, which has that shape, lies in the upright one."""
    (left, top, width, height), (rows, columns) = box, shape
    transposes, mirrors, flips = TURNS[orientation]
    if transposes:
        left, top, width, height, rows, columns = top, left, height, width, columns, rows
    return columns - left - width if mirrors else left, rows - top - height if flips else top, width, height


def opposite(orientation: int) -> int:
    """The turn that undoes this one."""
    return {6: 8, 8: 6}.get(orientation, orientation)
