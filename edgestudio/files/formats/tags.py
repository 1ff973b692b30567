"""Attributes of images, from a CSV as a spreadsheet saves it."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path, PurePosixPath

from edgestudio.core.messages import InputError, examples
from edgestudio.files.decoding import decoding, opened_text
from edgestudio.files.discovery.listing import composed, name_of

MOST_BYTES, MOST_COLUMNS = 50_000_000, 100
Tags = dict[str, dict[str, str]]  # by image, then column
_PREVIEW, _MOST_LISTED = 50, 1000  # rows in which the header is sought, and unknown rows that are named
_IMAGE_COLUMN = re.compile(r"(image|img|photo|file)s?[ _-]?(id|name|path|file)?", re.IGNORECASE)


@dataclass(frozen=True)
class Unmatched:
    """The rows that name no image."""

    count: int
    first: list[str]


def read_tags(path: Path, names: Mapping[str, Sequence[str]]) -> tuple[Tags, Unmatched]:
    """`names` has the file names of each image."""
    with decoding(path, "CSV"), opened_text(path) as file:
        if path.stat().st_size > MOST_BYTES:
            raise InputError(f"{path} is over the limit of {MOST_BYTES // 10**6} MB for tags.")
        finder, lines = _Finder(names), list(islice(file, _PREVIEW))
        delimiter = _delimiter(lines, finder)
        start, header, named = _header(path, _preview(lines, delimiter), finder)
        file.seek(0)
        rows = islice(csv.reader(file, delimiter=delimiter, skipinitialspace=True, strict=True), start + 1, None)
        tags, unmatched = _tags(path, rows, header, named, finder)
    if not tags:
        raise InputError(
            f"{path} names none of the images: its first column holds {examples(unmatched.first[:3]) or 'nothing'}, "
            f"and the images are {examples(list(names))}. Put their ids or file names in the first column."
        )
    return tags, unmatched


def _tags(
    path: Path, rows: Iterator[list[str]], header: list[str], named: int, finder: "_Finder"
) -> tuple[Tags, Unmatched]:
    """`named` is the column that names the image. Rows of other images cost little, since there may be millions."""
    columns, count, unknown = _columns(path, header, named), 0, list[str]()
    tags: Tags = {}
    for cells in rows:
        name = cells[named].strip() if named < len(cells) else ""
        if not (images := finder.images_of(name)):
            if name or "".join(cells).strip():
                count += 1
                unknown += [name] * (count <= _MOST_LISTED)
            continue
        row = _cleaned(cells)
        if any(cell for index, cell in enumerate(row) if index > named and index not in columns):
            raise InputError(f"{path}: the row of {name} has a value in a column without a name. Name it.")
        if len(images) > 1:
            raise InputError(f"{path}: {name} could be {examples(images)}. Give the image's whole id.")
        values = tags.setdefault(images[0], {})
        for index, column in columns.items():
            if index < len(row) and row[index] and values.setdefault(column, row[index]) != row[index]:
                raise InputError(f"{path} gives {images[0]} two values of {column}. Keep one row for each image.")
    return tags, Unmatched(count, unknown)


def _cleaned(cells: Iterable[str]) -> list[str]:
    return [composed(cell.strip()) for cell in cells]


def _preview(lines: list[str], delimiter: str) -> list[list[str]]:
    rows = map(_cleaned, csv.reader(lines, delimiter=delimiter, skipinitialspace=True))
    return [[] if row and row[0].startswith("sep=") else row for row in rows]


def _delimiter(lines: list[str], finder: "_Finder") -> str:
    """The mark that sets the most images apart. Spreadsheets take semicolons where the comma is the decimal mark."""
    unquoted = re.sub(r'"[^"]*"', "", "".join(lines)).splitlines()

    def fit(mark: str) -> tuple[int, int]:
        rows = [row for row in _preview(lines, mark) if len(row) > 1]
        return sum(any(map(finder.images_of, row)) for row in rows), sum(mark in line for line in unquoted)

    return max("\t;,", key=fit)


def _header(path: Path, rows: list[list[str]], finder: "_Finder") -> tuple[int, list[str], int]:
    """The header's place among the rows, its cells, and the column of the images. Titles may stand above it."""
    if not any(map(any, rows)):
        raise InputError(f"{path} holds no rows. Give the image, then a column for each attribute.")
    end = next((index for index, row in enumerate(rows) if row and finder.images_of(row[0])), len(rows))
    above = [index for index in range(end) if any(rows[index])]
    if not above:
        raise InputError(f"{path} begins with the image {rows[end][0]}. Add a first row that names the columns.")
    wide = [index for index in above if any(rows[index][1:])] or above
    for index in wide:
        for column, cell in enumerate(rows[index]):
            is_free = column == 0 or end == len(rows) or not rows[index][0]
            if is_free and _IMAGE_COLUMN.fullmatch(cell):
                return index, rows[index], column
    gap = max((index for index in range(wide[-1]) if not any(rows[index])), default=-1)
    start = max((index for index in wide if index > gap), key=lambda index: sum(map(bool, rows[index][1:])))
    return start, rows[start], 0


def _columns(path: Path, header: list[str], named: int) -> dict[int, str]:
    columns = {index: name for index, name in enumerate(header) if index != named and name}
    if not 1 <= len(columns) <= MOST_COLUMNS:
        raise InputError(f"{path} has {len(columns)} columns beside the image. Give from 1 to {MOST_COLUMNS}.")
    if repeated := [name for name, count in Counter(columns.values()).items() if count > 1]:
        raise InputError(f"{path} has two columns called {repeated[0]}. Rename one.")
    return columns


class _Finder:
    """Tries the name as it is first, and then as a spreadsheet may have changed it."""

    def __init__(self, names: Mapping[str, Sequence[str]]) -> None:
        self._ids = set(names)
        self._stems = {_stem(name) for image, file_names in names.items() for name in (image, *file_names)}
        self._by_form: list[dict[str, dict[str, None]]] = [{}, {}, {}]
        for image, file_names in names.items():
            for name in (image, *file_names):
                for known, form in zip(self._by_form, _forms(name), strict=True):
                    known.setdefault(form, {})[image] = None

    def images_of(self, cell: str) -> list[str]:
        if not cell or _stem(cell) not in self._stems:
            return []
        if (cell := composed(cell)) in self._ids:
            return [cell]
        path = PurePosixPath(cell.removeprefix("'").replace("\\", "/"))
        parts = [*path.parent.parts, name_of(Path(path.name))]
        for start in range(len(parts)):
            if found := self._by_form[0].get("/".join(parts[start:])):
                return list(found)
        forms = zip(self._by_form, _forms(parts[-1]), strict=True)
        return next((list(known[form]) for known, form in forms if form in known), [])


def _stem(name: str) -> str:
    """What all forms of a name share. It is quick to find, and rules most rows out."""
    last = name[max(name.rfind("/"), name.rfind("\\")) + 1 :]
    stem = last.partition(".")[0].partition(",")[0].lstrip("'0")
    return (stem if stem.isascii() else composed(stem)).casefold()


def _forms(name: str) -> tuple[str, str, str]:
    """The name whole, without its folders, and without case or the zeros that a spreadsheet drops."""
    last = name.rpartition("/")[2]
    return name, last, re.sub(r"^0*(\d+)([.,]0+)?$", r"\1", last).casefold()
