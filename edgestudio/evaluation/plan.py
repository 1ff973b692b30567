"""The one way from a project to its results. The window, the command line, Python and every export use it."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from functools import partial
from typing import TypeVar, cast

from edgestudio.core.messages import InputError, Unanswered
from edgestudio.core.protocol import Protocol
from edgestudio.evaluation.boxes.scoring import evaluate_boxes
from edgestudio.evaluation.edges import analysis
from edgestudio.evaluation.edges.best_of import with_best_of
from edgestudio.evaluation.edges.comparison import with_changes
from edgestudio.evaluation.edges.evaluation import EdgeEvaluation
from edgestudio.evaluation.edges.overlap import with_overlap
from edgestudio.evaluation.edges.scoring import Paired, noting_unscored_runs, score_gradually, score_strictly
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
    "points": analysis.with_points,
    "overlap": with_overlap,
    "best of": with_best_of,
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
ALWAYS = ("points", "overlap", "best of")
SIDE_BY_SIDE = "protocols"  # is wanted like an analysis: the scores under the project's other protocols
UNDER_EACH = (*ALWAYS, "intervals", "differences", "agreement")  # the analyses that those get too
Pairing = Callable[[Project], tuple[Dataset, Sequence[Run]]]


def paired_files(project: Project) -> tuple[Dataset, Sequence[Run]]:
    return (dataset := open_dataset(project)), pair_runs(project, dataset)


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
    pair: Pairing = paired_files,
) -> EdgeEvaluation:
    """Scores a project of edges. `pair` gives its data set and runs, which need not be files."""
    if at is not None and not 0 < at <= 1:
        raise InputError(f"A threshold of {at:g} is out of range. Give a number above 0, up to 1, such as 0.5.")
    protocols = project.protocols if SIDE_BY_SIDE in wanted else [project.protocol]
    if project.has_imported and not project.runs:
        others = {protocol: EdgeEvaluation(project.under(protocol)) for protocol in protocols}
        return replace(others.pop(project.protocol), others=others)
    others = _scored(project, protocols, batch, at, strict, pair)
    return complete(replace(others.pop(project.protocol), others=others), {*ALWAYS, *wanted}, batch)


def _scored(
    project: Project, protocols: Sequence[Protocol], batch: Batch, at: float | None, strict: bool, pair: Pairing
) -> dict[Protocol, EdgeEvaluation]:
    under_each = paired_under(project, protocols, pair)
    if strict:
        scored = score_strictly(under_each, batch)
    else:
        scored = list(map(noting_unscored_runs, score_gradually(under_each, batch)))
    return {evaluation.protocol: replace(_answered(evaluation), at=at) for evaluation in scored}


def paired_under(project: Project, protocols: Sequence[Protocol], pair: Pairing) -> list[Paired]:
    """The files are listed once for all protocols that read the ground truth alike."""
    listed, under_each = {}, []
    for protocol in protocols:
        if protocol.truth_reading not in listed:
            listed[protocol.truth_reading] = pair(project.under(protocol))
        under_each.append(Paired(project.under(protocol), *listed[protocol.truth_reading]))
    return under_each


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
    for name in sorted(set(wanted) - {SIDE_BY_SIDE}, key=list(ANALYSES).index):
        edges = after_each(ANALYSES[name](edges, batch))
    if SIDE_BY_SIDE in wanted and edges.others:
        of_each = [name for name in wanted if name in UNDER_EACH]
        others = {protocol: complete(other, of_each, batch) for protocol, other in edges.others.items()}
        edges = after_each(replace(edges, others=others))
    return cast(AnyEvaluation, edges)


def _answered(evaluation: AnyEvaluation) -> AnyEvaluation:
    if evaluation.questions:
        raise Unanswered(*evaluation.questions)
    return evaluation
