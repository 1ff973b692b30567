"""Keeps what is costly to make, until its inputs change."""

from collections.abc import Callable
from typing import Any, TypeVar

Value = TypeVar("Value")


class Memo:
    """Holds the last value made under each name."""

    def __init__(self) -> None:
        self._values: dict[object, tuple[object, Any]] = {}

    def holds(self, name: object, key: object) -> bool:
        return name in self._values and self._values[name][0] == key

    def get(self, name: object, key: object, make: Callable[[], Value]) -> Value:
        if not self.holds(name, key):
            self._values.pop(name, None)  # first, so that two large ones are never held at once
            self._values[name] = key, make()
        return self._values[name][1]

    def drop(self, is_unwanted: Callable[[object], bool]) -> None:
        self._values = {name: value for name, value in self._values.items() if not is_unwanted(name)}


class Identity:
    """A key that compares by identity, which spares walking a large value."""

    def __init__(self, value: object) -> None:
        self.value = value

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Identity) and other.value is self.value

    __hash__ = None  # type: ignore[assignment]
