"""Each annotator against the others, and the run on screen against each annotator."""

from edgestudio.evaluation.analysis import NO_AGREEMENT
from edgestudio.gui.panel import Panel
from edgestudio.gui.widgets import TableView, button, column, label, row
from edgestudio.report.tables import against_each_table, agreement_table
from edgestudio.workspace.workspace import Workspace


class Agreement(Panel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.annotators, self.run = TableView(whole=True), TableView(whole=True)
        self.reason = label(role="muted", wrap=True)
        self.sort = button(
            "Most disputed first", lambda: workspace.show(sort="Agree", descending=False, shows="consensus")
        )
        self.setLayout(column(self.reason, row(self.sort, None), self.annotators, self.run, None, margin=8))
        workspace.jobs.activity.connect(self.schedule)

    def refresh(self) -> None:
        workspace = self.workspace
        evaluation, result = workspace.evaluation, workspace.result
        agreement = None if workspace.view.blind else evaluation.agreement
        reason = "Comparing the annotators…" if workspace.scoreboard.queue.running else NO_AGREEMENT
        self.reason.setText("Blind mode hides these figures." if workspace.view.blind else reason)
        self.reason.setVisible(agreement is None)
        for part in (self.sort, self.annotators):
            part.setVisible(agreement is not None)
        self.run.setVisible(bool(result and result.against))
        if self.is_new("tables", evaluation, result, agreement is None):
            if agreement:
                self.annotators.fill(agreement_table(evaluation, agreement))
            if result:
                self.run.fill(against_each_table(evaluation, result))
