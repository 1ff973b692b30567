"""What is on screen, as it follows from the project, its scores and the view; and the mode, which has a say in it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import ClassVar

from edgestudio.core.memo import Identity, Memo
from edgestudio.core.messages import Note, Question
from edgestudio.core.metrics.regions import Box
from edgestudio.core.patches import changed_keys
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
from edgestudio.project.work.image_work import ImageWork
from edgestudio.project.work.verdicts import holds_for
from edgestudio.render.colours import LIVE_COLOUR, method_colour
from edgestudio.workspace.jobs.measurer import Measured
from edgestudio.workspace.scenes.builder import SceneBuilder
from edgestudio.workspace.scenes.runs import run_scenes
from edgestudio.workspace.scenes.scene import Editing, ImageRequest, Inspection, Scene
from edgestudio.workspace.table.columns import Column, Columns
from edgestudio.workspace.view import MOST_PANES, ModeView, Pane, ViewState


@dataclass
class _KnownMarks:
    work: dict[str, ImageWork] = field(default_factory=dict)
    marks: dict[str, str] = field(default_factory=dict)


class Mode:
    """Each mode is a subclass in a folder of its own, which overrides what it does differently."""

    name: ClassVar[str]
    title: ClassVar[str]
    view_type: ClassVar[type[ModeView]] = ModeView
    first_tool: ClassVar[str] = "hand"
    judges_runs: ClassVar[bool] = False  # runs are compared and get verdicts, and the worst image comes first
    has_panes: ClassVar[bool] = False
    tunes_detector: ClassVar[bool] = False  # the run on screen is the setting under the sliders
    edits_truth: ClassVar[bool] = False
    measures: ClassVar[bool] = False  # the images are measured, and not scored
    first_sort: ClassVar[str] = "F"

    def applies_to(self, project: Project) -> bool:
        return not project.boxes

    def opens(self, project: Project) -> bool:
        """Whether such a project starts in this mode. Where several say so, the last in the list wins."""
        return False

    def views(self, project: Project) -> dict[str, str]:
        """The title of each view that the canvas offers."""
        return {"photo": "Photo"}

    def first_view(self, project: Project, has_truth: bool, had_errors: bool) -> str:
        """`had_errors` tells whether a run's errors were on screen before."""
        return next(iter(self.views(project)))

    def entered(self, screen: "Screen") -> ViewState:
        """The view on entering the mode, or on turning to another class."""
        return screen.view

    def settled(self, screen: "Screen") -> ViewState:
        """The view after any change."""
        return screen.view

    def scored_project(self, project: Project) -> Project:
        return project

    def runs_on_screen(self, screen: "Screen") -> tuple[Run | None, Run | None]:
        """The selected run, and the one that it is compared with."""
        return screen.result.run if screen.result else None, screen.other.run if screen.other else None

    def editing(self, view: ViewState) -> Editing | None:
        return None

    def request(self, screen: "Screen", image: str) -> object:
        """What `scenes` needs to know of the mode's own choices."""
        return None

    def scenes(self, builder: SceneBuilder) -> Iterator[Inspection]:
        """Yields inspections in the background, each fuller than the one before. The last is complete."""
        return run_scenes(builder)

    def draft(self, request: ImageRequest, shown: Inspection, seen: Box) -> Scene | None:
        """A scene to show in the meantime, where a changed pipeline will take long. `seen` is the part on screen."""
        return None

    def columns(self, screen: "Screen", columns: Columns) -> list[Column]:
        return [*columns.f(), *columns.precision_and_recall()]

    def marks(self, screen: "Screen") -> dict[str, str]:
        """Only the images whose work has changed get their mark anew."""
        basis = (
            [run and run.key for run in screen.split_runs],
            self.name,
            screen.editing,
            list(screen.project.annotators),
        )
        known, work = screen.memo.get("marks", basis, _KnownMarks), screen.work.by_image
        if images := changed_keys(known.work, work):
            known.marks = dict(known.marks)
            for image in images:
                known.marks.pop(image, None)
                if image in work and (mark := self.mark(screen, work[image])):
                    known.marks[image] = mark
        known.work = work
        return known.marks

    def failure(self, screen: "Screen", image: str) -> str:
        """Why the image has no figures."""
        return str(screen.result.failures.get(image, "")) if screen.result else ""

    def mark(self, screen: "Screen", work: ImageWork) -> str | None:
        """An image's badge: the latest verdict on the whole image, or else on a region, that holds for the run."""
        runs = screen.split_runs
        given = (verdict for verdict in reversed(work.verdicts) if any(holds_for(verdict, run) for run in runs))
        ordered = sorted(given, key=lambda verdict: bool(verdict.region))
        return next((given.verdict for given in ordered if given.verdict), "comment" if ordered else None)

    def progress(self, screen: "Screen", marks: dict[str, str]) -> str:
        reviewed = len(marks) - list(marks.values()).count("comment")
        return f"{reviewed:,} reviewed ({reviewed / max(len(screen.dataset.truth), 1):.0%})"


@dataclass(frozen=True, eq=False)
class Screen:
    """An action takes its run, class and threshold from here, and so works on what the user sees."""

    project: Project
    scored: Evaluation
    measured: Measured
    view: ViewState
    mode: Mode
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
        """The selected run and, where a whole method is selected, its like in each further split."""
        further = self.method.across_splits(self.result)[1:] if self.method and self.result else ()
        return [self.run, *(result.run for result in further)]

    @property
    def image_run(self) -> Run | None:
        """The one of those whose map is on the canvas, and which a verdict is about."""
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
