"""From the sheets of one or more data sets and protocols, and the user's set-up, to the cells of one table."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from edgestudio.core.protocol import Protocol
from edgestudio.core.side_by_side import along_tolerance, titles_of
from edgestudio.evaluation.edges.short_curves import short_curves_sentence
from edgestudio.evaluation.measures import MEASURES
from edgestudio.project.ids import unused_name
from edgestudio.project.setups import Look, TableSetup, in_order
from edgestudio.report.tables.protocols import MOST_IN_FULL
from edgestudio.report.tables.sheets import Row, Score, Sheet
from edgestudio.report.tables.table import marked_as_ours

MISSING = "–"


@dataclass(frozen=True)
class TableCell:
    text: str
    spread: str = ""  # the deviation or the interval
    rank: int | None = None  # 0 for the best of its column, and 1 for the second
    mark: str = ""

    def __str__(self) -> str:
        return f"{self.text}{self.mark} {self.spread}".strip()


@dataclass(frozen=True)
class TableLine:
    name: str
    citation: str
    cells: list[TableCell]
    starts_section: bool


@dataclass(frozen=True)
class TableColumn:
    title: str
    data_set: str = ""  # empty where the table has only one, and for a column that belongs to none
    protocol: str = ""  # likewise


@dataclass(frozen=True)
class PaperTable:
    columns: list[TableColumn]  # after the names
    lines: list[TableLine]
    caption: str
    label: str
    remarks: str  # on protocol and notes, where the user's caption has replaced them
    footnote: str = ""  # what a reader must be told whatever the caption says

    @property
    def headings(self) -> list[list[tuple[str, int]]]:
        """The rows above the columns' titles: data sets, then protocols. Each name has its number of columns."""
        by_data_set = [(column.data_set,) for column in self.columns]
        by_protocol = [(column.data_set, column.protocol) for column in self.columns]
        rows = [[(key[-1], len(list(group))) for key, group in groupby(keys)] for keys in (by_data_set, by_protocol)]
        return [row for row in rows if any(name for name, _ in row)]

    def part(self, indices: Sequence[int]) -> "PaperTable":
        """The table with only these columns, less the rows that have nothing in them."""
        lines: list[TableLine] = []
        starts_section = False
        for line in self.lines:
            cells, starts_section = [line.cells[index] for index in indices], starts_section or line.starts_section
            if any(cell.text != MISSING for cell in cells):
                lines.append(replace(line, cells=cells, starts_section=starts_section and bool(lines)))
                starts_section = False
        return replace(self, columns=[self.columns[index] for index in indices], lines=lines)


@dataclass(frozen=True)
class JoinedRow:
    """One method's rows in all the sheets."""

    key: str
    row: Row  # the first, which gives its name
    shown: bool
    by_sheet: dict[int, Row]

    @property
    def citation(self) -> str:
        return next((row.citation for row in self.by_sheet.values() if row.citation), "")

    @property
    def texts(self) -> dict[str, str]:
        return {heading: text for row in reversed(self.by_sheet.values()) for heading, text in row.texts.items()}


def arranged_rows(sheets: Sequence[Sheet], setup: TableSetup) -> list[JoinedRow]:
    """Lists all rows, hidden ones too. Rows of one name join, but a published row never joins one that was scored."""
    joined: list[dict[int, Row]] = []
    for index, sheet in enumerate(sheets):
        for row in sheet.rows:
            if row.kind != ("seed" if setup.groups else "group") or setup.looks.get(row.key, Look()).shown:
                free = [rows for rows in joined if index not in rows]
                if (rows := _rows_of_the_same(row, free, sheet, sheets)) is None:
                    joined.append(rows := {})
                rows[index] = row
    by_key: dict[str, JoinedRow] = {}
    for rows in sorted(joined, key=lambda rows: (_first(rows).kind != "human", _first(rows).kind == "imported")):
        row = _first(rows)
        key = unused_name(row.key, by_key)
        shown = setup.looks.get(key, Look()).shown
        by_key[key] = JoinedRow(key, row, row.shown if shown is None else shown, rows)
    return [by_key[key] for key in in_order(list(by_key), setup.order)]


