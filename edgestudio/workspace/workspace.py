"""The open project's live state.

A command changes the document or the view; the scores, the rows and the picture follow; and the panels draw them.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Unpack

from PySide6.QtCore import QObject, Signal

from edgestudio.core.geometry.scissors import FOLLOWS
from edgestudio.core.memo import Identity, Memo
from edgestudio.core.messages import InputError, Note
from edgestudio.core.metrics.regions import Region
from edgestudio.core.metrics.scores import Point, point_of
from edgestudio.evaluation.edges.results import Evaluation, RunResult
from edgestudio.evaluation.engine.cache import Cache
from edgestudio.evaluation.live import LiveRequest
from edgestudio.evaluation.survey.notes import work_notes
from edgestudio.project.ids import LIVE_RUN, ImageKey, RunKey, is_added
from edgestudio.project.model import Project
from edgestudio.project.runs.detector import DetectorSource
from edgestudio.project.runs.run import Run, RunSpec
from edgestudio.project.work.attachment import Attachment, PlacedWork
from edgestudio.project.work.image_work import NO_WORK, ImageWork
from edgestudio.render.colours import LIVE_COLOUR, OVERLAY_PALETTES, run_colour
from edgestudio.workspace import preferences
from edgestudio.workspace.annotate.mode import ANNOTATE
from edgestudio.workspace.boxes.mode import BOXES
from edgestudio.workspace.boxes.view import BoxView, box_view
from edgestudio.workspace.document import Document
from edgestudio.workspace.history import Edit
from edgestudio.workspace.jobs.queues import Jobs
from edgestudio.workspace.jobs.scoreboard import Scoreboard
from edgestudio.workspace.jobs.watching import NewRuns
from edgestudio.workspace.mode import Mode
from edgestudio.workspace.modes import MODES
from edgestudio.workspace.review.mode import REVIEW
from edgestudio.workspace.scenes.inspector import Inspector
from edgestudio.workspace.scenes.requests import image_request
from edgestudio.workspace.scenes.scene import Inspection
from edgestudio.workspace.studio.mode import CANNY
from edgestudio.workspace.table.filtered_scores import FilteredScores, FilterScorer
from edgestudio.workspace.table.image_rows import ImageRows, RowMaker
from edgestudio.workspace.view import MOST_PANES, Offer, Pane, ViewChanges, ViewState
from edgestudio.workspace.wording import shown_text


@dataclass(frozen=True)
class Notice:
    text: str
    is_problem: bool = True
    file: Path | None = None  # that can be opened
    undoes: Edit | None = None


class Workspace(QObject):
    changed = Signal()
    pointed = Signal(str)  # what lies under the cursor
    said = Signal(str)  # a passing message

    def __init__(self, workers: int | None = None, use_cache: bool = True, autosave: bool = True) -> None:
        super().__init__()
        self.jobs = Jobs(workers, Cache() if use_cache else None)
        self.document = Document(self.jobs, autosave)
        self.scoreboard = Scoreboard(self.jobs)
        self.inspector = Inspector(self.jobs)
        palette, follows = preferences.recall("palette", "safe"), preferences.recall("follows", "edge")
        self.view = ViewState(
            palette=palette if palette in OVERLAY_PALETTES else "safe",
            follows=follows if follows in FOLLOWS else "edge",
            reviewer=preferences.recall("reviewer", "") or None,
        )
        self.notice: Notice | None = None
        self._row_maker, self._filter_scorer, self._memo = RowMaker(), FilterScorer(), Memo()
        self._new_runs = NewRuns(self.jobs, self.document, self.said.emit)
        self._warned: set[Note] = set()
        self._follows_worst = True  # until the user picks or touches an image
        self.jobs.refused.connect(self.refuse)
        self.jobs.warned.connect(self._warn_once)
        self.document.replaced.connect(self._begin)
        self.document.changed.connect(self._follow)
        self.document.revisited.connect(self._revisit)
        self.document.diverted.connect(self._warn)
        self.scoreboard.changed.connect(self._derive)
        self.inspector.changed.connect(self.changed)

    @property
    def project(self) -> Project:
        return self.document.project

    @property
    def whole(self) -> Evaluation:
        """With all its classes."""
        return self.scoreboard.evaluation

    @property
    def evaluation(self) -> Evaluation:
        """Of the class that is picked, if there are classes; at first, of one that has truth."""
        whole = self.whole
        if not whole.classes or self.view.edge_class in whole.classes:
            return whole.classes.get(self.view.edge_class or 0, whole)
        return next((one for one in whole.parts if any(result.has_truth for result in one.results)), whole.parts[0])

    @property
    def attachment(self) -> Attachment:
        return self.evaluation.dataset.attachment

    @property
    def work(self) -> PlacedWork:
        """The project's work, by the ids that the images have now."""
        work, attachment = self.project.work, self.attachment
        return self._memo.get("work", (Identity(work), Identity(attachment)), lambda: attachment.place(work))

    @property
    def inspection(self) -> Inspection | None:
        return self.inspector.inspection

    @property
    def mode(self) -> Mode:
        return MODES[self.view.mode]

    @property
    def is_blind(self) -> bool:
        return self.view.blind and self.mode.edits_truth

    @property
    def is_idle(self) -> bool:
        return not self.jobs.busy and not self.scoreboard.is_waiting

    @property
    def result(self) -> RunResult | None:
        """The run on screen."""
        if self.mode.tunes_detector:
            return self.evaluation.result(RunKey(LIVE_RUN))
        runs = [] if self.is_blind else self.runs
        return next((one for one in runs if one.run.answers_to(self.view.run)), runs[0] if runs else None)

    @property
    def boxes(self) -> BoxView | None:
        whole, view = self.whole, self.view
        key = Identity(whole.boxes), whole.iou, view.run, view.other, view.threshold, view.edge_class
        return self._memo.get("boxes", key, lambda: box_view(whole, view))

    @property
    def run(self) -> Run | None:
        """The run on screen, of edges or of boxes."""
        shown = self.boxes.run if self.boxes else self.result
        return shown.run if shown else None

    @property
    def other_run(self) -> Run | None:
        shown = self.boxes.other if self.boxes else self.other
        return shown.run if shown else None

    @property
    def other(self) -> RunResult | None:
        """The run that it is compared with."""
        own = self.result
        others = [one for one in self.runs if one is not own and not one.run.error]
        if not self.mode.judges_runs or not others:
            return None
        baseline = self.evaluation.baseline
        usual = baseline if baseline and baseline in others else others[0]
        return next((one for one in others if one.run.answers_to(self.view.other)), usual)

    @property
    def panes(self) -> list[Pane]:
        """Those beside the first picture, and beside the run that it is compared with."""
        panes = [one for one in self.view.panes if one.run is None or self.evaluation.result(one.run)]
        return panes[: MOST_PANES - 1 - self.view.side_by_side] if self.mode is REVIEW else []

    def is_hidden(self, result: RunResult) -> bool:
        return result.run.variant_id in self.project.hidden_runs

    @property
    def filtered(self) -> dict[str, FilteredScores]:
        """By run, the scores of the images that pass the filter. Empty where all do."""
        return self._filter_scorer.scores(self.evaluation, self.rows)

    @property
    def runs(self) -> list[RunResult]:
        return [one for one in self.evaluation.results if not one.run.is_live]

    @property
    def offer(self) -> Offer:
        """The studio's detector stands in for a source that is gone, or that blind mode hides."""
        offer = self.view.offer
        is_gone = offer.annotator and is_added(offer.annotator) and offer.annotator not in self.project.annotators
        return Offer("studio") if self.is_blind or is_gone or (offer.kind == "run" and not self.result) else offer

    @cached_property
    def rows(self) -> ImageRows:
        own, other = ((one, self.threshold_index(one)) if one else None for one in (self.result, self.other))
        return self._row_maker.rows(self.evaluation, self.work, self.view, own, other, self.boxes)

    @property
    def operating_point(self) -> Point | None:
        """Of the run on screen over the whole data set, at the shared threshold."""
        result = self.result
        if result is None or result.totals is None:
            return None
        if result.run.is_live and result.setting and not self.scoreboard.is_stale:
            return result.setting
        return point_of(result.totals[self.threshold_index(result)], result.protocol.beta)

    @property
    def rows_are_provisional(self) -> bool:
        """Until the detector's own level is scored, the image table shows the nearest threshold of its curve."""
        result = self.result
        return self.scoreboard.is_stale or (result is not None and result.run.is_live and not result.at_setting)

    @property
    def notes(self) -> list[Note]:
        """On the run on screen, or else on the truth."""
        evaluation, result = self.evaluation, self.result
        if result:
            return result.warnings
        if self.run:
            return [*self.run.notes, *evaluation.dataset.notes, *work_notes(evaluation.project, evaluation.dataset)]
        if evaluation.agreement:
            return list(evaluation.agreement.notes)
        return [*evaluation.dataset.notes, *work_notes(evaluation.project, evaluation.dataset)]

    def colour_of(self, result: RunResult | None) -> str:
        names = [one.name for one in self.runs]
        return run_colour(names.index(result.name)) if result and result.name in names else LIVE_COLOUR

    def threshold_index(self, result: RunResult) -> int:
        if result.run.is_live:
            return result.protocol.nearest_index(self.project.pipeline.detector.level or 0)
        return result.best_index if self.view.threshold is None else result.protocol.nearest_index(self.view.threshold)

    def edit(self, project: Project, label: str, image: ImageKey | None = None, merge: bool = False) -> None:
        """Undoing the edit shows `image` again. With `merge`, a quick run of like edits is one step."""
        self.document.edit(project, label, image, merge)

    def work_at(self, key: ImageKey) -> ImageWork:
        image = self.attachment.image_of(key)
        return self.work.on(image) if image else self.project.work.get(key, NO_WORK)

    def with_work(self, key: ImageKey, changed: ImageWork) -> Project:
        """The project with an image's work replaced. It goes under the image's present key."""
        work = dict(self.project.work)
        if changed == self.work.take(work, key, self.attachment.image_of(key)):
            return self.project
        return replace(self.project, work=work if changed == NO_WORK else work | {key: changed})

    def show(self, **changes: Unpack[ViewChanges]) -> None:
        self.set_view(replace(self.view, **changes))

    def show_image(self, image: str, region: Region | None = None, selected: tuple[str, ...] = ()) -> None:
        if region is None and image == self.view.image:
            region = self.view.region
        view = self.view if image == self.view.image else replace(self.view, dispute=None, ruler=None, selection=())
        self.hold_image()
        self.set_view(replace(view, image=image, region=region, selected=selected))

    def show_region(self, region: Region | None) -> None:
        self.hold_image()
        self.set_view(replace(self.view, region=region))

    def set_view(self, view: ViewState) -> None:
        if view != self.view:
            self.view = view
            self._follow()

    def hold_image(self) -> None:
        """The user has turned to this image, so neither it nor the order follows the scores any longer."""
        self._follows_worst = False
        self._row_maker.hold()

    def resume(self, view: ViewState) -> None:
        """At the start of a project. The image stays, and the order settles once the scores are in."""
        self.view, self._follows_worst = view, view.image is None

    def sort_again(self) -> None:
        self._row_maker.release()
        self._derive()

    def refuse(self, error: InputError) -> None:
        self._warn(shown_text(error, has_buttons=False))

    def notify(self, notice: Notice | None) -> None:
        self.notice = notice
        self.changed.emit()

    def edit_and_say(self, project: Project, label: str, text: str) -> None:
        """The message offers to undo it."""
        if project != self.project:
            self.edit(project, label)
            self.notify(Notice(text, is_problem=False, undoes=self.document.history.done[-1]))

    def _warn(self, text: str) -> None:
        self.notify(Notice(text))

    def _warn_once(self, note: Note) -> None:
        if note not in self._warned:
            self._warned.add(note)
            self._warn(shown_text(note, has_buttons=False))

    def _revisit(self, key: ImageKey) -> None:
        if image := self.attachment.image_of(key):
            self.show_image(image)

    def _begin(self) -> None:
        self.jobs.leave_project()
        self.scoreboard.reset()
        self.inspector.follow(None)
        self.notice, self._follows_worst, self._row_maker = None, True, RowMaker()
        project, mode = self.project, REVIEW
        has_only_photos = bool(project.data.images) and not (project.data.gt or project.runs)
        if has_only_photos:
            mode = ANNOTATE if any(work.drawings for work in project.work.values()) else CANNY
        shows = mode.first_view(not has_only_photos, False)
        self.view = ViewState(
            mode.name,
            shows,
            theme=self.view.theme,
            dimmed=self.view.dimmed,
            palette=self.view.palette,
            follows=self.view.follows,
            reviewer=self.view.reviewer,
        )

    def _follow(self) -> None:
        """After a command."""
        if (self.mode is BOXES) != bool(self.project.boxes):
            mode = BOXES if self.project.boxes else REVIEW
            self.view = replace(
                self.view, mode=mode.name, tool=mode.first_tool, centre="picture", kind=None, cell=None, threshold=None
            )
        if self.view.shows not in self.mode.views(self.project):
            self.view = replace(self.view, shows=self.mode.first_view(bool(self.evaluation.dataset.scored), False))
        project, view = self.project, self.view
        if self.mode.tunes_detector:
            source = DetectorSource(project.pipeline.active, project.pipeline_tuned_on)
            live = RunSpec(f"{project.pipeline.detector.title} (live)", source, id=LIVE_RUN)
            project = replace(project, runs=(*project.runs, live))
        self.scoreboard.follow(LiveRequest(project, self.mode.edits_truth, view.image))
        self._derive()

    def _derive(self) -> None:
        """After a command, or new scores."""
        self.__dict__.pop("rows", None)
        self.scoreboard.on_screen = tuple(one.run.key for one in (self.result, self.other) if one)
        self.scoreboard.class_on_screen = self.evaluation.edge_class.id if self.evaluation.edge_class else None
        self._pin_threshold()
        self._choose_image()
        self.inspector.follow(image_request(self))
        self.changed.emit()

    def _pin_threshold(self) -> None:
        """The best threshold for truth that is half drawn means nothing, so candidates do not follow it."""
        view, result = self.view, self.result
        proposes = self.mode.edits_truth and (view.tool == "adopt" or not self.project.data.gt)
        if proposes and result and view.threshold is None:
            self.view = replace(view, threshold=float(result.protocol.grid[result.best_index]))

    def _choose_image(self) -> None:
        rows = self.rows
        if not rows.names:
            return
        if self.view.image not in rows.places and self.inspection:  # it may be here under another id
            self.view = replace(self.view, image=self.attachment.image_of(self.inspection.opened.key))
        worst_is_known = self._follows_worst and self.scoreboard.is_final and self.mode.judges_runs
        if worst_is_known or self.view.image not in rows.places:
            self.view = replace(self.view, image=rows.image(0) if len(rows.order) else rows.names[0], region=None)
            if worst_is_known and self.evaluation.has_scores:
                self.hold_image()
