"""Two things that Windows knows about a file, and Python does not ask it for."""

import ctypes
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

assert sys.platform == "win32"

_READ_ATTRIBUTES, _DELETE = 0x80, 0x10000
_SHARE_NOTHING, _SHARE_ALL = 0, 7
_OPEN_EXISTING, _FOLDERS_TOO, _SHARING_VIOLATION, _BASIC_INFO = 3, 0x02000000, 32, 0
_kernel = ctypes.WinDLL("kernel32", use_last_error=True)


def is_open_elsewhere(path: Path) -> bool:
    """Renaming the file would miss a program that allows that, and yet blocks a replacement."""
    try:
        with _handle(path, _DELETE, _SHARE_NOTHING):
            return False
    except OSError as error:
        return error.winerror == _SHARING_VIOLATION


def change_time(path: Path) -> int:
    """The time of the last change, which a copy cannot set back. Python's `st_ctime` is that of the creation here."""
    times = (ctypes.c_int64 * 5)()  # created, read, written and changed, and then the attributes
    with _handle(path, _READ_ATTRIBUTES, _SHARE_ALL) as handle:
        _kernel.GetFileInformationByHandleEx(handle, _BASIC_INFO, times, ctypes.sizeof(times))
    return int(times[3])


@contextmanager
def _handle(path: Path, access: int, sharing: int) -> Iterator[int]:
    handle = _kernel.CreateFileW(str(path), access, sharing, None, _OPEN_EXISTING, _FOLDERS_TOO, None)
    if handle == -1:
        raise ctypes.WinError(ctypes.get_last_error())
    try:
        yield handle
    finally:
        _kernel.CloseHandle(handle)
