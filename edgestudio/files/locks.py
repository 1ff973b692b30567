"""Windows keeps a file in place while any program has it open. Virus scanners and indexers do so for a moment."""

import ctypes
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

_PATIENCE_SECONDS, _PAUSE_SECONDS = 2.0, 0.02
_DELETE, _SHARE_NOTHING, _OPEN_EXISTING, _SHARING_VIOLATION = 0x10000, 0, 3, 32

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
    if sys.platform == "win32" and path.exists():
        try:
            patiently(lambda: _open_alone(path))
        except PermissionError as error:
            raise FileInUse from error


def _open_alone(path: Path) -> None:
    """Python's `open` always shares a file. Renaming would miss a program that allows it, yet blocks a replacement."""
    if sys.platform == "win32":
        kernel = ctypes.WinDLL("kernel32", use_last_error=True)
        handle = kernel.CreateFileW(str(path), _DELETE, _SHARE_NOTHING, None, _OPEN_EXISTING, 0, None)
        if handle != -1:
            kernel.CloseHandle(handle)
        elif ctypes.get_last_error() == _SHARING_VIOLATION:
            raise ctypes.WinError(_SHARING_VIOLATION)
