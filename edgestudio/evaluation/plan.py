"""The one way from a project to its results. The window, the command line, Python and every export use it."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from functools import partial
from typing import TypeVar, cast

from edgestudio.core.messages import InputError, Unanswered
from edgestudio.evaluation.boxes.scoring import evaluate_boxes
from edgestudio.evaluation.edges import analysis
from edgestudio.evaluation.edges.analysis import with_points
from edgestudio.evaluation.edges.comparison import with_changes
from edgestudio.evaluation.edges.overlap import with_overlap
from edgestudio.evaluation.edges.results import EdgeEvaluation
from edgestudio.evaluation.edges.scoring import noting_unscored_runs, score_gradually, score_strictly
from edgestudio.evaluation.edges.sensitivity import with_variations
from edgestudio.evaluation.edges.slices import with_slices
from edgestudio.evaluation.engine.batch import Batch
from edgestudio.evaluation.results import Evaluation
from edgestudio.project.data.dataset import Dataset, open_dataset
from edgestudio.project.model import Project
from edgestudio.project.runs.run import Run, pair_runs

AnyEvaluation = TypeVar("AnyEvaluation", bound=Evaluation)

# The analyses are run in this order.
ANALYSES: dict[str, Callable[[EdgeEvaluation, Batch], EdgeEvaluation]] = {
    "points": with_points,
    "overlap": with_overlap,
    "intervals": analysis.with_intervals,
    "differences": analysis.with_differences,
    "agreement": analysis.with_agreement,
    "against each annotator": analysis.against_each_annotator,
    "measured slices": partial(with_slices, measures=True),
    "slices": with_slices,
    "diagnosis": analysis.with_diagnoses,
    "diagnosis of the best": partial(analysis.with_diagnoses, only_compared=True),
    "changes": with_changes,
    "sensitivity": with_variations,
}
ALWAYS = ("points", "overlap")


def evaluate(
    project: Project, batch: Batch, wanted: Collection[str] = (), at: float | None = None, strict: bool = True
) -> Evaluation:
    """Unless `strict`, files that cannot be read are left out with a note, as the window does."""
    if project.boxes:
        return _answered(evaluate_boxes(project, batch, strict))
    return evaluate_edges(project, batch, wanted, at, strict)


def evaluate_edges(
    project: Project,
    batch: Batch,
    wanted: Collection[str] = (),
    at: float | None = None,
    strict: bool = True,
    paired: tuple[Dataset, Sequence[Run]] | None = None,
) -> EdgeEvaluation:
    """Scores a project of edges. If `paired` is given, its data set and runs stand in for the project's files."""
    if at is not None and not 0 < at <= 1:
        raise InputError(f"A threshold of {at:g} is out of range. Give a number above 0, up to 1, such as 0.5.")
    if project.curves and not project.runs:
        return EdgeEvaluation(project)
    dataset, runs = paired or ((dataset := open_dataset(project)), pair_runs(project, dataset))
    if strict:
        evaluation = score_strictly(project, dataset, runs, batch)
    else:
        evaluation = noting_unscored_runs(score_gradually(project, dataset, runs, batch, lambda _: None))
    return complete(replace(_answered(evaluation), at=at), {*ALWAYS, *wanted}, batch)


def complete(
    evaluation: AnyEvaluation,
    wanted: Collection[str],
    batch: Batch,
    after_each: Callable[[EdgeEvaluation], EdgeEvaluation] = lambda evaluation: evaluation,
) -> AnyEvaluation:
    """Adds the analyses that are wanted. Boxes need none, since their results work out each part on first use."""
    if not isinstance(evaluation, EdgeEvaluation):
        return evaluation
    edges: EdgeEvaluation = evaluation
    for name in sorted(wanted, key=list(ANALYSES).index):
        edges = after_each(ANALYSES[name](edges, batch))
    return cast(AnyEvaluation, edges)


def _answered(evaluation: AnyEvaluation) -> AnyEvaluation:
    if evaluation.questions:
        raise Unanswered(*evaluation.questions)
    return evaluation
