"""Controls that hold a value. Each reports what the user does, and is silent when the program sets it."""

from collections.abc import Callable, Mapping
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QDoubleSpinBox, QSizePolicy, QSlider

from edgestudio.core.metrics.bootstrap import HEADLINE


class Choice(QComboBox):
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
    """A value out of range becomes the nearest one in it."""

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


class Decimal(Number):
    """A size that is typed, with as many decimals as it needs."""

    def __init__(self, entered: Callable[[Any], object], most: float) -> None:
        super().__init__(entered, (0, most), 0, 9)
        self.setButtonSymbols(QDoubleSpinBox.ButtonSymbols.NoButtons)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setMinimumWidth(self.fontMetrics().horizontalAdvance("000.00 mm") + 10)

    def textFromValue(self, value: float) -> str:
        return super().textFromValue(value).rstrip("0").removesuffix(self.locale().decimalPoint())

    def present_with_unit(self, value: float, unit: str) -> None:
        if self.suffix().strip() != unit:
            self.setSuffix(unit and f" {unit}")
        self.present(value)


class OptionalNumber(Number):
    """A field for a whole number, in which the value just below the least stands for None."""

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


def score_choice(chosen: Callable[[str], object]) -> Choice:
    """Offers ODS, OIS and AP."""
    return Choice(chosen, {key: key.upper() for key in HEADLINE})
