"""Scoring many runs at once, as methods."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from edgestudio.api.evaluating import KEYWORDS, PathLike
from edgestudio.api.result import Result, Scored, result_of
from edgestudio.api.wording import Keywords
from edgestudio.core.messages import InputError
from edgestudio.core.metrics.bootstrap import HEADLINE, Difference, Interval
from edgestudio.core.options import absolute
from edgestudio.evaluation.edges.evaluation import EdgeEvaluation
from edgestudio.evaluation.edges.methods import Method
from edgestudio.evaluation.edges.results import RunResult
from edgestudio.evaluation.engine.batch import Batch
from edgestudio.evaluation.engine.cache import Cache
from edgestudio.evaluation.plan import evaluate_edges
from edgestudio.project.arguments import with_options
from edgestudio.project.model import Project
from edgestudio.project.options import DataSpec
from edgestudio.project.runs.average import with_average
from edgestudio.project.runs.model_file import source_at
from edgestudio.project.runs.patterns import with_pattern
from edgestudio.project.runs.run import RunSpec

_WORDING = Keywords({*KEYWORDS, "gt", "protocol", "runs"})


@dataclass(frozen=True, eq=False)
class MethodResult(Scored):
    """One method's scores: the means over its seeds and splits, at its best checkpoint."""

    std: dict[str, float | None]
    intervals: dict[str, Interval]
    difference: Difference | None  # from the baseline
    is_oracle: bool  # the scores are best-ODS and best-OIS over granularities
    description: str
    runs: dict[str, Result]
    chosen: tuple[str, ...]  # the runs that the scores come from

    def __repr__(self) -> str:
        return f"MethodResult(ods={self.ods:.4f}, ois={self.ois:.4f}, description={self.description!r})"


@_WORDING.in_errors()
def evaluate_methods(
    gt: PathLike,
    runs: PathLike | Sequence[PathLike] = (),
    protocol: str | None = None,
    *,
    pred: Mapping[str, PathLike] | None = None,
    average: Mapping[str, Sequence[str]] | None = None,
    baseline: str | None = None,
    workers: int | None = None,
    cache: bool = True,
    **options: Any,
) -> dict[str, MethodResult]:
    """Scores folders of maps, and gives each method by its name, the best first.

    `runs` are patterns with `{name}`, `{seed}`, `{step}`, `{split}` or `{granularity}`, and `pred` names single
    folders. `average` names the runs whose maps are averaged, as in `{"both": ["rgb", "hha"]}`. `baseline` is the name
    of a method or a run. `options` are those of `evaluate`.
    """
    if unknown := options.keys() - KEYWORDS:
        raise TypeError(f"evaluate_methods() got an unexpected keyword argument {min(unknown)!r}")
    project = Project(DataSpec(absolute(gt)))
    project = project.with_runs(*(RunSpec(name, source_at(absolute(path))) for name, path in (pred or {}).items()))
    for pattern in [runs] if isinstance(runs, str | os.PathLike) else runs:
        project = with_pattern(project, os.fspath(pattern))
    for name, members in (average or {}).items():
        project = with_average(project, name, members)
    if not project.runs:
        raise InputError("There is no run to score. Give runs= or pred=.")
    project = with_options(project, options | {"protocol": protocol, "baseline": baseline})
    evaluation = evaluate_edges(project, Batch(workers, Cache() if cache else None), ["intervals"])
    return {method.name: _method_result(evaluation, method) for method in evaluation.ranked_methods}


def _method_result(evaluation: EdgeEvaluation, method: Method) -> MethodResult:
    assert method.scores is not None
    baseline = evaluation.baseline_method
    return MethodResult(
        method.scores,
        {measure: method.std(measure) for measure in HEADLINE},
        method.intervals or {},
        method.minus(baseline) if baseline and baseline is not method else None,
        method.is_oracle,
        method.description,
        {result.name: result_of(_only(evaluation, result), _WORDING) for result in method.results},
        tuple(result.name for result in method.chosen),
    )


def _only(evaluation: EdgeEvaluation, result: RunResult) -> EdgeEvaluation:
    classes = {number: _only(part, part.named(result.name)) for number, part in evaluation.classes.items()}
    return replace(evaluation, results=(result,), classes=classes)
