"""Finds the files behind a path that the user gave, and notices when they change on disk."""

import glob
import os
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path, PureWindowsPath

from natsort import natsorted

from edgestudio.core.messages import InputError, Remedy
from edgestudio.files.fingerprints import signature

LOSSY = (".webp", ".jpg", ".jpeg")
IMAGES = (".png", ".tif", ".tiff", ".bmp", ".pgm", ".ppm", ".pbm", ".gif", *LOSSY)
MAPS = (".npy", ".npz", ".mat", *IMAGES)
TRUTHS = (".mat", ".json", ".xml", ".npy", ".npz", *IMAGES)
SPLITS = ("test", "val", "train")
_PICKLED = (".pt", ".pth", ".ckpt", ".pkl", ".pickle")
_LITTER = (".", "~$", "__MACOSX", "__pycache__", "@eaDir", "$RECYCLE.BIN")

MOST_LEVELS = 3  # of subfolders that are searched
Snapshot = dict[Path, int]
_WATCHED = (*TRUTHS, ".lst", ".txt")


def name_of(path: Path) -> str:
    """The name without its extensions, even doubled ones."""
    name = path.name
    while (parts := name.rpartition("."))[0] and f".{parts[2].lower()}" in TRUTHS:
        name = parts[0]
    return composed(name)


def composed(name: str) -> str:
    """The name with its accents composed, since macOS stores them decomposed."""
    return unicodedata.normalize("NFC", name)


def preference(path: Path) -> int:
    """A sort key that is lower for a format that keeps more of a map."""
    return MAPS.index(path.suffix.lower())


def is_pattern(source: str) -> bool:
    return not Path(source).exists() and any(character in source for character in "*?[")


def source_exists(source: str) -> bool:
    return os.path.exists(source) or any(_matching(source))  # noqa: PTH110


def list_files(source: str, extensions: tuple[str, ...]) -> list[Path]:
    """The files of those kinds that a path or a pattern names. A folder gives those directly in it, if any."""
    path = Path(source)
    if os.path.isdir(path):  # noqa: PTH112 (pathlib raises on a name that is too long)
        found = [path / entry.name for entry in _entries(path) if not entry.is_dir()]
    elif os.path.exists(path):  # noqa: PTH110
        if path.suffix.lower() not in extensions:
            refuse_tensors(source)
            raise InputError(f"{path} is not in a format that is read here: {', '.join(extensions)}.")
        return [path]
    else:
        found = matches_of(source)
    return sorted((file for file in found if file.suffix.lower() in extensions), key=str)


def refuse_tensors(source: str) -> None:
    """Says what to save instead, where a source holds PyTorch's files or pickles."""
    files = [Path(source)] if Path(source).is_file() else list_files(source, _PICKLED)
    if file := next((file for file in files if file.suffix.lower() in _PICKLED), None):
        raise InputError(
            f"{file} is a pickle, which can run code and is never loaded. Save an edge map with numpy.save(name, "
            "tensor.detach().float().cpu().numpy()), and a network with torch.onnx.export."
        )


def matches_of(pattern: str) -> list[Path]:
    matches = list(_matching(pattern))
    if not matches:
        raise InputError(f"{pattern} {'matches no file' if is_pattern(pattern) else 'does not exist'}. Check the path.")
    return natsorted(match for match in matches if not match.name.startswith(_LITTER))


def _matching(pattern: str) -> Iterator[Path]:
    """Yields the pattern's matches. Folders that exist are taken literally, since their names may hold brackets."""
    if root := nearest_folder(pattern):
        below = str(Path(pattern).relative_to(root))
        yield from (root / match for match in glob.iglob(below, root_dir=root, recursive=True))  # noqa: PTH207


def files_below(folder: Path, extensions: tuple[str, ...]) -> list[Path]:
    """The files in the first level of subfolders that has any."""
    level = [folder]
    for _ in range(MOST_LEVELS):
        level = [inner for outer in level for inner in subfolders(outer)]
        if files := [file for inner in level for file in list_files(str(inner), extensions)]:
            return files
    return []


def nearest_folder(source: str) -> Path | None:
    """The folder itself, or the nearest above it that exists. None on a drive that is not there."""
    path = Path(source)
    if PureWindowsPath(source).drive and not path.is_absolute():
        return None
    return next((folder for folder in (path, *path.parents) if os.path.isdir(folder)), None)  # noqa: PTH112


def subfolders(folder: Path) -> list[Path]:
    if not folder.is_dir():
        return []
    return sorted(folder / entry.name for entry in _entries(folder) if entry.is_dir())


def split_folders(source: str, inner: str) -> list[Path]:
    """The `test`, `val` and `train` folders of a BSDS500 tree, from any level above them."""
    root = Path(source)
    for folder in (root, root / inner, root / "data" / inner, root / "BSDS500" / "data" / inner):
        if splits := [folder / split for split in SPLITS if (folder / split).is_dir()]:
            return splits
    return [root / inner] if (root / inner).is_dir() else []


def one_split(source: str, inner: str) -> str:
    """The folder of ground truth that is meant, where the source is a tree."""
    splits = split_folders(source, inner)
    if len(splits) > 1:
        raise ambiguous_split(source, splits, splits[0])
    return str(splits[0]) if splits else source


def ambiguous_split(source: str, splits: list[Path], example: Path) -> InputError:
    names = ", ".join(split.name for split in splits)
    message = f"{source} holds the splits {names}. Which is meant? Give its folder, such as {example}."
    return InputError(message, *(Remedy(f"Open {split.name}", "gt", str(split)) for split in splits))


def _entries(folder: Path) -> list[os.DirEntry[str]]:
    try:
        return [entry for entry in os.scandir(folder) if not entry.name.startswith(_LITTER)]
    except OSError as error:
        raise InputError(f"Cannot read the folder {folder}: {error.strerror}. Check its permissions.") from error


def snapshot(folders: Iterable[Path]) -> Snapshot:
    """A number for each folder, or single file, that changes when one of its inputs does."""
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
