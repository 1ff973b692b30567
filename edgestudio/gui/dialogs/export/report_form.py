"""The form that sets up the report."""

from functools import partial

from PySide6.QtWidgets import QGridLayout, QPlainTextEdit

from edgestudio.gui.dialogs.export.form import Form
from edgestudio.gui.widgets.basic import check_box, column, label, row, tooltip
from edgestudio.gui.widgets.fields import Number
from edgestudio.project.setups import REPORT_SECTIONS
from edgestudio.workspace.previews.export import Preview
from edgestudio.workspace.workspace import Workspace

_HINT = (
    "The preview shows the pages of the PDF. In the HTML, a reader can also hover over the curves and flip the "
    "pictures. Point at a grey section to see why it is empty."
)


class ReportForm(Form):
    def __init__(self, workspace: Workspace, form: str) -> None:
        super().__init__(workspace, form)
        self.about = QPlainTextEdit(placeholderText="What it is about, in your own words", tabChangesFocus=True)
        self.about.textChanged.connect(self._take_text)
        self.worst = Number(lambda count: self.change(worst_images=count), (0, 50), prefix="Worst images: ")
        self.sections = {name: check_box(title, partial(self._toggle, name)) for name, title in REPORT_SECTIONS.items()}
        grid, lines = QGridLayout(), -(-len(self.sections) // 2)
        for index, switch in enumerate(self.sections.values()):
            grid.addWidget(switch, index % lines, index // lines)
        hint = label(_HINT, "muted", wrap=True)
        self.setLayout(column(self.field("title", "Title"), self.about, grid, row(self.worst, None), hint, margin=8))

    def present(self, preview: Preview | None) -> None:
        super().present(preview)
        setup, absent = self.setup, preview.absent if preview else {}
        self.worst.present(setup.worst_images)
        for name, switch in self.sections.items():
            switch.setChecked(name not in setup.left_out and name not in absent)
            switch.setEnabled(name not in absent)
            switch.setToolTip(tooltip(absent.get(name, "")))
        if self.about.toPlainText() != setup.about:
            self.about.setPlainText(setup.about)

    def _take_text(self) -> None:
        if self.about.toPlainText() != self.setup.about:
            self.change(about=self.about.toPlainText())

    def _toggle(self, name: str, is_on: bool) -> None:
        others = [other for other in self.setup.left_out if other != name]
        self.change(left_out=tuple(others if is_on else [*others, name]))