def shown_name(joined: JoinedRow, rows: Sequence[JoinedRow], setup: TableSetup) -> str:
    """A published row is marked on request, and wherever a scored one has the same name."""
    row, name = joined.row, setup.looks.get(joined.key, Look()).name
    is_ambiguous = any(other.shown and other.row.name == row.name and other.row.kind != "imported" for other in rows)
    return name or row.name + " (imported)" * (row.kind == "imported" and (setup.marks_imported or is_ambiguous))


def protocol_titles(sheets: Sequence[Sheet]) -> list[str]:
    """The title of each sheet's protocol among those of its data set. All are empty if no data set has several."""
    of_data_set: dict[str, list[Sheet]] = {}
    for sheet in sheets:
        of_data_set.setdefault(sheet.name, []).append(sheet)
    if len(of_data_set) == len(sheets):
        return [""] * len(sheets)
    every = titles_of(list(dict.fromkeys(sheet.protocol for sheet in sheets if sheet.protocol)))
    titles = []
    for sheet in sheets:
        beside = [other.protocol for other in of_data_set[sheet.name] if other.protocol]
        titles.append((titles_of(beside) if len(beside) > 1 else every)[sheet.protocol] if sheet.protocol else "")
    return titles


def chosen_columns(sheet: Sheet, sheets: Sequence[Sheet], setup: TableSetup) -> list[str]:
    if setup.columns is not None:
        return [key for key in sheet.titles if key in setup.columns]
    titled = zip(sheets, protocol_titles(sheets), strict=True)
    count = sum(other.name == sheet.name and title not in setup.left_out for other, title in titled)
    return ["ods"] if count > MOST_IN_FULL else list(sheet.usual)


def text_columns(rows: Sequence[JoinedRow], setup: TableSetup) -> list[str]:
    """The headings of the columns that are not scores: the rows' own, and the user's."""
    headings = (heading for row in rows if row.shown for heading in row.texts)
    return list(dict.fromkeys([*headings, *setup.free_columns]))


def text_in(joined: JoinedRow, heading: str, setup: TableSetup) -> str:
    return setup.looks.get(joined.key, Look()).cells.get(heading) or joined.texts.get(heading, "")


def paper_table(sheets: Sequence[Sheet], setup: TableSetup) -> PaperTable:
    rows = [row for row in arranged_rows(sheets, setup) if row.shown]
    has_several, titles = len({sheet.name for sheet in sheets}) > 1, protocol_titles(sheets)
    shown = [index for index, title in enumerate(titles) if title not in setup.left_out] or [0]
    ascending = along_tolerance([sheet.protocol for sheet in sheets if sheet.protocol], Protocol())
    if all(sheet.protocol in ascending for sheet in sheets):
        data_sets = [sheet.name for sheet in sheets]
        shown.sort(
            key=lambda index: (data_sets.index(data_sets[index]), ascending.index(sheets[index].protocol or Protocol()))
        )
    columns, cells, thinned, short = [], [], [], []
    for index in shown:
        sheet, of_sheet = sheets[index], [row.by_sheet.get(index) for row in rows]
        for key in chosen_columns(sheet, sheets, setup):
            columns.append(TableColumn(sheet.titles[key], sheet.name if has_several else "", titles[index]))
            cells.append(_column(of_sheet, key, setup))
            thinned += [joined for joined, row in zip(rows, of_sheet, strict=True) if row and key in row.withheld]
            if key == "ap":
                where = " ".join(filter(None, (columns[-1].data_set, columns[-1].protocol)))
                short += [
                    (shown_name(joined, rows, setup) + f" in {where}" * bool(where), row.short_curve)
                    for joined, row in zip(rows, of_sheet, strict=True)
                    if row and row.short_curve
                ]
    for heading in text_columns(rows, setup):
        if heading not in setup.left_out:
            columns.append(TableColumn(heading))
            cells.append([TableCell(text_in(row, heading, setup) or MISSING) for row in rows])
    kinds = [row.row.kind for row in rows]
    sections = [kind if kind == "human" or (kind == "imported" and not setup.order) else "" for kind in kinds]
    lines = []
    for index, row in enumerate(rows):
        starts_section = index > 0 and sections[index] != sections[index - 1]
        citation = setup.looks.get(row.key, Look()).citation or row.citation
        name = marked_as_ours(shown_name(row, rows, setup), any(part.is_ours for part in row.by_sheet.values()))
        lines.append(TableLine(name, citation, [column[index] for column in cells], starts_section))
    names = ", ".join(dict.fromkeys(shown_name(row, rows, setup) for row in thinned))
    footnote = f"The edge maps of {names} are already thinned, so they have no crispness and no CEval." if names else ""
    remarks = _remarks([(sheets[index], titles[index]) for index in shown], rows, lines, setup)
    remarks = f"{remarks} {short_curves_sentence(short)}".strip()
    return PaperTable(columns, lines, setup.caption or remarks, setup.label, remarks if setup.caption else "", footnote)


