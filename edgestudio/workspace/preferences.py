"""What is remembered between starts: the look of the window, and the recent projects."""

import json
import os
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from edgestudio.core.messages import InputError
from edgestudio.files.folders import user_folder
from edgestudio.files.inputs import NO_INPUTS
from edgestudio.files.writing import file_name, write_file
from edgestudio.project.given_paths import default_name
from edgestudio.project.model import Project
from edgestudio.project.storage.project_file import EXTENSION, read_project

FORMAT = 1
RECENT = 12


def recall(key: str, default: Any) -> Any:
    value = _read().get(key)
    return value if isinstance(value, type(default)) else default


def remember(**values: object) -> None:
    with suppress(InputError):
        write_file(_path(), json.dumps(_read() | values | {"format": FORMAT}, indent=1).encode(), NO_INPUTS)


def recent_projects() -> list[Path]:
    return [path for path in map(Path, map(str, recall("recent", []))) if os.path.isfile(path)]  # noqa: PTH113


def note_recent(path: Path) -> None:
    """An unnamed project that holds work never drops off the list, since nothing else leads to it."""
    paths = [path, *(other for other in recent_projects() if other != path)]
    kept = paths[:RECENT]
    for old in filter(is_unnamed, paths[RECENT:]):
        with suppress(InputError, OSError):
            if read_project(old)[0].holds_work:
                kept.append(old)
            else:
                old.unlink()
    remember(recent=list(map(str, kept)))


def unnamed_path(project: Project) -> Path:
    source = Path(project.data.images or project.data.gt or "project")
    stem = file_name(f"{source.parent.name} {default_name(str(source))}")
    moment = f"{time.strftime('%Y-%m-%d %H.%M.%S')}.{time.time_ns() // 1000 % 10**6:06}"
    return user_folder("data") / "unnamed" / f"{stem} {moment}{EXTENSION}"


def is_unnamed(path: Path) -> bool:
    return path.parent == user_folder("data") / "unnamed"


def title_of(path: Path) -> str:
    return f"Unnamed: {path.stem.rsplit('.', 1)[0]}" if is_unnamed(path) else path.stem


def _path() -> Path:
    return user_folder("data") / "preferences.json"


def _read() -> dict[str, Any]:
    with suppress(OSError, ValueError, TypeError):
        return dict(json.loads(_path().read_bytes()))
    return {}
