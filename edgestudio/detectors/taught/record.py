"""What a taught detector's file records of its teaching."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any

APPLICATION = "EdgeStudio"


@dataclass(frozen=True)
class Estimate:
    """The score on the taught photos, each of which was judged by a detector that did not learn from it."""

    f: float
    precision: float
    recall: float
    threshold: float
    protocol: str
    photo_count: int

    def __str__(self) -> str:
        return f"F {self.f:.3f} (P {self.precision:.3f}, R {self.recall:.3f}) at threshold {self.threshold:.3g}"


@dataclass(frozen=True)
class Fold:
    """A fold's parameters were learnt from all photos but those with these fingerprints."""

    held_out: tuple[str, ...]
    parameters: str = field(repr=False)


@dataclass(frozen=True)
class Teaching:
    photo_count: int
    f: float | None
    protocol: str | None


@dataclass(frozen=True)
class Record:
    """Only `photos` is in every file: it holds the fingerprint of each photo that taught the detector, by name."""

    photos: Mapping[str, str]
    threshold: float | None = None
    held_out: Estimate | None = None
    folds: tuple[Fold, ...] = ()
    earlier: tuple[Teaching, ...] = ()

    @property
    def history(self) -> tuple[Teaching, ...]:
        """Every teaching of this detector, the latest last."""
        f, protocol = (self.held_out.f, self.held_out.protocol) if self.held_out else (None, None)
        return (*self.earlier, Teaching(len(self.photos), f, protocol))

    def as_json(self) -> dict[str, Any]:
        return asdict(self)

    @staticmethod
    def from_json(document: Mapping[str, Any]) -> "Record":
        from pydantic import TypeAdapter

        return TypeAdapter(Record).validate_python(document)
