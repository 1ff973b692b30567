"""What work is keyed on. Names are for people, and change; these do not."""

import re
import secrets
from collections.abc import Collection
from dataclasses import dataclass
from itertools import count
from typing import NamedTuple

LIVE_RUN = "Canny (live)"  # the id of the setting under the sliders
FIRST_ANNOTATOR = "Annotator 1"  # the id of a truth file's only annotator, and the name of the first one added
_ADDED = "added/"  # no file or folder can give an annotator such a name
DEFAULT_ANNOTATOR = f"{_ADDED}1"  # who draws where there is nobody else


class ImageKey(NamedTuple):
    """The image's own files as they were when the work was done: their names, and fingerprints of their content."""

    names: tuple[str, ...]
    photo: str | None = None
    truth: str | None = None


@dataclass(frozen=True)
class RunKey:
    id: str
    variant: str = ""  # what its file names have beyond the image's, such as `ss` or `ms`


def is_added(annotator: str) -> bool:
    """Whether the annotator was added in the project. One from the truth files has the id that the files give."""
    return annotator.startswith(_ADDED)


def added_annotator(name: object) -> str:
    return f"{_ADDED}{name}"


def new_annotator() -> str:
    """An id that no copy of the project can give to somebody else."""
    return added_annotator(secrets.token_hex(6))


def is_unique(annotator: str) -> bool:
    """Whether the id was made at random. Others, such as that of the default annotator, recur in every project."""
    return bool(re.fullmatch(f"{_ADDED}[0-9a-f]{{12}}", annotator))


def unused_name(name: str, taken: Collection[str], any_case: bool = False) -> str:
    """The name, with a number after it if it is taken. `any_case` ignores case, as file names need."""
    fold = str.casefold if any_case else str
    folded = set(map(fold, taken))
    return next(text for n in count(1) if fold(text := name if n == 1 else f"{name} {n}") not in folded)
