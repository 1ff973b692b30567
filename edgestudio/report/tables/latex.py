"""A table in LaTeX, which needs only booktabs and fits a two-column page."""

import unicodedata
from itertools import accumulate, pairwise

from edgestudio.report.tables.arranging import PaperTable, TableCell
from edgestudio.report.tables.table import display_width

_ESCAPES = {
    **{character: f"\\{character}" for character in "&%$#_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",  # after a line break these three would be read as its arguments
    "]": "{]}",
    "*": "{*}",
    "`": r"\textasciigrave{}",
    "–": "--",
    "−": "$-$",
    "±": r"$\pm$",
    "×": r"$\times$",
    "λ": r"$\lambda$",
}


_ONE_COLUMN, _TWO_COLUMNS = 232.0, 490.0  # points
_SIZES = (("", 5.2, 12), (r"\small", 4.7, 8), (r"\footnotesize", 4.3, 6))  # a letter's width, and the gap of columns


def latex_table(table: PaperTable) -> str:
    """Uses the largest type that fits one column of the page, or else both. Columns that do not fit go beneath."""
    letters = [max(display_width(text) for text in column) for column in _texts(table)]
    choices = [(room, *size) for room in (_ONE_COLUMN, _TWO_COLUMNS) for size in _SIZES]
    fitting = (choice for choice in choices if sum(letters) * choice[2] + len(letters) * choice[3] <= choice[0])
    room, size, letter, gap = next(fitting, choices[-1])
    environment = "table" if room == _ONE_COLUMN else "table*"
    blocks = _blocks([count * letter + gap for count in letters], room)
    body = [
        rf"\begin{{{environment}}}[t]",
        r"\centering",
        rf"\caption{{{escaped(table.caption)}}}",
        *([rf"\label{{{table.label}}}"] if table.label else []),
        r"\smallskip",
        *([size, rf"\setlength{{\tabcolsep}}{{{gap // 2}pt}}"] if size else []),
        "\n\\par\\medskip\n".join(_tabular(table, start, end) for start, end in blocks),
        rf"\end{{{environment}}}",
    ]
    comments = [r"% Needs \usepackage{booktabs}.", *([f"% {escaped(table.remarks)}"] if table.remarks else [])]
    if max("".join(body)) > "\u017f":
        comments.append(
            r"% Some names are not in Latin script: compile with XeLaTeX, and \usepackage{xeCJK} for Chinese."
        )
    return "\n".join([*comments, *body]) + "\n"


def _texts(table: PaperTable) -> list[list[str]]:
    """Lists each column's texts, for measuring its width. A citation counts as a short number."""
    names = ["Method", *(line.name + " [00]" * bool(line.citation) for line in table.lines)]
    share = {name: -(-len(name) // count) for name, count in table.spans()}
    return [names] + [
        [column.title + " ", "n" * share.get(column.data_set, 0), *(str(line.cells[index]) for line in table.lines)]
        for index, column in enumerate(table.columns)
    ]


def _blocks(widths: list[float], room: float) -> list[tuple[int, int]]:
    """Splits the columns into the fewest blocks that fit, each with about as many columns as the others."""
    names, *columns = widths
    for count in range(1, len(columns) + 1):
        ends = [round(len(columns) * part / count) for part in range(count + 1)]
        if all(names + sum(columns[start:end]) <= room for start, end in pairwise(ends)):
            return list(pairwise(ends))
    return [(0, len(columns))]


def _tabular(table: PaperTable, start: int, end: int) -> str:
    lines = [rf"\begin{{tabular}}{{l{'c' * (end - start)}}}", r"\toprule"]
    if spans := table.spans(start, end):
        lines.append(_row(["", *(rf"\multicolumn{{{count}}}{{c}}{{{escaped(name)}}}" for name, count in spans)]))
        lasts = accumulate(count for _, count in spans)
        rules = zip(spans, lasts, strict=True)
        lines.append(" ".join(rf"\cmidrule(lr){{{last - n + 2}-{last + 1}}}" for (name, n), last in rules if name))
    lines += [_row(["Method", *(escaped(column.title) for column in table.columns[start:end])]), r"\midrule"]
    for line in table.lines:
        name = escaped(line.name) + (rf"~\cite{{{line.citation.replace(' ', '')}}}" if line.citation else "")
        lines += [r"\midrule"] * line.starts_section + [_row([name, *map(_cell, line.cells[start:end])])]
    return "\n".join([*lines, r"\bottomrule", r"\end{tabular}"])


def _cell(cell: TableCell) -> str:
    text = rf"\textbf{{{cell.text}}}" if cell.is_best else escaped(cell.text)
    return text + (rf" {{\scriptsize {escaped(cell.spread)}}}" if cell.spread else "")


def _row(cells: list[str]) -> str:
    return " & ".join(cells) + r" \\"


def escaped(text: str) -> str:
    return "".join(map(_escaped_character, text))


def _escaped_character(character: str) -> str:
    if character in _ESCAPES:
        return _ESCAPES[character]
    name = unicodedata.name(character, "").split()
    if name[:3] == ["GREEK", "SMALL", "LETTER"] and len(name) == 4 and name[3] != "OMICRON":
        return f"$\\{name[3].lower()}$"
    return character if character.isprintable() else " "
