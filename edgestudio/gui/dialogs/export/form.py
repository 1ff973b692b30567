"""What the forms of the export dialog share. A change is an edit of the project, and can be undone."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from edgestudio.core.messages import InputError
from edgestudio.gui.widgets.basic import check_box, column, row
from edgestudio.gui.widgets.fields import Choice, Number
from edgestudio.project.model import Project
from edgestudio.project.setups import LARGEST, SMALLEST, WIDTHS, Look, Setup, setups_of, with_method_changed, with_setup
from edgestudio.workspace.previews.export import Preview
from edgestudio.workspace.workspace import Workspace

_OTHER_WIDTH = 0.0


class Form(QWidget):
    refused = Signal(str)

    def __init__(self, workspace: Workspace, form: str) -> None:
        super().__init__()
        self.workspace, self.form = workspace, form
        self.switches: dict[str, QCheckBox] = {}
        self.fields: dict[str, QLineEdit] = {}

    @property
    def setup(self) -> Any:
        return getattr(setups_of(self.workspace.project), self.form)

    def present(self, preview: Preview | None) -> None:
        """`preview` is the last that arrived for this form, and may be older than the set-up."""
        setup = self.setup
        for name, switch in self.switches.items():
            switch.setChecked(getattr(setup, name))
        for name, field in self.fields.items():
            if not field.hasFocus():
                field.setText(getattr(setup, name))

    def change(self, **changes: object) -> None:
        self._attempt(lambda: replace(self.setup, **changes))

    def change_look(self, key: str, **changes: Any) -> None:
        setup = self.setup
        look = setup.looks.get(key, Look())
        self._attempt(lambda: replace(setup, looks=setup.looks | {key: replace(look, **changes)}))

    def change_method(self, key: str, **changes: Any) -> None:
        """Changes a method's name, colour, citation or mark, in the window and in every export."""
        self._edit_project(lambda: with_method_changed(self.workspace.project, key, **changes))

    def switch(self, name: str, text: str, tip: str = "") -> QCheckBox:
        self.switches[name] = check_box(text, lambda on: self.change(**{name: on}), tip)
        return self.switches[name]

    def field(self, name: str, placeholder: str) -> QLineEdit:
        self.fields[name] = QLineEdit(placeholderText=placeholder)
        self.fields[name].textEdited.connect(lambda text: self.change(**{name: text.strip()}))
        return self.fields[name]

    def _attempt(self, changed: Callable[[], Setup]) -> None:
        self._edit_project(lambda: with_setup(self.workspace.project, self.form, changed()))

    def _edit_project(self, changed: Callable[[], Project]) -> None:
        try:
            project = changed()
        except InputError as error:
            self.refused.emit(str(error))
        else:
            self.refused.emit("")
            self.workspace.edit(project, "Set up an export", merge=True)


class SizeRow(QWidget):
    """The controls for a figure's size in print and its font."""

    def __init__(self, form: Form, shape_at: Callable[[float], float] | None) -> None:
        """`shape_at` gives the height that suits a width, where the height is free."""
        super().__init__()
        self._form, self._shape_at = form, shape_at
        widths = {width: name for name, width in WIDTHS.items()} | {_OTHER_WIDTH: "Own size"}
        fonts = {"sans": "Sans serif", "serif": "Serif, like Times"}
        self.preset = Choice(self._take_preset, widths)
        self.font_choice = Choice(lambda font: form.change(font=font), fonts)
        self.across = Number(lambda width: form.change(width=width), (SMALLEST, LARGEST), 0.25, 3, "Width ")
        self.down = Number(lambda height: form.change(height=height), (SMALLEST, LARGEST), 0.25, 2, "Height ")
        sides = [self.across, self.down] if shape_at else [self.across]
        for side in sides:
            side.setSuffix(" in")
        self.setLayout(column(row(self.preset, self.font_choice), row(*sides)))

    def present(self, setup: Any) -> None:
        self.preset.choose(setup.width if setup.width in WIDTHS.values() else _OTHER_WIDTH)
        self.font_choice.choose(setup.font)
        self.across.present(setup.width)
        if self._shape_at:
            self.down.present(setup.height)

    def _take_preset(self, width: float) -> None:
        if width != _OTHER_WIDTH:
            self._form.change(width=width, **({"height": self._shape_at(width)} if self._shape_at else {}))
