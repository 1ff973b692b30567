"""Compiling the kernels takes many seconds, once, and holds the interpreter. A window has a subprocess do it."""

import hashlib
import os
import subprocess
import sys
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

import numpy as np

from edgestudio.core.edges import kernels
from edgestudio.core.edges.matching import Matcher
from edgestudio.core.edges.sweep import prepare, sweep
from edgestudio.core.edges.thinning import threshold_and_thin
from edgestudio.core.geometry.scissors import Scissors
from edgestudio.core.maps import pixels_of
from edgestudio.core.messages import InputError
from edgestudio.core.protocol import Protocol
from edgestudio.core.stop import Stop
from edgestudio.detectors.canny import Canny
from edgestudio.detectors.filters import MinArea
from edgestudio.files.folders import user_folder
from edgestudio.files.inputs import NO_INPUTS
from edgestudio.files.writing import write_file


def load_kernels() -> None:
    """Calls each kernel once, which compiles it or loads it from numba's cache."""
    photo = np.tri(12, dtype=np.uint8) * 255
    edge_map = Canny().apply(photo)
    for protocol in (Protocol(nms="hed", annotators="majority"), Protocol(nms="hed", matcher="distance")):
        sweep(prepare(edge_map, protocol), [edge_map > 0], protocol).counts()
    flips = threshold_and_thin(edge_map, Protocol().grid, True, None, Stop())
    Matcher(flips, 2.0, "one-to-one").match(pixels_of(edge_map), Stop(), only_counts=True)
    MinArea().at_every_threshold(edge_map)
    Scissors(photo, "edge").path((0, 0), (11, 11))
    with suppress(InputError):
        write_file(_stamp(), b"", NO_INPUTS)


def is_warm() -> bool:
    return os.path.exists(_stamp())  # noqa: PTH110 (pathlib raises on a folder that cannot be entered)


def compile_in_subprocess(stop: Stop) -> None:
    """If this fails, the kernels are compiled where they are first called."""
    command = [sys.executable, *([] if getattr(sys, "frozen", False) else ["-m", "edgestudio"]), "warm-up"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None and not stop.is_set:
            with suppress(subprocess.TimeoutExpired):
                process.wait(0.05)
        process.kill()
    stop.check()


def _stamp() -> Path:
    """The file that marks the kernels as compiled. Its name changes with whatever invalidates numba's cache."""
    sources = [(str(path), path.stat().st_mtime) for path in sorted(Path(kernels.__file__).parent.glob("*.py"))]
    digest = hashlib.sha256(repr((sys.version, version("numba"), sources)).encode()).hexdigest()
    return user_folder("cache") / "compiled" / digest[:16]
