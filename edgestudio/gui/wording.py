"""Messages name the command line's options. The window has buttons instead, and leaves those words out."""

import re

from edgestudio.core.messages import Note

_OPTION = r"(?<![\w/\\'.-])--[a-z][a-z-]*"
_ASKED = re.compile(rf", as {_OPTION} asks")
_CLAUSE_END = re.compile(r"(?<=[.;?]) (?=[A-Za-z-])")


def without_options(message: str) -> str:
    first, *rest = _CLAUSE_END.split(_ASKED.sub(", as you asked", message))
    kept = " ".join([first, *(clause for clause in rest if not re.search(_OPTION, clause))])
    return re.sub(r";( [A-Z]|$)", r".\1", kept)


def note_text(note: Note) -> str:
    """Without its code."""
    return str(note).removeprefix(f"[{note.code}] ")
