"""Pixels, packed small enough to live in the project file and on the undo stack."""

import base64
import zlib

import numpy as np


def pack(pixels: np.ndarray) -> str:
    """The gaps between the sorted pixel numbers, as little-endian uint32, deflated, in base 64."""
    gaps = np.diff(pixels, prepend=0).astype("<u4")
    return base64.b64encode(zlib.compress(gaps.tobytes())).decode() if len(pixels) else ""


def unpack(text: str) -> np.ndarray:
    return np.cumsum(np.frombuffer(zlib.decompress(base64.b64decode(text)) if text else b"", "<u4"), dtype=np.int64)
