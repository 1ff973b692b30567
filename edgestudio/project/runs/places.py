"""Where a run lies beside its project's data. That stays the same in a bundle, and on a colleague's computer."""

import os
from contextlib import suppress
from pathlib import Path

from edgestudio.core.options import absolute
from edgestudio.files.discovery.listing import source_exists
from edgestudio.project.model import Project
from edgestudio.project.runs.run import RunSource


def place_of(source: RunSource, project: Project) -> str:
    return source.with_paths(lambda path: _relative(path, project)).text


def moved_runs(old: Project, new: Project) -> dict[str, str]:
    """By id, the former place of each run whose files, or whose project's data, were found somewhere else."""
    if old.runs is new.runs and old.data is new.data:
        return {}
    now = {run.id: run.source for run in new.runs}
    return {
        run.id: place
        for run in old.runs
        if run.id in now
        and (place := place_of(run.source, old)) != place_of(now[run.id], new)
        and (run.source.text == now[run.id].text or _is_lost(run.source))
    }


def brought_along(source: RunSource, home: Project, project: Project) -> RunSource:
    """The source of another project's run. If its files are not here, it lies beside this project's data instead."""
    if not _is_lost(source):
        return source
    return source.with_paths(lambda path: absolute(Path(_anchor(project), _relative(path, home))))


def _is_lost(source: RunSource) -> bool:
    return not all(map(source_exists, filter(None, (source.listed_path, *source.files))))


def _anchor(project: Project) -> str:
    return project.data.gt or project.data.images or os.curdir


def _relative(path: str, project: Project) -> str:
    with suppress(ValueError):  # on another drive
        return Path(os.path.relpath(path, _anchor(project))).as_posix()
    return path
