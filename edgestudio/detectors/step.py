"""A step of a pipeline: a frozen dataclass of parameters. Its text, checks and stored form derive from its fields."""

from dataclasses import dataclass, field, fields
from typing import Any, ClassVar, Self

import numpy as np

from edgestudio.core.messages import InputError


@dataclass(frozen=True)
class Parameter:
    kind: type  # float, int or str
    help: str
    limits: tuple[float, float] | None = None
    choices: tuple[str, ...] = ()


def number(default: float | None, least: float, most: float, help: str) -> Any:
    return field(default=default, metadata={Parameter: Parameter(float, help, (least, most))})


def whole_number(default: int, least: int, most: int, help: str) -> Any:
    return field(default=default, metadata={Parameter: Parameter(int, help, (least, most))})


def choice(choices: tuple[str, ...], help: str) -> Any:
    """The first is the default."""
    return field(default=choices[0], metadata={Parameter: Parameter(str, help, choices=choices)})


@dataclass(frozen=True)
class Step:
    keyword: ClassVar[str]  # in a pipeline's text and in the project file
    title: ClassVar[str]
    is_thin: ClassVar[bool] = False  # its map needs no NMS

    def __post_init__(self) -> None:
        for key, parameter in self.parameters().items():
            value = getattr(self, key)
            if parameter.choices and value not in parameter.choices:
                choices = ", ".join(parameter.choices)
                raise InputError(f"{self.title}'s {key} cannot be {value!r}. Choose one of: {choices}.")
            if parameter.limits and value is not None and not parameter.limits[0] <= value <= parameter.limits[1]:
                least, most = parameter.limits
                raise InputError(f"{self.title}'s {key} cannot be {value:g}. Give a number from {least:g} to {most:g}.")

    @classmethod
    def parameters(cls) -> dict[str, Parameter]:
        return {one.name: one.metadata[Parameter] for one in fields(cls)}

    @classmethod
    def from_values(cls, values: dict[str, Any]) -> Self:
        """From text or from numbers, by key."""
        parameters, read = cls.parameters(), {}
        for key, value in values.items():
            try:
                read[key] = parameters[key].kind(value)
            except (KeyError, TypeError, ValueError, OverflowError):
                raise InputError(
                    f"Cannot read '{key}={value}' in the setting of {cls.title}. Write it like key=value,key=value. "
                    f"The keys are {', '.join(parameters)}."
                ) from None
        return cls(**read)

    @classmethod
    def parse(cls, text: str) -> Self:
        """Reads `key=value,key=value`."""
        parts = filter(None, map(str.strip, text.lower().replace("gray", "grey").split(",")))
        pairs = (part.partition("=") for part in parts)
        return cls.from_values({key.strip(): value.strip() for key, _, value in pairs})

    @property
    def values(self) -> dict[str, Any]:
        return {key: getattr(self, key) for key in self.parameters() if getattr(self, key) is not None}

    @property
    def text(self) -> str:
        """As `parse` reads it, without the defaults."""
        defaults = type(self)().values
        return ",".join(f"{key}={value}" for key, value in self.values.items() if value != defaults.get(key))

    @property
    def name(self) -> str:
        return self.title

    def apply(self, image: np.ndarray) -> np.ndarray:
        """A detector takes a photo, and gives a map in [0, 1]."""
        raise NotImplementedError
