"""Options as the command line spells them. Messages, the JSON and the command that repeats a report use this."""

import shlex
from collections.abc import Iterator, Mapping
from typing import Any

from edgestudio.core.messages import Remedy
from edgestudio.core.options import option_text

_WITHOUT_FLAG = ("white", "work")


def flag_of(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def flags_of(options: Mapping[str, Any]) -> Iterator[str]:
    for name, value in options.items():
        if isinstance(value, bool):
            yield from [flag_of(name)] if value else ["--no-thin"] if name == "thin" else []
        elif value is not None:
            for item in value if isinstance(value, list) else [value]:
                yield from (flag_of(name), option_text(item))


def as_flag(remedy: Remedy) -> str | None:
    if remedy.setting in _WITHOUT_FLAG:
        return None
    if remedy.value is False:
        return f"leave out {flag_of(remedy.setting)}"
    return f"use {shlex.join(flags_of({remedy.setting: remedy.value})) or flag_of(remedy.setting)}"
