"""Choosing a few items that stand for many, the same each time."""

from collections.abc import Sequence
from typing import TypeVar

Item = TypeVar("Item")


def spread(items: Sequence[Item], count: int) -> list[Item]:
    indices = dict.fromkeys((2 * i + 1) * len(items) // (2 * count) for i in range(count))
    return [items[index] for index in indices] if items else []
