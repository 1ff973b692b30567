"""Format 3: one SQLite database with a row for each image's work, so that a save writes only what has changed."""

import hashlib
import json
import sqlite3
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from edgestudio.core.messages import InputError
from edgestudio.core.patches import changed_keys
from edgestudio.project.ids import ImageKey
from edgestudio.project.model import Project
from edgestudio.project.storage import conversion, schema
from edgestudio.project.work.image_work import ImageWork

APPLICATION_ID = int.from_bytes(b"EdgS")
_TABLES = {
    "settings": "key TEXT PRIMARY KEY, value TEXT NOT NULL",
    "work": "image TEXT PRIMARY KEY, work TEXT NOT NULL, checksum INTEGER",
    "past": "image TEXT PRIMARY KEY, past TEXT NOT NULL",
    "models": "name TEXT PRIMARY KEY, content BLOB NOT NULL",
}
_WAIT_SECONDS = 10  # for another reader or writer


@dataclass(frozen=True)
class Rows:
    """What a database holds, table by table. The settings are text already, and the rest becomes text on writing."""

    settings: Mapping[str, str] = field(default_factory=dict)
    work: Mapping[ImageKey, ImageWork] = field(default_factory=dict)
    past: Mapping[ImageKey | None, Mapping[str, int]] = field(default_factory=dict)
    models: Mapping[str, bytes] = field(default_factory=dict)


def rows_of(project: Project) -> Rows:
    settings = {key: _json(value) for key, value in conversion.stored_settings(project).items()}
    return Rows(settings, project.work, project.past, conversion.stored_models(project))


@contextmanager
def connected(path: Path | str) -> Iterator[sqlite3.Connection]:
    """A transaction that is not committed is rolled back. No journal is left beside the file."""
    with closing(sqlite3.connect(path, timeout=_WAIT_SECONDS, isolation_level=None)) as database:
        for pragma in ("trusted_schema = OFF", "synchronous = FULL", "fullfsync = ON", "secure_delete = ON"):
            database.execute(f"PRAGMA {pragma}")
        yield database


def format_of(database: sqlite3.Connection) -> int | None:
    """The format's number, or None for the database of another program."""
    if database.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
        return None
    return int(database.execute("PRAGMA user_version").fetchone()[0])


def revision_of(database: sqlite3.Connection) -> str:
    """A text that any change to the database renews, whichever program makes it."""
    return str(database.execute("SELECT id FROM revision").fetchone()[0])


def database_bytes(rows: Rows, version: int) -> tuple[bytes, str]:
    """The content of a new file, and its revision."""
    with connected(":memory:") as database:
        for pragma in ("auto_vacuum = FULL", f"application_id = {APPLICATION_ID}", f"user_version = {version}"):
            database.execute(f"PRAGMA {pragma}")
        database.execute("BEGIN")
        for table, columns in _TABLES.items():
            database.execute(f"CREATE TABLE {table} ({columns})")
        write_changes(database, Rows(), rows)
        first_revision = hashlib.sha256(database.serialize()).hexdigest()  # so that equal projects give equal files
        database.execute("CREATE TABLE revision AS SELECT ? AS id", [first_revision])
        for table in _TABLES:
            for event in ("insert", "update", "delete"):
                renew = "UPDATE revision SET id = lower(hex(randomblob(16)))"
                database.execute(f"CREATE TRIGGER {table}_{event} AFTER {event} ON {table} BEGIN {renew}; END")
        database.execute("COMMIT")
        return database.serialize(), revision_of(database)


def write_changes(database: sqlite3.Connection, old: Rows, new: Rows) -> None:
    def write(table: str, column: str, key_text: Callable[[Any], str], values: Callable[[Any], tuple]) -> None:
        before, after = getattr(old, table), getattr(new, table)
        for key in changed_keys(before, after):
            if key not in after:
                database.execute(f"DELETE FROM {table} WHERE {column} = ?", [key_text(key)])
            elif after[key] != before.get(key) or table == "work":  # equal work can differ in its verdicts' ids
                row = key_text(key), *values(after[key])
                database.execute(f"REPLACE INTO {table} VALUES ({', '.join('?' * len(row))})", row)

    write("settings", "key", str, lambda text: (text,))
    write("work", "image", _key_text, _work_row)
    write("past", "image", _key_text, lambda past: (_json(past),))
    write("models", "name", str, lambda content: (content,))


def read_tables(database: sqlite3.Connection) -> dict[str, list[tuple]]:
    return {table: database.execute(f"SELECT * FROM {table} ORDER BY rowid").fetchall() for table in _TABLES}


def project_in(tables: Mapping[str, list[tuple]]) -> tuple[Project, bool]:
    """The project, and whether its rows are keyed as `write_changes` expects. A script may have written its own."""
    settings = schema.Settings.model_validate({key: json.loads(value) for key, value in tables["settings"]})
    work, is_ours = {}, True
    for image, text, checksum in tables["work"]:
        stored = schema.Work.model_validate_json(text)
        if checksum != _checksum(text):  # looking at every point is slow, and what was written here is sound
            schema.check_strokes(stored)
        if (key := _key(image)) is None or key in work:
            raise InputError(f"the image {image} is given twice, or has no name")
        work[key] = conversion.work_of(stored)
        is_ours &= image == _key_text(key)
    past = {_key(image): schema.PAST.validate_json(text) for image, text in tables["past"]}
    return conversion.project_of(settings, work, past, dict(tables["models"])), is_ours


def _json(value: object) -> str:
    """A file's name can hold bytes that are no text. They become escapes, which JSON reads back."""
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode(errors="backslashreplace").decode()


def _key_text(key: ImageKey | None) -> str:
    return _json(key and conversion.stored_key(key))


def _key(text: str) -> ImageKey | None:
    stored = json.loads(text)
    return None if stored is None else conversion.key_of(schema.ImageKey.model_validate(stored))


def _work_row(work: ImageWork) -> tuple[str, int]:
    text = _json(conversion.stored_work(work))
    return text, _checksum(text)


def _checksum(text: str) -> int:
    return zlib.crc32(text.encode())
