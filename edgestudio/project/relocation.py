"""Finding data again after it has moved."""

from pathlib import Path

from edgestudio.files.discovery.listing import source_exists
from edgestudio.project.model import Project


def lost_sources(project: Project) -> list[str]:
    return [source for source in project.sources if not source_exists(source)]


def relocated(project: Project, old: str, new: str) -> Project:
    """Moves one source, and with it every other lost one that the same move brings back."""
    if _is_wildcard(Path(old).name) and not _is_wildcard(Path(new).name):
        new = str(Path(new) / Path(old).name)
    moves = [(Path(old), Path(new)), *zip(Path(old).parents, Path(new).parents, strict=False)]

    def move(source: str) -> str:
        if source == old:
            return new
        if source_exists(source):
            return source
        path = Path(source)
        candidates = (str(after / path.relative_to(before)) for before, after in moves if path.is_relative_to(before))
        return next(filter(source_exists, candidates), source)

    return project.with_paths(move)


def _is_wildcard(name: str) -> bool:
    return "*" in name or "?" in name
