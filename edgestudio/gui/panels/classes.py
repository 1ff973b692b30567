"""The classes, each with its score. The rest of the window follows the one that is picked."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QAbstractItemView

from edgestudio.core.memo import Identity
from edgestudio.core.metrics.bootstrap import HEADLINE
from edgestudio.evaluation.edges.evaluation import EdgeEvaluation
from edgestudio.evaluation.edges.methods import Method
from edgestudio.gui.theme import swatch_icon
from edgestudio.gui.widgets.basic import Line, column, label, row
from edgestudio.gui.widgets.panel import Panel
from edgestudio.gui.widgets.table_view import TableView, short_heading
from edgestudio.render.colours import class_colour
from edgestudio.report.tables.table import Table, score_text
from edgestudio.workspace.commands import review
from edgestudio.workspace.workspace import Workspace


class Classes(Panel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.table, self.mean = TableView(), Line("muted")
        self.table.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.table.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.table.setIconSize(QSize(10, 10))
        self.table.cellPressed.connect(
            lambda index: review.pick_class(workspace, list(workspace.shown.whole.classes)[index])
        )
        self.setLayout(column(row(label("Classes", "heading"), self.mean, margin=7, spacing=10), self.table, spacing=0))
        self.setMinimumHeight(100)

    @staticmethod
    def is_wanted(workspace: Workspace) -> bool:
        return workspace.project.has_classes

    def first_height(self) -> int:
        return 190

    def refresh(self) -> None:
        workspace, whole = self.workspace, self.workspace.shown.whole
        methods = [method for method in (workspace.shown.method, workspace.shown.other_method) if method]
        chosen = [(method.title, [result.name for result in method.chosen]) for method in methods]
        if self.is_new("scores", Identity(whole.results), len(whole.oracles), chosen, workspace.project.labels):
            self._fill(methods)
        if (picked := workspace.shown.evaluation.edge_class) and picked.id in whole.classes:
            index = list(whole.classes).index(picked.id)
            if self.table.currentRow() != index:
                self.table.selectRow(index)

    def _fill(self, methods: list[Method]) -> None:
        """With a second method, its ODS and the difference take the place of OIS and AP."""
        whole, names = self.workspace.shown.whole, [method.name for method in methods]

        def score(evaluation: EdgeEvaluation, method: Method, measure: str = "ods") -> float | None:
            same = evaluation.same_method(method)
            return same.score(measure) if all(sample.has_truth for sample in same.samples) else None

        def figures(evaluation: EdgeEvaluation) -> list[str]:
            if len(names) < 2:
                return [score_text(score(evaluation, method, measure)) for method in methods for measure in HEADLINE]
            first, second = (score(evaluation, method) for method in methods)
            difference = "" if first is None or second is None else f"{first - second:+z.3f}"
            return [score_text(first), score_text(second), difference]

        header = [*map(short_heading, names), "ΔODS"] if len(names) > 1 else ["ODS", "OIS", "AP"] * len(names)
        rows = [[part.class_name, *figures(part)] for part in whole.classes.values()]
        self.table.fill(Table(("Class", *header), rows))
        for index, number in enumerate(whole.classes):
            if item := self.table.item(index, 0):
                item.setIcon(swatch_icon(class_colour(number)))
        self.mean.setText(f"Mean  {'   '.join(figures(whole))}" if names else "")
