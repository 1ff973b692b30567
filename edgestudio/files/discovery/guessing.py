"""Guesses what dropped files and folders are. The guess is shown before anything is scored."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from edgestudio.core.maps import as_unit
from edgestudio.core.messages import InputError
from edgestudio.files.discovery import listing
from edgestudio.files.discovery.entries import Entry
from edgestudio.files.discovery.lists import is_list
from edgestudio.files.formats.containers import CONTAINERS, read_container
from edgestudio.files.formats.images import read_image
from edgestudio.files.formats.labelme import is_labelme
from edgestudio.files.formats.matlab import TRUTH_VARIABLE
from edgestudio.files.predictions import is_colour
from edgestudio.files.truth import VECTOR_SUFFIXES

_WORDS = {
    "mask": r"ignore",
    "keep": r"fov|keep",
    "gt": r"gt|truth|groundtruth|labels?|annotations?|masks?",
    "images": r"images?|imgs?|photos?",
    "run": r"runs?|preds?|predictions?|results?|outputs?",
}


def guess_roles(paths: Sequence[Path]) -> list[tuple[str, str]]:
    """A role (`images`, `gt`, `mask`, `keep` or `run`) for each source. Loose files stand for their folder."""
    files = [path for path in paths if not path.is_dir()]
    if len(files) > 1 and len({file.parent for file in files}) == 1 and len({*map(listing.name_of, files)}) > 1:
        paths = [*(path for path in paths if path.is_dir()), files[0].parent]
    return [(role, str(source)) for path in paths for role, source in _roles(path)]


def _roles(path: Path) -> list[tuple[str, Path]]:
    try:
        if is_list(path):
            return [("gt", path)]
        if files := listing.list_files(str(path), listing.TRUTHS):
            if any(file.suffix.lower() == ".json" and is_labelme(file) for file in files[:50]):
                return [("gt", path)]  # with its photos beside it
            return [(_role_by_content(files[0], _role_by_name(path) or _role_by_name(path.parent)), path)]
        inside = listing.subfolders(path)
    except InputError:  # the preview says what is wrong with it
        return [(_role_by_name(path) or "run", path)]
    role = _role_by_name(path)
    if role == "run":
        return [("run", folder) for folder in inside]
    named = [folder for folder in inside if _role_by_name(folder) or folder.name in ("data", "BSDS500")]
    return [found for folder in named for found in _roles(folder)] if named and not role else [(role or "gt", path)]


def _role_by_name(path: Path) -> str | None:
    words = re.findall(r"[a-z]+", listing.name_of(path).lower())
    return next((role for role, pattern in _WORDS.items() if any(re.fullmatch(pattern, w) for w in words)), None)


def _role_by_content(file: Path, named: str | None) -> str:
    if file.suffix.lower() in VECTOR_SUFFIXES:
        return "gt"
    if file.suffix.lower() in CONTAINERS:
        return "gt" if named == "gt" or TRUTH_VARIABLE in read_container(file) else "run"
    first_page = next(iter(Entry(file, (), "").by_page("").values()))
    pixels = np.nan_to_num(read_image(first_page).pixels)
    sample = as_unit(pixels[::3, ::3])
    plain_ground = max(np.mean(sample < 0.08), np.mean(sample > 0.92)) > 0.4
    if not plain_ground and (is_colour(pixels) or named != "run"):
        return "images"
    return named or ("gt" if len(np.unique(sample)) <= 2 else "images" if is_colour(pixels) else "run")
