"""Runs that belong together: the seeds of a group, and the training steps of a series."""

import math
import statistics
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from edgestudio.evaluation.edges.results import RunResult


@dataclass(frozen=True)
class Group:
    name: str
    members: tuple[RunResult, ...]

    def mean(self, measure: str) -> float | None:
        return statistics.fmean(values) if (values := self._values(measure)) else None

    def std(self, measure: str) -> float | None:
        """The sample standard deviation over the seeds, or None where there is only one."""
        return statistics.stdev(values) if len(values := self._values(measure)) > 1 else None

    def text(self, measure: str) -> str:
        mean, std = self.mean(measure), self.std(measure)
        return "–" if mean is None else f"{mean:.3f}" + ("" if std is None else f" ± {std:.3f}")

    def _values(self, measure: str) -> list[float]:
        """A score that any of the seeds lacks has no values."""
        values = [getattr(result.scores, measure) for result in self.members]
        return [] if None in values else values


@dataclass(frozen=True)
class Series:
    name: str
    members: tuple[RunResult, ...]  # by training step

    @property
    def steps(self) -> list[float]:
        return [result.run.spec.training_step or 0.0 for result in self.members]

    def values(self, measure: str) -> list[float]:
        return [math.nan if (value := result.score(measure)) is None else value for result in self.members]

    def best(self, measure: str = "ods") -> RunResult | None:
        scored = (result for result in self.members if result.score(measure) is not None)
        return max(scored, key=lambda result: getattr(result.scores, measure), default=None)


def groups_of(results: Sequence[RunResult]) -> list[Group]:
    members = defaultdict(list)
    for result in results:
        spec = result.run.spec
        if spec.seed is not None and result.scores:
            detail = "" if spec.training_step is None else f"step {spec.training_step:.12g}"
            members[_name(result, detail)].append(result)
    return [Group(name, tuple(group)) for name, group in members.items()]


def series_of(results: Sequence[RunResult]) -> list[Series]:
    members = defaultdict(list)
    for result in results:
        spec = result.run.spec
        if spec.training_step is not None:
            members[_name(result, "" if spec.seed is None else f"seed {spec.seed}")].append(result)
    return [
        Series(name, tuple(sorted(series, key=lambda result: result.run.spec.training_step or 0)))
        for name, series in members.items()
    ]


def _name(result: RunResult, detail: str) -> str:
    variant = result.run.variant if result.run.has_siblings else ""
    return " ".join(filter(None, (result.run.spec.family, variant, detail)))
