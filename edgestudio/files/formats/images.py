"""Picture files. Pillow reads the header, so that limits hold before the pixels are decoded."""

import io
import logging
from contextlib import suppress
from pathlib import Path
from typing import IO

import cv2
import numpy as np
from PIL import BmpImagePlugin, GifImagePlugin, ImageFile, JpegImagePlugin, PngImagePlugin, PpmImagePlugin
from PIL import WebPImagePlugin as WebP

from edgestudio.core.maps import Shape
from edgestudio.core.messages import InputError
from edgestudio.core.orientation import TURNS, known_orientation
from edgestudio.files.decoding import check_size, decoding
from edgestudio.files.formats import tiff
from edgestudio.files.formats.containers import is_container, read_picture
from edgestudio.files.formats.decoded import Decoded, stretched
from edgestudio.files.origins import Part, Stored

_ORIENTATION_TAG = 0x0112
_PNG_DEPTH = 24  # its offset in the file
_OF_8_BITS = (b"\xff\xd8", b"BM", b"GIF", b"RIFF")  # how JPEG, BMP, GIF and WebP begin
_HEADER_READERS = (
    PngImagePlugin.PngImageFile,
    JpegImagePlugin.JpegImageFile,
    BmpImagePlugin.BmpImageFile,
    PpmImagePlugin.PpmImageFile,
    GifImagePlugin.GifImageFile,
    WebP.WebPImageFile,
)
getattr(cv2.utils, "logging", cv2).setLogLevel(0)  # silent; before 4.13, the function is not in `utils`
logging.getLogger("imagecodecs").setLevel(logging.CRITICAL)


def read_image(origin: Stored) -> Decoded:
    """Reads a picture in its stored pixel order. The content tells the format, whatever the extension."""
    if is_container(origin):
        return read_picture(origin)
    if isinstance(origin, Part):
        return tiff.read_page(origin.file, int(origin.which))
    with decoding(origin, "an image"), origin.open("rb") as file:
        if file.read(4) in tiff.SIGNATURES:
            return tiff.read_page(origin, None)
        file.seek(0)
        return decode_image(origin, file.read())


def decode_image(name: object, content: bytes) -> Decoded:
    header = _header(io.BytesIO(content))
    check_size(name, header.size)
    if header.format == "GIF" and getattr(header, "is_animated", False):
        raise InputError(f"{name} is an animation. Save one image in each file.")
    pixels, labels = _DECODERS.get(header.format or "", _by_pillow)(header, content)
    return Decoded(
        pixels,
        lossy=header.format == "JPEG" or (header.format == "WEBP" and b"VP8L" not in content[:4096]),
        has_alpha=pixels.ndim == 3 and pixels.shape[2] in (2, 4),
        labels=labels,
        orientation=_orientation(header),
    )


def orientation_of(path: Path) -> int:
    """Reads the orientation from the header. An unreadable file is reported when its pixels are needed."""
    with suppress(Exception), path.open("rb") as file:
        return tiff.orientation_of(path) if file.read(4) in tiff.SIGNATURES else _orientation(_header(file))
    return 1


def may_be_deep(path: Path) -> bool:
    """Whether the header allows more than 8 bits."""
    with decoding(path, "an image"), path.open("rb") as file:
        start = file.read(_PNG_DEPTH + 1)
    if start[:4] in tiff.SIGNATURES:
        return tiff.is_deep(path)
    return start[_PNG_DEPTH:] == b"\x10" if start.startswith(b"\x89PNG") else not start.startswith(_OF_8_BITS)


def upright_size(path: Path) -> Shape:
    """The picture's height and width when upright, from its header."""
    with decoding(path, "an image"), path.open("rb") as file:
        if is_container(path) or file.read(4) in tiff.SIGNATURES:
            return upright_shape(read_image(path))
        header = _header(file)
        return header.size if TURNS[_orientation(header)][0] else (header.height, header.width)


def upright_shape(decoded: Decoded) -> Shape:
    height, width = decoded.pixels.shape[:2]
    return (width, height) if TURNS[decoded.orientation][0] else (height, width)


def png_bytes(image: np.ndarray) -> bytes:
    """Encodes a grey or BGR image."""
    return cv2.imencode(".png", image)[1].tobytes()


def _header(file: IO[bytes]) -> ImageFile.ImageFile:
    """`PIL.Image.open` would apply Pillow's own size limit, which is a global of the host program."""
    for reader in _HEADER_READERS:
        file.seek(0)
        with suppress(SyntaxError, OSError, ValueError):
            return reader(file)
    raise ValueError("no known format")


def _orientation(header: ImageFile.ImageFile) -> int:
    return known_orientation(header.getexif().get(_ORIENTATION_TAG)) if "exif" in header.info else 1


def _png(header: ImageFile.ImageFile, content: bytes) -> tuple[np.ndarray, np.ndarray | None]:
    """Pillow would cut 16-bit colour to 8 bits, and OpenCV lets libpng print its complaints."""
    from imagecodecs import png_decode

    pixels, depth = png_decode(content), content[_PNG_DEPTH]
    if header.mode == "P":
        return pixels, np.asarray(header)
    if pixels.ndim == 3 and header.mode in ("1", "L", "I", "I;16"):  # one grey level is marked as transparent
        pixels = pixels[..., 0]
    return pixels, pixels // (255 // (2**depth - 1)) if depth < 8 else None


def _netpbm(header: ImageFile.ImageFile, content: bytes) -> tuple[np.ndarray, np.ndarray | None]:
    """The file names its own white level, which OpenCV heeds only in 8-bit text. Pillow does, a pixel at a time."""
    pixels, tile = cv2.imdecode(np.frombuffer(content, np.uint8), cv2.IMREAD_UNCHANGED), header.tile[0]
    if pixels is None:
        raise ValueError("truncated")
    pixels = pixels[..., ::-1] if pixels.ndim == 3 else pixels
    if header.mode == "1":
        return pixels, pixels // 255
    white = tile[3][-1] if tile[0] != "raw" and isinstance(tile[3], tuple) else 255
    if white == 255:
        return pixels, None
    numbers = np.ceil(pixels * (white / 255)).astype(np.uint8) if tile[0] == "ppm_plain" and white < 255 else pixels
    return stretched(numbers, white), numbers


def _by_pillow(header: ImageFile.ImageFile, content: bytes) -> tuple[np.ndarray, np.ndarray | None]:
    labels = np.asarray(header).astype(np.uint8) if header.mode in ("P", "1") else None
    mode = "RGBA" if header.has_transparency_data else "L" if header.mode in ("L", "1") else "RGB"
    return np.asarray(header if header.mode == mode else header.convert(mode)), labels


_DECODERS = {"PNG": _png, "PPM": _netpbm}
