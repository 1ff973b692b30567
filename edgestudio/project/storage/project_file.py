"""Reading and writing a project. Reading never writes, and writing never replaces what it has not seen."""

import hashlib
import json
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import Any

from edgestudio.core.messages import ADD_PHOTOS, ADD_TRUTH, InputError, Remedy
from edgestudio.files.decoding import decoding, first_problem
from edgestudio.files.folders import user_folder
from edgestudio.files.inputs import NO_INPUTS
from edgestudio.files.writing import remove_abandoned_drafts, require_writable, write_file
from edgestudio.project.model import Project
from edgestudio.project.setups import setups_of
from edgestudio.project.storage.paths import source_path, stored_path

FORMAT = 2
EXTENSION = ".edgestudio"
APPLICATION = "EdgeStudio"
_HEAD = f'{{\n "application": "{APPLICATION}",\n "format": {FORMAT},'.encode()


class ChangedElsewhere(InputError):
    """The file is no longer the one that was read or last written here."""


def read_project(path: Path) -> tuple[Project, str]:
    """The project, and a digest by which `write_project` can tell whether someone else has written since."""
    if path.is_dir():
        remedies = ADD_TRUTH, Remedy("Add predictions", "pred"), ADD_PHOTOS
        raise InputError(f"{path} is a folder, not a project file.", *remedies)
    with decoding(path, "an EdgeStudio project"):
        content = path.read_bytes()
        try:
            document = json.loads(content, object_pairs_hook=_without_repeats)
        except json.JSONDecodeError as error:
            raise _damaged(path, f"{error.msg} at line {error.lineno}") from None
        except InputError as error:
            raise _damaged(path, str(error)) from None
        if document.pop("application") != APPLICATION:
            raise ValueError
        version = document.pop("format")
        if version > FORMAT:
            raise InputError(
                f"{path} was saved by a newer EdgeStudio (format {version}; this one reads up to {FORMAT}). "
                "Update EdgeStudio to open it."
            )
        project = _validated(path, document, version)
        return project.with_paths(lambda stored: source_path(stored, path)), _digest(content)


def write_project(project: Project, path: Path, expected: str | None = None, like: Path | None = None) -> str:
    """With `expected`, a file that has another digest is left alone. Returns the new digest."""
    content = project_bytes(project.with_paths(lambda source: stored_path(source, path)))
    try:
        if expected and not path.parent.is_dir():
            raise OSError("its folder was moved, renamed or removed")
        with _locked(path):
            old = path.read_bytes() if path.exists() else None
            if expected and old is not None and _digest(old) != expected:
                raise ChangedElsewhere(f"{path} was changed by another window or program.")
            if old and not old.startswith(_HEAD):
                _keep_older_format(path, old)
            write_file(path, content, NO_INPUTS, durable=True, like=like)
            remove_abandoned_drafts(Path(os.path.realpath(path)).parent)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror or error}. Choose another place.") from error
    return _digest(content)


def project_bytes(project: Project) -> bytes:
    """The content of the project's file, with its paths left as they are."""
    from edgestudio.project.storage.conversion import document_of

    document = {"application": APPLICATION, "format": FORMAT, **document_of(project)}
    return (json.dumps(document, indent=1, ensure_ascii=False) + "\n").encode(errors="backslashreplace")


def _validated(path: Path, document: dict[str, Any], version: int) -> Project:
    from pydantic import ValidationError

    from edgestudio.project.storage import conversion, format_1, schema

    try:
        if version not in range(1, FORMAT + 1):
            raise InputError(f"there is no format {version}")
        if version == 1:
            document = format_1.migrated(document, path)
        project = conversion.project_of(format_1.with_variants_apart(schema.Document.model_validate(document)))
        setups_of(project)
        return project
    except ValidationError as error:
        raise _damaged(path, first_problem(error).removeprefix("Value error, ")) from None
    except InputError as error:
        raise _damaged(path, str(error).rstrip(".")) from None


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """JSON would keep only the last of two equal keys, and the next save would drop the other for good."""
    values: dict[str, Any] = {}
    for key, value in pairs:
        if key in values:
            raise InputError(f"the key {key!r} is given twice")
        values[key] = value
    return values


@contextmanager
def _locked(path: Path) -> Iterator[None]:
    """The lock lives with the user's files, so that none is left beside the project. A save can do without it."""
    from filelock import FileLock

    with ExitStack() as stack:
        with suppress(OSError):
            lock = user_folder("data") / "locks" / _digest(os.fsencode(os.path.realpath(path)))
            stack.enter_context(FileLock(lock, timeout=5))
        yield


def _keep_older_format(path: Path, content: bytes) -> None:
    """Keeps a copy of a file in an older format, since older releases cannot open what replaces it."""
    try:
        version = int(json.loads(content)["format"])
    except (ValueError, KeyError, TypeError):
        return
    if version >= FORMAT:
        return
    require_writable([path], NO_INPUTS)
    for number in count(1):
        copy = path.with_stem(f"{path.stem} (format {version}{f', {number}' if number > 1 else ''})")
        if not copy.exists():
            write_file(copy, content, NO_INPUTS, durable=True, like=path)
        if copy.read_bytes() == content:
            return


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _damaged(path: Path, reason: str) -> InputError:
    return InputError(f"{path} is damaged: {reason}. It was left as it is; mend it, or restore a copy.")
