"""Options as the command line spells them. Messages, the JSON and the command that repeats a report use this."""

import re
import shlex
import subprocess
import sys
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from edgestudio.core.messages import Remedy
from edgestudio.core.options import option_text

_WITHOUT_FLAG = ("white", "work")


def flag_of(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def flags_of(options: Mapping[str, Any]) -> Iterator[str]:
    for name, value in options.items():
        if value is True:
            yield flag_of(name)
        elif value is False:
            if name == "thin":
                yield "--no-thin"
        elif value is not None:
            for item in value if isinstance(value, list) else [value]:
                yield from (flag_of(name), option_text(item))


def command_text(words: Iterable[str]) -> str:
    """The words as this system's terminal takes them. Windows' Command Prompt knows only double quotes."""
    if sys.platform != "win32":
        return shlex.join(words)
    escaped = (subprocess.list2cmdline([word]) for word in words)  # it quotes only what holds a space
    return " ".join(word if re.fullmatch(r'[\w.:/=+-]+|".*"', word) else f'"{word}"' for word in escaped)


def as_flag(remedy: Remedy) -> str | None:
    if remedy.setting in _WITHOUT_FLAG:
        return None
    if remedy.value is False:
        return f"leave out {flag_of(remedy.setting)}"
    return f"use {command_text(flags_of({remedy.setting: remedy.value})) or flag_of(remedy.setting)}"
