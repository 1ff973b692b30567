"""An option is declared once, as a field of a dataclass. Its flag, its keyword and its control follow from that.

The command line reads the declarations without importing the engine, so this module imports little.
"""

import os
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any, Self

from edgestudio.core.messages import InputError


@dataclass(frozen=True)
class Option:
    title: str  # beside its control in the window
    help: str
    read: Callable[[Any], Any] = str  # takes what was typed, or a value from Python
    metavar: str | None = None
    choices: Mapping[Any, str] = field(default_factory=dict)  # the words for each value
    limits: tuple[float, float] | None = None
    unset: str = ""  # what it means to leave the option out

    @property
    def is_choice(self) -> bool:
        """Whether only its choices are allowed. With a reader of its own, they are suggestions."""
        return bool(self.choices) and self.read is str

    def check(self, name: str, value: Any) -> None:
        if self.is_choice:
            require_choice(name, value, [choice for choice in self.choices if choice is not None])
        if self.limits and not self.limits[0] <= value <= self.limits[1]:
            least, most = self.limits
            raise InputError(f"{name} cannot be {value:g}. Give a number from {least:,g} to {most:,g}.")


@dataclass(frozen=True)
class Options:
    """The base of a dataclass that has options among its fields."""

    def __post_init__(self) -> None:
        for name, declared in options_of(type(self)).items():
            if (value := getattr(self, name)) is not None:
                declared.check(name, value)

    def with_options(self, given: Mapping[str, Any]) -> Self:
        """Takes those of the given values that are its options, and not None."""
        options = {name: declared for name, declared in options_of(type(self)).items() if given.get(name) is not None}
        return replace(self, **{name: read_option(name, declared, given[name]) for name, declared in options.items()})

    def with_paths(self, move: Callable[[str], str]) -> Self:
        paths = [name for name, declared in options_of(type(self)).items() if declared.read is absolute]
        return self.with_values({name: getattr(self, name) and move(getattr(self, name)) for name in paths})

    def with_values(self, values: Mapping[str, Any]) -> Self:
        return replace(self, **values)


def option(default: Any, title: str, help: str, read: Callable[[Any], Any] = str, **details: Any) -> Any:
    return field(default=default, metadata={Option: Option(title, help, read, **details)})


def switch_option(title: str, help: str, default: bool = False) -> Any:
    return option(default, title, help, bool)


def choice_option(title: str, help: str, choices: Mapping[Any, str] | tuple[str, ...]) -> Any:
    """The first choice is the default."""
    words = choices if isinstance(choices, Mapping) else {choice: choice for choice in choices}
    return option(next(iter(words)), title, help, choices=words)


def path_option(title: str, help: str) -> Any:
    return option(None, title, help, absolute, metavar="PATH")


def options_of(kind: type[Options]) -> dict[str, Option]:
    return {member.name: member.metadata[Option] for member in fields(kind) if Option in member.metadata}


def read_option(name: str, declared: Option, value: Any) -> Any:
    try:
        return declared.read(value)
    except InputError:
        raise
    except ValueError:
        raise InputError(f"{name} cannot be {value!r}. Give a number.") from None


def option_text(value: Any) -> str:
    """The value as it would be typed."""
    return "" if value is None else ",".join(map(str, value)) if isinstance(value, tuple) else str(value)


def require_choice(setting: str, value: object, choices: Collection[str]) -> None:
    if value not in choices:
        raise InputError(f"{setting} cannot be {value!r}. Choose one of: {', '.join(choices)}.")


def absolute(path: str | os.PathLike[str]) -> str:
    """Makes a path absolute. Links are kept, because their names are the ones that the user knows."""
    if not str(path).strip():
        raise InputError("A path is empty. Give a folder, a file or a pattern.")
    return os.path.abspath(os.path.expanduser(path))  # noqa: PTH100, PTH111
