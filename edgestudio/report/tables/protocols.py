"""The scores under several protocols, side by side, for the terminal and the window."""

from edgestudio.core.metrics.bootstrap import HEADLINE
from edgestudio.core.side_by_side import along_tolerance, titles_of
from edgestudio.evaluation.edges.evaluation import EdgeEvaluation
from edgestudio.evaluation.edges.imported import imported_of
from edgestudio.report.tables.table import Table, score_text

MOST_IN_FULL = 3  # beyond so many protocols, each has only its ODS
ALREADY_THINNED_TEXT = "already thinned, so there is no crispness and no CEval"


def protocols_table(evaluation: EdgeEvaluation, only: str | None = None) -> Table:
    """Lists each method's scores under each protocol, and has no rows where there is a single protocol.

    With `only` one measure, the columns are named by protocol alone.
    """
    titles, under_each = titles_of(evaluation.project.protocols), evaluation.side_by_side
    if len(along_tolerance(list(titles), evaluation.protocol)) == len(titles):
        under_each = sorted(under_each, key=lambda under: under.protocol.tolerance)
    measures = (only,) if only else HEADLINE if len(under_each) <= MOST_IN_FULL else ("ods",)
    header = [f"{titles[under.protocol]} {key.upper()}" for under in under_each for key in measures]
    if only:
        header = [titles[under.protocol].removeprefix("Tolerance ") for under in under_each]
    rows = []
    for method in evaluation.ranked_methods:
        alike = [under.ranked_method(method.key) for under in under_each]
        scores = (other.score(key) if other else None for other in alike for key in measures)
        rows.append([method.title, *map(score_text, scores)])
    imported = [{row.name: row for row in imported_of(under.project)} for under in under_each]
    for name in dict.fromkeys(name for by_name in imported for name in by_name):
        cells = (by_name[name].score(key) if name in by_name else None for by_name in imported for key in measures)
        rows.append([f"{name} (imported)", *map(score_text, cells)])
    return Table(("Method", *header), rows if evaluation.others else [])


def protocol_lines(evaluation: EdgeEvaluation) -> list[str]:
    """Describes each protocol, and says why a run has a dash."""
    titles = titles_of(evaluation.project.protocols)
    lines = [
        f"{titles[under.protocol]} is {under.protocol_text}" if evaluation.others else f"Protocol {under.protocol_text}"
        for under in evaluation.side_by_side
    ]
    return [*lines, *dash_reasons(evaluation)]


def dash_reasons(evaluation: EdgeEvaluation) -> list[str]:
    titles = titles_of(evaluation.project.protocols)
    thinned = [method.title for method in evaluation.ranked_methods if method.representative.withheld]
    reasons = [f"{', '.join(thinned)}: {ALREADY_THINNED_TEXT}."] if thinned else []
    for under in evaluation.side_by_side:
        if under is not evaluation and (under.questions or not under.is_whole):
            title = titles[under.protocol]
            reasons.append(f"Not every run has a score under {title}. Put that protocol on screen to see why.")
    return reasons
