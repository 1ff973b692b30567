"""Shows the code that runs the detector on screen, and writes it or the detector's file."""

from PySide6.QtGui import QFont, QFontDatabase, QGuiApplication
from PySide6.QtWidgets import QPlainTextEdit, QTabBar, QWidget

from edgestudio.files.writing import file_name
from edgestudio.gui.dialogs import choosers
from edgestudio.gui.dialogs.dialog import Dialog
from edgestudio.gui.dialogs.export.outcome import Outcome
from edgestudio.gui.widgets.basic import button, column, label, row
from edgestudio.workspace.commands import shipping
from edgestudio.workspace.notice import Notice
from edgestudio.workspace.workspace import Workspace

_SUFFIXES = {shipping.PYTHON: ".py", shipping.CPP: ".cpp"}
_USE = "The code defines a function for your own program to call."


def export_detector(workspace: Workspace, parent: QWidget) -> None:
    ExportDetector(workspace, shipping.shipment_of(workspace), parent).open()


class ExportDetector(Dialog):
    def __init__(self, workspace: Workspace, shipment: shipping.Shipment, parent: QWidget) -> None:
        super().__init__("Export detector", parent)
        self._workspace, self._shipment = workspace, shipment
        self.languages, self.text = QTabBar(expanding=False), QPlainTextEdit(readOnly=True)
        for language in shipment.listings:
            self.languages.addTab(language)
        self.languages.currentChanged.connect(self._present)
        self.copy = button("Copy code", self._copy)
        self.outcome, self.go = Outcome(workspace, self), button("Export…", self._export, role="primary")
        self.go.setDefault(True)
        closing = row(self.copy, None, button("Close", self.accept), self.go)
        about = label(f"{shipment.about}. {_USE if shipment.listings[shipping.PYTHON].is_code else ''}", wrap=True)
        self.setLayout(column(about, self.languages, self.text, self.outcome, closing, margin=12))
        self.resize(860, 480)
        self._present()

    @property
    def _language(self) -> str:
        return self.languages.tabText(self.languages.currentIndex())

    def _present(self) -> None:
        listing, wraps = self._shipment.listings[self._language], QPlainTextEdit.LineWrapMode
        self.text.setPlainText(listing.text)
        self.text.setLineWrapMode(wraps.NoWrap if listing.is_code else wraps.WidgetWidth)
        fixed = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
        fixed.setStyleHint(QFont.StyleHint.Monospace)
        self.text.setFont(fixed if listing.is_code else self.font())
        self.copy.setEnabled(listing.is_code)
        self.go.setEnabled(listing.is_code or self._shipment.model is not None)

    def _copy(self) -> None:
        QGuiApplication.clipboard().setText(self.text.toPlainText())
        self.outcome.present(Notice(f"The {self._language} code is on the clipboard.", is_problem=False))

    def _export(self) -> None:
        shipment, language, model = self._shipment, self._language, self._shipment.model
        suffix = model.suffix if model else _SUFFIXES[language]
        path = choosers.new_file(self, "Export the detector", file_name(shipment.name), (suffix,))
        if path and model:
            shipping.export_model(self._workspace, shipment, path)
        elif path:
            shipping.export_code(self._workspace, shipment, language, path)
