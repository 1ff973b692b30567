"""A table in LaTeX, which fits a two-column page."""

# ruff: noqa: RUF001 (letters that look alike are what this file is about)

import re
import unicodedata
from itertools import accumulate

from edgestudio.report.tables.arranging import PaperTable, TableCell
from edgestudio.report.tables.fitting import fitted

_SYMBOLS = {  # in maths, which needs no font that a template may lack
    **{"−": "-", "±": r"\pm", "×": r"\times", "·": r"\cdot", "°": r"^\circ", "∗": r"\ast", "★": r"\star"},
    **{"†": r"\dagger", "‡": r"\ddagger", "§": r"\S", "¶": r"\P", "′": "'", "∞": r"\infty", "✓": r"\surd"},
    **{"≤": r"\leq", "≥": r"\geq", "≈": r"\approx", "≠": r"\neq", "∼": r"\sim", "∆": r"\Delta", "ℓ": r"\ell"},
    **{"↑": r"\uparrow", "↓": r"\downarrow", "→": r"\rightarrow", "←": r"\leftarrow", "ς": r"\varsigma"},
    **{"ε": r"\varepsilon", "ϵ": r"\epsilon", "φ": r"\varphi", "ϕ": r"\phi", "ϑ": r"\vartheta", "ο": "o"},
    **{"λ": r"\lambda", "Λ": r"\Lambda"},  # Unicode spells its name without the b
}
_ESCAPES = {
    **{character: f"\\{character}" for character in "&%$#_{}"},
    **{character: f"${symbol}$" for character, symbol in _SYMBOLS.items()},
    **dict(zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧ", "ABEZHIKMNOPTX", strict=True)),  # Greek capitals that LaTeX takes from the Latin
    **{"–": "--", "—": "---", "‘": "`", "’": "'", "“": "``", "”": "''", "…": r"\dots{}"},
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
}
_RANKS = (r"\textbf", r"\underline")


def latex_table(table: PaperTable) -> str:
    fit = fitted(table)
    environment = "table*" if fit.is_wide else "table"
    blocks = [
        f"\\resizebox{{\\ifdim\\width>\\linewidth\\linewidth\\else\\width\\fi}}{{!}}{{%\n{_tabular(block)}}}"
        if is_scaled
        else _tabular(block)
        for block, is_scaled in fit.blocks
    ]
    body = [
        rf"\begin{{{environment}}}[t]",
        r"\centering",
        rf"\caption{{{escaped(table.caption)}}}",
        *([rf"\label{{{table.label}}}"] if table.label else []),
        r"\smallskip",
        *([fit.size, rf"\setlength{{\tabcolsep}}{{{fit.gap // 2}pt}}"] if fit.size else []),
        "\n\\par\\medskip\n".join(blocks),
        *([rf"\par\smallskip{{\footnotesize {escaped(table.footnote)}\par}}"] if table.footnote else []),
        rf"\end{{{environment}}}",
    ]
    packages = "booktabs,graphicx" if any(is_scaled for _, is_scaled in fit.blocks) else "booktabs"
    comments = [rf"% Needs \usepackage{{{packages}}}.", *([f"% {escaped(table.remarks)}"] if table.remarks else [])]
    if max("".join(body)) > "\u017f":
        comments.append(
            r"% Some names are not in Latin script: compile with XeLaTeX, and \usepackage{xeCJK} for Chinese."
        )
    return "\n".join([*comments, *body]) + "\n"


def _tabular(table: PaperTable) -> str:
    lines = [rf"\begin{{tabular}}{{l{'c' * len(table.columns)}}}", r"\toprule"]
    for spans in table.headings:
        lines.append(_row(["", *(rf"\multicolumn{{{count}}}{{c}}{{{escaped(name)}}}" for name, count in spans)]))
        rules = zip(spans, accumulate(count for _, count in spans), strict=True)
        lines.append(" ".join(rf"\cmidrule(lr){{{last - n + 2}-{last + 1}}}" for (name, n), last in rules if name))
    lines += [_row(["Method", *(escaped(column.title) for column in table.columns)]), r"\midrule"]
    for line in table.lines:
        name = escaped(line.name) + (rf"~\cite{{{line.citation.replace(' ', '')}}}" if line.citation else "")
        lines += [r"\midrule"] * line.starts_section + [_row([name, *map(_cell, line.cells)])]
    return "\n".join([*lines, r"\bottomrule", r"\end{tabular}"])


def _cell(cell: TableCell) -> str:
    text = escaped(cell.text) if cell.rank is None else f"{_RANKS[cell.rank]}{{{cell.text}}}"
    return text + escaped(cell.mark) + (rf" {{\scriptsize {escaped(cell.spread)}}}" if cell.spread else "")


def _row(cells: list[str]) -> str:
    return " & ".join(cells) + r" \\"


def escaped(text: str) -> str:
    """Keeps the user's words as text. Two hyphens stay two, where LaTeX would make a dash of them."""
    parts = re.split("(?<=-)(?=-)", unicodedata.normalize("NFC", text))
    return "{}".join("".join(map(_escaped_character, part)) for part in parts)


def _escaped_character(character: str) -> str:
    if character in _ESCAPES:
        return _ESCAPES[character]
    form, usual = unicodedata.decomposition(character), unicodedata.normalize("NFKC", character)
    if form.startswith(("<super>", "<sub>")):
        return rf"\text{'super' if form.startswith('<super>') else 'sub'}script{{{escaped(usual)}}}"
    name = unicodedata.name(usual[0], "").split()
    if name[:1] == ["GREEK"] and usual != character:  # such as the micro sign, or a letter copied from a formula
        return escaped(usual)
    if name[:1] == ["GREEK"] and len(name) == 4 and re.fullmatch("[α-ωΑ-Ω]", character):
        return f"$\\{name[3].lower() if character.islower() else name[3].capitalize()}$"
    return character if character.isprintable() else " "
