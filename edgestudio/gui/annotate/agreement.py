"""Each annotator against the others and against the run on screen, and the way to a consensus."""

from functools import partial

from edgestudio.evaluation.edges.analysis import NO_AGREEMENT
from edgestudio.gui.dialogs import file_flows
from edgestudio.gui.widgets.basic import button, caption, column, holder, label, row
from edgestudio.gui.widgets.panel import Panel
from edgestudio.gui.widgets.table_view import TableView
from edgestudio.report.tables.scores import against_each_table, agreement_table
from edgestudio.workspace.annotate import settling
from edgestudio.workspace.annotate.view import annotating
from edgestudio.workspace.workspace import Workspace


class Agreement(Panel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.annotators, self.run = TableView(whole=True), TableView(whole=True)
        self.reason = label(role="muted", wrap=True)
        self.sort = button(
            "Most disputed first", lambda: workspace.show(sort="Agree", descending=False, shows="consensus")
        )
        self.next = button("Next disputed place", partial(settling.step_dispute, workspace, 1), "N")
        self.consensus = button(
            "Build a consensus", partial(settling.build_consensus, workspace), "A new annotator, from what most drew"
        )
        self.sides = [
            button(text, partial(settling.settle, workspace, is_edge), f"For the active annotator ({key})")
            for text, is_edge, key in (("An edge", True, "Y"), ("No edge", False, "X"))
        ]
        export = button("Export…", partial(file_flows.export_agreement, workspace, self), "As CSV")
        rows = row(self.sort, self.consensus, spacing=4), row(self.next, *self.sides, spacing=4)
        self.adopt = button("Use it as the ground truth", self._use_unused, "Score, teach and export only its lines")
        self._compared = holder(column(*rows, self.adopt, self.annotators, row(export, None)))
        self.setLayout(column(self.reason, self._compared, self.run, None, margin=8))
        workspace.jobs.activity.connect(self.schedule)

    def refresh(self) -> None:
        workspace = self.workspace
        evaluation, result = workspace.shown.evaluation, workspace.shown.result
        agreement = None if annotating(workspace).blind else evaluation.agreement
        reason = "Comparing the annotators…" if workspace.scoreboard.queue.running else NO_AGREEMENT
        if workspace.shown.scored.questions:
            reason = "The agreement waits for the answer to a question. Choose Show the question, on the left."
        if agreement and agreement.is_provisional:
            reason = "An image counts in the overall agreement once its annotators have marked it as done."
        self.reason.setText("Blind mode hides these figures." if annotating(workspace).blind else reason)
        self.reason.setVisible(agreement is None or agreement.is_provisional)
        self.annotators.setVisible(agreement is not None and not agreement.is_provisional)
        self._compared.setVisible(agreement is not None)
        unused = settling.unused_annotator(workspace)
        self.adopt.setVisible(unused is not None)
        if unused:
            name = workspace.project.annotator_names([unused])[unused]
            self.adopt.setText(caption(f"Use {name} as the ground truth"))
        for side in self.sides:
            side.setEnabled(annotating(workspace).dispute is not None)
        self.run.setVisible(bool(result and result.against))
        if self.is_new("tables", evaluation, result, agreement is None):
            if agreement:
                self.annotators.fill(agreement_table(evaluation, agreement))
            if result:
                self.run.fill(against_each_table(evaluation, result))

    def _use_unused(self) -> None:
        if annotator := settling.unused_annotator(self.workspace):
            settling.use_as_truth(self.workspace, annotator)
