"""Runs a taught network's graph on photos with onnxruntime, in tiles where they are large."""

from functools import partial
from typing import Any

import cv2
import numpy as np

from edgestudio.core.maps import full_scale, shape_of
from edgestudio.core.stop import side_by_side
from edgestudio.detectors.tiling import Window, tiles

INPUT, OUTPUT = "image", "edges"
STRIDE = 16  # of the coarsest features
REACH = 144  # how far a pixel's score looks: 55 for the local mean, 73 for the network and 16 for enlarging
TILE = (1024, 1024)  # multiples of STRIDE, and 4 · REACH or more
_TILES_AT_ONCE = 2  # each takes several hundred MB


def session_of(content: bytes) -> Any:
    """Loads a graph to run on one core. Several threads may share the session."""
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.log_severity_level = 4
    options.intra_op_num_threads = 1
    options.enable_cpu_mem_arena = False  # an arena would hold on to the memory of the largest tile
    return onnxruntime.InferenceSession(content, options, providers=["CPUExecutionProvider"])


def batch_of(photo: np.ndarray) -> np.ndarray:
    """Turns a grey or BGR photo at its full range into the graph's input: 1×3×H×W, RGB, from 0 to 255."""
    rgb = cv2.cvtColor(photo, cv2.COLOR_GRAY2RGB if photo.ndim == 2 else cv2.COLOR_BGR2RGB)
    return np.ascontiguousarray(rgb.transpose(2, 0, 1)[None], np.float32) * np.float32(255 / full_scale(photo))


def edge_map(session: Any, photo: np.ndarray) -> np.ndarray:
    """Gives the map of a grey or BGR photo."""
    height, width = shape_of(photo)
    scores = np.empty((height, width), np.float32)

    def fill(tile: Window, inner: Window) -> None:
        (result,) = session.run([OUTPUT], {INPUT: batch_of(photo[tile])})
        scores[tile][inner] = result[0, 0][inner]

    # With the size rounded up, the last tiles also start on the grid of the coarsest features, and so leave no seam.
    parts = list(tiles((height + -height % STRIDE, width + -width % STRIDE), TILE, REACH))
    for first in range(0, len(parts), _TILES_AT_ONCE):
        side_by_side([partial(fill, *part) for part in parts[first : first + _TILES_AT_ONCE]])
    return scores.clip(0, 1, out=scores)
