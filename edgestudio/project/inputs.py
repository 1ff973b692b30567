"""The files that a project reads, and finding them again after they have moved."""

from contextlib import suppress
from pathlib import Path

from edgestudio.core.messages import InputError
from edgestudio.files.discovery import listing
from edgestudio.files.discovery.listing import source_exists
from edgestudio.files.inputs import Inputs
from edgestudio.project.boxes.truth import box_dataset, box_inputs, read_box_truth
from edgestudio.project.data.dataset import Dataset, open_dataset
from edgestudio.project.model import Project


def opened_files(project: Project) -> tuple[Dataset, set[Path]]:
    """The data set, and the files that hold the boxes of all its images. Edges have no such files."""
    if project.boxes:
        return box_dataset(project, read_box_truth(project)), box_inputs(project)
    return open_dataset(project), set()


def inputs_of(project: Project, project_file: Path | None = None) -> Inputs:
    """Files that are listed and not paired count too, as do those of a run that cannot be scored."""
    listed: set[Path] = set()
    for source in project.listed_paths:
        with suppress(InputError):
            extensions = listing.TRUTHS if source == project.data.gt else listing.MAPS
            listed.update(listing.list_files(source, extensions) or listing.files_below(Path(source), extensions))
    with suppress(InputError):
        listed.update(box_inputs(project) if project.boxes else open_dataset(project).files)
    sources = set(map(Path, project.listed_paths))
    folders = {file.parent for file in listed - sources}
    singles = {*filter(Path.is_file, sources), *map(Path, (*project.single_files, *project.quoted_files))}
    return Inputs(
        files=frozenset(listed | singles | ({project_file} if project_file else set())),
        folders=frozenset(folders),
        trees=frozenset(source for source in sources - folders if source.is_dir()),
    )


def lost_sources(project: Project) -> list[str]:
    return [source for source in (*project.listed_paths, *project.single_files) if not source_exists(source)]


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
