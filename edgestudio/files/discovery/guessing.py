"""Guesses what dropped files and folders are. The guess is shown before anything is scored."""

import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np

from edgestudio.core.maps import as_unit
from edgestudio.core.messages import InputError
from edgestudio.files.boxes.forms import box_role
from edgestudio.files.discovery import listing
from edgestudio.files.discovery.benchmarks import benchmark_in
from edgestudio.files.discovery.class_folders import has_class_folders
from edgestudio.files.discovery.entries import Entry
from edgestudio.files.discovery.lists import is_list
from edgestudio.files.fingerprints import is_model_file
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


_STEP_WORDS = r"(.*(epoch|ep|step|iter|iteration|ckpt|checkpoint)|e|it)?[-_= ]?"


def guess_roles(paths: Sequence[Path]) -> list[tuple[str, str]]:
    """A role (`images`, `gt`, `mask`, `keep`, `run` or `runs`) for each source. Loose files stand for their folder."""
    models = [("run", str(path)) for path in paths if is_model_file(path)]
    paths = [path for path in paths if not is_model_file(path)]
    files = [path for path in paths if not path.is_dir()]
    if len(files) > 1 and len({file.parent for file in files}) == 1 and len({*map(listing.name_of, files)}) > 1:
        paths = [*(path for path in paths if path.is_dir()), files[0].parent]
    return [(role, str(source)) for path in paths for role, source in _roles(path)] + models


def run_source(folder: Path) -> tuple[str, str]:
    """The role and the source of a folder that is known to hold one run, or many."""
    is_parent = not listing.list_files(str(folder), listing.MAPS) and listing.files_below(folder, listing.MAPS)
    holds_many = is_parent and not has_class_folders(folder)
    return ("runs", str(_pattern_of_runs(folder))) if holds_many else ("run", str(folder))


def _roles(path: Path) -> list[tuple[str, Path]]:
    try:
        if boxes := _box_roles(path):
            return boxes
        if benchmark_in(str(path)):
            beside = [folder for folder in listing.subfolders(path) if _role_by_name(folder) == "run"]
            return [("gt", path), *(found for folder in beside for found in _roles(folder))]
        if is_list(path):
            return [("gt", path)]
        if has_class_folders(path):
            return [("run", path)]
        if files := listing.list_files(str(path), listing.TRUTHS):
            if any(file.suffix.lower() == ".json" and is_labelme(file) for file in files[:50]):
                return [("gt", path)]  # with its photos beside it
            return [(_role_by_content(files[0], _role_by_name(path) or _role_by_name(path.parent)), path)]
        inside = listing.subfolders(path)
    except InputError:  # the preview says what is wrong with it
        return [(_role_by_name(path) or "run", path)]
    role = _role_by_name(path)
    if role == "run":
        return [("runs", _pattern_of_runs(path))]
    named = [folder for folder in inside if _role_by_name(folder) or folder.name in ("data", "BSDS500")]
    if named and not role:
        return [found for folder in named for found in _roles(folder)]
    with suppress(InputError):
        if not role and (maps := listing.files_below(path, listing.MAPS)) and _role_by_content(maps[0], None) == "run":
            return [("runs", _pattern_of_runs(path))]
    return [(role or "gt", path)]


def _box_roles(path: Path) -> list[tuple[str, Path]]:
    """The roles in a source of boxes, or in a folder that holds folders of boxes and photos."""
    folders = listing.subfolders(path)
    if inside := [(role, folder) for folder in folders if (role := box_role(folder))]:
        return [*inside, *(("images", folder) for folder in folders if _role_by_name(folder) == "images")]
    return [(role, path)] if (role := box_role(path)) else []


def _pattern_of_runs(parent: Path) -> Path:
    """A pattern that matches the folders of maps below the parent, with a field wherever their names differ."""
    leaves = {file.parent.relative_to(parent).parts for file in listing.files_below(parent, listing.MAPS)}
    leaves = {parts[:-1] if has_class_folders(parent.joinpath(*parts[:-1])) else parts for parts in leaves}
    levels = [set(names) for names in zip(*leaves, strict=False)]
    pieces: list[str] = []
    for names in levels:
        is_open = len(names) > 1 or (not pieces and all(len(other) == 1 for other in levels))
        piece = _field_for(names) if is_open else min(names)
        pieces.append("*" if piece.endswith("{step}") and any("{step}" in earlier for earlier in pieces) else piece)
    return parent.joinpath(*pieces or ["*"])


def _field_for(names: set[str]) -> str:
    if len(words := {re.sub(r"\d+(\.\d+)?$", "", name) for name in names}) == 1 and not words & names:
        word = min(words)
        if re.search("split|fold", word, re.IGNORECASE):
            return f"{word}{{split}}"
        if "granularity" in word.lower():
            return f"{word}{{granularity}}"
    stems = {re.sub(r"\d+k?$", "", name) for name in names - {"best", "last"}}
    stem = min(stems, key=len, default="")
    if not all(name.startswith(stem) for name in names) or stem in names:
        return "*"
    if "seed" in stem.lower():
        return f"{stem}{{seed}}"
    return f"{stem}{{step}}" if re.fullmatch(_STEP_WORDS, stem, re.IGNORECASE) and (stem or len(stems) == 1) else "*"


def _role_by_name(path: Path) -> str | None:
    words = re.findall(r"[a-z]+", listing.name_of(path).lower())
    return next((role for role, pattern in _WORDS.items() if any(re.fullmatch(pattern, w) for w in words)), None)


def _role_by_content(file: Path, named: str | None) -> str:
    if file.suffix.lower() in VECTOR_SUFFIXES:
        return "gt"
    if file.suffix.lower() in CONTAINERS:
        return "gt" if named == "gt" or TRUTH_VARIABLE in read_container(file) else named or "run"
    first_page = next(iter(Entry(file, (), "").by_page("").values()))
    pixels = np.nan_to_num(read_image(first_page).pixels)
    sample = as_unit(pixels[::3, ::3])
    plain_ground = max(np.mean(sample < 0.08), np.mean(sample > 0.92)) > 0.4
    if not plain_ground and (is_colour(pixels) or named != "run"):
        return "images"
    return named or ("gt" if len(np.unique(sample)) <= 2 else "images" if is_colour(pixels) else "run")
