"""One dialog for all that goes into a paper, with a preview that follows each change."""

from pathlib import Path

from PySide6.QtCore import QPointF, QSize, Qt, QTimer
from PySide6.QtWidgets import QStackedWidget, QTabWidget, QTextBrowser, QWidget

from edgestudio.core.messages import count_text
from edgestudio.core.options import absolute
from edgestudio.core.side_by_side import along_tolerance
from edgestudio.gui.dialogs import choosers
from edgestudio.gui.dialogs.dialog import Dialog
from edgestudio.gui.dialogs.export.form import Form
from edgestudio.gui.dialogs.export.outcome import Outcome
from edgestudio.gui.dialogs.export.plot_form import PlotForm
from edgestudio.gui.dialogs.export.preview_pages import PreviewPages
from edgestudio.gui.dialogs.export.preview_picture import PreviewPicture
from edgestudio.gui.dialogs.export.report_form import ReportForm
from edgestudio.gui.dialogs.export.strip_form import StripForm
from edgestudio.gui.dialogs.export.table_form import TableForm
from edgestudio.gui.widgets.basic import Line, button, column, label, row
from edgestudio.gui.widgets.fields import Choice
from edgestudio.report.export import Target
from edgestudio.report.kinds import FORMS, kind_of
from edgestudio.workspace.commands import exports
from edgestudio.workspace.previews.export import ExportPreview, Preview
from edgestudio.workspace.workspace import Workspace

_FORMS: dict[str, tuple[str, type[Form]]] = {
    "figure": ("PR figure", PlotForm),
    "strip": ("Images", StripForm),
    "table": ("Table", TableForm),
    "series": ("Training", PlotForm),
    "tolerance": ("Tolerance", PlotForm),
    "slices": ("Slices", PlotForm),
    "report": ("Report", ReportForm),
}
_SUFFIXES = {"table": FORMS["table"].suffixes, "report": (".html", ".pdf")}  # figures offer PDF first, for LaTeX


class ExportDialog(Dialog):
    """The export dialog is not modal, so that images can be picked in the window while it is open."""

    def __init__(self, workspace: Workspace, parent: QWidget, form: str) -> None:
        super().__init__("Export", parent)
        self._workspace, self._refusal = workspace, ""
        self.previews = ExportPreview(workspace, self)
        self.forms = {name: kind(workspace, name) for name, (_, kind) in _FORMS.items() if _applies(workspace, name)}
        self.tabs = QTabWidget(usesScrollButtons=False)
        for name, tab in self.forms.items():
            self.tabs.addTab(tab, _FORMS[name][0])
            tab.refused.connect(self._show_refusal)
        self.tabs.setFixedWidth(440)
        self.tabs.setCurrentWidget(self.forms.get(form, next(iter(self.forms.values()))))
        self.picture, self.page = PreviewPicture(), QTextBrowser(openLinks=False)
        self.page.setStyleSheet("QTextBrowser { background: white; color: black; }")
        self._shown = QStackedWidget()
        self._shown.addWidget(self.picture)
        self._shown.addWidget(self.page)
        self.pages, self.waiting = PreviewPages(), label("The preview is being made…", "muted")
        self.waiting.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._shown.addWidget(self.pages)
        self._shown.addWidget(self.waiting)
        self.problem, self.measures = Line("warning"), label(role="muted")
        self.go = button("Export…", self._export, role="primary")
        self.suffix = Choice(lambda _: None)
        self.suffix.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToContents)
        foot = row(self.problem, self.measures, self.suffix, button("Close", self.accept), self.go)
        self.outcome = Outcome(workspace, self)
        layout = column(row(self.tabs, self._shown, spacing=10), self.outcome, foot, margin=10)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self.resize(QSize(1120, 660).boundedTo(parent.window().size()))
        self.tabs.currentChanged.connect(lambda: self._show_refusal(""))
        self.picture.resized.connect(self._refresh)
        self.picture.dragged.connect(self._place_inset)
        self.picture.inset_moved.connect(lambda centre: self.form.change(inset_at=(centre.x(), 1 - centre.y())))
        self.previews.arrived.connect(self._present)
        workspace.changed.connect(self._refresh)
        workspace.document.replaced.connect(self.reject)
        self._refresh()

    @property
    def form(self) -> Form:
        return list(self.forms.values())[self.tabs.currentIndex()]

    @property
    def preview(self) -> Preview | None:
        preview = self.previews.preview
        return preview if preview and preview.form == self.form.form else None

    @property
    def _suffixes(self) -> tuple[str, ...]:
        return _SUFFIXES.get(self.form.form, (".pdf", ".svg", ".png"))

    def _show_refusal(self, text: str) -> None:
        self._refusal = text
        QTimer.singleShot(0, self, self._refresh)

    def _refresh(self) -> None:
        room = self._shown.size() * self.devicePixelRatioF()
        self.previews.follow(self.form.form, (room.width(), room.height()))
        self._present()

    def _present(self) -> None:
        preview = self.preview
        self.form.present(preview)
        self.suffix.offer({suffix: suffix[1:].upper() for suffix in self._suffixes}, self.suffix.value)
        self.problem.setText(self._refusal or (preview.problem if preview else ""))
        self.go.setEnabled(preview is None or not preview.problem)
        pixels, inset = (preview.pixels, preview.inset) if preview else (None, None)
        self.picture.present(pixels, bool(preview and preview.strip), inset)
        width, height = preview.inches if preview else (0, 0)
        size = f"{width:g} × {height:.2f} in, {width * 2.54:.1f} × {height * 2.54:.1f} cm"
        self.measures.setText(size if width else "")
        if preview and preview.pdf:
            self.pages.present(preview.pdf)
            self.measures.setText(count_text(self.pages.page_count, "page"))
            self._shown.setCurrentWidget(self.pages)
        elif preview is None or (self.form.form == "report" and not preview.problem):
            self._shown.setCurrentWidget(self.waiting)
        else:
            self._shown.setCurrentWidget(self.page if preview.html else self.picture)
        if preview and preview.html != self.page.property("source_html"):
            self.page.setProperty("source_html", preview.html)
            scrolled = self.page.verticalScrollBar().value()
            self.page.setHtml(preview.html)
            self.page.verticalScrollBar().setValue(scrolled)

    def _place_inset(self, start: QPointF, end: QPointF) -> None:
        preview, form = self.preview, self.form
        if preview and preview.strip and isinstance(form, StripForm):
            width, height = preview.inches
            found = preview.strip.box_between(*((point.x() * width, point.y() * height) for point in (start, end)))
            if found and min(found[1][2:]) > 3:
                form.set_inset(*found)

    def _export(self) -> None:
        form, suffixes = self.form.form, tuple(dict.fromkeys((self.suffix.value, *self._suffixes)))
        if path := choosers.new_file(self, "Export", form, suffixes):
            exports.export_results(self._workspace, Target(form, Path(absolute(path))))


def show_export_dialog(workspace: Workspace, parent: QWidget, form: str) -> None:
    for old in parent.window().findChildren(ExportDialog):
        old.reject()
    ExportDialog(workspace, parent, form).show()


def _applies(workspace: Workspace, form: str) -> bool:
    if form not in kind_of(workspace.project).forms:
        return False
    if form == "tolerance":
        return bool(along_tolerance(workspace.project.protocols, workspace.project.protocol))
    if form == "series":
        return workspace.project.has_series
    return form in ("figure", "table") or bool(workspace.project.runs)
