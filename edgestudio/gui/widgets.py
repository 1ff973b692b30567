"""Small widgets and layouts that panels and dialogs share. All text in them is plain, whatever a name holds."""

import html
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QBuffer, QEvent, QRect, QSize, Qt
from PySide6.QtGui import QImage, QPainter, QPaintEvent, QPixmap
from PySide6.QtWidgets import (
    QAbstractItemView,
    QBoxLayout,
    QCheckBox,
    QComboBox,
    QDoubleSpinBox,
    QFrame,
    QHBoxLayout,
    QHeaderView,
    QLabel,
    QLayout,
    QMenu,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QSlider,
    QTableWidget,
    QTableWidgetItem,
    QVBoxLayout,
    QWidget,
    QWidgetAction,
)

from edgestudio.core.messages import Remedy
from edgestudio.gui.wording import without_options
from edgestudio.report.tables import Table

LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
Part = QWidget | QLayout | None  # None is stretch


def label(text: str = "", role: str = "", wrap: bool = False) -> QLabel:
    made = QLabel(text)
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setProperty("role", role)
    made.setWordWrap(wrap)
    if wrap:
        made.setMinimumWidth(40)
    return made


def tooltip(text: str) -> str:
    return f"<qt>{html.escape(text).replace(chr(10), '<br>')}</qt>" if text else ""


def caption(text: str) -> str:
    """For a button or a menu, where `&` marks a shortcut."""
    return text.replace("&", "&&")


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
    """Its menu is filled each time that it opens."""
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
    buttons = [button(remedy.label, partial(apply, remedy)) for remedy in remedies]
    rows = [row(*buttons[start : start + abreast], None) for start in range(0, len(buttons), abreast)]
    return holder(column(label(breakable(without_options(text)), wrap=True), *rows, margin=6, spacing=4), "note")


def scrolling(widget: QWidget) -> QScrollArea:
    area = QScrollArea()
    area.setWidgetResizable(True)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setWidget(widget)
    return area


def empty(layout: QLayout) -> None:
    while item := layout.takeAt(0):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()


def to_qimage(pixels: np.ndarray) -> QImage:
    """Grey, BGR or RGBA. The image shares the array's memory."""
    formats = {1: QImage.Format.Format_Grayscale8, 3: QImage.Format.Format_BGR888, 4: QImage.Format.Format_RGBA8888}
    pixels = np.ascontiguousarray(np.atleast_3d(pixels))
    return QImage(pixels.data, pixels.shape[1], pixels.shape[0], pixels.strides[0], formats[pixels.shape[2]])


def draw_fitted(painter: QPainter, pixels: np.ndarray, area: QRect) -> None:
    """Centred and as large as fits. Pixels stay square where they are much enlarged."""
    picture = to_qimage(pixels)
    size = picture.size().scaled(area.size(), Qt.AspectRatioMode.KeepAspectRatio).expandedTo(QSize(1, 1))
    target = QRect(area.topLeft(), size)
    target.moveCenter(area.center())
    real = size * painter.device().devicePixelRatioF()
    shrinks = real.width() < 2 * picture.width()
    mode = Qt.TransformationMode.SmoothTransformation if shrinks else Qt.TransformationMode.FastTransformation
    painter.drawImage(target, picture.scaled(real, Qt.AspectRatioMode.IgnoreAspectRatio, mode))


def png_of(pixmap: QPixmap) -> bytes:
    buffer = QBuffer()
    pixmap.save(buffer, "PNG")
    return bytes(buffer.data().data())


def write(painter: QPainter, area: QRect, text: str) -> None:
    painter.drawText(area, LEFT, painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideMiddle, area.width()))


class Line(QLabel):
    """One line that shortens its text to fit, and then shows all of it as its tooltip."""

    def __init__(self, role: str = "") -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setProperty("role", role)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            write(painter, self.rect(), self.text())

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ToolTip:
            self.setToolTip(tooltip(self.text()) if self.sizeHint().width() > self.width() else "")
        return super().event(event)


