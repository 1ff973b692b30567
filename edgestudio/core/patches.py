"""What differs between two versions of a dictionary whose values are immutable."""

from collections.abc import Mapping
from typing import TypeVar

Key = TypeVar("Key")
_ABSENT = object()


def changed_keys(old: Mapping[Key, object], new: Mapping[Key, object]) -> list[Key]:
    """The keys that were removed, and then those that were added or given another object."""
    if old is new:
        return []
    set_anew = [key for key, value in new.items() if old.get(key, _ABSENT) is not value]
    removed = len(old) + sum(key not in old for key in set_anew) - len(new)
    return [*(old.keys() - new.keys() if removed else ()), *set_anew]
