"""Results on disk, keyed on the content of the files and on the settings, never on names or times.

The cache is only ever a shortcut: an entry that cannot be read or written, or that does not fit its task, is computed.
Installations share one cache, so an entry is plain JSON whose form depends on no library's version.
"""

import base64
import json
import os
import shutil
import zlib
from contextlib import suppress
from dataclasses import dataclass, field, fields, is_dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from edgestudio.core.messages import InputError
from edgestudio.files.fingerprints import content_digest
from edgestudio.files.folders import user_folder
from edgestudio.files.inputs import NO_INPUTS
from edgestudio.files.writing import write_file

ENGINE_VERSION = 4  # raise it with any change that can alter a task's result
FORMAT = 2  # of an entry
DEFAULT_LIMIT_MB = 1024
_SHARDS = 256
_BLOCK = 4096
_BYTES = "$base64"


def _limit_from_environment() -> int:
    text = os.environ.get("EDGESTUDIO_CACHE_MB") or str(DEFAULT_LIMIT_MB)
    if not text.isdecimal():
        raise InputError(f"EDGESTUDIO_CACHE_MB is {text!r}. Give a whole number of megabytes.")
    return int(text) << 20


@dataclass(frozen=True)
class Cache:
    folder: Path = field(default_factory=lambda: user_folder("cache") / "results")
    limit: int = field(default_factory=_limit_from_environment)

    def read(self, key: str, kind: type) -> Any:
        with suppress(OSError, ValueError, TypeError, KeyError, zlib.error):
            path = self._path(key)
            entry = _decoded(zlib.decompress(path.read_bytes()))
            result = _adapter(kind).validate_python(entry["result"])
            if _decoded(_encoded(key, result)) != entry:  # validation converts values, and fills in missing fields
                return None
            with suppress(OSError):
                os.utime(path)
            return result
        return None

    def write(self, key: str, result: Any) -> None:
        with suppress(InputError, OSError, ValueError):
            write_file(self._path(key), zlib.compress(_encoded(key, result)), NO_INPUTS)
            if key[2] == "0" or self.limit < _SHARDS * _BLOCK * 64:  # now and then is enough for a large one
                self._trim(self._path(key).parent)

    def size(self) -> int:
        return sum(size for shard in self.folder.glob("??") for _, size, _ in _entries(shard))

    def clear(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)

    def _path(self, key: str) -> Path:
        return self.folder / key[:2] / key[2:]

    def _trim(self, shard: Path) -> None:
        """Keys spread evenly, so each shard keeps its share of the limit, and nothing scans the whole cache."""
        room = self.limit // _SHARDS
        for _, size, path in sorted(_entries(shard), reverse=True):
            room -= size
            if room < 0:
                path.unlink(missing_ok=True)


def key_of(task: object) -> str | None:
    return content_digest((FORMAT, ENGINE_VERSION, task))


def _encoded(key: str, result: Any) -> bytes:
    return json.dumps({"key": key, "result": result}, default=_plain).encode()


def _plain(value: Any) -> Any:
    if isinstance(value, bytes):
        return {_BYTES: base64.b64encode(value).decode()}
    if is_dataclass(value):
        return {member.name: getattr(value, member.name) for member in fields(value)}
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, frozenset):
        return sorted(value)
    raise TypeError(f"The cache cannot store a {type(value).__name__}.")


def _decoded(text: bytes) -> Any:
    return json.loads(text, object_hook=lambda items: base64.b64decode(items[_BYTES]) if _BYTES in items else items)


def _entries(shard: Path) -> list[tuple[float, int, Path]]:
    found = []
    for path in shard.glob("*"):
        with suppress(OSError):
            status = path.stat()
            found.append((status.st_mtime, -(-status.st_size // _BLOCK) * _BLOCK, path))
    return found


@cache
def _adapter(kind: Any) -> Any:
    from pydantic import TypeAdapter

    return TypeAdapter(kind)
