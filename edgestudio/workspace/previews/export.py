"""What an export would look like, made anew in the background after each change."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, cast

import numpy as np
from PySide6.QtCore import QObject, Signal

from edgestudio.core.memo import Identity, Memo
from edgestudio.core.messages import InputError
from edgestudio.core.stop import Stop
from edgestudio.project.model import Project
from edgestudio.report.kinds import kind_of
from edgestudio.report.tables.forms import html_page
from edgestudio.report.tables.sheets import Sheet
from edgestudio.workspace.jobs.queues import Job, JobQueue
from edgestudio.workspace.wording import shown_text
from edgestudio.workspace.workspace import Workspace

if TYPE_CHECKING:
    from edgestudio.report.figures.charts import Curve
    from edgestudio.report.figures.strip import Strip
    from edgestudio.report.paper import EdgePaper


@dataclass(frozen=True, eq=False)
class Preview:
    form: str
    project: Project
    pixels: np.ndarray | None = None  # RGBA
    inches: tuple[float, float] = (0, 0)
    inset: tuple[float, float, float, float] | None = None  # of a plot, as shares of the picture
    html: str = ""
    problem: str = ""
    curves: Sequence["Curve"] = ()
    attributes: Sequence[str] = ()
    strip: "Strip | None" = None
    sheets: Sequence[Sheet] = ()


class ExportPreview(QObject):
    arrived = Signal()

    def __init__(self, workspace: Workspace, parent: QObject) -> None:
        super().__init__(parent)
        self.preview: Preview | None = None
        self._workspace, self._queue, self._memo = workspace, JobQueue(workspace.jobs), Memo()
        self._asked: object = None
        parent.destroyed.connect(self._queue.cancel)

    def follow(self, form: str, room: tuple[int, int]) -> None:
        """`room` is the width and height of the picture, in pixels."""
        project, evaluation = self._workspace.project, self._workspace.shown.scored
        asked = form, room, Identity(project), evaluation.scores_key
        if asked == self._asked:
            return
        self._asked, memo = asked, self._memo

        def make(job: Job) -> None:
            paper = kind_of(project).drawing()[0](evaluation.with_project(project), job.batch(), memo)
            job.post(self._show, _preview(cast("EdgePaper", paper), form, room, job.stop))

        def refuse(error: InputError) -> None:
            self._show(Preview(form, project, problem=shown_text(error)))

        self._queue.request(make, refuse, interrupt=False)

    def _show(self, preview: Preview) -> None:
        self.preview = preview
        self.arrived.emit()


def _preview(paper: "EdgePaper", form: str, room: tuple[int, int], stop: Stop) -> Preview:
    from edgestudio.report.documents.html_report import html_report
    from edgestudio.report.figures.chart_figure import chart_figure

    evaluation = paper.evaluation
    preview = Preview(form, evaluation.project)
    if not evaluation.has_scores and (form == "report" or not evaluation.project.curves):
        raise InputError("No run has a score yet.")
    if form == "table":
        return replace(preview, html=html_page(paper.table()), sheets=paper.sheets())
    if form == "report":
        report_of = kind_of(evaluation.project).drawing()[1]
        return replace(preview, html=html_report(report_of(paper, None, stop, is_sketch=True)).decode())
    if form == "strip":
        preview = replace(preview, strip=(strip := paper.strip()))
        plot = strip.plot
    else:
        chart, setup = paper.chart(form), getattr(paper.setups, form)
        attributes = list(dict.fromkeys(part.column for part in paper.slices())) if form == "slices" else []
        preview = replace(preview, curves=chart.arranged(setup), attributes=attributes)
        plot = chart_figure(chart, setup)
    dpi = max(min(room[0] / plot.inches[0], room[1] / plot.inches[1]), 20)
    pixels, inset = plot.pixels(int(dpi))
    return replace(preview, pixels=pixels, inches=plot.inches, inset=None if preview.strip else inset)
