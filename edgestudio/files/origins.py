"""Where one image's pixels come from: a file, a part of one, or an array that a program gave."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np


@dataclass(frozen=True)
class Part:
    """A page of a stack, counted from 1, or one image of a file that describes many, by its name there."""

    file: Path
    which: int | str

    def __str__(self) -> str:
        return f"{self.file} (page {self.which})" if isinstance(self.which, int) else f"{self.file} ({self.which})"


@dataclass(frozen=True, eq=False)
class NamedArray:
    """An array that stands where a file would, so that it gets the same checks."""

    name: str
    values: np.ndarray

    def __str__(self) -> str:
        return self.name


Stored = Path | Part
Origin = Stored | NamedArray


def file_of(origin: Stored) -> Path:
    return origin.file if isinstance(origin, Part) else origin


def files_of(origins: Iterable[Origin]) -> set[Path]:
    return {file_of(origin) for origin in origins if not isinstance(origin, NamedArray)}
