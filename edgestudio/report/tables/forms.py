"""A table as LaTeX, CSV, Markdown or HTML."""

import html
import re
from collections.abc import Callable, Sequence

from edgestudio.report.data.csv_forms import csv_bytes
from edgestudio.report.tables.arranging import PaperTable, TableCell
from edgestudio.report.tables.fitting import fitted
from edgestudio.report.tables.latex import latex_table
from edgestudio.report.tables.table import Table


def table_file(table: PaperTable, suffix: str) -> bytes:
    if suffix == ".csv":
        return _csv(table)
    text = {".tex": latex_table, ".md": _markdown, ".html": html_page}[suffix](table)
    return text.encode(errors="replace")


def plain_table(table: PaperTable) -> Table:
    titles = [" ".join(filter(None, (column.data_set, column.protocol, column.title))) for column in table.columns]
    return Table(("Method", *titles), [[line.name, *map(str, line.cells)] for line in table.lines])


def html_page(table: PaperTable) -> str:
    """Writes the table in HTML that is plain enough for a word processor and for Qt, in the blocks that LaTeX has."""
    small, fit = " ".join(filter(None, (table.footnote, table.remarks))), fitted(table)
    return (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8"><title>Table</title></head>\n'
        f'<body style="font-family: serif">\n<p>{html.escape(table.caption)}</p>\n'
        + "<br>\n".join(_html_table(block, bool(fit.size)) for block, _ in fit.blocks)
        + (f"<p><small>{html.escape(small)}</small></p>\n" if small else "")
        + "</body></html>\n"
    )


def _html_table(table: PaperTable, is_small: bool) -> str:
    def cell(tag: str, content: str, rule: str = "", align: str = "center", span: int = 1) -> str:
        style = "white-space: nowrap" + (f"; border-{rule}: 1px solid black" if rule else "")
        return f'<{tag} align="{align}" colspan="{span}" style="{style}">{content}</{tag}>'

    def figure(entry: TableCell) -> str:
        text = _marked(entry, html.escape, (("<b>", "</b>"), ("<u>", "</u>")))
        return f"{text} <small>{entry.spread}</small>" if entry.spread else text

    rows: list[list[str]] = []
    for spans in table.headings:
        rule = "" if rows else "top"
        rows.append([cell("th", "", rule), *(cell("th", html.escape(name), rule, span=n) for name, n in spans)])
    titles = (cell("th", html.escape(column.title), "bottom") for column in table.columns)
    rows.append([cell("th", "Method", "bottom", "left"), *titles])
    for line in table.lines:
        rule, name = "top" if line.starts_section else "", line.name + f" [{line.citation}]" * bool(line.citation)
        rows.append([cell("td", html.escape(name), rule, "left"), *(cell("td", figure(c), rule) for c in line.cells)])
    body = "\n".join(f"<tr>{''.join(row)}</tr>" for row in rows)
    size = "; font-size: 11px" if is_small else ""
    return f'<table cellpadding="3" style="border-collapse: collapse{size}">\n{body}\n</table>\n'


def _csv(table: PaperTable) -> bytes:
    plain = plain_table(table)
    if not any(line.citation for line in table.lines):
        return csv_bytes(plain.header, plain.rows)
    rows = ([*row, line.citation] for row, line in zip(plain.rows, table.lines, strict=True))
    return csv_bytes((*plain.header, "Citation"), rows)


def _markdown(table: PaperTable) -> str:
    rows = [list(map(_escaped, plain_table(table).header)), [":--", *[":-:"] * len(table.columns)]]
    for line in table.lines:
        keys = "; ".join(f"@{key.strip()}" for key in line.citation.split(","))
        name = _escaped(line.name) + f" [{keys}]" * bool(line.citation)
        marks = ("**", "**"), ("<ins>", "</ins>")
        rows.append([name, *(f"{_marked(cell, _escaped, marks)} {cell.spread}".strip() for cell in line.cells)])
    caption = _escaped(f"{table.caption} {table.footnote} {table.remarks}")
    return "".join(f"| {' | '.join(row)} |\n" for row in rows) + f"\nTable: {caption}\n"


def _marked(cell: TableCell, escaped: Callable[[str], str], marks: Sequence[tuple[str, str]]) -> str:
    """`marks` stand before and after the best figure, and the second."""
    text = escaped(cell.text) if cell.rank is None else cell.text.join(marks[cell.rank])
    return text + escaped(cell.mark)


def _escaped(text: str) -> str:
    return re.sub(r"([\\`*_\[\]|~$@^])", r"\\\1", html.escape(" ".join(text.split()), quote=False))
