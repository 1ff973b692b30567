"""The tables of classes, and of overlap scores."""

from edgestudio.core.masks.overlap import OVERLAP_NAMES
from edgestudio.core.metrics.bootstrap import MEASURES
from edgestudio.core.metrics.error_kinds import KINDS
from edgestudio.evaluation.results import Evaluation, RunResult
from edgestudio.report.tables import Table, score_of, score_text


def classes_table(evaluation: Evaluation) -> Table:
    """Each run's ODS; and all three scores where there is one run."""
    results = evaluation.detailed if evaluation.classes else []
    columns = [(one.name, measure) for one in results for measure in (MEASURES if len(results) == 1 else ("ods",))]
    rows = [
        [part.class_name or "Mean", *(score_text(class_score(part.named(name), measure)) for name, measure in columns)]
        for part in (*evaluation.classes.values(), evaluation)
    ]
    header = [measure.upper() if len(results) == 1 else f"ODS, {name}" for name, measure in columns]
    return Table(("Class", *header), rows if results else [])


def class_score(result: RunResult, measure: str = "ods") -> float | None:
    return score_of(result, measure) if result.has_truth else None


def overlap_table(evaluation: Evaluation) -> Table:
    """With one run, each class has a row."""
    named = [(one.name, one) for one in evaluation.ranked]
    if len(named) == 1:
        named += [(f"  {part.class_name}", part.named(named[0][0])) for part in evaluation.classes.values()]
    rows = [
        [name, *(score_text(one.overlap.means[key]) for key in OVERLAP_NAMES)] for name, one in named if one.overlap
    ]
    return Table(("Overlap", *OVERLAP_NAMES.values()), rows)


def class_kinds_table(evaluation: Evaluation, result: RunResult) -> Table:
    rows = [
        [part.class_name, *(f"{own.diagnosis.costs[kind].gain:+.3f}" for kind in KINDS)]
        for part in evaluation.classes.values()
        if (own := part.named(result.name)).diagnosis and own.has_truth
    ]
    return Table(("Class", *KINDS), rows)
