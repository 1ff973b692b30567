"""Reading and writing a project. Reading never writes, and writing never replaces what it has not seen."""

import hashlib
import os
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

from edgestudio.core.messages import ADD_PHOTOS, ADD_TRUTH, InputError, Remedy
from edgestudio.files.decoding import decoding, first_problem
from edgestudio.files.folders import user_folder
from edgestudio.files.inputs import NO_INPUTS
from edgestudio.files.locks import patiently
from edgestudio.files.writing import remove_abandoned_drafts, require_changeable, require_writable, write_file
from edgestudio.project.model import Project
from edgestudio.project.setups import setups_of
from edgestudio.project.storage.paths import source_path, stored_path

if TYPE_CHECKING:
    from edgestudio.project.storage.database import Rows

FORMAT = 3
EXTENSION = ".edgestudio"
_SQLITE = b"SQLite format 3\0"

# Closing a file drops every lock that the process has on it, so no thread may look at a file while another saves.
_one_thread = threading.RLock()


class ChangedElsewhere(InputError):
    """The file is no longer the one that was read or last written here."""


@dataclass(frozen=True)
class Saved:
    """What a file held when it was last read or written. The next save needs to write only what differs."""

    revision: str
    rows: "Rows | None" = None  # None where the next save has to write a whole new file


def read_project(path: Path) -> tuple[Project, Saved]:
    if path.is_dir():
        remedies = ADD_TRUTH, Remedy("Add predictions", "pred"), ADD_PHOTOS
        raise InputError(f"{path} is a folder, not a project file.", *remedies)
    with _one_thread, decoding(path, "an EdgeStudio project"):
        return _read_database(path) if _is_database(path) else _read_json(path)


def write_project(project: Project, path: Path, saved: Saved | None = None, like: Path | None = None) -> Saved:
    """With `saved`, a file that has changed since is left alone. A new file takes the permissions of `like`."""
    from edgestudio.project.storage import database

    rows = database.rows_of(project.with_paths(lambda source: stored_path(source, path)))
    try:
        if saved and not path.parent.is_dir():
            raise OSError("its folder was moved, renamed or removed")
        with _one_thread, _locked(path):
            if saved and saved.rows and path.exists():
                return Saved(_write_changes(path, saved.revision, saved.rows, rows), rows)
            if path.exists():
                _make_way(path, saved)
            content, revision = database.database_bytes(rows, FORMAT)
            real = Path(os.path.realpath(path))
            real.with_name(f"{real.name}-journal").unlink(missing_ok=True)  # of a file that was deleted in mid-save
            write_file(path, content, NO_INPUTS, durable=True, like=like)
            remove_abandoned_drafts(real.parent)
            return Saved(revision, rows)
    except (OSError, sqlite3.Error) as error:
        reason = getattr(error, "strerror", None) or error
        raise InputError(f"Cannot write {path}: {reason}. Choose another place.") from error


def project_bytes(project: Project) -> bytes:
    """The content of the project's file, with its paths left as they are."""
    from edgestudio.project.storage import database

    return database.database_bytes(database.rows_of(project), FORMAT)[0]


def _is_database(path: Path) -> bool:
    with patiently(lambda: path.open("rb")) as file:  # SQLite waits out a virus scanner by itself
        return file.read(len(_SQLITE)) == _SQLITE


def _read_database(path: Path) -> tuple[Project, Saved]:
    from edgestudio.project.storage import database

    try:
        with database.connected(path) as connection:
            connection.execute("BEGIN")
            if (version := database.format_of(connection)) is None:
                raise ValueError
            _require_known(path, version, range(3, FORMAT + 1))
            revision, tables = database.revision_of(connection), database.read_tables(connection)
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
            raise InputError(f"{path} is locked by another program. Close it there, and try again.") from error
        raise
    with _checking(path):
        project, has_our_keys = database.project_in(tables)
        setups_of(project)
    rows = database.Rows(dict(tables["settings"]), project.work, project.past, dict(tables["models"]))
    return _located(project, path), Saved(revision, rows if has_our_keys else None)


