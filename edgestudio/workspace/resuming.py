"""Where each project was left, and which projects hold work on a folder. Both live with the user's files."""

import hashlib
import json
import os
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from edgestudio.core.messages import InputError
from edgestudio.files.discovery.listing import nearest_folder
from edgestudio.files.folders import user_folder
from edgestudio.files.inputs import NO_INPUTS
from edgestudio.files.writing import write_file
from edgestudio.project.ids import RunKey
from edgestudio.project.model import Project
from edgestudio.project.storage.project_file import EXTENSION, read_project
from edgestudio.workspace import preferences
from edgestudio.workspace.mode import Mode
from edgestudio.workspace.view import Pane, ViewState

FORMAT = 1
_KEPT = (
    "mode",
    "shows",
    "image",
    "run",
    "method",
    "unfolded",
    "other",
    "edge_class",
    "threshold",
    "kind",
    "sort",
    "descending",
    "side_by_side",
    "panes",
    "centre",
    "measure",
)


def remember_view(project_file: Path, view: ViewState, layout: Mapping[str, object]) -> None:
    values = asdict(replace(view, of_modes=(), slice_filter=None)) | {"unfolded": sorted(view.unfolded)}
    saved = {"format": FORMAT, "view": {key: values[key] for key in _KEPT}, "layout": layout}
    with suppress(InputError):
        write_file(_path(project_file), json.dumps(saved).encode(), NO_INPUTS)


def recall_view(
    project_file: Path, view: ViewState, modes: Mapping[str, Mode]
) -> tuple[ViewState, dict[str, Any]] | None:
    """The view and layout in which a project was left. If they cannot be read, only a convenience is lost."""
    with suppress(OSError, ValueError, KeyError, TypeError):
        saved = json.loads(_path(project_file).read_bytes())
        values = {key: saved["view"][key] for key in _KEPT if key in saved["view"]}
        values |= {key: RunKey(**values[key]) for key in ("run", "other") if values.get(key)}
        values["unfolded"] = frozenset(values.get("unfolded", ()))
        values["panes"] = tuple(Pane(pane["shows"], pane["run"] and RunKey(**pane["run"])) for pane in values["panes"])
        if saved["format"] == FORMAT:
            return replace(view, tool=modes[values["mode"]].first_tool, **values), dict(saved["layout"])
    return None


def earlier_work(project: Project, project_file: Path | None) -> Path | None:
    """A project with work on the same photos or truth: a recent one, or one that is saved in or beside them."""
    sources = _data_sources(project)
    folders = {folder for nearest in map(nearest_folder, sources) if nearest for folder in (nearest, nearest.parent)}
    beside = [file for folder in sorted(folders) for file in sorted(folder.glob(f"*{EXTENSION}"))]
    for path in dict.fromkeys([*preferences.recent_projects(), *beside]):
        with suppress(InputError):
            other = read_project(path)[0]
            if path != project_file and other.holds_work and sources & _data_sources(other):
                return path
    return None


def _data_sources(project: Project) -> set[str]:
    return {os.path.realpath(source) for source in (project.data.images, project.data.gt) if source}


def _path(project_file: Path) -> Path:
    return user_folder("data") / "places" / hashlib.sha256(os.fsencode(os.path.realpath(project_file))).hexdigest()
