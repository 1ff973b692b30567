"""What differs between two versions of a dictionary whose values are immutable."""

from collections.abc import Mapping
from itertools import compress, count, islice
from operator import is_not, or_
from typing import TypeVar

Key = TypeVar("Key")
_ABSENT = object()


def changed_keys(old: Mapping[Key, object], new: Mapping[Key, object]) -> list[Key]:
    """The keys that were removed, and then those that were added or given another object."""
    if old is new:
        return []
    # An edit moves its key to the end, so most of both is alike and in the same order. That is quick to skip.
    differs = map(or_, map(is_not, old, new), map(is_not, old.values(), new.values()))
    alike = next(compress(count(), differs), min(len(old), len(new)))
    removed = [key for key in islice(old, alike, None) if key not in new]
    return removed + [key for key, value in islice(new.items(), alike, None) if old.get(key, _ABSENT) is not value]
