"""Every score of the run on screen."""

from edgestudio.evaluation.measures import OVERLAP_NAMES, SCORE_NAMES
from edgestudio.gui.widgets.basic import column, label
from edgestudio.gui.widgets.panel import Panel
from edgestudio.gui.widgets.table_view import TableView
from edgestudio.report.tables.scores import recall_range
from edgestudio.report.tables.table import Table, score_text
from edgestudio.workspace.workspace import Workspace


class Scores(Panel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.table, self.protocol = TableView(whole=True), label(role="muted", wrap=True)
        self.setLayout(column(self.table, self.protocol, None, margin=8))

    def refresh(self) -> None:
        result, evaluation = self.workspace.shown.result, self.workspace.shown.evaluation
        if not self.is_new("scores", result):
            return
        rows = []
        if result and result.scores:
            for key, name in SCORE_NAMES.items():
                span = (result.intervals or {}).get(key)
                value = result.score(key)
                rows.append([name, score_text(value), f"{span.low:.3f}–{span.high:.3f}" if span and value else ""])
            rows.append(["Recall reached", recall_range(result.scores), ""])
            rows += [["F at its own low and high", score_text(result.setting.f), ""]] if result.setting else []
        if result and result.overlap:
            rows += [[name, score_text(result.overlap.means[key]), ""] for key, name in OVERLAP_NAMES.items()]
        self.table.fill(Table(("Score", "So far" if result and result.is_partial else "Value", "95%"), rows))
        self.protocol.setText(f"{evaluation.data_text}. Protocol {evaluation.protocol_text}.")