def _read_json(path: Path) -> tuple[Project, Saved]:
    from edgestudio.project.storage import format_1, format_2

    content = path.read_bytes()
    with _checking(path):
        document, version = format_2.document_in(content)
    _require_known(path, version, range(1, 3))
    with _checking(path):
        project = format_2.migrated(format_1.migrated(document, path) if version == 1 else document)
        setups_of(project)
    return format_2.with_models_inside(_located(project, path)), Saved(_digest(content))


def _located(project: Project, path: Path) -> Project:
    return project.with_paths(lambda stored: source_path(stored, path))


def _require_known(path: Path, version: int, known: range) -> None:
    if version > FORMAT:
        raise InputError(
            f"{path} was saved by a newer EdgeStudio (format {version}; this one reads up to {FORMAT}). "
            "Update EdgeStudio to open it."
        )
    if version not in known:
        raise _damaged(path, f"there is no format {version} of this kind")


@contextmanager
def _checking(path: Path) -> Iterator[None]:
    from pydantic import ValidationError

    try:
        yield
    except ValidationError as error:
        raise _damaged(path, first_problem(error).removeprefix("Value error, ")) from None
    except InputError as error:
        raise _damaged(path, str(error).rstrip(".")) from None


def _write_changes(path: Path, revision: str, old: "Rows", new: "Rows") -> str:
    """Writes in one transaction, and returns the file's new revision."""
    from edgestudio.project.storage import database

    require_changeable(path)
    if not _is_database(path):
        raise _changed_elsewhere(path)
    with database.connected(path) as connection:
        connection.execute("BEGIN IMMEDIATE")
        if database.format_of(connection) != FORMAT or database.revision_of(connection) != revision:
            raise _changed_elsewhere(path)
        database.write_changes(connection, old, new)
        revision = database.revision_of(connection)
        connection.execute("COMMIT")
    return revision


def _make_way(path: Path, saved: Saved | None) -> None:
    """Prepares for a file to be replaced as a whole."""
    from edgestudio.project.storage import database

    require_writable([path], NO_INPUTS)
    revision = None
    if is_database := _is_database(path):
        with suppress(sqlite3.DatabaseError), database.connected(path) as connection:
            revision = database.revision_of(connection)  # reading also takes back a save that was cut short
    else:
        revision = _digest(path.read_bytes())
    if saved and revision != saved.revision:
        raise _changed_elsewhere(path)
    if not is_database:
        _keep_older_format(path)


@contextmanager
def _locked(path: Path) -> Iterator[None]:
    """The lock lives with the user's files, so that none is left beside the project. A save can do without it."""
    from filelock import FileLock

    with ExitStack() as stack:
        with suppress(OSError):
            lock = user_folder("data") / "locks" / _digest(os.fsencode(os.path.realpath(path)))
            stack.enter_context(FileLock(lock, timeout=5))
        yield


def _keep_older_format(path: Path) -> None:
    """Keeps a copy of a file in an older format, since older releases cannot open what replaces it."""
    from edgestudio.project.storage import format_2

    content = path.read_bytes()
    try:
        version = int(format_2.document_in(content)[1])
    except (ValueError, KeyError, TypeError, AttributeError):
        return
    for number in count(1):
        copy = path.with_stem(f"{path.stem} (format {version}{f', {number}' if number > 1 else ''})")
        if not copy.exists():
            write_file(copy, content, NO_INPUTS, durable=True, like=path)
        if copy.read_bytes() == content:
            return


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _changed_elsewhere(path: Path) -> ChangedElsewhere:
    return ChangedElsewhere(f"{path} was changed by another window or program.")


def _damaged(path: Path, reason: str) -> InputError:
    return InputError(f"{path} is damaged: {reason}. It was left as it is; fix it, or restore a copy.")
