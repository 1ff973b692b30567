"""Every save writes beside its target and renames, so that a failure leaves the old file whole."""

import os
import secrets
from contextlib import suppress
from pathlib import Path

import cv2
import numpy as np

from edgestudio.core.messages import InputError


def write_bytes(path: Path, content: bytes, durable: bool = False) -> None:
    """`durable` waits for the disk, which is for work that cannot be computed again."""
    draft = _draft_in(path.parent)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("xb") as file:
            file.write(content)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        draft.replace(path.resolve() if path.is_symlink() else path)
    except OSError as error:
        raise _unwritable(path, error.strerror) from error
    finally:
        with suppress(OSError):
            draft.unlink()


def require_writable(path: Path, folder: bool = False) -> None:
    """Refuses a target before the work that would fill it, and leaves nothing behind."""
    try:
        if path.exists() and path.is_dir() != folder:
            raise _unwritable(path, "it is a file, not a folder" if folder else "it is a folder")
        existing = next(parent for parent in (path.absolute() / "x").parents[0 if folder else 1 :] if parent.exists())
        draft = _draft_in(existing)
        draft.touch()
        draft.unlink()
    except OSError as error:
        raise _unwritable(path, error.strerror) from error


def png_bytes(image: np.ndarray) -> bytes:
    return cv2.imencode(".png", image)[1].tobytes()


def _draft_in(folder: Path) -> Path:
    return folder / f".{secrets.token_hex(6)}.part"


def _unwritable(path: Path, reason: str | None) -> InputError:
    return InputError(f"Cannot write {path}: {reason}. Choose another place.")
