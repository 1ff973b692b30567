"""Fits a table to the width of a page without breaking a word."""

from collections.abc import Callable, Sequence

from edgestudio.report.tables.table import Table

_WIDEST_WORD = 0.4  # of the page; only a longer word is broken
TextWidth = Callable[[str, bool], float]  # of a text with its padding, and whether it is bold


def fitted(table: Table, room: float, width_of: TextWidth) -> list[tuple[Table, list[float]]]:
    """The table with the width of each column. One that is too wide goes on below, with its first column again."""
    parts = _fitted(table, room, width_of)
    return parts if len(parts) == 1 else min(parts, _fitted(_with_intervals_below(table), room, width_of), key=len)


def _with_intervals_below(table: Table) -> Table:
    rows = [
        [cell if column in table.text_columns else cell.replace(" [", "\n[") for column, cell in enumerate(row)]
        for row in table.rows
    ]
    return Table(table.header, rows, table.text_columns)


def _fitted(table: Table, room: float, width_of: TextWidth) -> list[tuple[Table, list[float]]]:
    least, most = zip(*(_limits(table, column, room, width_of) for column in range(len(table.header))), strict=True)
    groups = [[0]]
    for column in range(1, len(least)):
        if len(groups[-1]) > 1 and sum(least[other] for other in groups[-1]) + least[column] > room:
            groups.append([0])
        groups[-1].append(column)
    return [
        (_part(table, group), _widths([least[column] for column in group], [most[column] for column in group], room))
        for group in groups
    ]


def _limits(table: Table, column: int, room: float, width_of: TextWidth) -> tuple[float, float]:
    """A column's width with every text wrapped, and with none. Figures are never wrapped."""
    head, cells = table.header[column], {line for row in table.rows for line in row[column].splitlines()}
    pieces = {word for cell in cells for word in cell.split()} if column in table.text_columns else cells
    least = max([*(width_of(word, True) for word in head.split()), *(width_of(piece, False) for piece in pieces), 2])
    most = max([width_of(head, True), *(width_of(cell, False) for cell in cells), least])
    return min(least, _WIDEST_WORD * room), min(most, room)


def _widths(least: Sequence[float], most: Sequence[float], room: float) -> list[float]:
    """The widest columns give way first, down to their longest word."""
    limit = room
    while (
        sum(widths := [max(low, min(high, limit)) for low, high in zip(least, most, strict=True)]) > room and limit > 1
    ):
        limit *= 0.98
    return widths


def _part(table: Table, columns: Sequence[int]) -> Table:
    header, *rows = ([line[column] for column in columns] for line in (table.header, *table.rows))
    return Table(header, rows, [place for place, column in enumerate(columns) if column in table.text_columns])
