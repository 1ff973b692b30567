"""The open project's live state.

A command changes the document or the view; the scores, the rows and the picture follow; and the panels draw them.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from operator import methodcaller
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from edgestudio.core.memo import Memo
from edgestudio.core.messages import InputError, Note, Unanswered
from edgestudio.core.metrics.regions import Region
from edgestudio.core.metrics.scores import Point, point_of
from edgestudio.evaluation.engine.cache import Cache
from edgestudio.evaluation.live import LiveRequest
from edgestudio.project.data.dataset import Dataset
from edgestudio.project.ids import ImageKey, RunKey
from edgestudio.project.model import Project
from edgestudio.project.work.attachment import AttachedWork, Attachment
from edgestudio.project.work.drawing import Drawing
from edgestudio.project.work.image_work import NO_WORK, ImageWork
from edgestudio.project.work.past import with_edit_recorded
from edgestudio.render.colours import OVERLAY_PALETTES
from edgestudio.workspace import preferences
from edgestudio.workspace.document import Document
from edgestudio.workspace.jobs.measurer import Measurer
from edgestudio.workspace.jobs.queues import Jobs
from edgestudio.workspace.jobs.scoreboard import Scoreboard
from edgestudio.workspace.jobs.watching import NewRuns
from edgestudio.workspace.mode import Mode
from edgestudio.workspace.notice import Notice
from edgestudio.workspace.scenes.inspector import Inspector
from edgestudio.workspace.scenes.requests import image_request
from edgestudio.workspace.scenes.scene import Inspection
from edgestudio.workspace.screen import Screen
from edgestudio.workspace.table.filtered_scores import FilteredScores, FilterScorer
from edgestudio.workspace.table.image_rows import ImageRows, RowMaker
from edgestudio.workspace.view import ModeView, ViewState
from edgestudio.workspace.wording import shown_text

_PATIENCE_MS = 30


class Workspace(QObject):
    changed = Signal()
    pointed = Signal(str)  # what lies under the cursor
    said = Signal(str)  # a passing message
    exporting = Signal()  # an export has begun, and a notice will say how it ended

    def __init__(
        self, modes: Sequence[Mode], workers: int | None = None, use_cache: bool = True, autosave: bool = True
    ) -> None:
        super().__init__()
        self.jobs = Jobs(workers, Cache() if use_cache else None)
        self.document = Document(self.jobs, autosave, self._recorded)
        self.scoreboard = Scoreboard(self.jobs)
        self.measurer = Measurer(self.jobs)
        self.inspector = Inspector(self.jobs)
        self.modes, palette = {mode.name: mode for mode in modes}, preferences.recall("palette", "safe")
        self.view = ViewState(
            modes[0].name,
            tuple(mode.view_type() for mode in modes),
            palette=palette if palette in OVERLAY_PALETTES else "safe",
            reviewer=preferences.recall("reviewer", "") or None,
        )
        self.notice: Notice | None = None
        self._screen: Screen | None = None
        self._row_maker, self._filter_scorer, self._memo = RowMaker(), FilterScorer(), Memo()
        self._new_runs = NewRuns(self.jobs, self.document, self.said.emit)
        self._warned: set[Note] = set()
        self._follows_worst = True  # until the user picks or touches an image
        self._selected: tuple[Region | None, RunKey | None] = None, None  # a region, and the run whose error it is
        self.jobs.refused.connect(self.refuse)
        self.jobs.warned.connect(self._warn_once)
        self.document.replaced.connect(self._begin)
        self.document.changed.connect(self._follow)
        self.document.revisited.connect(self._revisit)
        self.document.diverted.connect(self._warn)
        self.scoreboard.changed.connect(self._derive)
        self.measurer.changed.connect(self._derive)
        self.measurer.finished.connect(self.sort_again)
        self.inspector.changed.connect(self.changed)
        self._late_picture = QTimer(self, singleShot=True, interval=_PATIENCE_MS)
        self._late_picture.timeout.connect(self.changed)
        self.changed.connect(self._late_picture.stop)

    @property
    def project(self) -> Project:
        return self.document.project

    @property
    def shown(self) -> Screen:
        """Every action and panel asks for the screen at every change, so it is kept while its parts are the same."""
        project, scored, measured = self.document.project, self.scoreboard.evaluation, self.measurer.state
        old, view = self._screen, self.view
        if old and old.project is project and old.scored is scored and old.measured is measured and old.view is view:
            return old
        self._screen = Screen(project, scored, measured, view, self.mode, self._memo)
        return self._screen

    @property
    def dataset(self) -> Dataset:
        return self.shown.dataset

    @property
    def has_images(self) -> bool:
        return bool(self.dataset.truth)

    @property
    def has_ground_truth(self) -> bool:
        return bool(self.dataset.scored or (self.project.boxes and self.has_images))

    @property
    def attachment(self) -> Attachment:
        return self.dataset.attachment

    @property
    def work(self) -> AttachedWork:
        return self.shown.work

    @property
    def inspection(self) -> Inspection | None:
        return self.inspector.inspection

    @property
    def mode(self) -> Mode:
        return self.modes[self.view.mode]

    @property
    def is_idle(self) -> bool:
        is_waiting = self.scoreboard.is_waiting or self.measurer.is_waiting or self._late_picture.isActive()
        return not self.jobs.busy and not is_waiting

    @property
    def filtered(self) -> dict[str, FilteredScores]:
        """Each run's scores on the images that pass the filter. It is empty where all of them pass."""
        return self._filter_scorer.scores(self.shown.evaluation, self.rows)

    @cached_property
    def rows(self) -> ImageRows:
        return self._row_maker.rows(self.shown)

    @property
    def operating_point(self) -> Point | None:
        """The precision, recall and F of the run on screen over the whole data set, at the shared threshold."""
        result = self.shown.oracle or self.shown.result
        if result is None or result.totals is None or result.is_out_of_contest:
            return None
        if result.run.is_live and result.setting and not self.scoreboard.is_stale:
            return result.setting
        return point_of(result.totals[self.shown.threshold_index(result)], result.protocol.beta)

    @property
    def rows_are_provisional(self) -> bool:
        """Until the detector's own level is scored, the image table shows the nearest threshold of its curve."""
        if self.mode.measures:
            return self.measurer.state.is_stale
        result = self.shown.result
        return self.scoreboard.is_stale or (result is not None and result.run.is_live and not result.at_setting)

    def edit(self, project: Project, label: str, image: ImageKey | None = None, merge: bool = False) -> None:
        """Undoing the edit shows `image` again. With `merge`, a quick run of like edits is one step."""
        self.document.edit(project, label, image, merge)

    def work_at(self, key: ImageKey) -> ImageWork:
        image = self.attachment.image_of(key)
        return self.work.on(image) if image else self.project.work.get(key, NO_WORK)

    def with_work(self, key: ImageKey, changed: ImageWork) -> Project:
        """The project with an image's work replaced. It goes under the image's present key."""
        work, image = dict(self.project.work), self.attachment.image_of(key)
        is_under_key = self.work.keys.get(image or "") == [key] and key not in self.work.shared
        if changed == (work[key] if is_under_key and changed != NO_WORK else self.work.take(work, key, image)):
            return self.project
        if changed != NO_WORK:
            work[key] = changed
        return replace(self.project, work=work)

    def show(self, **changes: Any) -> None:
        self.set_view(replace(self.view, **changes))

    def choose(self, kind: type[ModeView], **changes: Any) -> None:
        """Changes the choices of one mode."""
        self.set_view(self.view.with_choices(kind, **changes))

    def show_image(self, image: str, region: Region | None = None, selected: tuple[str, ...] = ()) -> None:
        if region is None and image == self.view.image:
            region = self.view.region
        view = self.view if image == self.view.image else self.view.with_each(methodcaller("on_another_image"))
        self.hold_image()
        self.set_view(replace(view, image=image, region=region, selected=selected))

    def show_region(self, region: Region | None) -> None:
        self.hold_image()
        self.show(region=region)

    def show_threshold(self, threshold: float) -> None:
        """The window is drawn once for this step, when its picture arrives, unless that takes long."""
        self.view = replace(self.view, threshold=threshold)
        self._update()
        if not self._late_picture.isActive():
            self._late_picture.start()

    def set_view(self, view: ViewState) -> None:
        if view != self.view:
            self.view = view
            self._follow()

    def hold_image(self) -> None:
        """The user has turned to this image, so neither it nor the order follows the scores any longer."""
        self._follows_worst = False
        self._row_maker.hold()

    def resume(self, view: ViewState) -> None:
        """Restores a view as a project opens. The image stays, and the order settles once the scores are in."""
        self.view, self._follows_worst = view, view.image is None

    def sort_again(self) -> None:
        self._row_maker.release()
        self._derive()

    def refuse(self, error: InputError) -> None:
        if isinstance(error, Unanswered) and self.shown.scored.questions:
            self.show(asks=True)
            self.notify(Notice("Nothing was done, since a question is open. Answer it, and then try again.", False))
        else:
            self._warn(shown_text(error, has_buttons=False))

    def notify(self, notice: Notice | None) -> None:
        self.notice = notice
        self.changed.emit()

    def edit_and_say(self, project: Project, label: str, text: str) -> None:
        """Makes an edit, and shows a message that offers to undo it."""
        if project != self.project:
            self.edit(project, label)
            self.notify(Notice(text, is_problem=False, undoes=self.document.history.done[-1]))

    def _recorded(self, old: Project, new: Project, reverts: bool) -> Project:
        opened = self.inspection.opened if self.inspection else None

        def unedited(key: ImageKey, annotator: str) -> Drawing | None:
            return opened.originals.get(annotator) if opened and opened.key == key else None

        return with_edit_recorded(old, new, self.attachment.present_image_of, unedited, reverts)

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
        self.measurer.reset()
        self.inspector.follow(None)
        self.notice, self._follows_worst, self._row_maker = None, True, RowMaker()
        project, view, modes = self.project, self.view, list(self.modes.values())
        mode = next((mode for mode in reversed(modes) if mode.applies_to(project) and mode.opens(project)), modes[0])
        self.view = ViewState(
            mode.name,
            tuple(mode.view_type() for mode in modes),
            mode.first_view(project, bool(project.data.gt), False),
            theme=view.theme,
            dimmed=view.dimmed,
            palette=view.palette,
            reviewer=view.reviewer,
        )

    def _follow(self) -> None:
        """After a command, fits the mode and the view to the project, and asks for the scores that are needed."""
        project = self.project
        if not self.mode.applies_to(project):
            mode = next(mode for mode in self.modes.values() if mode.applies_to(project))
            self.view = replace(self.view, mode=mode.name, tool=mode.first_tool, centre="picture")
            self.view = replace(self.view, kind=None, threshold=None, tolerance_circle=False)
        if self.view.shows not in self.mode.views(project):
            self.view = replace(self.view, shows=self.mode.first_view(project, bool(self.dataset.scored), False))
        self.scoreboard.follow(LiveRequest(self.mode.scored_project(project), self.mode.edits_truth, self.view.image))
        self._derive()

    def _derive(self) -> None:
        self._update()
        self.changed.emit()

    def _update(self) -> None:
        """After a command or new scores, brings the rows, the selected image and its picture up to date."""
        self.__dict__.pop("rows", None)
        edge_class = self.shown.evaluation.edge_class
        runs = tuple(result.run.key for result in (self.shown.result, self.shown.other) if result)
        self.scoreboard.look_at(edge_class.id if edge_class else None, runs)
        if self.mode.measures and self.has_images:
            self.measurer.follow(self.project, self.scoreboard.class_on_screen, self.scoreboard.files_version)
        else:
            self.measurer.rest()
        self.view = self.mode.settled(self.shown)
        self._choose_image()
        self._leave_region_of_other_run()
        self.inspector.follow(image_request(self.shown, self.scoreboard.files_version))

    def _leave_region_of_other_run(self) -> None:
        region, run = self.view.region, self.shown.run.key if self.shown.run else None
        if region and region is self._selected[0] and run != self._selected[1]:
            self.view = replace(self.view, region=None)
        self._selected = self.view.region, run

    def _choose_image(self) -> None:
        rows = self.rows
        if not rows.names:
            return
        if self.view.image not in rows.index_of and self.inspection:  # it may be here under another id
            self.view = replace(self.view, image=self.attachment.image_of(self.inspection.opened.key))
        worst_is_known = self._follows_worst and self.scoreboard.is_final and self.mode.judges_runs
        if worst_is_known or self.view.image not in rows.index_of:
            self.view = replace(self.view, image=rows.image(0) if len(rows.order) else rows.names[0], region=None)
            if worst_is_known and self.shown.scored.has_scores:
                self.hold_image()
