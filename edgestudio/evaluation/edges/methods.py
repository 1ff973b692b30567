"""A method is the runs that a paper gives as one row and one curve: its seeds, checkpoints, splits or granularities."""

import statistics
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from edgestudio.core.messages import count_text
from edgestudio.core.metrics import bootstrap
from edgestudio.core.metrics.bootstrap import Difference, Interval
from edgestudio.core.metrics.scores import Scores, mean_scores, point_of
from edgestudio.evaluation.edges.results import RunResult, mean_curve
from edgestudio.project.methods import MethodSpec, family_key
from edgestudio.project.model import Project
from edgestudio.project.setups import run_key

Results = tuple[RunResult, ...]
Oracles = Mapping[tuple[str, ...], RunResult]  # the best of several granularities, by the names of their runs


@dataclass(frozen=True, eq=False)
class Method:
    key: str
    default_name: str
    results: Results  # all of its runs, scored or not
    spec: MethodSpec = field(default_factory=MethodSpec)
    position: int = 0  # among the project's methods; it gives the default colour
    oracles: Oracles = field(default_factory=dict)

    @property
    def name(self) -> str:
        return self.spec.name or self.default_name

    @property
    def title(self) -> str:
        """The name for a row or a legend. An oracle's figures never stand without that word."""
        return f"{self.name} (best of {self.granularity_count}, oracle)" if self.is_oracle else self.name

    @cached_property
    def checkpoints(self) -> list["Method"]:
        """The method at each of its checkpoints, by training step. Those whose name holds no number come last."""
        found = grouped(self.results, lambda result: result.run.spec.checkpoint_text)
        ordered = sorted(found, key=lambda runs: ((step := runs[0].run.spec.training_step) is None, step or 0))
        return [self._of(runs) for runs in ordered]

    @property
    def series(self) -> list["Method"]:
        """The checkpoints that have a training step."""
        return [checkpoint for checkpoint in self.checkpoints if checkpoint.training_step is not None]

    @property
    def training_step(self) -> float | None:
        steps = {result.run.spec.training_step for result in self.chosen}
        return steps.pop() if len(steps) == 1 else None

    def best(self, measure: str = "ods") -> "Method":
        """The checkpoint with the best mean, among those that every seed and split has reached.

        Where they share none, each seed and split gives its own best checkpoint.
        """
        if len(self.checkpoints) < 2:
            return self._of(self.results)
        repeats = grouped(_scored(self.results), _repeat)
        complete = [checkpoint for checkpoint in self.checkpoints if len(checkpoint.samples) >= len(repeats)]
        if complete or len(repeats) < 2:
            return max(complete or self.checkpoints, key=lambda checkpoint: checkpoint.score(measure) or 0)
        return self._of(tuple(result for runs in repeats for result in self._of(runs).best(measure).results))

    @cached_property
    def fixed(self) -> Results:
        """The runs that the user, or an export, has fixed to stand for the method."""
        return tuple(result for result in self.results if result.run.variant_id in self.spec.runs)

    @cached_property
    def chosen(self) -> Results:
        """The runs that the method's scores come from."""
        has_checkpoints = len({result.run.spec.checkpoint_text for result in self.results}) > 1
        return self.fixed or (self.best().results if has_checkpoints else self.results)

    @cached_property
    def samples(self) -> Results:
        """One scored result for each seed and split. Of several granularities it is the oracle's choice."""
        found = (
            runs[0] if len(runs) == 1 else self.oracles.get(tuple(result.name for result in runs))
            for runs in grouped(_scored(self.chosen), _repeat)
        )
        return tuple(filter(None, found))

    @property
    def granularity_count(self) -> int:
        return len({result.run.spec.granularity for result in _scored(self.chosen)})

    @property
    def is_oracle(self) -> bool:
        """Whether the ground truth chose among several maps of each image."""
        return self.granularity_count > 1

    @property
    def granularities(self) -> list[Results]:
        """The sets of scored runs that differ in their granularity alone."""
        found = grouped(_scored(self.results), lambda result: (result.run.spec.checkpoint_text, _repeat(result)))
        return [runs for runs in found if len(runs) > 1]

    @property
    def groups(self) -> dict[str, "Method"]:
        """Its scored checkpoints that are made of seeds, splits or granularities, each by a name."""
        return {
            f"{self.default_name} {checkpoint.checkpoint_text}".strip(): checkpoint
            for checkpoint in self.checkpoints
            if checkpoint.scores and any(checkpoint.results[0].run.spec.place[1:])
        }

    def oracle_of(self, result: RunResult) -> RunResult | None:
        """The oracle's choice among this run and the other granularities of its seed and split."""
        return self.oracles.get(tuple(rival.name for rival in self._rivals(result)))

    def winner(self, result: RunResult, image: str, index: int) -> RunResult:
        """The granularity that the oracle takes for that image at that threshold: the first with the best F."""
        rivals = [rival for rival in self._rivals(result) if image in rival.by_image]
        beta = result.protocol.beta
        return max(rivals, key=lambda rival: point_of(rival.by_image[image].counts[index], beta).f, default=result)

    def across_splits(self, result: RunResult) -> Results:
        """This run, and then the one most like it in each further split. Together they have all the images."""
        spec = result.run.spec

        def likeness(other: RunResult) -> tuple[bool, bool]:
            return other.run.spec.seed == spec.seed, other.run.spec.granularity == spec.granularity

        splits = grouped(_scored(self.chosen), lambda other: other.run.spec.split)
        return result, *(max(runs, key=likeness) for runs in splits if runs[0].run.spec.split != spec.split)

    def run_with(self, image: str, result: RunResult) -> RunResult:
        """This run or, where the image belongs to another split, its like in that split."""
        return next((run for run in self.across_splits(result) if image in run.run.maps), result)

    @property
    def is_out_of_contest(self) -> bool:
        return any(result.is_out_of_contest for result in self.chosen)

    def _rivals(self, result: RunResult) -> list[RunResult]:
        return [rival for rival in _scored(self.chosen) if _repeat(rival) == _repeat(result)]

    @property
    def is_picked_here(self) -> bool:
        """Whether its checkpoint is the best on the very images that it is scored on, which flatters the score."""
        if sum(bool(checkpoint.samples) for checkpoint in self.checkpoints) < 2:
            return False
        return not self.fixed or set(self.fixed) <= set(self.best().results)

    @cached_property
    def representative(self) -> RunResult:
        """The run whose pictures and errors are shown for the method: the chosen one nearest to its ODS.

        It is always of the first split, so that two methods are compared on the same images.
        """
        ods = self.score("ods") or 1
        scored = next(iter(grouped(_scored(self.chosen), lambda result: result.run.spec.split)), ())
        return min(scored, key=lambda result: round(abs((result.score("ods") or 0) - ods), 12), default=self.chosen[0])

    @cached_property
    def scores(self) -> Scores | None:
        """The mean of each score over the seeds and splits."""
        scores = [sample.scores for sample in self.samples if sample.scores]
        return mean_scores(scores) if len(scores) > 1 else next(iter(scores), None)

    def score(self, key: str) -> float | None:
        """The mean of any score in the table of measures, or None where one of the runs lacks it."""
        return statistics.fmean(values) if (values := self._values(key)) else None

    def std(self, key: str) -> float | None:
        """The sample standard deviation over the seeds and splits, or None where there is only one."""
        return statistics.stdev(values) if len(values := self._values(key)) > 1 else None

    def text(self, key: str) -> str:
        mean, std = self.score(key), self.std(key)
        return "–" if mean is None else f"{mean:.3f}" + ("" if std is None else f" ± {std:.3f}")

    def curve(self) -> tuple[np.ndarray, np.ndarray]:
        return mean_curve([sample.totals for sample in self.samples if sample.totals is not None])

    @cached_property
    def resampled(self) -> np.ndarray | None:
        """The mean ODS, OIS and AP of each resample of the images. The seeds are not resampled."""
        competing = (sample for sample in self.samples if not sample.is_out_of_contest)
        resampled = [sample.resampled for sample in competing if sample.resampled is not None]
        return np.mean(resampled, axis=0) if resampled and len(resampled) == len(self.samples) else None

    @cached_property
    def intervals(self) -> dict[str, Interval] | None:
        return bootstrap.intervals(self.scores, self.resampled) if self.scores and self.resampled is not None else None

    def has_images_of(self, other: "Method") -> bool:
        return {sample.images for sample in self.samples} == {sample.images for sample in other.samples}

    def minus(self, baseline: "Method") -> Difference | None:
        """The difference with its intervals, or None unless both have been resampled on the same images."""
        if self.resampled is None or baseline.resampled is None or not (self.scores and baseline.scores):
            return None
        if not self.has_images_of(baseline):
            return None
        spans = bootstrap.intervals(self.scores, self.resampled - baseline.resampled, baseline.scores)
        images = {image for sample in self.samples for image in sample.images}
        return Difference(self.title, baseline.title, spans, len(images))

    @property
    def checkpoint_text(self) -> str:
        """The chosen checkpoint in words, such as "step 20". It is empty for a method without checkpoints."""
        texts = {result.run.spec.checkpoint_text for result in self.chosen}
        return texts.pop() if len(texts) == 1 else "the best step of each"

    @property
    def repeats_text(self) -> str:
        """What the mean is taken over, such as "3 seeds". It is empty for a method of one seed and one split."""
        specs = [result.run.spec for result in _scored(self.chosen)]
        counts = {"seed": len({spec.seed for spec in specs}), "split": len({spec.split for spec in specs})}
        return " and ".join(count_text(count, noun) for noun, count in counts.items() if count > 1)

    @property
    def description(self) -> str:
        """Says how the scores were made from the runs. It is empty for a method of one run."""
        parts = [f"mean of {self.repeats_text}" if self.repeats_text else "", self.checkpoint_text]
        parts += ["chosen on these same images"] if self.is_picked_here else []
        if self.is_oracle:
            parts.append(f"the best of {self.granularity_count} maps for each image, chosen by the ground truth")
        elif granularity := self.chosen[0].run.spec.granularity:
            parts.append(f"granularity {granularity}")
        return ", ".join(filter(None, parts))

    def _of(self, results: Results) -> "Method":
        spec = MethodSpec(self.spec.name, self.spec.colour, self.spec.citation, self.spec.ours)
        return Method(self.key, self.default_name, results, spec, self.position, self.oracles)

    def _values(self, key: str) -> list[float]:
        values = [value for sample in self.samples if (value := sample.score(key)) is not None]
        return values if len(values) == len(self.samples) else []


def methods_of(results: Sequence[RunResult], project: Project, oracles: Oracles) -> list[Method]:
    """Sorts the runs into methods, in the project's order. A run that nothing ties to others is a method by itself."""
    members: dict[tuple[str, str], list[RunResult]] = defaultdict(list)
    taken = set()
    for result in results:
        run, spec = result.run, result.run.spec
        family = " ".join(filter(None, (spec.family, run.variant if run.has_siblings else "")))
        if any(spec.place) and (family, spec.place) not in taken:
            taken.add((family, spec.place))
            members[family_key(family), family].append(result)
        else:
            members[run_key(run.variant_id), run.name].append(result)
    return [
        Method(key, name, tuple(runs), project.method(key), position, oracles)
        for position, ((key, name), runs) in enumerate(members.items())
    ]


def grouped(results: Iterable[RunResult], key: Callable[[RunResult], Hashable]) -> list[Results]:
    groups = defaultdict(list)
    for result in results:
        groups[key(result)].append(result)
    return [tuple(group) for group in groups.values()]


def _repeat(result: RunResult) -> tuple[str | None, str | None]:
    return result.run.spec.seed, result.run.spec.split


def _scored(results: Iterable[RunResult]) -> list[RunResult]:
    return [result for result in results if result.scores]
