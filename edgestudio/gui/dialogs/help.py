"""The Help menu's dialogs: the keys, the manual and About."""

import html
import platform
import re
from collections.abc import Sequence

import cv2
from PySide6.QtCore import Qt, QUrl, qVersion
from PySide6.QtGui import QDesktopServices, QPixmap, QTextDocument
from PySide6.QtWidgets import QListWidget, QTextBrowser, QWidget

from edgestudio import __version__
from edgestudio.files.folders import resource, user_folder
from edgestudio.gui.dialogs.dialog import Dialog
from edgestudio.gui.theme import icon
from edgestudio.gui.widgets.basic import button, column, label, row

_PICTURE_WIDTH = 740
_MOUSE = (
    ("Wheel", "Zoom at the cursor"),
    ("Right drag, Space drag", "Pan, in a stroke too"),
    ("Click", "Select a region of error"),
    ("Enter, double click", "End a polyline or scissors"),
    ("Backspace", "Take back a corner"),
    ("Shift", "No snap; clear ignored pixels"),
)


class HelpSheet(Dialog):
    def __init__(self, sections: dict[str, Sequence[tuple[str, str]]], parent: QWidget) -> None:
        super().__init__("Keys", parent)
        columns, lengths = ["", "", ""], [0, 0, 0]
        for title, keys in sorted((sections | {"On the canvas": _MOUSE}).items(), key=lambda item: -len(item[1])):
            shortest = lengths.index(min(lengths))
            lengths[shortest] += len(keys) + 2
            lines = "".join(
                f"<tr><td><b>{html.escape(key)}</b>&nbsp;&nbsp;</td><td>{html.escape(text)}</td></tr>"
                for key, text in keys
            )
            columns[shortest] += f"<h3>{title}</h3><table>{lines}</table>"
        self.text = QTextBrowser()
        cells = "".join(f"<td width='33%'>{content}</td>" for content in columns)
        self.text.setHtml(f"<table width='100%' cellpadding='6'><tr>{cells}</tr></table>")
        closing = row(label(f"EdgeStudio {__version__}", "muted"), None, button("Close", self.accept))
        self.setLayout(column(self.text, closing, margin=10))
        self.resize(1140, 660)


class _Page(QTextBrowser):
    def loadResource(self, kind: int, name: QUrl | str) -> object:
        """The pictures show a whole window, and Qt would not shrink them to fit the page."""
        if kind != QTextDocument.ResourceType.ImageResource.value:
            return super().loadResource(kind, name)
        picture, ratio = QPixmap(resource("docs") / "pictures" / QUrl(name).fileName()), self.devicePixelRatioF()
        picture = picture.scaledToWidth(round(_PICTURE_WIDTH * ratio), Qt.TransformationMode.SmoothTransformation)
        picture.setDevicePixelRatio(ratio)
        return picture


class Manual(Dialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__("Manual", parent)
        self.text = _Page(openLinks=False)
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
        buttons = row(None, button("Close", self.accept))
        if (notices := resource("NOTICES.txt")).exists():  # only the frozen application brings other software along
            buttons.insertWidget(0, button("Licences", lambda: QDesktopServices.openUrl(QUrl.fromLocalFile(notices))))
        self.setLayout(column(row(logo, words, spacing=16), buttons, margin=16))
