"""Many runs from one pattern of folders."""

from pathlib import Path

from edgestudio.core.messages import InputError
from edgestudio.files.discovery.listing import matches_of
from edgestudio.project.model import RunSpec, absolute


def runs_matching(pattern: str) -> list[RunSpec]:
    """Each folder is a run, named by the parts of the paths that differ, in natural order."""
    folders = [path for path in matches_of(absolute(pattern)) if path.is_dir()]
    if not folders:
        raise InputError(f"{pattern} matches no folder. Each run is a folder of maps.")
    return [RunSpec(name, str(folder)) for folder, name in zip(folders, telling_names(folders), strict=True)]


def telling_names(paths: list[Path]) -> list[str]:
    shared = set.intersection(*(set(enumerate(path.parts)) for path in paths))
    return [
        "/".join(name for level, name in enumerate(path.parts) if (level, name) not in shared) or path.name
        for path in paths
    ]
