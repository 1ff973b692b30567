"""What the user has set of each method. The window and every export take it from here."""

import re
from dataclasses import dataclass

from edgestudio.core.messages import InputError

LATEX_KEY = r"[\w:./+-]+"


@dataclass(frozen=True)
class MethodSpec:
    """A name or a colour of None is the one that the method gets by itself."""

    name: str | None = None
    colour: str | None = None
    citation: str = ""
    ours: bool = False
    runs: tuple[str, ...] = ()  # the ids of the runs that stand for it; with none, its best checkpoint does
    follows_best: bool = False  # an export does not fix its checkpoint

    def __post_init__(self) -> None:
        require_colour(self.colour)
        require_citation(self.citation)


def require_colour(colour: str | None) -> None:
    if colour and not re.fullmatch(r"#[0-9a-fA-F]{6}", colour):
        raise InputError(f"{colour!r} is no colour. Write it as #2f8fe0.")


def require_citation(citation: str) -> None:
    if citation and not re.fullmatch(rf"{LATEX_KEY}(, ?{LATEX_KEY})*", citation):
        raise InputError(f"{citation!r} is no citation key. Use letters, digits and : . / + - _ only.")


def family_key(family: str) -> str:
    return f"method:{family}"


def is_family_key(key: str | None) -> bool:
    return key is not None and key.startswith(family_key(""))
