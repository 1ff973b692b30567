"""Telling whether files, or values that name files, are the same."""

import hashlib
import os
import sqlite3
import sys
from contextlib import closing, suppress
from dataclasses import fields, is_dataclass
from functools import lru_cache
from pathlib import Path

from edgestudio.files.folders import user_folder
from edgestudio.files.formats.onnx_files import weight_files
from edgestudio.files.origins import Part, Stored

MODEL_SUFFIXES = (".onnx", ".edgemodel")
_SMALL = 1 << 18  # bytes
_SHORT, _LONG = 20, 32  # the digits of a small file's digest, and of a large one's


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
        changed = status.st_ctime_ns
        if sys.platform == "win32":
            from edgestudio.files.windows import change_time

            changed = change_time(origin)
    except OSError:
        return None
    return status.st_size, status.st_mtime_ns, changed, status.st_ino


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


def fingerprint(origin: Stored | None, sampled: bool = False) -> str | None:
    """Recognises a file under another name: its size, and a digest of its content. None where it cannot be read."""
    if isinstance(origin, Part):
        # A file that describes many images changes with each of them, so it says nothing about one.
        whole = fingerprint(origin.file, sampled) if isinstance(origin.which, int) else None
        return whole and f"{whole}-{origin.which}"
    status = signature(origin)
    return _fingerprint(origin, status, sampled) if origin and status else None


def size_in(fingerprint: str) -> int | None:
    size = fingerprint.partition("-")[0]
    return int(size) if size.isdecimal() else None


def is_sampled(fingerprint: str) -> bool:
    """Whether it covers only the middle of a large file, as those in project format 2 and `.edgemodel` 1 do."""
    return (size_in(fingerprint) or 0) > _SMALL and len(f"{fingerprint}-".split("-")[1]) == _SHORT


def has_fingerprint(origin: Stored, wanted: str) -> bool:
    """Most files are told apart by their size, without being read."""
    status = signature(origin)
    return status is not None and status[0] == size_in(wanted) and fingerprint(origin, is_sampled(wanted)) == wanted


@lru_cache(maxsize=200_000)
def _fingerprint(path: Path, status: tuple[int, ...], sampled: bool) -> str | None:
    size = status[0]
    try:
        if size > _SMALL and not sampled:
            return f"{size}-{_remembered_digest(path, status)[:_LONG]}"
        with path.open("rb") as file:
            file.seek(max(size - _SMALL, 0) // 2)
            return f"{size}-{hashlib.sha256(file.read(_SMALL)).hexdigest()[:_SHORT]}"
    except OSError:
        return None


def _remembered_digest(path: Path, status: tuple[int, ...]) -> str:
    """A large file is read once, and not each time that its project opens. The memory of it may be lost."""
    place, state, digest = hashlib.sha256(os.fsencode(path)).digest(), repr(status), None
    with suppress(OSError, sqlite3.Error):
        user_folder("data").mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(user_folder("data") / "digests.sqlite", isolation_level=None)) as known:
            known.execute("PRAGMA synchronous = OFF")
            known.execute("CREATE TABLE IF NOT EXISTS digests_1 (place BLOB PRIMARY KEY, state TEXT, digest TEXT)")
            query = "SELECT digest FROM digests_1 WHERE place = ? AND state = ?"
            if rows := known.execute(query, (place, state)).fetchall():
                return str(rows[0][0])
            digest = _file_digest(path)
            known.execute("REPLACE INTO digests_1 VALUES (?, ?, ?)", (place, state, digest))
    return digest or _file_digest(path)


def _file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@lru_cache(maxsize=64)
def _shared_file_digest(path: Path, _signature: object) -> str:
    """A stack is read once, not once for each page."""
    return _file_digest(path)
