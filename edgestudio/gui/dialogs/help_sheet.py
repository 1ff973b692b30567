"""The keys, from the table of actions."""

import html
from collections.abc import Sequence

from PySide6.QtWidgets import QTextBrowser, QWidget

from edgestudio import __version__
from edgestudio.gui.dialogs.dialog import Dialog
from edgestudio.gui.widgets import button, column, label, row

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
        columns = ["", "", ""]
        lengths = [0, 0, 0]
        for title, keys in sorted((sections | {"On the canvas": _MOUSE}).items(), key=lambda item: -len(item[1])):
            shortest = lengths.index(min(lengths))
            lengths[shortest] += len(keys) + 2
            lines = "".join(
                f"<tr><td><b>{html.escape(key)}</b>&nbsp;&nbsp;</td><td>{html.escape(text)}</td></tr>"
                for key, text in keys
            )
            columns[shortest] += f"<h3>{title}</h3><table>{lines}</table>"
        self.text = QTextBrowser()
        cells = "".join(f"<td width='33%'>{one}</td>" for one in columns)
        self.text.setHtml(f"<table width='100%' cellpadding='6'><tr>{cells}</tr></table>")
        closing = row(label(f"EdgeStudio {__version__}", "muted"), None, button("Close", self.accept))
        self.setLayout(column(self.text, closing, margin=10))
        self.resize(1140, 660)
