"""The results as a booktabs table."""

import unicodedata

from edgestudio.evaluation.results import Evaluation
from edgestudio.report.tables import score_of, score_text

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
    "×": r"$\times$",
    "λ": r"$\lambda$",
}


def latex_table(evaluation: Evaluation) -> str:
    results = evaluation.ranked
    values = [(one.scores.ods, one.scores.ois, score_of(one, "ap")) for one in results if one.scores]
    best = [score_text(max((v for v in column if v is not None), default=-1)) for column in zip(*values, strict=True)]
    lines = []
    for result, row in zip(results, values, strict=True):
        cells = [
            rf"\textbf{{{t}}}" if t == top else escaped(t) for t, top in zip(map(score_text, row), best, strict=True)
        ]
        lines.append(" & ".join([escaped(result.name), escaped(result.run.nms), *cells]) + r" \\")
    for position, curve in enumerate(evaluation.project.curves):
        cells = [escaped(score_text(value)) for value in (curve.ods, curve.ois, curve.ap)]
        lines += [r"\midrule"] * (position == 0) + [
            " & ".join([escaped(f"{curve.name} (imported)"), "--", *cells]) + r" \\"
        ]
    caption = f"Edge detection on {evaluation.data_text}. Protocol {evaluation.protocol_text}."
    for result in results:
        if codes := [note.code for note in result.warnings]:
            caption += f" Notes on {result.name}: {', '.join(codes)}."
    body = [
        r"\begin{table}[t]",
        r"\centering",
        rf"\caption{{{escaped(caption)}}}",
        r"\begin{tabular}{llccc}",
        r"\toprule",
        r"Method & NMS & ODS & OIS & AP \\",
        r"\midrule",
        *lines,
        r"\bottomrule",
        r"\end{tabular}",
        r"\end{table}",
    ]
    needs = [r"% Needs \usepackage{booktabs}."]
    if max("".join(body)) > "\u017f":
        needs.append(r"% Some names are not in Latin script: compile with XeLaTeX, and \usepackage{xeCJK} for Chinese.")
    return "\n".join([*needs, *body]) + "\n"


def escaped(text: str) -> str:
    return "".join(map(_escaped_character, text))


def _escaped_character(character: str) -> str:
    if character in _ESCAPES:
        return _ESCAPES[character]
    name = unicodedata.name(character, "").split()
    if name[:3] == ["GREEK", "SMALL", "LETTER"] and len(name) == 4 and name[3] != "OMICRON":
        return f"$\\{name[3].lower()}$"
    return character if character.isprintable() else " "
