"""The project file: versioned JSON, with paths relative to itself. docs/project-file.md describes it."""

import hashlib
import json
import os
from dataclasses import asdict
from pathlib import Path

from edgestudio.core.messages import InputError
from edgestudio.files.decoding import decoding, first_problem
from edgestudio.files.user_folders import user_folder
from edgestudio.files.writing import write_bytes
from edgestudio.project.drawing import unpack
from edgestudio.project.model import Project, absolute

FORMAT = 1
EXTENSION = ".edgestudio"
APPLICATION = "EdgeStudio"


class ChangedElsewhere(InputError):
    """The file is no longer the one that was read or last written here."""


def read_project(path: Path) -> tuple[Project, str]:
    """The project, and a digest by which `write_project` can tell whether someone else has written since."""
    from pydantic import ConfigDict, TypeAdapter, ValidationError

    if path.is_dir():
        raise InputError(f"{path} is a folder, not a project file. Give folders with --gt, --pred and --images.")
    with decoding(path, "an EdgeStudio project"):
        content = path.read_bytes()
        try:
            document = json.loads(content)
        except json.JSONDecodeError as error:
            raise _damaged(path, f"{error.msg} at line {error.lineno}") from None
        if document.pop("application") != APPLICATION:
            raise ValueError
        if (version := document.pop("format")) > FORMAT:
            raise InputError(
                f"{path} was saved by a newer EdgeStudio (format {version}; this one reads up to {FORMAT}). "
                "Update EdgeStudio to open it."
            )
        try:
            project = TypeAdapter(list[Project], config=ConfigDict(extra="forbid")).validate_python([document])[0]
        except ValidationError as error:
            raise _damaged(path, first_problem(error).replace("(at 0.", "(at ")) from None
        for drawing in (*project.ignored.values(), *(one for row in project.drawings.values() for one in row.values())):
            for pixels in (drawing.pixels, *(adoption.pixels for adoption in drawing.adopted)):
                if unpack(pixels).max(initial=0) >= drawing.shape[0] * drawing.shape[1]:
                    raise _damaged(path, "a drawing lies outside its image")
    folder = Path(absolute(path)).parent
    return project.with_paths(lambda source: absolute(folder / source)), _digest(content)


def write_project(project: Project, path: Path, expected: str | None = None) -> str:
    """With `expected`, a file that has another digest is left alone. Returns the new digest."""
    from filelock import FileLock

    folder = Path(absolute(path)).parent
    stored = asdict(project.with_paths(lambda source: _relative(source, folder)))
    text = json.dumps({"application": APPLICATION, "format": FORMAT, **stored}, indent=1, ensure_ascii=False)
    content = (text + "\n").encode(errors="backslashreplace")
    # The lock lives with the user's files, so that none is left beside the project.
    lock = user_folder("data") / "locks" / _digest(os.fsencode(path.resolve()))
    try:
        with FileLock(lock, timeout=5):
            if expected and path.exists() and _digest(path.read_bytes()) != expected:
                raise ChangedElsewhere(f"{path} was changed by another window or program.")
            write_bytes(path, content, durable=True)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror or error}. Choose another place.") from error
    return _digest(content)


def _relative(source: str, folder: Path) -> str:
    try:
        return Path(os.path.relpath(source, folder)).as_posix()
    except ValueError:  # on another drive
        return source


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _damaged(path: Path, reason: str) -> InputError:
    return InputError(f"{path} is damaged: {reason}. It was left as it is; mend it, or restore a copy.")
