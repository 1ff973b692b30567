"""What every reader shares: the sizes that are refused, and one message for whatever a decoder raises."""

import json
import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, TextIO

from edgestudio.core.messages import InputError

if TYPE_CHECKING:
    from pydantic import ValidationError
MAX_PIXELS = 200_000_000
MAX_ANNOTATORS = 64
MAX_PAGES = 100_000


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
    with decoding(path, "text"), opened_text(path) as file:
        return file.read()


@contextmanager
def opened_text(path: Path) -> Iterator[TextIO]:
    try:
        with path.open(encoding="utf-8-sig") as file:
            yield file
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
        raise InputError(f"{path} is nested too deeply to be ground truth. Check that it is the right file.") from None


def check_size(path: object, dimensions: Sequence[int]) -> None:
    """An array may have a few channels, or annotators, beyond its two longest axes."""
    longest = sorted(dimensions)[-2:]
    if math.prod(longest) > MAX_PIXELS or math.prod(dimensions) > 4 * MAX_PIXELS:
        raise InputError(
            f"{path} is {'×'.join(map(str, dimensions))}, over the limit of {MAX_PIXELS // 10**6} megapixels. "
            "Cut it into tiles."
        )


def check_annotators(name: object, count: int) -> None:
    if count > MAX_ANNOTATORS:
        raise InputError(f"{name} has {count} annotators, over the limit of {MAX_ANNOTATORS}. Keep fewer.")


def check_pages(path: Path, count: int) -> None:
    if count > MAX_PAGES:
        raise InputError(f"{path} has {count:,} pages, over the limit of {MAX_PAGES:,}. Split it.")
