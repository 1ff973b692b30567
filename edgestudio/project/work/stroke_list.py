"""A drawing's strokes, which stay as text until they are needed. A large project would not open quickly otherwise."""

import json
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from typing import Any, Self

from edgestudio.project.work.strokes import Stroke

# The keys of a stored stroke beside its points, and the values for which they are left out.
_DEFAULTS: dict[str, object] = {"label": None, "width": 1, "vertices": (), "filled": False, "holes": ""}


class StrokeList(Sequence[Stroke]):
    """An immutable sequence of strokes. Equal lists have the same text."""

    def __init__(self, strokes: Iterable[Stroke] = ()) -> None:
        self._strokes: tuple[Stroke, ...] | None = tuple(strokes)

    @classmethod
    def from_text(cls, text: str) -> Self:
        strokes = cls()
        strokes._strokes, strokes.text = None, text
        return strokes

    @cached_property
    def text(self) -> str:
        return json.dumps(list(map(_stored, self)), separators=(",", ":"))

    @cached_property
    def labels(self) -> frozenset[str | None]:
        return frozenset(stroke.label for stroke in self)

    @property
    def _items(self) -> tuple[Stroke, ...]:
        return _decoded(self.text) if self._strokes is None else self._strokes

    def __getitem__(self, index: Any) -> Any:
        return self._items[index]

    def __iter__(self) -> Iterator[Stroke]:
        return iter(self._items)

    def __len__(self) -> int:
        return len(self._items)

    def __bool__(self) -> bool:
        return self.text != "[]" if self._strokes is None else bool(self._strokes)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, StrokeList):
            return self._items == other
        if self._strokes is None or other._strokes is None:
            return self.text == other.text
        return self._strokes == other._strokes

    def __hash__(self) -> int:
        return hash(self.text)

    def __repr__(self) -> str:
        return f"StrokeList({self.text})"


def _stored(stroke: Stroke) -> dict[str, object]:
    changed = {key: value for key, default in _DEFAULTS.items() if (value := getattr(stroke, key)) != default}
    return {"points": stroke.points} | changed


@lru_cache(maxsize=64)
def _decoded(text: str) -> tuple[Stroke, ...]:
    strokes = []
    for stored in json.loads(text):
        points, vertices = tuple(map(tuple, stored.pop("points"))), tuple(stored.pop("vertices", ()))
        strokes.append(Stroke(points, vertices=vertices, **stored))
    return tuple(strokes)
