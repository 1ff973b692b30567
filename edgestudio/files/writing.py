"""The one safe write. It writes beside its target and renames, so that a failure leaves the old file whole."""

import os
import re
import secrets
import stat
import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

import psutil

from edgestudio.core.messages import InputError
from edgestudio.files.inputs import Inputs

_DRAFT = re.compile(r"\.[0-9a-f]{12}(?:-(\d{1,9}))?\.part")  # the number is the writer's process
_OLDEST_DRAFT_SECONDS = 3600


def write_file(path: Path, content: bytes, inputs: Inputs, *, durable: bool = False, like: Path | None = None) -> None:
    """`durable` waits for the disk, which is for work that cannot be computed again."""
    with writing(path, inputs, like) as file:
        file.write(content)
        if durable:
            file.flush()
            os.fsync(file.fileno())


@contextmanager
def writing(path: Path, inputs: Inputs, like: Path | None = None) -> Iterator[BinaryIO]:
    """The file keeps its permissions; a new one takes those of `like`."""
    inputs.require_not_input(path)
    with _refusing(path):
        target = Path(os.path.realpath(path))
        _require_replaceable(target)
        target.parent.mkdir(parents=True, exist_ok=True)
        with _draft_in(target.parent) as draft:
            with draft.open("xb") as file:
                _copy_permissions(target if target.exists() else like, draft)
                yield file
            draft.replace(target)


def require_writable(paths: Collection[Path], inputs: Inputs) -> None:
    """Refuses files before the computation that would fill them, and leaves nothing behind."""
    for path in paths:
        inputs.require_not_input(path)
        with _refusing(path):
            _require_replaceable(path)
    for folder, path in {path.parent: path for path in paths}.items():
        with _refusing(path):
            _try_folder(folder)
    _require_distinct(paths)


def require_writable_folder(folder: Path) -> None:
    with _refusing(folder):
        if folder.is_file():
            raise OSError("it is a file, not a folder")
        _try_folder(folder)


def remove_abandoned_drafts(folder: Path) -> None:
    """A process that is killed while it writes leaves its draft behind."""
    for draft in folder.glob(".*.part"):
        with suppress(OSError):
            if match := _DRAFT.fullmatch(draft.name):
                is_old = time.time() - draft.stat().st_mtime > _OLDEST_DRAFT_SECONDS
                if is_old or not (match[1] and psutil.pid_exists(int(match[1]))):
                    draft.unlink()


def file_name(text: str) -> str:
    """A name that every system takes."""
    return re.sub(r'[\\/:*?"<>|\x00-\x1f]', "_", text).strip(". ")[:80] or "_"


def ignores_case(folder: Path) -> bool:
    with _draft_in(_nearest_existing(folder)) as draft:
        draft.touch()
        return draft.with_name(draft.name.upper()).exists()


@contextmanager
def _refusing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror or error}. Choose another place.") from error


@contextmanager
def _draft_in(folder: Path) -> Iterator[Path]:
    draft = folder / f".{secrets.token_hex(6)}-{os.getpid()}.part"
    try:
        yield draft
    finally:
        with suppress(OSError):
            draft.unlink()


def _require_replaceable(path: Path) -> None:
    """A rename would replace a read-only file, since it asks only for the folder's permission."""
    if path.is_dir():
        raise OSError("it is a folder")
    if path.exists() and not (path.stat().st_mode & 0o222 and os.access(path, os.W_OK)):
        raise OSError("it is read-only")


def _try_folder(folder: Path) -> None:
    existing = _nearest_existing(folder)
    with _draft_in(existing) as draft:
        draft.touch()
    remove_abandoned_drafts(existing)


def _nearest_existing(folder: Path) -> Path:
    for candidate in (folder.absolute(), *folder.absolute().parents):
        if candidate.exists():
            return candidate
    raise OSError("its drive is not there")


def _require_distinct(paths: Collection[Path]) -> None:
    seen: dict[str, Path] = {}
    for path in paths:
        other = seen.setdefault(str(path).casefold(), path)
        if str(other) != str(path) and ignores_case(path.parent):
            raise InputError(f"{other} and {path} differ only in case, and would be one file here. Rename one.")


def _copy_permissions(model: Path | None, draft: Path) -> None:
    if model is None:
        return
    with suppress(OSError):  # some drives have no permissions
        status = model.stat()
        draft.chmod(stat.S_IMODE(status.st_mode) | stat.S_IWUSR)
        if hasattr(os, "chown"):
            os.chown(draft, status.st_uid if os.geteuid() == 0 else -1, status.st_gid)
