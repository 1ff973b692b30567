"""Compiling the kernels takes many seconds, once, and holds the interpreter. A window has subprocesses do it."""

import hashlib
import os
import subprocess
import sys
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from importlib.metadata import version
from pathlib import Path

import numpy as np

from edgestudio.core.edges import kernels
from edgestudio.core.edges.matching import Matcher
from edgestudio.core.edges.nms import apply_nms
from edgestudio.core.edges.sweep import Sweep
from edgestudio.core.edges.thinning import Flips, thin
from edgestudio.core.geometry.scissors import Scissors
from edgestudio.core.maps import pixels_of, within
from edgestudio.core.messages import InputError
from edgestudio.core.stop import Stop
from edgestudio.detectors.canny import Canny
from edgestudio.detectors.filters import MinArea
from edgestudio.files.folders import user_folder
from edgestudio.files.inputs import NO_INPUTS
from edgestudio.files.writing import write_file

_PHOTO = np.tri(12, dtype=np.uint8) * 255
_PIXELS = pixels_of(_PHOTO)[:1]
_FLIPS = Flips((12, 12), _PIXELS, np.zeros(1, np.int32), np.arange(2, dtype=np.int64), np.zeros(1, np.int64))


def _matching() -> None:
    matcher = Matcher(_FLIPS, 2.0, "one-to-one")
    Sweep(matcher.flips, 2.0, ((matcher.match(_PIXELS, Stop()),),)).counts()
    within(_PIXELS, _PHOTO > 0, 2.0)


def _maps() -> None:
    thin(apply_nms(Canny().apply(_PHOTO), "hed") > 0)


def _rest() -> None:
    Matcher(_FLIPS, 2.0, "one-to-one").match(_PIXELS, Stop(), only_counts=True)
    Matcher(_FLIPS, 2.0, "distance").match(_PIXELS, Stop())
    MinArea().at_every_threshold(Canny().apply(_PHOTO))
    Scissors(_PHOTO, "edge").path((0, 0), (11, 11))


PARTS = {"matching": _matching, "maps": _maps, "rest": _rest}
FOR_SCORES = ("matching", "maps")  # they share no kernel, so they can be compiled side by side


def load_kernels(parts: Sequence[str] = tuple(PARTS)) -> None:
    """Calls each kernel of the parts once, which compiles it or loads it from numba's cache."""
    for part in parts:
        PARTS[part]()
    if set(parts) == set(PARTS):
        with suppress(InputError):
            write_file(_stamp(), b"", NO_INPUTS)


def is_warm() -> bool:
    return os.path.exists(_stamp())  # noqa: PTH110 (pathlib raises on a folder that cannot be entered)


def compile_in_subprocesses(parts: Sequence[str], stop: Stop) -> None:
    """If this fails, the kernels are compiled where they are first called."""
    command = [sys.executable, *([] if getattr(sys, "frozen", False) else ["-m", "edgestudio"]), "warm-up"]
    with ExitStack() as stack:
        processes = [
            stack.enter_context(
                subprocess.Popen([*command, part], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
            )
            for part in parts
        ]
        for process in processes:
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
