"""Sets up the report."""

from functools import partial

from PySide6.QtWidgets import QGridLayout, QPlainTextEdit

from edgestudio.gui.dialogs.export.form import Form
from edgestudio.gui.widgets.basic import check_box, column, label, row
from edgestudio.gui.widgets.fields import Number
from edgestudio.project.setups import REPORT_SECTIONS
from edgestudio.workspace.previews.export import Preview
from edgestudio.workspace.workspace import Workspace


class ReportForm(Form):
    def __init__(self, workspace: Workspace, form: str) -> None:
        super().__init__(workspace, form)
        self.about = QPlainTextEdit(placeholderText="What it is about, in your own words", tabChangesFocus=True)
        self.about.textChanged.connect(self._take_text)
        self.worst = Number(lambda count: self.change(worst_images=count), (0, 50), prefix="Worst images: ")
        self.sections = {title: check_box(title, partial(self._toggle, title)) for title in REPORT_SECTIONS}
        grid = QGridLayout()
        for place, switch in enumerate(self.sections.values()):
            grid.addWidget(switch, place // 2, place % 2)
        hint = label(
            "A section appears where there is something to put in it. The preview shows the opening.", "muted", True
        )
        self.setLayout(column(self.field("title", "Title"), self.about, grid, row(self.worst, None), hint, margin=8))

    def present(self, preview: Preview | None) -> None:
        super().present(preview)
        setup = self.setup
        self.worst.present(setup.worst_images)
        for title, switch in self.sections.items():
            switch.setChecked(title not in setup.left_out)
        if self.about.toPlainText() != setup.about:
            self.about.setPlainText(setup.about)

    def _take_text(self) -> None:
        if self.about.toPlainText() != self.setup.about:
            self.change(about=self.about.toPlainText())

    def _toggle(self, title: str, is_on: bool) -> None:
        others = [one for one in self.setup.left_out if one != title]
        self.change(left_out=tuple(others if is_on else [*others, title]))
