"""A project and its data as one zip file."""

import json
import posixpath
import shutil
import stat
import tempfile
import zipfile
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from itertools import takewhile
from pathlib import Path, PurePosixPath, PureWindowsPath

from edgestudio.core.messages import InputError, count_text, examples
from edgestudio.core.options import absolute
from edgestudio.files.decoding import decoding
from edgestudio.files.discovery.listing import LOSSY
from edgestudio.files.discovery.lists import is_list, read_list
from edgestudio.files.fingerprints import signature
from edgestudio.files.inputs import NO_INPUTS
from edgestudio.files.origins import files_of
from edgestudio.files.writing import file_name, require_writable, require_writable_folder, writing, writing_new_folder
from edgestudio.project.data.dataset import Dataset
from edgestudio.project.ids import unused_name
from edgestudio.project.inputs import inputs_of, opened_files
from edgestudio.project.model import Project
from edgestudio.project.runs.patterns import new_runs
from edgestudio.project.runs.run import Run, pair_runs
from edgestudio.project.storage.project_file import EXTENSION, project_bytes, read_project

BUNDLE_FORMAT = 2  # the same as 1, with a project of format 3
MANIFEST = "bundle.json"
MOST_FILES = 1_000_000
_DATA = "data"

InOrder = Callable[[list[Path]], Iterable[Path]]  # with progress and cancel


def write_bundle(project: Project, project_file: Path | None, path: Path, reviewed: bool, in_order: InOrder) -> str:
    """The data keeps its arrangement, since pairing depends on it. Returns what to tell the user."""
    if not is_bundle(path):
        raise InputError(f"{path}: a bundle is written as .zip.")
    inputs = inputs_of(project, project_file)
    require_writable([path], inputs)
    left_out = [name for name, other in project.other_results if other.endswith(EXTENSION)]
    kept = tuple((name, other) for name, other in project.other_results if name not in left_out)
    project = replace(project, other_results=kept)
    project = project.with_runs(*new_runs(project))
    dataset, shared = opened_files(project)
    runs = [] if shared else pair_runs(project, dataset)
    if failed := next((run for run in runs if run.error), None):
        raise InputError(f"The run {failed.name} cannot be bundled. {failed.error}")
    images = sorted(dataset.attachment.attach(project.work).by_image) if reviewed else list(dataset.truth)
    if reviewed and not images:
        raise InputError("No image has a verdict, a drawing or a tag yet. Bundle all of them instead.")
    files = {*inputs_of(project).files, *_files_of(dataset, runs, dataset.truth)}
    if reviewed:
        singles = {*map(Path, (*project.listed_paths, *project.single_files, *project.quoted_files)), dataset.list_file}
        files = (files & (singles | shared)) | _files_of(dataset, runs, images)
        project = _allowing_missing(project, dataset, images, files)
    files = {Path(absolute(file)) for file in files if file.is_file()}
    inner = _inner_names([*map(str, files), *project.listed_paths, *project.run_patterns])
    name = file_name(project_file.stem if project_file else "project") + EXTENSION
    with (
        writing(path, inputs) as content,
        zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as zipped,
    ):
        zipped.writestr(MANIFEST, json.dumps({"application": "EdgeStudio", "format": BUNDLE_FORMAT, "project": name}))
        zipped.writestr(name, project_bytes(project.with_paths(inner)))
        for file in in_order(sorted(files)):
            if file == dataset.list_file:
                zipped.writestr(inner(str(file)), "".join(f"{image}\n" for image in images))
            elif str(file) == project.data.gt and is_list(file) and file not in shared:
                zipped.writestr(inner(str(file)), _list_text(file, files, inner))
            else:
                is_packed = file.suffix.lower() in (".png", ".npz", *LOSSY)
                zipped.write(file, inner(str(file)), zipfile.ZIP_STORED if is_packed else None)
    text = f"Wrote {path}: {count_text(len(images), 'image')}, {path.stat().st_size / 1e6:.1f} MB."
    return text + (f" The table's other projects are not in it: {examples(left_out)}." if left_out else "")


def is_bundle(path: Path) -> bool:
    return path.suffix.lower() == ".zip"


