"""The one safe write. It writes beside its target and renames, so that a failure leaves the old file whole."""

import os
import re
import secrets
import shutil
import stat
import sys
import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

import psutil

from edgestudio.core.messages import InputError
from edgestudio.files.inputs import Inputs
from edgestudio.files.locks import FileInUse, patiently, require_closed

_DRAFT = re.compile(r"\.[0-9a-f]{12}(?:-(\d{1,9}))?\.part")  # the number is the writer's process
_OLDEST_DRAFT_SECONDS = 3600
_FORBIDDEN = re.compile(r'[\\/:*?"<>|\x00-\x1f]')
_DEVICE = re.compile(r"^(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[1-9¹²³])(?= *(\.|$))", re.IGNORECASE)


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
            require_closed(target)
            patiently(lambda: draft.replace(target))


@contextmanager
def writing_new_folder(folder: Path) -> Iterator[Path]:
    """Gives an empty folder, which takes its name once it is filled."""
    draft = folder.with_name(f".unpacking-{secrets.token_hex(6)}")
    with _refusing(folder):
        draft.mkdir(parents=True)  # a temporary folder would be private, and on Windows all its files too
        try:
            yield draft
            patiently(lambda: draft.rename(folder))
        finally:
            shutil.rmtree(draft, ignore_errors=True)


def require_writable(paths: Collection[Path], inputs: Inputs) -> None:
    """Refuses files before the computation that would fill them, and leaves nothing behind."""
    for path in paths:
        inputs.require_not_input(path)
        with _refusing(path):
            _require_replaceable(path)
            require_closed(path)
    for folder, path in {path.parent: path for path in paths}.items():
        with _refusing(path):
            _try_folder(folder)
    _require_distinct(paths)


def require_changeable(path: Path) -> None:
    """Refuses a file that is to be changed in place, which other programs may keep open meanwhile."""
    with _refusing(path):
        _require_replaceable(path)
        _try_folder(path.parent)


def require_writable_folder(folder: Path) -> None:
    with _refusing(folder):
        _require_valid_names(folder)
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
    return _DEVICE.sub(r"\1_", _FORBIDDEN.sub("_", text).strip(". ")[:80].rstrip(". ")) or "_"


def ignores_case(folder: Path) -> bool:
    with _draft_in(_nearest_existing(folder)) as draft:
        draft.touch()
        return draft.with_name(draft.name.upper()).exists()


@contextmanager
def _refusing(path: Path) -> Iterator[None]:
    try:
        yield
    except FileInUse as error:
        raise InputError(f"Cannot write {path}: it is open in another program. Close it there first.") from error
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
    _require_valid_names(path)
    if path.is_dir():
        raise OSError("it is a folder")
    if path.exists() and not (path.stat().st_mode & 0o222 and os.access(path, os.W_OK)):
        raise OSError("it is read-only")


def _require_valid_names(path: Path) -> None:
    """Windows takes `aux.png` for a device, and `a:b.png` for a hidden part of the file `a`."""
    if sys.platform == "win32":
        if _DEVICE.match(device := path.drive.removeprefix("\\\\.\\")):  # as the name is once it has been resolved
            raise OSError(f"Windows does not allow the name {device}")
        for part in (path, *path.parents):
            if (_DEVICE.match(part.name) or _FORBIDDEN.search(part.name)) and not part.is_dir():
                raise OSError(f"Windows does not allow the name {part.name}")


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
