"""Other people's figures, as a spreadsheet saves or copies them, or as the Berkeley benchmark sums them up."""

import csv
import io
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path

from edgestudio.core.messages import InputError
from edgestudio.files.decoding import read_text
from edgestudio.files.formats.benchmark_text import curve_name, read_summary

MOST_BYTES, MOST_ROWS, MOST_COLUMNS = 1_000_000, 500, 40
METHOD, DATA_SET, PROTOCOL, CITATION = "Method", "Data set", "Protocol", "Citation key"
SCORES = ("ODS", "OIS", "AP")
_SPELLINGS = {
    METHOD: r"(method|model|algorithm|approach|detector|network)s?(name)?|name",
    DATA_SET: r"datasets?",
    PROTOCOL: r"protocols?",
    CITATION: r"(cite|citation|bib|bibtex)(key)?",
    "ODS": r"odsf?1?(score|measure)?|f1?ods",
    "OIS": r"oisf?1?(score|measure)?|f1?ois",
    "AP": r"ap|averageprecision",
    "Crispness": r"ac|(average)?crispness",
    "Params": r"params?|parameters",
}
_BLANK = re.compile(r"[-–—−/]*|n/?a|nan", re.IGNORECASE)
_NUMBER = r"\d+[.,]?\d*|[.,]\d+"
_FIGURE = re.compile(rf"({_NUMBER})\s*(%?)\s*(?:(?:±|\+/?-)\s*({_NUMBER})\s*%?)?\s*([*†‡§¶]*)")
Record = dict[str, str]  # one row's cells that are not blank, by heading


@dataclass(frozen=True)
class Figure:
    value: float
    std: float | None = None
    mark: str = ""  # such as a dagger


def figure_of(text: str, is_share: bool = True) -> Figure | None:
    """Reads 0.788, .788, 0,788, 78.8 or 78.8%, with any deviation or mark. Other text gives None."""
    if (match := _FIGURE.fullmatch(text)) is None:
        return None
    value, std = (float(number.replace(",", ".")) if number else None for number in (match[1], match[3]))
    assert value is not None
    scale = 100 if is_share and (match[2] or value > 1) else 1
    if is_share and value > 100:
        return None
    return Figure(round(value / scale, 10), None if std is None else round(std / scale, 10), match[4])


def is_blank(cell: str) -> bool:
    """Papers put a dash where they have no figure."""
    return bool(_BLANK.fullmatch(cell))


def plain(name: str) -> str:
    """A heading or a data set's name without its case, spaces and punctuation."""
    return "".join(filter(str.isalnum, name.casefold()))


def heading_of(text: str) -> str:
    """The usual spelling of a heading that is known, and any other as it stands."""
    return next((name for name, forms in _SPELLINGS.items() if re.fullmatch(forms, plain(text))), text)


def read_records(path: Path) -> list[Record]:
    if path.is_file() and path.stat().st_size > MOST_BYTES:
        raise InputError(f"{path} is over the limit of {MOST_BYTES // 10**6} MB for published figures.")
    if path.name.endswith("_bdry.txt"):
        return [{METHOD: curve_name(path)} | dict(zip(SCORES, map(repr, read_summary(path)), strict=True))]
    if path.suffix.lower() in (".xlsx", ".xls", ".ods"):
        raise InputError(f"{path} is a workbook. Save its sheet as CSV, or paste its cells into the window.")
    return records_of(cells_of(read_text(path)), str(path))


def cells_of(text: str) -> list[list[str]]:
    """Splits text at tabs, or else at whichever of semicolons and commas more of its lines hold."""
    lines = text.splitlines()
    mark = "\t" if "\t" in text else max(";,", key=lambda mark: sum(mark in line for line in lines))
    try:
        rows = list(csv.reader(io.StringIO(text, newline=""), delimiter=mark, skipinitialspace=True))
    except csv.Error as error:
        raise InputError(f"The published figures are not a table: {error}.") from None
    rows = [[" ".join(cell.split()) for cell in row] for row in rows if "".join(row).strip()]
    if len(rows) > MOST_ROWS or any(any(row[MOST_COLUMNS:]) for row in rows):
        raise InputError(f"Published figures are limited to {MOST_ROWS} rows and {MOST_COLUMNS} columns. Give fewer.")
    return rows


def header_index(rows: Sequence[Sequence[str]]) -> int | None:
    """The first row that names a score, or else the first that names the methods' column."""
    for known in ({*SCORES, "Crispness"}, {METHOD}):
        for index, row in enumerate(rows):
            if len(row) > 1 and known & set(map(heading_of, row)):
                return index
    return None


def records_of(rows: Sequence[Sequence[str]], source: str) -> list[Record]:
    """The rows under the header. A row with nothing but a name is a subheading, and is passed over."""
    if (start := header_index(rows)) is None:
        raise InputError(f"{source} has no header. Begin with a row such as Method, ODS, OIS, AP.")
    header = list(map(heading_of, rows[start]))
    if METHOD not in header:
        header[next((index for index, name in enumerate(header) if name not in (DATA_SET, PROTOCOL)), 0)] = METHOD
    if twice := next((name for name in header if name and header.count(name) > 1), None):
        raise InputError(
            f"{source} has two columns called {twice}. Give a row for each data set and protocol, and say which it is "
            "in columns called data set and protocol."
        )
    if METHOD not in map(heading_of, rows[start]) and heading_of(rows[start][header.index(METHOD)]) in SCORES:
        raise InputError(f"{source} has no column for the methods' names. Put one called Method first.")
    records = []
    for row in rows[start + 1 :]:
        cells = [(name, cell) for name, cell in zip_longest(header, row, fillvalue="") if not is_blank(cell)]
        if any(not name for name, _ in cells):
            raise InputError(f"{source}: the row of {cells[0][1]} has more cells than the header has names.")
        records += [dict(cells)] if len(cells) > 1 else []
    if not records:
        raise InputError(f"{source} has no figures under its header.")
    for name in (DATA_SET, PROTOCOL):  # a merged cell is saved in its first row only
        if 0 < sum(name in record for record in records) < len(records):
            raise InputError(f"{source} gives the {name.lower()} of only some rows. Fill it in on every row.")
    return records
