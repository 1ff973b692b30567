"""How a table is fitted to a two-column page: its type size, and the blocks of columns that stand under each other."""

from dataclasses import dataclass
from itertools import groupby, pairwise

from edgestudio.report.tables.arranging import PaperTable, TableCell
from edgestudio.report.tables.table import display_width

ONE_COLUMN, TWO_COLUMNS = 232.0, 490.0  # points
SMALLEST_SCALE = 0.6  # of the smallest type; a data set that is wider still cannot be read in one piece
_SIZES = (("", 1.0, 12), (r"\small", 0.93, 8), (r"\footnotesize", 0.86, 6))  # relative width, and the gap of columns
_SPREAD = 0.8  # the relative width of a deviation's type


@dataclass(frozen=True)
class Fit:
    is_wide: bool  # it takes both columns of the page
    size: str
    gap: int  # between two columns, in points
    blocks: list[tuple[PaperTable, bool]]  # each with whether it must be scaled down


def fitted(table: PaperTable) -> Fit:
    """Takes the largest type that fits one column, or else both. Data sets that do not fit go beneath, each whole."""
    for room in (ONE_COLUMN, TWO_COLUMNS):
        for size, scale, gap in _SIZES:
            if _width(table, scale, gap) <= room:
                return Fit(room == TWO_COLUMNS, size, gap, [(table, False)])
    blocks = _blocks(table)
    fitting = (size for size in _SIZES if all(_width(block, *size[1:]) <= TWO_COLUMNS for block in blocks))
    size, scale, gap = next(fitting, _SIZES[-1])
    return Fit(True, size, gap, [(block, _width(block, scale, gap) > TWO_COLUMNS) for block in blocks])


def _blocks(table: PaperTable) -> list[PaperTable]:
    def least_width(indices: list[int]) -> float:
        return _width(table.part(indices), *_SIZES[-1][1:])

    blocks: list[list[int]] = []
    for name, group in groupby(range(len(table.columns)), lambda index: table.columns[index].data_set):
        indices = list(group)
        if blocks and least_width(blocks[-1] + indices) <= TWO_COLUMNS / (1 if name else 0.85):
            blocks[-1] += indices  # columns such as Params are worth a little scaling, to spare a block of their own
        elif least_width(indices) <= TWO_COLUMNS / SMALLEST_SCALE:
            blocks.append(indices)
        else:
            parts = [list(part) for _, part in groupby(indices, lambda index: table.columns[index].protocol)]
            for part in parts:
                count = min(int(least_width(part) // TWO_COLUMNS) + 1, len(part))
                blocks += [part[start:end] for start, end in pairwise(len(part) * n // count for n in range(count + 1))]
    return [table.part(indices) for indices in blocks] or [table]


def _width(table: PaperTable, scale: float, gap: int) -> float:
    """Estimates the width in points, on the wide side. A citation counts as a number of two digits."""
    names = (line.name + " [00]" * len(line.citation.split(",")) * bool(line.citation) for line in table.lines)
    widths = [
        max([_text_width(column.title) * scale, *(_cell_width(line.cells[index], scale) for line in table.lines)]) + gap
        for index, column in enumerate(table.columns)
    ]
    for heading in reversed(table.headings):
        end = 0
        for name, count in heading:
            end += count
            widths[end - 1] += max(_text_width(name) * scale + gap - sum(widths[end - count : end]), 0)
    return max(map(_text_width, ["Method", *names])) * scale + gap + sum(widths)


def _cell_width(cell: TableCell, scale: float) -> float:
    bold = 1.15 if cell.rank == 0 else 1
    return _text_width(cell.text + cell.mark) * scale * bold + (
        _text_width(f" {cell.spread}") * _SPREAD if cell.spread else 0
    )


def _text_width(text: str) -> float:
    """The width in Computer Modern at 10 points, which is wider than Times."""

    def of(character: str) -> float:
        if character in " .,:;!()[]'-filjt":
            return 3.4
        if character in "MW%@" or display_width(character) > 1:
            return 10.3
        return 5.0 if character.isdigit() else 5.4 if character.islower() and character not in "mw" else 7.9

    return sum(map(of, text))
