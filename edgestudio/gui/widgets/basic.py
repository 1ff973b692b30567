"""Small widgets and layouts that panels and dialogs share. All text in them is plain, whatever a name holds."""

import html
from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeySequence, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QCheckBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QMenu,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QVBoxLayout,
    QWidget,
    QWidgetAction,
)

from edgestudio.core.messages import Remedy
from edgestudio.gui.widgets.painting import write
from edgestudio.workspace.wording import buttons_of

Part = QWidget | QLayout | None  # None is stretch


def label(text: str = "", role: str = "", wrap: bool = False) -> QLabel:
    made = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    made.setProperty("role", role)
    if wrap:
        made.setMinimumWidth(40)
    return made


def tooltip(text: str) -> str:
    return f"<qt>{html.escape(text).replace(chr(10), '<br>')}</qt>" if text else ""


def caption(text: str) -> str:
    """Escapes text for a button or a menu, where `&` would mark a shortcut."""
    return text.replace("&", "&&")


def key_text(key: str) -> str:
    """A shortcut as this system writes it. On a Mac, Ctrl+T is ⌘T."""
    return QKeySequence(key).toString(QKeySequence.SequenceFormat.NativeText)


def breakable(text: str) -> str:
    """Lets a long path wrap."""
    return text.replace("/", "/\u200b").replace("\\", "\\\u200b")


def button(text: str, pressed: Callable[[], object], tip: str = "", role: str = "") -> QPushButton:
    made = QPushButton(caption(text))
    made.setToolTip(tooltip(tip))
    made.setProperty("role", role)
    made.setAutoDefault(False)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    made.clicked.connect(lambda: pressed())
    return made


def menu_button(text: str, fill: Callable[[QMenu], object], tip: str = "") -> QPushButton:
    """Makes a button whose menu is filled anew each time that it opens."""
    made = button(text, lambda: None, tip, "small")
    menu = QMenu(made)
    menu.aboutToShow.connect(menu.clear)
    menu.aboutToShow.connect(lambda: fill(menu))
    made.setMenu(menu)
    return made


def add_switch(menu: QMenu, text: str, is_on: bool, toggle: Callable[[], object]) -> None:
    action = menu.addAction(caption(text), toggle)
    action.setCheckable(True)
    action.setChecked(is_on)


def popup_button(text: str, content: QWidget) -> QPushButton:
    made = button(text, lambda: None, role="small")
    menu = QMenu(made)
    action = QWidgetAction(menu)
    action.setDefaultWidget(content)
    menu.addAction(action)
    made.setMenu(menu)
    return made


def check_box(text: str, toggled: Callable[[bool], object], tip: str = "") -> QCheckBox:
    made = QCheckBox(caption(text))
    made.setToolTip(tooltip(tip))
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    made.clicked.connect(lambda: toggled(made.isChecked()))
    return made


def row(*parts: Part, margin: int = 0, spacing: int = 6) -> QBoxLayout:
    return _filled(QHBoxLayout(), parts, margin, spacing)


def column(*parts: Part, margin: int = 0, spacing: int = 6) -> QBoxLayout:
    return _filled(QVBoxLayout(), parts, margin, spacing)


def holder(layout: QLayout, role: str = "") -> QFrame:
    frame = QFrame()
    frame.setProperty("role", role)
    frame.setLayout(layout)
    return frame


def note_card(text: str, remedies: Sequence[Remedy], apply: Callable[[Remedy], object], abreast: int = 2) -> QFrame:
    buttons = [button(remedy.label, partial(apply, remedy)) for remedy in buttons_of(remedies)]
    rows = [row(*buttons[start : start + abreast], None) for start in range(0, len(buttons), abreast)]
    return holder(column(label(breakable(text), wrap=True), *rows, margin=6, spacing=4), "note")


def scrolling(widget: QWidget) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setWidget(widget)
    return area


def empty(layout: QLayout) -> None:
    while item := layout.takeAt(0):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()


class Line(QLabel):
    """One line that shortens its text to fit, and then shows all of it as its tooltip."""

    def __init__(self, role: str = "", cut: Qt.TextElideMode = Qt.TextElideMode.ElideMiddle) -> None:
        super().__init__()
        self._cut = cut
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setProperty("role", role)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            write(painter, self.rect(), self.text(), self._cut)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ToolTip:
            self.setToolTip(tooltip(self.text()) if self.sizeHint().width() > self.width() else "")
        return super().event(event)


def _filled(layout: QBoxLayout, parts: tuple[Part, ...], margin: int, spacing: int) -> QBoxLayout:
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(spacing)
    for part in parts:
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, QLayout):
            layout.addLayout(part)
        else:
            layout.addWidget(part, int(isinstance(part, Line)))
    return layout
