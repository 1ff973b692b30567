"""From the sheets of one or more data sets, and the user's set-up, to the cells of one table."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from edgestudio.evaluation.measures import MEASURES
from edgestudio.project.ids import unused_name
from edgestudio.project.setups import Look, TableSetup, in_order
from edgestudio.report.tables.sheets import Row, Score, Sheet

MISSING = "–"


@dataclass(frozen=True)
class TableCell:
    text: str
    spread: str = ""  # the deviation or the interval
    is_best: bool = False

    def __str__(self) -> str:
        return f"{self.text} {self.spread}".strip() if self.spread else self.text


@dataclass(frozen=True)
class TableLine:
    name: str
    citation: str
    cells: list[TableCell]
    starts_section: bool


@dataclass(frozen=True)
class TableColumn:
    title: str
    data_set: str = ""  # empty where the table has only one


@dataclass(frozen=True)
class PaperTable:
    columns: list[TableColumn]  # after the names
    lines: list[TableLine]
    caption: str
    label: str
    remarks: str  # on protocol and notes, where the user's caption has replaced them

    def spans(self, start: int = 0, end: int | None = None) -> list[tuple[str, int]]:
        """The data sets above those columns, each with its number of columns; none where there is only one."""
        names = [column.data_set for column in self.columns[start:end]]
        return [(name, len(list(group))) for name, group in groupby(names)] if any(names) else []


def arranged_rows(sheets: Sequence[Sheet], setup: TableSetup) -> list[Row]:
    """Lists all rows, hidden ones too, under their original names. Rows of one name in several data sets join."""
    by_name: dict[str, Row] = {}
    for sheet in sheets:
        for row in _rows_by_name(sheet, setup).values():
            by_name.setdefault(row.name, row)
    rows: dict[str, Row] = {}
    for row in sorted(by_name.values(), key=lambda row: (row.kind != "human", row.kind == "imported")):
        key = unused_name(row.key, rows)
        shown = setup.looks.get(key, Look()).shown
        rows[key] = replace(row, key=key, shown=row.shown if shown is None else shown)
    return [rows[key] for key in in_order(list(rows), setup.order)]


def shown_name(row: Row, rows: Sequence[Row], setup: TableSetup) -> str:
    name = setup.looks.get(row.key, Look()).name
    is_marked = row.kind == "imported" and any(other.kind in ("run", "seed", "group") for other in rows)
    return name if name is not None else row.name.strip() + " (imported)" * is_marked


def chosen_columns(sheet: Sheet, setup: TableSetup, is_one_of_several: bool) -> list[str]:
    usual = [key for key in sheet.usual if not (is_one_of_several and key == "nms")]
    return usual if setup.columns is None else [key for key in sheet.titles if key in setup.columns]


def paper_table(sheets: Sequence[Sheet], setup: TableSetup) -> PaperTable:
    rows = [row for row in arranged_rows(sheets, setup) if row.shown]
    looks, is_several = [setup.looks.get(row.key, Look()) for row in rows], len(sheets) > 1
    columns, cells = [], []
    for sheet in sheets:
        by_name = _rows_by_name(sheet, setup)
        for key in chosen_columns(sheet, setup, is_several):
            columns.append(TableColumn(sheet.titles[key], sheet.name if is_several else ""))
            cells.append(_column([by_name.get(row.name) for row in rows], key, setup))
    for title in setup.free_columns:
        columns.append(TableColumn(title))
        cells.append([TableCell(look.cells.get(title) or MISSING) for look in looks])
    sections = [row.kind if row.kind == "human" or (row.kind == "imported" and not setup.order) else "" for row in rows]
    lines = []
    for index, row in enumerate(rows):
        name, starts_section = shown_name(row, rows, setup), index > 0 and sections[index] != sections[index - 1]
        lines.append(TableLine(name, looks[index].citation, [column[index] for column in cells], starts_section))
    remarks = _remarks(sheets, rows, setup)
    return PaperTable(columns, lines, setup.caption or remarks, setup.label, remarks if setup.caption else "")


def _rows_by_name(sheet: Sheet, setup: TableSetup) -> dict[str, Row]:
    """An imported curve may have a run's name. Trailing spaces keep it another row."""
    rows: dict[str, Row] = {}
    for row in sheet.rows:
        if row.kind != ("seed" if setup.groups else "group"):
            name = row.name
            while name in rows:
                name += " "
            rows[name] = replace(row, name=name)
    return rows


def _column(rows: list[Row | None], key: str, setup: TableSetup) -> list[TableCell]:
    """Scores are compared as printed, so that equal figures are equally bold. The human row is never the best."""

    in_pixels = key in MEASURES and MEASURES[key].in_pixels

    def number(value: float) -> str:
        if in_pixels:
            return f"{value:.2f}"
        return f"{100 * value:.1f}" if setup.percent else f"{value:.3f}"

    given = [row.cells.get(key, MISSING) if row else MISSING for row in rows]
    entries = [(score, bool(row and row.kind != "human")) for row, score in zip(rows, given, strict=True)]
    competing = [score.value for score, competes in entries if competes and isinstance(score, Score)]
    best = min(competing, default=0) if in_pixels else max(competing, default=0)
    cells = []
    for score, competes in entries:
        if isinstance(score, str):
            cells.append(TableCell(score))
            continue
        spread = "" if score.std is None else f"± {number(score.std)}"
        if setup.intervals and score.interval:
            spread = f"[{number(score.interval[0])}, {number(score.interval[1])}]"
        cells.append(TableCell(number(score.value), spread, competes and number(score.value) == number(best)))
    return cells


def _remarks(sheets: Sequence[Sheet], rows: Sequence[Row], setup: TableSetup) -> str:
    parts = [f"{sheets[0].subject}."]
    for sheet in sheets:
        name = f"{sheet.name}: " if sheet.name and sheet.description else ""
        parts += [name + sheet.description, sheet.notes]
    if any(row.kind == "group" for row in rows):
        parts.append("± is the standard deviation over seeds.")
    if setup.intervals:
        parts.append("Brackets hold 95% intervals.")
    return " ".join(filter(None, parts))