def _first(rows: dict[int, Row]) -> Row:
    return next(iter(rows.values()))


def _rows_of_the_same(
    row: Row, joined: list[dict[int, Row]], sheet: Sheet, sheets: Sequence[Sheet]
) -> dict[int, Row] | None:
    """Within a data set a method is known by its key. In another, by its name, or its name before it was renamed."""
    for rows in joined:
        if any(sheets[index].name == sheet.name and known.key == row.key for index, known in rows.items()):
            return rows
    elsewhere = [rows for rows in joined if all(sheets[index].name != sheet.name for index in rows)]
    alike = [rows for rows in elsewhere if (_first(rows).kind == "imported") == (row.kind == "imported")]
    named = (rows for rows in alike if _first(rows).name == row.name)
    renamed = (rows for rows in alike if _first(rows).first_name == row.name)
    return next(named, None) or next(renamed, None)


def _column(rows: list[Row | None], key: str, setup: TableSetup) -> list[TableCell]:
    """Scores are ranked as printed, so that equal figures are equally bold. People and oracles are not ranked."""
    in_pixels = key in MEASURES and MEASURES[key].in_pixels

    def number(value: float) -> str:
        if in_pixels:
            return f"{value:.2f}"
        return f"{100 * value:.1f}" if setup.percent else f"{value:.3f}"

    given = [row.cells.get(key, MISSING) if row else MISSING for row in rows]
    entries = [
        (score, bool(row and row.kind != "human" and not row.is_oracle)) for row, score in zip(rows, given, strict=True)
    ]
    competing = [number(score.value) for score, competes in entries if competes and isinstance(score, Score)]
    leading = sorted(set(competing), key=float, reverse=not in_pixels)[: 2 if len(competing) > 2 else 1]
    cells = []
    for score, competes in entries:
        if isinstance(score, str):
            cells.append(TableCell(score))
            continue
        text, spread = number(score.value), "" if score.std is None else f"± {number(score.std)}"
        if setup.intervals and score.interval:
            spread = f"[{number(score.interval[0])}, {number(score.interval[1])}]"
        rank = leading.index(text) if competes and text in leading else None
        cells.append(TableCell(text, spread, rank, score.mark))
    return cells


def _remarks(
    sheets: Sequence[tuple[Sheet, str]], rows: Sequence[JoinedRow], lines: Sequence[TableLine], setup: TableSetup
) -> str:
    """The caption that the table has unless the user writes one. Each sheet comes with its protocol's title."""
    data, protocols = [], []
    for sheet, title in sheets:
        description = sheet.description.partition(" Protocol ")[0] if title else sheet.description
        name = f"{sheet.name}: " if sheet.name and description else ""
        data += [name + description, *(name + note for note in sheet.notes)]
        if title and sheet.protocol:
            protocols.append(f"{title}: {sheet.protocol.describe(None).partition(': ')[2]}.")
    parts = [f"{sheets[0][0].subject}.", *data, *protocols]
    made: dict[str, list[str]] = {}
    for joined, line in zip(rows, lines, strict=True):
        for description in dict.fromkeys(row.description for row in joined.by_sheet.values() if row.description):
            made.setdefault(description, []).append(line.name)
    parts += [f"{', '.join(names)}: {description}." for description, names in made.items()]
    quoted = [line.name for joined, line in zip(rows, lines, strict=True) if joined.row.kind == "imported"]
    if 0 < len(quoted) < len(rows) and not setup.marks_imported:
        parts.append(f"As published: {', '.join(quoted)}.")
    cells = [cell for line in lines for cell in line.cells]
    parts += ["± is the standard deviation."] if any(cell.spread.startswith("±") for cell in cells) else []
    parts += ["Brackets hold 95% intervals."] if setup.intervals else []
    parts += ["The best is bold, and the second is underlined."] if any(cell.rank == 1 for cell in cells) else []
    return " ".join(dict.fromkeys(filter(None, parts)))
