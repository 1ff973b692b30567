"""Windows keeps a file in place while any program has it open. Virus scanners and indexers do so for a moment."""

import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

_PATIENCE_SECONDS, _PAUSE_SECONDS = 2.0, 0.02

Value = TypeVar("Value")


class FileInUse(OSError):
    """Another program keeps the file from being replaced."""


def patiently(attempt: Callable[[], Value]) -> Value:
    """Repeats an operation on a file for as long as a brief lock could be the reason for its refusal."""
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while True:
        try:
            return attempt()
        except PermissionError:
            if time.monotonic() > deadline:
                raise
        time.sleep(_PAUSE_SECONDS)


def require_closed(path: Path) -> None:
    """Waits out a brief lock, and raises `FileInUse` for one that lasts."""
    if sys.platform == "win32":
        from edgestudio.files.windows import is_open_elsewhere

        deadline = time.monotonic() + _PATIENCE_SECONDS
        while is_open_elsewhere(path):
            if time.monotonic() > deadline:
                raise FileInUse
            time.sleep(_PAUSE_SECONDS)
