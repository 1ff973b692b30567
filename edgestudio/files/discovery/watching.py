"""Notices files that change on disk, as a run's do during training."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from edgestudio.files.discovery.listing import TRUTHS
from edgestudio.files.fingerprints import signature

Snapshot = dict[Path, int]
_WATCHED = (*TRUTHS, ".lst", ".txt")


def snapshot(folders: Iterable[Path]) -> Snapshot:
    """A single file may stand among the folders."""
    return {folder: _state(folder) for folder in folders}


def _state(folder: Path) -> int:
    if folder.is_file():
        return hash(signature(folder))
    state = 0
    with suppress(OSError), os.scandir(folder) as entries:
        for entry in entries:
            with suppress(OSError):
                if entry.name.lower().endswith(_WATCHED):
                    status = entry.stat()
                    state ^= hash((entry.name, status.st_size, status.st_mtime_ns, status.st_ctime_ns))
                elif entry.is_dir():
                    state ^= hash(entry.name)
    return state
