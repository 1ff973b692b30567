"""Turns whatever a decoder raises on a bad file into one message."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from edgestudio.core.messages import InputError

if TYPE_CHECKING:
    from pydantic import ValidationError


@contextmanager
def decoding(path: Path, form: str) -> Iterator[None]:
    try:
        size = path.stat().st_size
        path.open("rb").close()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check that it is there and readable.") from error
    if not size:
        raise InputError(f"{path} is empty (0 bytes). Save or copy it again.")
    try:
        yield
    except InputError:
        raise
    except MemoryError as error:
        raise InputError(f"{path} does not fit into the free memory. Close something, or cut it up.") from error
    except Exception as error:  # a damaged file raises many types
        raise InputError(f"{path} is damaged, truncated or not {form}. Save or copy it again.") from error


def read_text(path: Path) -> str:
    with decoding(path, "text"):
        try:
            return path.read_text("utf-8-sig")
        except UnicodeDecodeError:
            raise InputError(f"{path} is not UTF-8 text. Save it with the encoding UTF-8.") from None


def first_problem(error: "ValidationError") -> str:
    problem = error.errors()[0]
    place = ".".join(map(str, problem["loc"]))
    return f"{problem['msg']}{f' (at {place})' if place else ''}"


def read_json(path: Path) -> Any:
    try:
        return json.loads(read_text(path))
    except json.JSONDecodeError as error:
        raise InputError(f"{path} is damaged, or is not JSON: {error.msg} at line {error.lineno}.") from None
    except RecursionError:
        raise InputError(f"{path} is nested too deeply to be truth. Check that it is the right file.") from None
