"""Lets the tasks of one image share what they decode, so that forty runs or twenty classes read a file once."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar, cast

from edgestudio.files.fingerprints import signature

KEPT = 12  # beyond those that workers are on; it has room for the survey's sample

Value = TypeVar("Value")


@dataclass
class _Entry:
    lock: threading.Lock = field(default_factory=threading.Lock)
    value: Any = None
    size: int = 0


class Recent(Generic[Value]):
    """A cache of the values that were read last. They are shared, and must not be changed."""

    def __init__(self, size_of: Callable[[Value], int], most_bytes: int) -> None:
        self._size_of, self._most_bytes = size_of, most_bytes
        self._entries: OrderedDict[object, _Entry] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, key: object, origins: Iterable[object], read: Callable[[], Value]) -> Value:
        key, entries = (key, tuple(map(signature, origins))), self._entries
        with self._lock:
            entry = entries.setdefault(key, _Entry())
            entries.move_to_end(key)
            while len(entries) > KEPT + threading.active_count() or (
                len(entries) > 1 and sum(kept.size for kept in entries.values()) > self._most_bytes
            ):
                entries.popitem(last=False)
        with entry.lock:
            if entry.value is None:
                entry.value = read()
                entry.size = self._size_of(entry.value)
            return cast(Value, entry.value)
