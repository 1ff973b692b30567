"""The manual, and About."""

import platform
import re

import cv2
from PySide6.QtCore import Qt, QUrl, qVersion
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QListWidget, QTextBrowser, QWidget

from edgestudio import __version__
from edgestudio.files.resources import resource
from edgestudio.files.user_folders import user_folder
from edgestudio.gui.dialogs.dialog import Dialog
from edgestudio.gui.theme import icon
from edgestudio.gui.widgets import button, column, label, row


class Manual(Dialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__("Manual", parent)
        self.text = QTextBrowser(openLinks=False)
        self.text.document().setDocumentMargin(16)
        self.text.anchorClicked.connect(self._follow)
        contents = re.findall(r"^\| \[(.+)\]\(docs/(.+)\) \|", resource("README.md").read_text("utf-8"), re.MULTILINE)
        self._pages = [file for _, file in contents]
        self.pages = QListWidget()
        self.pages.addItems([title for title, _ in contents])
        self.pages.setFixedWidth(200)
        self.pages.currentRowChanged.connect(self._show)
        self.pages.setCurrentRow(0)
        self.setLayout(row(self.pages, self.text, margin=8))
        self.resize(1040, 640)

    def _show(self, page: int) -> None:
        self.text.setSource(QUrl.fromLocalFile(resource("docs") / self._pages[page]))

    def _follow(self, link: QUrl) -> None:
        if link.scheme() == "https":
            QDesktopServices.openUrl(link)
            return
        if link.fileName() in self._pages:
            self.pages.setCurrentRow(self._pages.index(link.fileName()))
        block = self.text.document().begin()
        while block.isValid() and link.fragment():
            if block.blockFormat().headingLevel() and re.sub(r"\W+", "-", block.text().lower()) == link.fragment():
                self.text.verticalScrollBar().setValue(round(block.layout().position().y()))
            block = block.next()


class About(Dialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__("About EdgeStudio", parent)
        logo = label()
        logo.setPixmap(icon("application", side=192).pixmap(64))
        details = label(
            "Scores edge detectors exactly, and shows the pixels behind the score.\n\n"
            f"Python {platform.python_version()} · Qt {qVersion()} · OpenCV {cv2.__version__}\n"
            f"Your files: {user_folder('data')}",
            "muted",
        )
        details.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        words = column(label(f"EdgeStudio {__version__}", "title"), details)
        self.setLayout(column(row(logo, words, spacing=16), row(None, button("Close", self.accept)), margin=16))
