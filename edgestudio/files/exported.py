"""The one way to write a folder. It replaces or removes only files that it wrote, and that have not changed since."""

import hashlib
import json
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from itertools import islice
from pathlib import Path

from edgestudio.core.messages import InputError, Remedy
from edgestudio.files.fingerprints import signature
from edgestudio.files.folders import user_folder
from edgestudio.files.inputs import NO_INPUTS, Inputs
from edgestudio.files.writing import require_writable, require_writable_folder, write_file

FORMAT = 2  # of the record
_MOST_NAMED = 10

InOrder = Callable[[Sequence[Path]], Iterable[Path]]  # yields the paths, with progress and cancel


@dataclass(frozen=True)
class ExportFile:
    content: bytes | Callable[[], bytes]  # a function, where the files would not fit in memory together
    images: tuple[str, ...] = ()  # the ids of those that it describes; a file without any is never removed

    def made(self) -> bytes:
        return self.content() if callable(self.content) else self.content


@dataclass(frozen=True)
class _Written:
    digest: str
    images: list[str]
    source: str


class WouldOverwrite(InputError):
    def __init__(self, paths: Sequence[Path], folder: Path) -> None:
        names = ", ".join(os.path.relpath(path, folder) for path in paths[:_MOST_NAMED])
        names += " and others" if len(paths) > _MOST_NAMED else ""
        super().__init__(
            f"The export stopped, because it would replace files in {folder} that were edited or that come from "
            f"elsewhere: {names}. Choose another folder to keep them.",
            Remedy("Replace them", "overwrite", True),
        )


class FolderExport:
    """Files for a folder. Making one checks them all and writes nothing, so a refusal leaves the folder as it was.

    `source` says what is exported, such as "maps" or one data set's ground truth. An export that is repeated
    removes the files that it no longer has for its images, such as those of an annotator who was renamed.
    """

    def __init__(
        self, folder: Path, files: Mapping[Path, ExportFile], source: str, inputs: Inputs, in_order: InOrder = iter
    ) -> None:
        self._folder, self._files, self._source, self._inputs, self._in_order = folder, files, source, inputs, in_order
        self._images = {image for file in files.values() for image in file.images}
        require_writable_folder(folder)
        require_writable(files, inputs)
        self._signatures = {path: signature(path) for path in files}
        self._record = _read_record(folder)
        self._kept = [] if inputs.overwrite else [path for path in files if not self._may_replace(path)]
        differing = (path for path in in_order(self._kept) if _digest_of(path) != _digest(files[path].made()))
        if refused := list(islice(differing, _MOST_NAMED + 1)):
            raise WouldOverwrite(refused, folder)

    def write(self) -> None:
        """A file from elsewhere that already has the right content is left alone, and stays the user's."""
        written, kept = dict[Path, _Written](), set(self._kept)
        try:
            for path in self._in_order([path for path in self._files if path not in kept]):
                file = self._files[path]
                content = file.made()
                if signature(path) != self._signatures[path] and not self._inputs.overwrite:
                    raise WouldOverwrite([path], self._folder)
                write_file(path, content, self._inputs)
                written[path] = _Written(_digest(content), list(file.images), self._source)
            self._remove_outdated()
        finally:  # an export that was interrupted can be repeated
            _add_to_record(self._folder, written)

    def _may_replace(self, path: Path) -> bool:
        """A file that holds other images of another data set is kept, though EdgeStudio wrote it."""
        if not os.path.lexists(path):
            return True
        earlier = self._record.get(path)
        if earlier is None or not (earlier.source == self._source or self._images.issuperset(earlier.images)):
            return False
        return _is_unchanged(path, earlier)

    def _remove_outdated(self) -> None:
        exported = Inputs(frozenset(self._files))  # where case is ignored, an old name may be a new file's
        for path, earlier in self._record.items():
            is_superseded = (
                earlier.source == self._source and earlier.images and self._images.issuperset(earlier.images)
            )
            if is_superseded and path not in self._files and _is_unchanged(path, earlier):
                with suppress(InputError, OSError):
                    exported.require_not_input(path)
                    require_writable([path], self._inputs)
                    path.unlink()
                    os.removedirs(path.parent)  # those that this has emptied


def _is_unchanged(path: Path, written: _Written) -> bool:
    return not path.is_symlink() and _digest_of(path) == written.digest


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _digest_of(path: Path) -> str | None:
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest()
    return None


def _read_record(folder: Path) -> dict[Path, _Written]:
    """Without a record that can be read, every file counts as the user's."""
    with suppress(OSError, ValueError, KeyError, TypeError):
        record = json.loads(_record_path(folder).read_bytes())
        if record["format"] == FORMAT:
            return {_joined(folder, name): _Written(**entry) for name, entry in dict(record["files"]).items()}
    return {}


def _joined(folder: Path, name: str) -> Path:
    """Spells a file beside the folder as its export does, without `..`."""
    parts = Path(name).parts
    return folder.parent.joinpath(*parts[1:]) if parts[0] == os.pardir else folder / name


def _add_to_record(folder: Path, written: Mapping[Path, _Written]) -> None:
    entries = {path: entry for path, entry in _read_record(folder).items() if path.exists()} | dict(written)
    files = {os.path.relpath(path, folder): asdict(entry) for path, entry in entries.items()}
    with suppress(InputError):
        write_file(_record_path(folder), json.dumps({"format": FORMAT, "files": files}).encode(), NO_INPUTS)


def _record_path(folder: Path) -> Path:
    """An export's record lives with the user's files, so that the export holds only what was asked for."""
    return user_folder("data") / "exports" / hashlib.sha256(os.fsencode(os.path.realpath(folder))).hexdigest()
