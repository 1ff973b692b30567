"""Telling whether files, or values that name files, are the same."""

import hashlib
from dataclasses import fields, is_dataclass
from functools import lru_cache
from pathlib import Path

from edgestudio.files.formats.onnx_files import weight_files
from edgestudio.files.origins import Part, Stored

MODEL_SUFFIXES = (".onnx", ".edgemodel")
_SAMPLE = 1 << 18


def is_model_file(path: Path) -> bool:
    return path.suffix.lower() in MODEL_SUFFIXES and not path.is_dir()


def signature(origin: object) -> tuple[int, ...] | None:
    """Changes whenever the file is written. It tells when to look again, and is never a key on disk."""
    if isinstance(origin, Part):
        origin = origin.file
    if not isinstance(origin, Path):
        return None
    try:
        status = origin.stat()
    except OSError:
        return None
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino


def model_files(path: Path) -> tuple[Path, ...]:
    """The model's file, and those that hold its weights."""
    return _model_files(path, signature(path))


@lru_cache(maxsize=256)
def _model_files(path: Path, _signature: object) -> tuple[Path, ...]:
    return (path, *weight_files(path)) if path.suffix.lower() == ".onnx" else (path,)


def content_digest(value: object) -> str | None:
    """Hashes a value, with each path in it standing for its file's bytes. None where a file cannot be read."""
    try:
        return hashlib.sha256(repr(_content(value)).encode()).hexdigest()[:40]
    except OSError:
        return None


def _content(value: object) -> object:
    if isinstance(value, Path) and value.suffix.lower() in MODEL_SUFFIXES:  # large, and in every image's task
        return [_shared_file_digest(file, signature(file)) for file in model_files(value)]
    if isinstance(value, Path):
        return _file_digest(value), value.suffix.lower()
    if isinstance(value, Part):
        return _shared_file_digest(value.file, signature(value)), value.which
    if is_dataclass(value):
        return type(value).__name__, [_content(getattr(value, field.name)) for field in fields(value) if field.compare]
    return [_content(item) for item in value] if isinstance(value, tuple) else value


def fingerprint(origin: Stored | None) -> str | None:
    """Recognises a file under another name: its size, and a digest of its middle. None where it cannot be read."""
    if isinstance(origin, Part):
        # A file that describes many images changes with each of them, so it says nothing about one.
        whole = fingerprint(origin.file) if isinstance(origin.which, int) else None
        return whole and f"{whole}-{origin.which}"
    return _fingerprint(origin, signature(origin)) if origin else None


def has_fingerprint(origin: Stored, wanted: str) -> bool:
    """Most files are told apart by their size, without being read."""
    status = signature(origin)
    return status is not None and wanted.startswith(f"{status[0]}-") and fingerprint(origin) == wanted


@lru_cache(maxsize=100_000)
def _fingerprint(path: Path, _signature: object) -> str | None:
    try:
        size = path.stat().st_size
        with path.open("rb") as file:
            file.seek(max(size - _SAMPLE, 0) // 2)
            return f"{size}-{hashlib.sha256(file.read(_SAMPLE)).hexdigest()[:20]}"
    except OSError:
        return None


def _file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@lru_cache(maxsize=64)
def _shared_file_digest(path: Path, _signature: object) -> str:
    """A stack is read once, not once for each page."""
    return _file_digest(path)