class Choice(QComboBox):
    """Reports only what the user chooses."""

    def __init__(self, chosen: Callable[[Any], object], options: Mapping[Any, str] | None = None) -> None:
        super().__init__()
        self._options: dict[Any, str] = {}
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.activated.connect(lambda: chosen(self.value))
        self.offer(options or {}, None)

    @property
    def value(self) -> Any:
        return list(self._options)[self.currentIndex()] if self._options else None

    def offer(self, options: Mapping[Any, str], current: Any) -> None:
        if list(options.items()) != list(self._options.items()):
            self._options = dict(options)
            self.clear()
            self.addItems(list(options.values()))
        self.choose(current)

    def choose(self, value: Any) -> None:
        if value in self._options:
            self.setCurrentIndex(list(self._options).index(value))

    def narrow(self) -> "Choice":
        """Takes the width that it is given, however long its entries are."""
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(6)
        return self


class Number(QDoubleSpinBox):
    """Reports only what the user enters. A value out of range becomes the nearest one in it."""

    def __init__(
        self,
        entered: Callable[[Any], object],
        limits: tuple[float, float],
        step: float = 1,
        decimals: int = 0,
        prefix: str = "",
    ) -> None:
        super().__init__(prefix=prefix, decimals=decimals, singleStep=step)
        self._shown: float | None = None
        self.setRange(*limits)
        self.setKeyboardTracking(False)
        self.setCorrectionMode(QDoubleSpinBox.CorrectionMode.CorrectToNearestValue)
        self.valueChanged.connect(lambda value: entered(value if decimals else int(value)))

    def present(self, value: float) -> None:
        """Leaves alone what is being typed, unless the value has changed meanwhile."""
        if value != self._shown or not self.hasFocus():
            self._shown = value
            self.blockSignals(True)
            self.setValue(value)
            self.blockSignals(False)


class OptionalNumber(Number):
    """A whole number or, one step below the least, none."""

    def __init__(
        self, entered: Callable[[Any], object], most: int, unset: str, prefix: str = "", least: int = 0
    ) -> None:
        super().__init__(entered, (least - 1, most), prefix=prefix)
        self.setSpecialValueText(unset)
        self.present_optional(None)

    @property
    def optional(self) -> int | None:
        return None if self.value() == self.minimum() else int(self.value())

    def present_optional(self, value: float | None) -> None:
        self.present(self.minimum() if value is None else value)


class Slider(QSlider):
    """Reports only what the user does."""

    def __init__(self, moved: Callable[[int], object], most: int) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setMaximum(most)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.valueChanged.connect(moved)

    def present(self, value: int, most: int | None = None) -> None:
        if not self.isSliderDown():
            self.blockSignals(True)
            self.setMaximum(self.maximum() if most is None else most)
            self.setValue(value)
            self.blockSignals(False)


class TableView(QTableWidget):
    """With `whole`, it is as tall as its rows and never scrolls."""

    def __init__(self, whole: bool = False) -> None:
        super().__init__()
        self._whole = whole
        self.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 8)
        self.horizontalHeader().setHighlightSections(False)
        if whole:
            self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
            self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def fill(self, table: Table) -> None:
        self.setRowCount(len(table.rows))
        self.setColumnCount(len(table.header))
        for position, line in enumerate([table.header, *table.rows], -1):
            for place, text in enumerate(line):
                item = QTableWidgetItem(text)
                item.setTextAlignment(LEFT if place in table.text_columns else RIGHT)
                if position < 0:
                    self.setHorizontalHeaderItem(place, item)
                else:
                    self.setItem(position, place, item)
        self.resizeColumnsToContents()
        for place in table.text_columns:
            self.horizontalHeader().setSectionResizeMode(place, QHeaderView.ResizeMode.Stretch)
        self.updateGeometry()

    def sizeHint(self) -> QSize:
        if not self._whole:
            return super().sizeHint()
        return QSize(100, self.horizontalHeader().sizeHint().height() + self.verticalHeader().length())

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint() if self._whole else super().minimumSizeHint()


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
