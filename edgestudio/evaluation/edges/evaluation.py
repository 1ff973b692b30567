"""The results of all runs on one data set, whole or so far, and the methods that they make up."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import combinations
from typing import Self

import numpy as np

from edgestudio.core.memo import Identity
from edgestudio.core.messages import Note, count_text
from edgestudio.core.metrics.error_kinds import ADVICE, THICK_ADVICE
from edgestudio.core.metrics.scores import point_of
from edgestudio.core.protocol import Protocol
from edgestudio.evaluation.edges.methods import Method, methods_of
from edgestudio.evaluation.edges.results import Agreement, Changes, RunResult, SliceScore, radius_range
from edgestudio.evaluation.engine.tasks import ImageCounts
from edgestudio.evaluation.results import Evaluation
from edgestudio.files.label_images import EdgeClass
from edgestudio.project.ids import RunKey
from edgestudio.project.model import Project
from edgestudio.project.runs.run import Run
from edgestudio.project.setups import run_key

FEW_RUNS = 4
DETAILED_RUNS = 6


@dataclass(frozen=True, eq=False)
class EdgeEvaluation(Evaluation):
    results: tuple[RunResult, ...] = ()
    agreement: Agreement | None = None
    changes: dict[tuple[str, str], Changes] = field(default_factory=dict)  # by the names of a run and its baseline
    slices: dict[str, list[SliceScore]] = field(default_factory=dict)  # by run
    classes: dict[int, "EdgeEvaluation"] = field(default_factory=dict)  # `results` then hold the means over them
    edge_class: EdgeClass | None = None  # set where this is the evaluation of one class
    oracles: dict[tuple[str, ...], RunResult] = field(default_factory=dict)  # see `best_of.py`
    others: dict[Protocol, "EdgeEvaluation"] = field(default_factory=dict)  # under the project's other protocols

    @property
    def runs(self) -> list[Run]:
        return [result.run for result in self.results]

    @property
    def is_whole(self) -> bool:
        return super().is_whole and not any(result.failures for result in self.results)

    @property
    def class_names(self) -> dict[int, str]:
        return {number: part.class_name for number, part in self.classes.items()}

    @property
    def scores_key(self) -> object:
        return Identity(self.results), Identity(self.agreement), Identity(self.others)

    @property
    def has_scores(self) -> bool:
        return bool(self.ranked)

    def with_project(self, project: Project) -> Self:
        classes = {number: replace(part, project=project) for number, part in self.classes.items()}
        return replace(self, project=project, classes=classes)

    def with_class(self, changed: "EdgeEvaluation") -> "EdgeEvaluation":
        """Replaces the evaluation of one class. An evaluation without classes is replaced as a whole."""
        if self.classes and changed.edge_class:
            return replace(self, classes=self.classes | {changed.edge_class.id: changed})
        return changed

    @property
    def parts(self) -> list["EdgeEvaluation"]:
        """The evaluation of each class, or this one alone where there are no classes."""
        return list(self.classes.values()) or [self]

    @cached_property
    def side_by_side(self) -> list["EdgeEvaluation"]:
        """The evaluation under each of the project's protocols, in order, as far as they have been scored."""
        scored = self.others | {self.protocol: self}
        return [
            self if protocol == self.protocol else scored[protocol].with_project(self.project.under(protocol))
            for protocol in self.project.protocols
            if protocol in scored
        ]

    @property
    def class_name(self) -> str:
        return self.project.label_name(self.edge_class.name) if self.edge_class else ""

    def named(self, name: str) -> RunResult:
        return next(result for result in self.results if result.name == name)

    def class_results(self, name: str) -> list[RunResult]:
        """One run's results in the parts that have truth."""
        return [result for part in self.parts if (result := part.named(name)).has_truth]

    def image_f(self, result: RunResult, image: str) -> float | None:
        """An image's F at the ODS threshold. Each class has its own such threshold."""
        if result.is_out_of_contest:
            return None
        parts = self.class_results(result.name) if result.is_mean else [result]
        counts = [part.by_image[image].counts[part.best_index] for part in parts if image in part.by_image]
        return point_of(np.sum(counts, axis=0), result.protocol.beta).f if counts else None

    @property
    def advice(self) -> dict[str, str]:
        """What to try against each kind of error."""
        is_thick = not self.project.data.thin_gt and any(result.has_thick_truth for result in self.ranked[:1])
        return THICK_ADVICE if is_thick else ADVICE

    @property
    def protocol(self) -> Protocol:
        return self.project.protocol

    @cached_property
    def methods(self) -> list[Method]:
        """Every method, scored or not, in the project's order."""
        return methods_of(self.results, self.project, self.oracles)

    def method_of(self, result: RunResult) -> Method:
        return self._methods_by_run[result.name]

    @cached_property
    def _methods_by_run(self) -> dict[str, Method]:
        return {result.name: method for method in self.methods for result in method.results}

    def run_title(self, result: RunResult) -> str:
        """What a figure or a table calls a single run: its method's name, and its place in the method."""
        method = self.method_of(result)
        return ", ".join(filter(None, (method.name, *(result.run.spec.place if len(method.results) > 1 else ()))))

    def listed_name(self, result: RunResult) -> str:
        """What the terminal calls a run: the name that options know it by, until the user names its method."""
        return self.run_title(result) if self.method_of(result).spec.name else result.name

    def same_method(self, method: Method) -> Method:
        """The runs that stand for a method, with their results here, such as on one class."""
        return replace(method, results=tuple(self.named(result.name) for result in method.chosen), oracles=self.oracles)

    def as_method(self, result: RunResult) -> Method:
        """A single run in the form of a method, so that it can stand beside them."""
        if len((method := self.method_of(result)).results) == 1:
            return method
        key, position = run_key(result.run.variant_id), len(self.methods) + len(self.project.curves)
        position += self.results.index(result)
        return Method(key, self.run_title(result), (result,), self.project.method(key), position)

    @cached_property
    def baseline_method(self) -> Method | None:
        """The baseline, which is a whole method or one run of a method."""
        if method := next((method for method in self.methods if method.key == self.project.baseline), None):
            return method
        return self.as_method(self.baseline) if self.baseline else None

    @cached_property
    def ranked_methods(self) -> list[Method]:
        """What figures and tables start with: each scored method once, and the baseline. The best comes first."""
        methods = dict.fromkeys(filter(None, (*self.methods, self.baseline_method)))
        return sorted((method for method in methods if method.scores), key=lambda method: -(method.score("ods") or 0))

    def ranked_method(self, key: str) -> Method | None:
        return next((method for method in self.ranked_methods if method.key == key), None)

    @property
    def leading_run(self) -> RunResult:
        """The run that stands for the best method. There must be a score."""
        return self.ranked_methods[0].representative

    def split_remark(self, result: RunResult) -> str:
        """Says how few of its method's images a run has. It is empty unless the method has several splits."""
        splits = self.method_of(result).across_splits(result)
        if len(splits) < 2:
            return ""
        images = count_text(len({image for split in splits for image in split.images}), "image")
        return f"This covers only split {result.run.spec.split}, which has {len(result.images):,} of the {images}."

    def is_hidden(self, method: Method) -> bool:
        return all(result.run.variant_id in self.project.hidden_runs for result in method.results)

    @property
    def baseline_run(self) -> Run | None:
        """Where the baseline is a method, this is the run that represents it."""
        method = next((method for method in self.methods if method.key == self.project.baseline), None)
        return method.representative.run if method else super().baseline_run

    @cached_property
    def baseline(self) -> RunResult | None:
        run = self.baseline_run if self.project.baseline else None
        return self.named(run.name) if run else None

    @cached_property
    def pairs(self) -> list[tuple[RunResult, RunResult]]:
        """Each run with the baseline or, where there is none, with each run before it. Both have the same images."""
        scored = [result for result in self.results if result.scores and not result.is_out_of_contest]
        if (baseline := self.baseline) and not baseline.is_out_of_contest:
            pairs = [(result, baseline) for result in scored if result is not baseline]
        else:
            pairs = [(later, earlier) for earlier, later in combinations(scored, 2)]
        return [(result, other) for result, other in pairs if result.images == other.images]

    @property
    def main_pairs(self) -> list[tuple[RunResult, RunResult]]:
        """The pairs worth showing. With many runs and no baseline, each run is compared only with the best."""
        if self.baseline or len(self.ranked) <= FEW_RUNS:
            return self.pairs
        best, *others = self.ranked
        return [(result, best) for result in others if result.images == best.images]

    def result(self, key: RunKey | None) -> RunResult | None:
        return next((result for result in self.results if result.run.answers_to(key)), None)

    def with_result(self, changed: RunResult) -> "EdgeEvaluation":
        return replace(self, results=tuple(changed if old.name == changed.name else old for old in self.results))

    @property
    def ranked(self) -> list[RunResult]:
        scored = [result for result in self.results if result.scores]
        return sorted(scored, key=lambda result: -(result.score("ods") or 0))

    @property
    def detailed(self) -> list[RunResult]:
        """The runs that a report has room to look into: one of each of the best methods, and the baseline."""
        methods = self.ranked_methods
        shown = [method for method in methods if not self.is_hidden(method)][:DETAILED_RUNS]
        wanted = [*self.ranked[:1], *(method.representative for method in (*methods[:1], *shown)), self.baseline]
        return [result for result in self.ranked if result in wanted]

    @property
    def notes(self) -> list[tuple[str, Note]]:
        """Each note once, after the names of the runs that it concerns."""
        runs: dict[Note, list[str]] = {}
        for result in self.ranked:
            for note in result.warnings:
                runs.setdefault(note, []).append(self.listed_name(result))
        return [(", ".join(names), note) for note, names in runs.items()]

    @cached_property
    def _seen(self) -> list[ImageCounts]:
        one_of_each_split = {result.run.spec.split: result for result in reversed(self.ranked)}.values()
        scored = [*{image: result.by_image[image] for result in one_of_each_split for image in result.images}.values()]
        return scored or (list(self.agreement.by_image.values()) if self.agreement else [])

    @cached_property
    def radii(self) -> tuple[float, float] | None:
        return radius_range(self._seen)

    @cached_property
    def annotator_range(self) -> tuple[int, int] | None:
        counts = {len(seen.annotators) for seen in self._seen}
        return (min(counts), max(counts)) if counts else None

    @property
    def protocol_text(self) -> str:
        return self.protocol.describe(self.radii)

    @property
    def short_text(self) -> str:
        protocol = self.protocol
        parts = [protocol.name, protocol.pixels_text(self.radii), protocol.matcher, protocol.annotators]
        parts += ["" if protocol.thin else "no thinning", self.data_text if self.dataset.scored else ""]
        return " · ".join(filter(None, parts))

    @property
    def data_text(self) -> str:
        return self.data_text_of(self.ranked)

    def data_text_of(self, results: Sequence[RunResult]) -> str:
        """Describes the images that these runs are scored on."""
        count = len({image for result in results for image in result.images})
        images = count_text(count or len(self._seen) or len(self.dataset.scored), "image")
        if splits := {result.run.spec.split for result in results} - {None}:
            images += f" in {count_text(len(splits), 'split')}"
        if self.classes:
            return f"{images}, {count_text(len(self.classes), 'class')}"
        if self.annotator_range is None:
            return images
        fewest, most = self.annotator_range
        return f"{images}, {'' if fewest == most else f'{fewest} to '}{count_text(most, 'annotator')} each"