def unpack_bundle(path: Path, parent: Path) -> Path:
    """Unpacks a bundle into a new folder in `parent`, and returns its project file. Nothing is ever replaced."""
    require_writable_folder(parent)
    parent.mkdir(parents=True, exist_ok=True)
    folder = parent / unused_name(file_name(path.stem), [entry.name for entry in parent.iterdir()], any_case=True)
    with _opened(path) as (zipped, name):
        if (size := sum(member.file_size for member in zipped.infolist())) > shutil.disk_usage(parent).free:
            raise InputError(f"{path} holds {size / 1e9:.1f} GB, more than is free in {parent}.")
        require_writable([folder / member for member in zipped.namelist()], NO_INPUTS)
        with writing_new_folder(folder) as draft:
            zipped.extractall(draft)
    return folder / name


def read_with_data(path: Path) -> Project:
    """Reads a project file, or a bundle. That is unpacked for as long as this process runs, and for nobody else."""
    return read_project(_unpacked(path.absolute(), signature(path))[0] if is_bundle(path) else path)[0]


@cache
def _unpacked(path: Path, _signature: object) -> tuple[Path, tempfile.TemporaryDirectory[str]]:
    scratch = tempfile.TemporaryDirectory(prefix="edgestudio-", ignore_cleanup_errors=True)
    return unpack_bundle(path, Path(scratch.name)), scratch


def read_bundled_project(path: Path) -> Project:
    """Reads the project in a bundle without unpacking its data."""
    with _opened(path) as (zipped, name), tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        return read_project(Path(zipped.extract(name, folder)))[0]


@contextmanager
def _opened(path: Path) -> Iterator[tuple[zipfile.ZipFile, str]]:
    """The zip file, once every name in it is known to stay inside its folder, and the name of its project."""
    with decoding(path, "a bundle of EdgeStudio's"), zipfile.ZipFile(path) as zipped:
        if len(zipped.infolist()) > MOST_FILES:
            raise InputError(f"{path} holds more than the limit of {MOST_FILES:,} files.")
        for member in zipped.infolist():
            name = PureWindowsPath(member.filename)
            if name.anchor or ".." in name.parts or stat.S_ISLNK(member.external_attr >> 16):
                raise InputError(f"{path} was not opened: {member.filename} in it leads out of its folder.")
        manifest = json.loads(zipped.read(MANIFEST))
        if manifest["format"] > BUNDLE_FORMAT:
            raise InputError(f"{path} was written by a newer EdgeStudio. Update EdgeStudio to open it.")
        yield zipped, zipped.getinfo(manifest["project"]).filename


def _files_of(dataset: Dataset, runs: Sequence[Run], images: Collection[str]) -> set[Path]:
    parts = [part for run in runs for part in run.parts]
    origins = [origin for image in images for origin in dataset.truth[image].origins]
    origins += [dataset.photos[image].origin for image in images if image in dataset.photos]
    origins += [origin for run in parts for image in images if image in run.maps for origin in run.maps[image].origins]
    return files_of(origins)


def _allowing_missing(project: Project, dataset: Dataset, images: Collection[str], files: set[Path]) -> Project:
    """Lets the runs lack maps where a bundled file also holds the ground truth of images that are left out."""
    others = (source for image, source in dataset.truth.items() if image not in images and source.files)
    if not any(files_of(file.path for file in source.files) <= files for source in others):
        return project
    return replace(project, runs=tuple(replace(run, allow_missing=True) for run in project.runs))


def _inner_names(paths: list[str]) -> Callable[[str], str]:
    """Names paths in the zip from the folder that all of them share. A path outside it keeps only its name."""
    levels = zip(*(Path(path).parent.parts for path in paths), strict=False)
    root = tuple(names[0] for names in takewhile(lambda names: len(set(names)) == 1, levels))

    def inner(path: str) -> str:
        parts = Path(path).parts
        below = parts[len(root) :] if parts[: len(root)] == root else ("elsewhere", parts[-1])
        return str(PurePosixPath(_DATA, *root[1:][-1:], *(part.strip(":\\/") or "_" for part in below)))

    return inner


def _list_text(path: Path, files: set[Path], inner: Callable[[str], str]) -> str:
    folder = posixpath.dirname(inner(str(path)))
    rows = [[Path(absolute(file)) for file in row if file] for row in read_list(path)]
    kept = [[posixpath.relpath(inner(str(file)), folder) for file in row] for row in rows if row[-1] in files]
    return json.dumps(kept, indent=1)
