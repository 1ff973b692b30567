"""What is on screen, as it follows from the project, its scores and the view."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from edgestudio.core.memo import Identity, Memo
from edgestudio.core.messages import Note, Question
from edgestudio.evaluation.edges.evaluation import EdgeEvaluation
from edgestudio.evaluation.edges.methods import Method
from edgestudio.evaluation.edges.results import RunResult
from edgestudio.evaluation.results import Evaluation
from edgestudio.evaluation.survey.notes import revision_notes, work_notes
from edgestudio.project.data.dataset import Dataset
from edgestudio.project.ids import LIVE_RUN, RunKey
from edgestudio.project.model import Project
from edgestudio.project.runs.run import Run
from edgestudio.project.work.attachment import AttachedWork
from edgestudio.render.colours import LIVE_COLOUR, method_colour
from edgestudio.workspace.jobs.measurer import Measured
from edgestudio.workspace.scenes.scene import Editing
from edgestudio.workspace.view import MOST_PANES, Pane, ViewState

if TYPE_CHECKING:
    from edgestudio.workspace.mode import Mode


@dataclass(frozen=True, eq=False)
class Screen:
    """An action takes its run, class and threshold from here, and so works on what the user sees."""

    project: Project
    scored: Evaluation
    measured: Measured
    view: ViewState
    mode: "Mode"
    memo: Memo  # kept from one screen to the next

    @cached_property
    def whole(self) -> EdgeEvaluation:
        """The evaluation of edges with all its classes. It has no results in a project of boxes."""
        scored = self.scored
        return scored if isinstance(scored, EdgeEvaluation) else EdgeEvaluation(scored.project, scored.dataset)

    @cached_property
    def evaluation(self) -> EdgeEvaluation:
        """The evaluation of the picked class, or the whole one where there are no classes."""
        whole = self.whole
        if not whole.classes or self.view.edge_class in whole.classes:
            return whole.classes.get(self.view.edge_class or 0, whole)
        return next((part for part in whole.parts if any(result.has_truth for result in part.results)), whole.parts[0])

    @property
    def dataset(self) -> Dataset:
        return self.evaluation.dataset

    @property
    def work(self) -> AttachedWork:
        """The project's work, by the ids that the images have now."""
        work, attachment = self.project.work, self.dataset.attachment
        return self.memo.get("work", (Identity(work), Identity(attachment)), lambda: attachment.attach(work))

    @cached_property
    def editing(self) -> Editing | None:
        return self.mode.editing(self.view)

    @property
    def is_blind(self) -> bool:
        return self.editing is not None and self.editing.is_blind

    @cached_property
    def results(self) -> list[RunResult]:
        return [result for result in self.evaluation.results if not result.run.is_live]

    @cached_property
    def result(self) -> RunResult | None:
        """The result of the selected run."""
        if self.mode.tunes_detector:
            return self.evaluation.result(RunKey(LIVE_RUN))
        if self.is_blind or not self.results:
            return None
        if self._whole_method and not any(result.is_partial for result in self._whole_method.results):
            return self._whole_method.representative
        return next((result for result in self.results if result.run.answers_to(self.view.run)), self.results[0])

    @cached_property
    def methods(self) -> list[Method]:
        return [method for method in self.evaluation.methods if not method.results[0].run.is_live]

    @cached_property
    def method(self) -> Method | None:
        """The selected method or, where one of its runs is selected, that run alone."""
        if self.result is None:
            return None
        is_whole = self._whole_method and self.result in self._whole_method.results
        return self._whole_method if is_whole else self.evaluation.as_method(self.result)

    @cached_property
    def _whole_method(self) -> Method | None:
        """Until the user has chosen, the first method is selected, unless its runs are listed."""
        if self.view.run is None and self.methods and not self.is_unfolded(self.methods[0]):
            return self.methods[0]
        return next((method for method in self.methods if method.key == self.view.method), None)

    @property
    def oracle(self) -> RunResult | None:
        """The best of the selected method's granularities, if it has several."""
        return self.method.oracle_of(self.result) if self.method and self.result else None

    @property
    def other_method(self) -> Method | None:
        """What the selected method is compared with. A method stands whole against a whole one, or as the baseline."""
        if self.other is None or self.result is None:
            return None
        method = self.evaluation.method_of(self.other)
        is_meant = method is self.evaluation.baseline_method or self.method is self.evaluation.method_of(self.result)
        is_whole = is_meant and self.other is method.representative and method is not self.method
        is_run_baseline = self.other.run.variant_id == self.project.baseline
        return method if is_whole and not is_run_baseline else self.evaluation.as_method(self.other)

    @cached_property
    def other(self) -> RunResult | None:
        """The result that the selected run is compared with."""
        others = [result for result in self.results if result is not self.result and not result.run.error]
        if not self.mode.judges_runs or not others:
            return None
        baseline = self.evaluation.baseline
        rivals = [method.representative for method in self.methods if self.result not in method.results]
        offered = [result for result in (baseline, *rivals) if result and result in others]
        usual = min(offered, key=lambda result: result.is_out_of_contest, default=others[0])
        return next((result for result in others if result.run.answers_to(self.view.other)), usual)

    @cached_property
    def run(self) -> Run | None:
        return self.mode.runs_on_screen(self)[0]

    @cached_property
    def split_runs(self) -> list[Run | None]:
        """The selected run and, where a whole method is selected, its counterpart in each further split."""
        further = self.method.across_splits(self.result)[1:] if self.method and self.result else ()
        return [self.run, *(result.run for result in further)]

    @property
    def image_run(self) -> Run | None:
        """The run whose edge map is on the canvas, and which a verdict is about."""
        return next((run for run in self.split_runs if run and self.view.image in run.maps), self.run)

    @property
    def other_run(self) -> Run | None:
        return self.mode.runs_on_screen(self)[1]

    @property
    def visible_results(self) -> list[RunResult]:
        """The results that are not hidden, and the selected one even if it is."""
        return [result for result in self.results if result is self.result or not self.is_hidden(result)]

    @property
    def visible_methods(self) -> list[Method]:
        return [
            method for method in self.methods if self.result in method.results or not self.evaluation.is_hidden(method)
        ]

    @property
    def featured_results(self) -> list[RunResult]:
        """The selected run, the one that it is compared with, and one run of each further method that is not hidden."""
        first = [result for result in (self.result, self.other) if result and not result.run.is_live]
        methods = [method for method in self.visible_methods if not any(result in method.results for result in first)]
        return [*first, *(method.representative for method in methods)]

    @property
    def panes(self) -> list[Pane]:
        """The panes beside the selected run and the one that it is compared with."""
        panes = [pane for pane in self.view.panes if pane.run is None or self.evaluation.result(pane.run)]
        return panes[: MOST_PANES - 1 - self.view.side_by_side] if self.mode.has_panes else []

    @property
    def notes(self) -> list[Note]:
        """The notes on the selected run, or else on the ground truth."""
        evaluation = self.evaluation
        if self.mode.measures:
            return self.measured.measurements.notes if self.measured.measurements else []
        if self.result:
            return self.result.warnings
        if evaluation.agreement:
            return list(evaluation.agreement.notes)
        run_notes = self.run.notes if self.run else ()
        # A consensus leaves no agreement to carry these notes, and they hold the way back to the annotators.
        revisions = revision_notes(evaluation.project, self.dataset) if evaluation.project.unscored else []
        return [*run_notes, *self.dataset.notes, *revisions, *work_notes(evaluation.project, self.dataset)]

    @cached_property
    def question(self) -> Question | None:
        """The open question that takes the picture's place. It comes unasked only where a run's score is awaited."""
        questions = self.scored.questions
        held_up = self.run.spec.id if self.run else None
        in_the_way = [question for question in questions if not question.runs or held_up in question.runs]
        if self.view.asks is None:
            awaits_score = self.run and (self.mode.judges_runs or self.mode.tunes_detector)
            return next(iter(in_the_way), None) if awaits_score else None
        return next(iter(in_the_way or questions), None) if self.view.asks else None

    @property
    def threshold(self) -> float | None:
        """The threshold at which the selected run is shown."""
        return float(self.result.protocol.grid[self.threshold_index(self.result)]) if self.result else None

    def is_hidden(self, result: RunResult) -> bool:
        return result.run.variant_id in self.project.hidden_runs

    def is_unfolded(self, method: Method) -> bool:
        return (method.key in self.view.unfolded) != (len(self.methods) == 1)

    def colour_of(self, result: RunResult | None) -> str:
        """A run has its method's colour. Only a single run that is the baseline has one of its own."""
        if result is None or result not in self.results:
            return LIVE_COLOUR
        is_baseline = result.run.variant_id == self.project.baseline
        return method_colour(self.evaluation.as_method(result) if is_baseline else self.evaluation.method_of(result))

    def threshold_index(self, result: RunResult) -> int:
        if result.run.is_live:
            return result.protocol.nearest_index(self.project.pipeline.detector.level or 0)
        if self.view.threshold is not None:
            return result.protocol.nearest_index(self.view.threshold)
        return (self.oracle or result).best_index if result is self.result else result.best_index
