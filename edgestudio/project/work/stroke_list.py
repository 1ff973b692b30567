"""A drawing's strokes, which stay packed until they are needed. A large project would not open quickly otherwise."""

import base64
import hashlib
import json
import zlib
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from typing import Any, Self

from edgestudio.project.work.strokes import Stroke

# The keys of a stored stroke beside its points, and the values for which they are left out.
_DEFAULTS: dict[str, object] = {"label": None, "width": 1, "vertices": (), "filled": False, "holes": ""}


class StrokeList(Sequence[Stroke]):
    """An immutable sequence of strokes."""

    def __init__(self, strokes: Iterable[Stroke] = ()) -> None:
        self._strokes: tuple[Stroke, ...] | None = tuple(strokes)

    @classmethod
    def from_packed(cls, packed: str) -> Self:
        strokes = cls()
        strokes._strokes, strokes.packed = None if packed else (), packed
        return strokes

    @cached_property
    def packed(self) -> str:
        """The strokes as JSON, deflated, in base 64."""
        return pack_json(list(map(_stored, self))) if self else ""

    @cached_property
    def digest(self) -> str:
        """A digest of the JSON, since two computers may deflate it differently."""
        return hashlib.sha256(_inflated(self.packed)).hexdigest()[:32]

    @cached_property
    def labels(self) -> frozenset[str | None]:
        return frozenset(stroke.label for stroke in self)

    @property
    def _items(self) -> tuple[Stroke, ...]:
        return _unpacked(self.packed) if self._strokes is None else self._strokes

    def __getitem__(self, index: Any) -> Any:
        return self._items[index]

    def __iter__(self) -> Iterator[Stroke]:
        return iter(self._items)

    def __len__(self) -> int:
        return len(self._items)

    def __bool__(self) -> bool:
        return self._strokes != ()

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, StrokeList):
            return self._items == other
        if self._strokes is None or other._strokes is None:
            return self.digest == other.digest
        return self._strokes == other._strokes

    def __hash__(self) -> int:
        return hash(self.digest)

    def __repr__(self) -> str:
        return f"StrokeList({self.digest})"


def pack_json(strokes: object) -> str:
    return base64.b64encode(zlib.compress(json.dumps(strokes, separators=(",", ":")).encode(), 3)).decode()


def _inflated(packed: str) -> bytes:
    return zlib.decompress(base64.b64decode(packed)) if packed else b"[]"


def _stored(stroke: Stroke) -> dict[str, object]:
    changed = {key: value for key, default in _DEFAULTS.items() if (value := getattr(stroke, key)) != default}
    return {"points": stroke.points} | changed


@lru_cache(maxsize=64)
def _unpacked(packed: str) -> tuple[Stroke, ...]:
    strokes = []
    for stored in json.loads(_inflated(packed)):
        points, vertices = tuple(map(tuple, stored.pop("points"))), tuple(stored.pop("vertices", ()))
        strokes.append(Stroke(points, vertices=vertices, **stored))
    return tuple(strokes)
