"""An array that stands where a file would, so that it gets the same checks."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np


@dataclass(frozen=True, eq=False)
class NamedArray:
    name: str
    values: np.ndarray

    def __str__(self) -> str:
        return self.name


Origin = Path | NamedArray
