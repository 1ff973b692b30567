"""Every score of the selected method or run, and a run's scores with one setting changed at a time."""

import statistics

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from edgestudio.evaluation.edges.results import RunResult
from edgestudio.evaluation.edges.sensitivity import changes
from edgestudio.evaluation.measures import OVERLAP_NAMES, SCORE_NAMES
from edgestudio.gui.dialogs.dialog import Dialog
from edgestudio.gui.widgets.basic import button, column, label, row
from edgestudio.gui.widgets.panel import ScorePanel
from edgestudio.gui.widgets.table_view import TableView
from edgestudio.report.tables.protocols import ALREADY_THINNED_TEXT
from edgestudio.report.tables.scores import recall_range, sensitivity_table
from edgestudio.report.tables.table import Table, score_text
from edgestudio.workspace.review.analyses import Sensitivity
from edgestudio.workspace.table.run_rows import is_ap_cut_short
from edgestudio.workspace.workspace import Workspace

_SHORT_CURVE = "AP is low, since it counts only the recall that the curve covers. AP area starts at recall 0."


def explain_difference(workspace: Workspace, parent: QWidget) -> None:
    if workspace.shown.result and workspace.shown.result.scores and workspace.scoreboard.is_final:
        SensitivityDialog(workspace, workspace.shown.result, parent).show()
    else:
        workspace.said.emit("This needs a run whose scores are complete.")


class SensitivityDialog(Dialog):
    def __init__(self, workspace: Workspace, result: RunResult, parent: QWidget) -> None:
        super().__init__("Why does my number differ?", parent)
        self._expected = len(changes(result)) + 1
        self.work = Sensitivity(workspace)
        self.table, self.progress = TableView(), label(role="muted")
        self.table.horizontalHeader().setMinimumSectionSize(self.fontMetrics().horizontalAdvance("+0.0000"))
        name = workspace.shown.evaluation.run_title(result)
        advice = f"{name}, with one setting changed at a time. Look for the row with your number."
        as_scored = f"It was scored with NMS {result.run.nms}, under {workspace.shown.evaluation.protocol_text}."
        base = label(as_scored, "muted", wrap=True)
        copy = button("Copy", lambda: QGuiApplication.clipboard().setText(str(sensitivity_table(self.work.rows))))
        closing = row(self.progress, None, copy, button("Close", self.accept))
        self.setLayout(column(label(advice, wrap=True), base, self.table, closing, margin=12))
        self.resize(900, 560)
        self.work.changed.connect(self._refresh)
        workspace.document.replaced.connect(self.reject)
        self.finished.connect(lambda: self.work.queue.cancel())

    def _refresh(self) -> None:
        self.table.fill(sensitivity_table(self.work.rows))
        done = len(self.work.rows)
        self.progress.setText("" if done == self._expected else f"{done} of {self._expected} rows so far")


class Scores(ScorePanel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.subject, self.table = label(wrap=True), TableView(whole=True)
        self.protocol = label(role="muted", wrap=True)
        self.short_curve = label(_SHORT_CURVE, "muted", wrap=True)
        self.setLayout(column(self.subject, self.short_curve, self.table, self.protocol, None, margin=8))

    def refresh(self) -> None:
        shown = self.workspace.shown
        method, result, evaluation = shown.method, shown.result, shown.evaluation
        if not self.is_new("scores", result, method and (method.samples, method.title)):
            return
        self.subject.setText(": ".join(filter(None, (method.title, method.description))) if method else "")
        self.short_curve.setVisible(bool(method and method.scores and is_ap_cut_short(method.scores)))
        rows = []
        if method and method.scores:
            for key, name in SCORE_NAMES.items():
                span = (method.intervals or {}).get(key) if method.score(key) else None
                rows.append([name, method.text(key), f"{span.low:.3f}–{span.high:.3f}" if span else ""])
            rows.append(["Recall reached", recall_range(method.scores), ""])
            if settings := [sample.setting.f for sample in method.samples if sample.setting]:
                rows.append(["F at its own low and high", score_text(statistics.fmean(settings)), ""])
            if all(sample.overlap for sample in method.samples):
                rows += [[name, method.text(key), ""] for key, name in OVERLAP_NAMES.items()]
        is_partial = method is not None and any(run.is_partial for run in method.chosen)
        self.table.fill(Table(("Score", "So far" if is_partial else "Value", "95%"), rows))
        data = evaluation.data_text_of(method.samples if method else ())
        why = f"\nThese edge maps are {ALREADY_THINNED_TEXT}." if result and result.withheld else ""
        self.protocol.setText(f"{data}. Protocol {evaluation.protocol_text}.{why}")
