"""The open project's live state. Panels draw it and send it commands, and never talk to each other."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from PySide6.QtCore import QObject, Signal

from edgestudio.core.messages import InputError, Note, Remedy
from edgestudio.core.metrics.scores import Point, point_of
from edgestudio.detectors.canny import step_response
from edgestudio.evaluation.cache import Cache
from edgestudio.evaluation.results import Evaluation, RunResult
from edgestudio.project.dataset import truth_source
from edgestudio.project.model import LIVE_RUN, Project, RunSpec
from edgestudio.render.colours import LIVE_COLOUR, OVERLAY_PALETTES, run_colour
from edgestudio.workspace import preferences
from edgestudio.workspace.document import Document
from edgestudio.workspace.image_rows import ImageRows, RowMaker
from edgestudio.workspace.inspector import Inspector
from edgestudio.workspace.jobs import Jobs
from edgestudio.workspace.scene import Inspection
from edgestudio.workspace.scoreboard import Scoreboard
from edgestudio.workspace.staging import Request, RunRequest
from edgestudio.workspace.view import SceneOptions, ViewState, first_view


@dataclass(frozen=True)
class Notice:
    text: str
    is_problem: bool = True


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
        palette = preferences.recall("palette", "safe")
        self.view = ViewState(palette=palette if palette in OVERLAY_PALETTES else "safe")
        self.notice: Notice | None = None
        self._row_maker = RowMaker()
        self._follows_worst = True  # until the user picks or touches an image
        self.jobs.refused.connect(self.refuse)
        self.document.replaced.connect(self._begin)
        self.document.changed.connect(self._update)
        self.document.revisited.connect(self._revisit)
        self.document.diverted.connect(self._warn)
        self.scoreboard.changed.connect(self._update)
        self.inspector.changed.connect(self.changed)

    @property
    def project(self) -> Project:
        return self.document.project

    @property
    def evaluation(self) -> Evaluation:
        return self.scoreboard.evaluation

    @property
    def inspection(self) -> Inspection | None:
        return self.inspector.inspection

    @property
    def is_idle(self) -> bool:
        return not self.jobs.busy and not self.scoreboard.is_waiting

    @property
    def result(self) -> RunResult | None:
        """The run on screen."""
        if self.view.mode == "canny":
            return self.evaluation.result(LIVE_RUN)
        runs = [] if self.view.is_blind else self.runs
        return next((one for one in runs if one.name == self.view.run), runs[0] if runs else None)

    @property
    def other(self) -> RunResult | None:
        """The run that it is compared with."""
        others = [one for one in self.runs if one is not self.result and not one.run.error]
        if self.view.mode != "review" or not others:
            return None
        return next((one for one in others if one.name == self.view.other), others[0])

    @property
    def runs(self) -> list[RunResult]:
        return [one for one in self.evaluation.results if one.name != LIVE_RUN]

    @cached_property
    def rows(self) -> ImageRows:
        own, other = ((one, self.threshold_index(one)) if one else None for one in (self.result, self.other))
        return self._row_maker.rows(self.evaluation, self.project, self.view, own, other)

    @property
    def operating_point(self) -> Point | None:
        """Of the run on screen over the whole data set, at the shared threshold."""
        result = self.result
        if result is None or result.totals is None:
            return None
        if result.name == LIVE_RUN and result.setting and not self.scoreboard.is_stale:
            return result.setting
        return point_of(result.totals[self.threshold_index(result)], result.protocol.beta)

    @property
    def rows_are_provisional(self) -> bool:
        """Until Canny's own low and high are scored, the image table shows the nearest threshold of its curve."""
        result = self.result
        return self.scoreboard.is_stale or (result is not None and result.name == LIVE_RUN and not result.at_setting)

    @property
    def notes(self) -> list[Note]:
        """On the run on screen, or else on the truth."""
        evaluation, result = self.evaluation, self.result
        if result:
            return [*result.notes, *result.flags]
        return list(evaluation.agreement.notes if evaluation.agreement else evaluation.dataset.notes)

    def colour_of(self, result: RunResult | None) -> str:
        names = [one.name for one in self.runs]
        return run_colour(names.index(result.name)) if result and result.name in names else LIVE_COLOUR

    def threshold_index(self, result: RunResult) -> int:
        if result.name == LIVE_RUN:
            return result.protocol.nearest_index(
                (self.project.canny.high or 0) / step_response(self.project.canny.sigma)
            )
        return result.best_index if self.view.threshold is None else result.protocol.nearest_index(self.view.threshold)

    def edit(self, label: str, image: str | None = None, merge: bool = False, **changes: Any) -> None:
        self.document.edit(replace(self.project, **changes), label, image, merge)

    def apply_remedy(self, remedy: Remedy, run: str | None = None) -> None:
        self.document.edit(self.project.with_remedy(remedy, run), remedy.label)

    def show(self, **choices: Any) -> None:
        old, view = self.view, replace(self.view, **choices)
        if view.mode != old.mode:
            keeps_errors = view.mode == "annotate" and (old.mode, old.shows) == ("review", "errors") and self.result
            default = "errors" if keeps_errors else first_view(view.mode, bool(self.evaluation.dataset.scored))
            view = replace(view, shows=choices.get("shows", default), kind=None, side_by_side=False)
            view = replace(view, tool=choices.get("tool", "pen" if view.mode == "annotate" else "hand"))
            view = replace(view, sort="F") if old.kind and old.sort == old.kind else view
        if "region" not in choices and (view.image, view.run, view.kind) != (old.image, old.run, old.kind):
            view = replace(view, region=None)
        if view.match_lines != old.match_lines:  # the lines end on the matched truth
            ends = {"matched truth"}
            view = replace(view, hidden=view.hidden - ends if view.match_lines else view.hidden | ends)
        if "image" in choices and "selected" not in choices:
            view = replace(view, selected=())
        if {"image", "region", "tool"} & set(choices) or view.mode == "annotate":
            self.hold_image()
        if view != old:
            self.view = view
            self._update()

    def hold_image(self) -> None:
        self._follows_worst = False

    def refuse(self, error: InputError) -> None:
        self._warn(str(error))

    def notify(self, notice: Notice | None) -> None:
        self.notice = notice
        self.changed.emit()

    def _warn(self, text: str) -> None:
        self.notify(Notice(text))

    def _revisit(self, image: str) -> None:
        self.show(image=image)

    def _begin(self) -> None:
        self.scoreboard.reset()
        self.inspector.follow(None)
        self.notice, self._follows_worst = None, True
        bare_photos = self.project.data.images and not (self.project.data.gt or self.project.runs)
        mode = "review" if not bare_photos else "annotate" if self.project.drawings else "canny"
        self.view = ViewState(mode, first_view(mode, not bare_photos), theme=self.view.theme, palette=self.view.palette)

    def _update(self) -> None:
        project, view = self.project, self.view
        if view.mode == "canny" and (project.data.images or self.evaluation.dataset.photos):
            live = RunSpec(LIVE_RUN, detector=project.canny, tuned_on=project.canny_tuned_on)
            project = replace(project, runs=(*project.runs, live))
        self.scoreboard.first_image, self.scoreboard.first_run = (
            view.image,
            view.run or next((r.name for r in project.runs), None),
        )
        self.scoreboard.follow(project, by_annotator=view.mode == "annotate")
        self._forget_rows()
        worst_is_known = self._follows_worst and self.scoreboard.is_final and view.mode == "review"
        if (worst_is_known or view.image not in self.rows.places) and self.rows.names:
            image = self.rows.image(0) if len(self.rows.order) else self.rows.names[0]
            self.view = replace(view, image=image, region=None)
            self._follows_worst &= not (worst_is_known and self.evaluation.ranked)
        self.inspector.follow(self._request())
        self.changed.emit()

    def _forget_rows(self) -> None:
        self.__dict__.pop("rows", None)

    def _request(self) -> Request | None:
        dataset, view, project = self.evaluation.dataset, self.view, self.project
        image = view.image
        if image is None or image not in dataset.truth:
            return None

        def run_request(result: RunResult | None) -> RunRequest | None:
            if result is None or result.run.error or image not in result.run.sources or view.mode == "canny":
                return None
            return RunRequest(result.name, result.run.sources[image], result.protocol, self.threshold_index(result))

        own, known = run_request(self.result), dataset.truth[image]
        adopts = None if view.tool != "adopt" else "canny" if view.adopt_canny or own is None else "run"
        return Request(
            truth_source(project, image, known.files, known.mask),
            dataset.photos.get(image),
            replace(project, verdicts={}, pinned=()),
            SceneOptions(view.mode, view.shows, view.palette, view.kind, view.annotator, view.is_blind, adopts),
            own,
            run_request(self.other),
            view.side_by_side or view.flipped,
            self.scoreboard.files_seen,
        )
