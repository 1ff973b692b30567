"""Qt aborts where a display or one of its libraries is missing. This says what to install instead."""

import ctypes
import os
import sys

from edgestudio.core.messages import InputError

_ALWAYS = {
    "libGL.so.1": "libgl1",
    "libEGL.so.1": "libegl1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libxkbcommon.so.0": "libxkbcommon0",
}
_X11 = {
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-image.so.0": "libxcb-image0",
    "libxcb-render-util.so.0": "libxcb-render-util0",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
}


def require_display(offscreen_will_do: bool) -> None:
    if sys.platform != "linux":
        return
    found = "wayland" if os.environ.get("WAYLAND_DISPLAY") else "xcb" if os.environ.get("DISPLAY") else None
    platform = os.environ.get("QT_QPA_PLATFORM") or found
    if platform is None:
        if not offscreen_will_do:
            raise InputError(
                "There is no display for the window. Use `edgestudio evaluate`, or `open --screenshot FILE`."
            )
        platform = os.environ["QT_QPA_PLATFORM"] = "offscreen"
        os.environ.setdefault("QT_LOGGING_RULES", "default.warning=false")  # hides warnings about having no screen
    needed = _ALWAYS | (_X11 if platform == "xcb" else {})
    if missing := [package for library, package in needed.items() if not _loads(library)]:
        raise InputError(
            f"The window needs system libraries. On Debian or Ubuntu: sudo apt install {' '.join(missing)}"
        )


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True
