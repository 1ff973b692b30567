"""The controls for the values of one step, made from its parameters."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QGridLayout, QWidget

from edgestudio.detectors.canny import MAX_MAGNITUDE, Canny, step_response
from edgestudio.detectors.step import Step
from edgestudio.gui.widgets.basic import label, row, tooltip
from edgestudio.gui.widgets.fields import Choice, Number, OptionalNumber, Slider
from edgestudio.workspace.studio import tuning
from edgestudio.workspace.workspace import Workspace

_NOTCHES = 400
_CHOICE_TITLES = {
    "off": "fixed",
    "median": "by median",
    "otsu": "by Otsu",
    "lab": "Lab colour",
    "rounded": "8-bit blur",
    "float": "exact blur",
}


class Dial:
    """A slider and a typed value. The slider is finer at its low end, where most settings lie."""

    def __init__(
        self, least: float, most: float, increment: float, decimals: int, changed: Callable[[float], object]
    ) -> None:
        def slid(notch: int) -> None:
            changed(round(least + (self._top - least) * (notch / _NOTCHES) ** 2, decimals))

        self._least, self._top = least, most
        self.slider, self.number = Slider(slid, _NOTCHES), Number(changed, (least, most), increment, decimals)
        self.number.setToolTip(f"From {least:g} to {most:g}")

    def show(self, value: float, top: float) -> None:
        self._top = top
        self.slider.present(round(_NOTCHES * (max(value - self._least, 0) / (top - self._least)) ** 0.5))
        self.number.present(value)


class StepValues(QWidget):
    """Shows a step's controls. Canny with fixed thresholds has low and high instead of its ratio and gain."""

    def __init__(self, workspace: Workspace, kind: type[Step]) -> None:
        super().__init__()
        self.dials, self.choices = dict[str, Dial](), dict[str, Choice]()
        self.white = OptionalNumber(
            lambda white: tuning.set_value(workspace, "white", white or "auto"), 65535, "white auto", "white ", 1
        )
        self._titles, grid = {}, QGridLayout(self)
        for key, parameter in kind.parameters().items():
            change = partial(tuning.set_value, workspace, key)
            if parameter.choices:
                titles = {name: _CHOICE_TITLES.get(name, name) for name in parameter.choices}
                self.choices[key] = Choice(change, titles).narrow()
                self.choices[key].setToolTip(tooltip(parameter.help))
            elif key == "high":
                for name in ("low", "high"):
                    self.dials[name.title()] = Dial(0, MAX_MAGNITUDE, 1, 1, partial(_set_threshold, workspace, name))
            elif parameter.limits and key != "white":
                decimals = 0 if parameter.kind is int else 3 if key == "threshold" else 2
                increment = 1 if parameter.kind is int else 0.01 if parameter.limits[1] <= 1 else 0.1
                set_number = partial(_set_number, change, parameter.kind)
                self.dials[key.title()] = Dial(*parameter.limits, increment, decimals, set_number)
                self.dials[key.title()].slider.setToolTip(tooltip(parameter.help))
        self.white.setToolTip("The white level of 16-bit photos: 1023 for 10 bits, 4095 for 12")
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setVerticalSpacing(2)
        for index, (name, dial) in enumerate(self.dials.items()):
            self._titles[name] = label(name, "muted")
            for across, widget in enumerate((self._titles[name], dial.slider, dial.number)):
                grid.addWidget(widget, index, across)
        grid.addLayout(row(*self.choices.values(), spacing=4), len(self.dials), 0, 1, 3)
        grid.addWidget(self.white, len(self.dials) + 1, 0, 1, 3)

    def present(self, step: Step, is_deep: bool) -> None:
        shown = {
            key.title(): (value, _top(step, key)) for key, value in step.values.items() if key.title() in self.dials
        }
        if isinstance(step, Canny) and step.auto == "off":
            top = max(step_response(step.sigma), 1)
            shown = {"Sigma": shown["Sigma"], "Low": (step.low, top), "High": (step.high or 0, top)}
        elif isinstance(step, Canny):
            shown.pop("High", None)
        for name, dial in self.dials.items():
            for widget in (self._titles[name], dial.slider, dial.number):
                widget.setVisible(name in shown)
            if name in shown:
                dial.show(*shown[name])
        for key, choice in self.choices.items():
            choice.choose(step.values[key])
        white = step.values.get("white")
        self.white.setVisible(is_deep and white is not None)
        self.white.present_optional(white if isinstance(white, int) else None)


def _top(step: Step, key: str) -> float:
    """Returns the upper end of a parameter's slider. A larger value can still be typed."""
    parameter = step.parameters()[key]
    most = parameter.limits[1] if parameter.limits else 1
    return min(1.15 * max(parameter.tried), most) if parameter.tried else most


def _set_threshold(workspace: Workspace, name: str, value: float) -> None:
    tuning.set_thresholds(workspace, **{name: value})


def _set_number(change: Callable[[object], object], kind: Callable[[float], object], value: float) -> None:
    change(kind(value))
