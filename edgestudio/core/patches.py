"""What differs between two versions of a dictionary whose values are immutable."""

from collections.abc import Mapping
from itertools import compress, count, islice
from operator import is_not
from typing import TypeVar

Key = TypeVar("Key")
_ABSENT = object()


def changed_keys(old: Mapping[Key, object], new: Mapping[Key, object]) -> list[Key]:
    """The keys that were removed, and then those that were added or given another object."""
    if old is new:
        return []
    # The keys are mostly in the same order, and as far as they are, nothing has to be looked up.
    aligned = next(compress(count(), map(is_not, old, new)), min(len(old), len(new)))
    changed = compress(islice(new, aligned), map(is_not, old.values(), new.values()))
    removed = (key for key in islice(old, aligned, None) if key not in new)
    others = (key for key, value in islice(new.items(), aligned, None) if old.get(key, _ABSENT) is not value)
    return [*removed, *changed, *others]
