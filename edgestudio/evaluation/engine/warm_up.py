"""Compiling the kernels takes many seconds, once, and holds the interpreter. Subprocesses share the work."""

import subprocess
import sys
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress

import numpy as np

from edgestudio.core.edges.matching import Matcher
from edgestudio.core.edges.nms import apply_nms
from edgestudio.core.edges.sweep import Sweep
from edgestudio.core.edges.thinning import Flips, thin
from edgestudio.core.geometry.scissors import Scissors
from edgestudio.core.maps import pixels_of, within
from edgestudio.core.stop import Stop
from edgestudio.detectors.canny import Canny
from edgestudio.detectors.filters import MinArea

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
FOR_SCORES = ("maps", "matching")  # they share no kernel, so they are compiled side by side; the first is quicker


def load_kernels(parts: Sequence[str] = tuple(PARTS)) -> None:
    """Calls each kernel of the parts once, which compiles it or loads it from numba's cache."""
    for part in parts:
        PARTS[part]()


def uncompiled(parts: Sequence[str]) -> list[str]:
    """Those of the parts whose largest kernel is still to be compiled."""
    from edgestudio.core.edges.kernels.counting import sweep_largest
    from edgestudio.core.edges.kernels.jit import is_compiled
    from edgestudio.core.edges.kernels.one_to_one import sweep_one_to_one
    from edgestudio.core.edges.kernels.thinning import find_flips

    largest = {"matching": sweep_one_to_one, "maps": find_flips, "rest": sweep_largest}
    return [part for part in parts if not is_compiled(largest[part])]


def compile_in_subprocesses(parts: Sequence[str], stop: Stop, after: Callable[[str], None] = lambda part: None) -> None:
    """If this fails, the kernels are compiled where they are first called."""
    command = [sys.executable, *([] if getattr(sys, "frozen", False) else ["-P", "-m", "edgestudio"]), "warm-up"]
    with ExitStack() as stack:
        processes = [
            stack.enter_context(
                subprocess.Popen([*command, part], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
            )
            for part in parts
        ]
        for part, process in zip(parts, processes, strict=True):
            while process.poll() is None and not stop.is_set:
                with suppress(subprocess.TimeoutExpired):
                    process.wait(0.05)
            process.kill()
            if not stop.is_set:
                after(part)
    stop.check()
