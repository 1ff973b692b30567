"""The controls of options, made from their declarations."""

from collections.abc import Callable, Collection
from typing import Any, TypeVar

from PySide6.QtWidgets import QCheckBox, QLineEdit

from edgestudio.core.options import Options, option_text, options_of, read_option
from edgestudio.gui.widgets.basic import check_box, tooltip
from edgestudio.gui.widgets.fields import Choice, Number, OptionalNumber

Declaring = TypeVar("Declaring", bound=Options)


class OptionControls:
    """A control for each of the named options of a dataclass, or for all. `changed` gets an option's name."""

    def __init__(self, kind: type[Options], changed: Callable[[str], object], names: Collection[str] = ()) -> None:
        self.options = {name: option for name, option in options_of(kind).items() if name in names or not names}
        self._defaults = {name: getattr(kind, name) for name in self.options}
        self.widgets = {name: self._control(name, changed) for name in self.options}
        for name, widget in self.widgets.items():
            widget.setToolTip(tooltip(self.options[name].help))

    def title(self, name: str) -> str:
        """The text for the label beside a control. It is empty for a check box, which shows its title itself."""
        return "" if self.options[name].read is bool else self.options[name].title

    def present(self, options: Options) -> None:
        for name, widget in self.widgets.items():
            value = getattr(options, name)
            if isinstance(widget, QCheckBox):
                widget.setChecked(value)
            elif isinstance(widget, Choice) and widget.isEditable():
                widget.setEditText(self.options[name].choices.get(value, option_text(value)))
            elif isinstance(widget, Choice):
                widget.choose(value)
            elif isinstance(widget, Number):
                widget.present(widget.minimum() if value is None else value)
            else:
                widget.setText(option_text(value))

    def value(self, name: str) -> Any:
        widget, option = self.widgets[name], self.options[name]
        if isinstance(widget, QCheckBox):
            return widget.isChecked()
        if isinstance(widget, Number):
            return widget.optional if isinstance(widget, OptionalNumber) else option.read(widget.value())
        text = (widget.currentText() if isinstance(widget, Choice) else widget.text()).strip()
        values = {"": self._defaults[name]} | {words: value for value, words in option.choices.items()}
        return values[text] if text in values else read_option(name, option, text)

    def applied_to(self, options: Declaring) -> Declaring:
        return options.with_values({name: self.value(name) for name in self.widgets})

    def _control(self, name: str, report: Callable[[str], object]) -> QCheckBox | Choice | Number | QLineEdit:
        def changed(_: object) -> None:
            report(name)

        option = self.options[name]
        if option.read is bool:
            return check_box(option.title, changed)
        if option.choices:
            choice = Choice(changed, option.choices)
            if not option.is_choice:
                choice.setEditable(True)
                choice.setInsertPolicy(Choice.InsertPolicy.NoInsert)
                choice.editTextChanged.connect(changed)
            return choice
        if option.limits and option.unset:
            return OptionalNumber(changed, int(option.limits[1]), option.unset)
        if option.limits:
            return Number(changed, option.limits, *((1, 0) if option.read is int else (0.1, 3)))
        line = QLineEdit(placeholderText=option.unset)
        line.textEdited.connect(changed)
        return line
