"""A message for the user, with what its buttons do."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from edgestudio.workspace.history import Edit


@dataclass(frozen=True)
class Notice:
    text: str
    is_problem: bool = True
    stays: bool = False  # it is news that the user needs for a while, and so does not fade
    file: Path | None = None  # that can be opened
    undoes: Edit | None = None
    offer: tuple[str, Callable[[], object]] | None = None  # a button's text, and what it does

    @property
    def fades(self) -> bool:
        return not (self.is_problem or self.stays)
