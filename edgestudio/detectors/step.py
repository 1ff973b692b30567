"""A step of a pipeline: a frozen dataclass of parameters. Its text, checks and stored form derive from its fields."""

from collections.abc import Callable
from dataclasses import dataclass, field, fields, replace
from typing import Any, ClassVar, Self

import numpy as np

from edgestudio.core.messages import InputError
from edgestudio.detectors import operations


@dataclass(frozen=True)
class Parameter:
    kind: Callable[[Any], Any]  # reads it from text
    help: str
    limits: tuple[float, float] | None = None
    choices: tuple[str, ...] = ()
    tried: tuple[float, ...] = ()  # by a search, in this order


def number(default: float | None, least: float, most: float, help: str, tried: tuple[float, ...] = ()) -> Any:
    return field(default=default, metadata={Parameter: Parameter(float, help, (least, most), tried=tried)})


def whole_number(default: int, least: int, most: int, help: str, tried: tuple[int, ...] = ()) -> Any:
    return field(default=default, metadata={Parameter: Parameter(int, help, (least, most), tried=tried)})


def choice(choices: tuple[str, ...], help: str) -> Any:
    """A parameter with a few choices, of which the first is the default."""
    return field(default=choices[0], metadata={Parameter: Parameter(str, help, choices=choices)})


def white_level() -> Any:
    help = "The white level of 16-bit photos: 1023 for 10 bits, 4095 for 12, or auto for that of the set."
    parameter = Parameter(lambda text: text if text == "auto" else int(text), help, (1, 65535))
    return field(default="auto", metadata={Parameter: parameter})


def channel_choice(*more: str) -> Any:
    return choice(("grey", "red", "green", "blue", *more), "The channel of the photo that is used.")


@dataclass(frozen=True)
class Step:
    keyword: ClassVar[str]  # in a pipeline's text and in the project file
    title: ClassVar[str]
    operation: ClassVar[str]  # the function of `operations` that takes the image, and the step's values by name

    def __post_init__(self) -> None:
        for key, parameter in self.parameters().items():
            value = getattr(self, key)
            if parameter.choices and value not in parameter.choices:
                choices = ", ".join(parameter.choices)
                raise InputError(f"{self.title}'s {key} cannot be {value!r}. Choose one of: {choices}.")
            limits = parameter.limits
            if limits and value not in (None, "auto") and not limits[0] <= value <= limits[1]:
                least, most = limits
                raise InputError(f"{self.title}'s {key} cannot be {value:g}. Give a number from {least:g} to {most:g}.")

    @classmethod
    def parameters(cls) -> dict[str, Parameter]:
        return {member.name: member.metadata[Parameter] for member in fields(cls)}

    @classmethod
    def from_values(cls, values: dict[str, Any]) -> Self:
        """Makes the step from its values by key, which may be text or numbers."""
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

    def with_values(self, **values: Any) -> Self:
        return replace(self, **values)

    @property
    def values(self) -> dict[str, Any]:
        return {key: getattr(self, key) for key in self.parameters() if getattr(self, key) is not None}

    @property
    def text(self) -> str:
        """Its values as a pipeline's text has them, without the defaults."""
        defaults = type(self)().values
        return ",".join(f"{key}={value}" for key, value in self.values.items() if value != defaults.get(key))

    @property
    def name(self) -> str:
        return self.title

    @property
    def arguments(self) -> dict[str, Any]:
        return self.values

    def apply(self, image: np.ndarray) -> np.ndarray:
        return getattr(operations, self.operation)(image, **self.arguments)

    def code(self, target: str, source: str) -> list[str]:
        """The lines of Python that do the same."""
        return [f"{target} = {self.operation}({source}, {', '.join(f'{k}={v!r}' for k, v in self.arguments.items())})"]


@dataclass(frozen=True)
class Detector(Step):
    """From a photo to a soft map in [0, 1], which its `level` cuts. With no level there is only the curve."""

    is_thin: ClassVar[bool] = False  # its map needs no NMS

    @property
    def level(self) -> float | None:
        raise NotImplementedError

    def at_level(self, level: float | None) -> Self:
        raise NotImplementedError

    @property
    def white_level(self) -> int | str:
        return self.values["white"]


def values_in(text: str) -> dict[str, str]:
    """Reads `key=value,key=value`."""
    parts = filter(None, map(str.strip, text.lower().replace("gray", "grey").split(",")))
    values: dict[str, str] = {}
    for key, _, value in (part.partition("=") for part in parts):
        if key.strip() in values:
            raise InputError(f"{text!r} gives {key.strip()} twice. Give it once.")
        values[key.strip()] = value.strip()
    return values
