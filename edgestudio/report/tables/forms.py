"""A table as LaTeX, CSV, Markdown or HTML."""

import html
import re
from collections.abc import Callable

from edgestudio.report.data.csv_forms import csv_bytes
from edgestudio.report.tables.arranging import PaperTable, TableCell
from edgestudio.report.tables.latex import latex_table
from edgestudio.report.tables.table import Table


def table_file(table: PaperTable, suffix: str) -> bytes:
    if suffix == ".csv":
        return _csv(table)
    text = {".tex": latex_table, ".md": _markdown, ".html": html_page}[suffix](table)
    return text.encode(errors="replace")


def plain_table(table: PaperTable) -> Table:
    titles = [f"{column.data_set} {column.title}".strip() for column in table.columns]
    return Table(("Method", *titles), [[line.name, *map(str, line.cells)] for line in table.lines])


def html_page(table: PaperTable) -> str:
    """Writes the table in HTML that is plain enough for a word processor and for Qt."""

    def cell(tag: str, content: str, rule: str = "", align: str = "center", span: int = 1) -> str:
        style = f' style="border-{rule}: 1px solid black"' if rule else ""
        return f'<{tag} align="{align}" colspan="{span}"{style}>{content}</{tag}>'

    rows = []
    if spans := table.spans():
        rows.append([cell("th", "", "top"), *(cell("th", html.escape(name), "top", span=n) for name, n in spans)])
    titles = (cell("th", html.escape(column.title), "bottom") for column in table.columns)
    rows.append([cell("th", "Method", "bottom", "left"), *titles])
    for line in table.lines:
        rule, name = "top" if line.starts_section else "", line.name + f" [{line.citation}]" * bool(line.citation)
        texts = [_marked(entry, html.escape, "<b>", "</b>") for entry in line.cells]
        rows.append([cell("td", html.escape(name), rule, "left"), *(cell("td", text, rule) for text in texts)])
    body = "\n".join(f"<tr>{''.join(row)}</tr>" for row in rows)
    return (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8"><title>Table</title></head>\n'
        f'<body style="font-family: serif">\n<p>{html.escape(table.caption)}</p>\n'
        f'<table cellpadding="5" style="border-collapse: collapse">\n{body}\n</table>\n'
        + (f"<p><small>{html.escape(table.remarks)}</small></p>\n" if table.remarks else "")
        + "</body></html>\n"
    )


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
        rows.append([name, *(_marked(cell, _escaped, "**", "**") for cell in line.cells)])
    caption = _escaped(f"{table.caption} {table.remarks}".strip())
    return "".join(f"| {' | '.join(row)} |\n" for row in rows) + f"\nTable: {caption}\n"


def _marked(cell: TableCell, escaped: Callable[[str], str], before: str, after: str) -> str:
    text = f"{before}{cell.text}{after}" if cell.is_best else escaped(cell.text)
    return f"{text} {cell.spread}" if cell.spread else text


def _escaped(text: str) -> str:
    return re.sub(r"([\\`*_\[\]|~$@^])", r"\\\1", html.escape(" ".join(text.split()), quote=False))
