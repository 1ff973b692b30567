"""What the user is told about their input: refusals, notes, and the settings that answer them."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePath

OUT_OF_MEMORY = "needs more memory than is free. Close other programs, or use fewer workers or smaller images."


@dataclass(frozen=True)
class Remedy:
    """One setting that answers a note or a refusal. The window offers it as a button."""

    label: str
    setting: str
    value: str | float | bool | tuple[int, ...]


@dataclass(frozen=True)
class Note:
    """What was seen in the input, what was done about it and how to override that."""

    code: str
    message: str
    files: tuple[str, ...] = ()
    remedies: tuple[Remedy, ...] = ()

    def __str__(self) -> str:
        names = examples([PurePath(file).name for file in self.files])
        return f"[{self.code}] {self.message}" + ("" if names in self.message else f" ({names})")


class InputError(ValueError):
    """Input that cannot be used. The message names the file, the cause and the way out."""

    def __init__(self, message: str, *remedies: Remedy) -> None:
        super().__init__(message)
        self.remedies = remedies


def count_text(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 'es' if noun.endswith(('s', 'x')) else 's'}"


def examples(names: Sequence[str], most: int = 3) -> str:
    rest = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + rest


def size_text(shape: tuple[int, ...]) -> str:
    return f"{shape[1]}×{shape[0]}"
