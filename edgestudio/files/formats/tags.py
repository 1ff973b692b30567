"""Attributes of images, from a CSV as a spreadsheet saves it."""

import csv
import io
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path, PurePosixPath

from edgestudio.core.messages import InputError, examples
from edgestudio.files.decoding import decoding, read_text
from edgestudio.files.discovery.listing import composed, name_of

MOST_BYTES, MOST_COLUMNS = 50_000_000, 100
Tags = dict[str, dict[str, str]]  # by image, then column


def read_tags(path: Path, names: Mapping[str, Sequence[str]]) -> tuple[Tags, list[str]]:
    """`names` has the file names of each image. Returns the tags, and the rows that name no image."""
    header, *rows = _rows(path)
    finder, columns = _Finder(names), _columns(path, header)
    if finder.images_of(header[0]):
        raise InputError(f"{path} begins with the image {header[0]}. Add a first row that names the columns.")
    tags: Tags = {}
    unknown = []
    for row in rows:
        if any(cell for index, cell in enumerate(row) if index and index not in columns):
            raise InputError(f"{path}: the row of {row[0]} has a value in a column without a name. Name it.")
        images = finder.images_of(row[0])
        if len(images) > 1:
            raise InputError(f"{path}: {row[0]} could be {examples(images)}. Give the image's whole id.")
        if not images:
            unknown.append(row[0])
            continue
        values = tags.setdefault(images[0], {})
        for index, column in columns.items():
            if index < len(row) and row[index] and values.setdefault(column, row[index]) != row[index]:
                raise InputError(f"{path} gives {images[0]} two values of {column}. Keep one row for each image.")
    if not tags:
        raise InputError(
            f"{path} names none of the images: its first column holds {examples(unknown) or 'nothing'}, and the images "
            f"are {examples(list(names))}. Put their ids or file names in the first column."
        )
    return tags, unknown


def _rows(path: Path) -> list[list[str]]:
    with decoding(path, "CSV"):
        if path.stat().st_size > MOST_BYTES:
            raise InputError(f"{path} is over the limit of {MOST_BYTES // 10**6} MB for tags.")
        text = re.sub(r"\Asep=.\n", "", read_text(path)).lstrip("\n")
        # Spreadsheets separate by semicolons wherever the comma is the decimal mark.
        head = re.sub(r'"[^"]*"', "", text).partition("\n")[0]
        delimiter = next((mark for mark in "\t;" if mark in head), ",")
        reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
        rows = [[composed(cell.strip()) for cell in row] for row in reader]
    rows = [row for row in rows if any(row)]
    if not rows:
        raise InputError(f"{path} holds no rows. Give the image, then a column for each attribute.")
    return rows


def _columns(path: Path, header: list[str]) -> dict[int, str]:
    columns = {index: name for index, name in enumerate(header) if index and name}
    if not 1 <= len(columns) <= MOST_COLUMNS:
        raise InputError(f"{path} has {len(columns)} columns beside the image. Give from 1 to {MOST_COLUMNS}.")
    if repeated := [name for name, count in Counter(columns.values()).items() if count > 1]:
        raise InputError(f"{path} has two columns called {repeated[0]}. Rename one.")
    return columns


class _Finder:
    """Tries the name as it is first, and then as a spreadsheet may have changed it."""

    def __init__(self, names: Mapping[str, Sequence[str]]) -> None:
        self._ids = set(names)
        self._by_form: list[dict[str, dict[str, None]]] = [{}, {}, {}]
        for image, file_names in names.items():
            for name in (image, *file_names):
                for known, form in zip(self._by_form, _forms(name), strict=True):
                    known.setdefault(form, {})[image] = None

    def images_of(self, cell: str) -> list[str]:
        if cell in self._ids:
            return [cell]
        path = PurePosixPath(cell.removeprefix("'").replace("\\", "/"))
        parts = [*path.parent.parts, name_of(Path(path.name))]
        for start in range(len(parts)):
            if found := self._by_form[0].get("/".join(parts[start:])):
                return list(found)
        forms = zip(self._by_form, _forms(parts[-1]), strict=True)
        return next((list(known[form]) for known, form in forms if form in known), [])


def _forms(name: str) -> tuple[str, str, str]:
    """The name whole, without its folders, and without case or the zeros that a spreadsheet drops."""
    last = name.rpartition("/")[2]
    return name, last, re.sub(r"^0*(\d+)([.,]0+)?$", r"\1", last).casefold()
