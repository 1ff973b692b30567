"""Compiling the kernels takes many seconds, once, and holds the interpreter. A window has a subprocess do it."""

import hashlib
import subprocess
import sys
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

import numpy as np

from edgestudio.core.edges import kernels
from edgestudio.core.edges.sweep import prepare, sweep
from edgestudio.core.messages import InputError
from edgestudio.core.protocol import Protocol
from edgestudio.core.stop import Stop
from edgestudio.detectors.canny import Detector, detect
from edgestudio.files.user_folders import user_folder
from edgestudio.files.writing import write_bytes


def load_kernels() -> None:
    """Calls each kernel once, which compiles it or loads it from numba's cache."""
    photo = np.tri(12, dtype=np.uint8) * 255
    edge_map = detect(photo, Detector())
    for protocol in (Protocol(nms="hed", annotators="majority"), Protocol(nms="hed", matcher="distance")):
        sweep(prepare(edge_map, protocol), [edge_map > 0], protocol).counts()
    with suppress(InputError):
        write_bytes(_stamp(), b"")


def is_warm() -> bool:
    return _stamp().exists()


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
    """Its name changes with whatever invalidates numba's cache."""
    sources = [(str(path), path.stat().st_mtime) for path in sorted(Path(kernels.__file__).parent.glob("*.py"))]
    digest = hashlib.sha256(repr((sys.version, version("numba"), sources)).encode()).hexdigest()
    return user_folder("cache") / "compiled" / digest[:16]
