"""What an export would look like, made anew in the background after each change."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, cast

import numpy as np
from PySide6.QtCore import QObject, Signal

from edgestudio.core.memo import Identity, Memo
from edgestudio.core.messages import InputError
from edgestudio.evaluation.plan import ALWAYS, complete
from edgestudio.evaluation.results import Evaluation
from edgestudio.project.model import Project
from edgestudio.report.export import report_file
from edgestudio.report.kinds import FORMS, kind_of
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
    pdf: bytes = b""
    absent: dict[str, str] = field(default_factory=dict)  # why each section of the report has nothing to show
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
        self._form = ""
        parent.destroyed.connect(self._queue.cancel)

    def follow(self, form: str, room: tuple[int, int]) -> None:
        """`room` is the width and height of the picture, in pixels."""
        project, evaluation = self._workspace.project, self._workspace.shown.scored
        is_final, project_file = self._workspace.scoreboard.is_final, self._workspace.document.path
        asked = form, is_final if form == "report" else room, Identity(project), evaluation.scores_key
        if asked == self._asked:
            return
        self._asked, memo = asked, self._memo

        def make_report(job: Job) -> None:
            if is_final:  # until then, its sentences would rest on some of the images
                job.post(self._show, _report_preview(evaluation.with_project(project), project_file, job, memo))

        def make(job: Job) -> None:
            paper = kind_of(project).drawing()[0](evaluation.with_project(project), job.batch(), memo)
            job.post(self._show, _preview(cast("EdgePaper", paper), form, room))

        def refuse(error: InputError) -> None:
            self._show(Preview(form, project, problem=shown_text(error)))

        leaves_report, self._form = self._form == "report" and form != "report", form  # whose diagnosis can take long
        self._queue.request(make_report if form == "report" else make, refuse, interrupt=leaves_report)

    def _show(self, preview: Preview) -> None:
        self.preview = preview
        self.arrived.emit()


def _report_preview(evaluation: Evaluation, project_file: Path | None, job: Job, memo: Memo) -> Preview:
    """The analyses and the sections are kept while only the report's set-up changes."""
    if not evaluation.has_scores:
        raise InputError("No run has a score yet.")
    project, batch = evaluation.project, job.batch()
    key = evaluation.scores_key, replace(project, figures=project.figures | {"report": {}}), project_file
    analyses = {*ALWAYS, *FORMS["report"].analyses}
    completed, built = memo.get("report", key, lambda: (complete(evaluation, analyses, batch), Memo()))
    paper_of, report_of = kind_of(project).drawing()
    report = report_of(paper_of(completed.with_project(project), batch, memo), project_file, job.stop, built)
    return Preview("report", project, pdf=report_file(report, ".pdf"), absent=report.absent)


def _preview(paper: "EdgePaper", form: str, room: tuple[int, int]) -> Preview:
    from edgestudio.report.figures.chart_figure import chart_figure

    evaluation = paper.evaluation
    preview = Preview(form, evaluation.project)
    if not evaluation.has_scores and not evaluation.project.has_imported:
        raise InputError("No run has a score yet.")
    if form == "table":
        return replace(preview, html=html_page(paper.table()), sheets=paper.sheets())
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
