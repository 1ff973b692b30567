"""Image files: Pillow reads the header, so that limits hold before OpenCV decodes the pixels."""

import io
import warnings
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from PIL import BmpImagePlugin, ImageFile, JpegImagePlugin, PngImagePlugin, PpmImagePlugin, TiffImagePlugin
from PIL import WebPImagePlugin as WebP

from edgestudio.core.messages import InputError
from edgestudio.files.decoding import decoding
from edgestudio.files.limits import check_size

_ORIENTATION_TAG = 0x0112
_HEADER_READERS = (
    PngImagePlugin.PngImageFile,
    JpegImagePlugin.JpegImageFile,
    TiffImagePlugin.TiffImageFile,
    BmpImagePlugin.BmpImageFile,
    PpmImagePlugin.PpmImageFile,
    WebP.WebPImageFile,
)
warnings.filterwarnings("ignore", module="PIL.TiffImagePlugin")
cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)


@dataclass(frozen=True)
class Decoded:
    pixels: np.ndarray  # grey, BGR or BGRA
    lossy: bool


def read_image(path: Path, flags: int = cv2.IMREAD_UNCHANGED) -> Decoded:
    with decoding(path, "an image"):
        content = path.read_bytes()
        header = _header(io.BytesIO(content))
        if header is not None:
            check_size(path, header.size)
            if header.format == "TIFF" and getattr(header, "is_animated", False):
                raise InputError(f"{path} holds several pages. Save one image in each file.")
        pixels = cv2.imdecode(np.frombuffer(content, np.uint8), flags)
        if pixels is None:
            raise ValueError
        check_size(path, pixels.shape)
        if header is not None and header.format == "PPM":
            pixels = _stretched(pixels, header)
        form = header and header.format
        return Decoded(pixels, form == "JPEG" or (form == "WEBP" and b"VP8L" not in content[:4096]))


def read_photo(path: Path) -> np.ndarray:
    """Grey or BGR, 8 or 16 bits, in the stored pixel order."""
    photo = read_image(path, cv2.IMREAD_ANYCOLOR | cv2.IMREAD_ANYDEPTH | cv2.IMREAD_IGNORE_ORIENTATION).pixels
    if photo.dtype not in (np.uint8, np.uint16):
        raise InputError(f"{path} holds {photo.dtype} values. Save the photo with 8 or 16 bits.")
    return photo


def read_palette_indices(path: Path) -> np.ndarray | None:
    """A label image's numbers, which OpenCV would replace by their colours. None if it has no palette."""
    with decoding(path, "an image"), path.open("rb") as file:
        header = _header(file)
        return np.asarray(header) if header is not None and header.mode == "P" else None


def is_rotated(path: Path) -> bool:
    """Whether viewers turn this photo. One that cannot be read is reported when its pixels are needed."""
    with suppress(Exception), path.open("rb") as file:
        header = _header(file)
        if header is not None and "exif" in header.info:
            return header.getexif().get(_ORIENTATION_TAG, 1) not in (0, 1)
    return False


def _header(file: io.BufferedIOBase) -> ImageFile.ImageFile | None:
    """`PIL.Image.open` would apply Pillow's own size limit, which is a global of the host program."""
    for reader in _HEADER_READERS:
        file.seek(0)
        with suppress(SyntaxError, OSError, ValueError):
            return reader(file)  # type: ignore[arg-type]
    return None


def _stretched(pixels: np.ndarray, header: ImageFile.ImageFile) -> np.ndarray:
    """A binary PGM names its own white level, which OpenCV ignores."""
    tile = header.tile[0]
    if tile.codec_name != "ppm" or not isinstance(tile.args, tuple):
        return pixels
    return np.rint(pixels * (np.iinfo(pixels.dtype).max / tile.args[-1])).astype(pixels.dtype)


def png_bytes(image: np.ndarray) -> bytes:
    return cv2.imencode(".png", image)[1].tobytes()
