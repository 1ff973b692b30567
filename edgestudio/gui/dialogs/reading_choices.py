"""How the truth and the photos are read. A choice shows when the files call for it, or when it is in use."""

from collections.abc import Collection
from dataclasses import replace

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QGridLayout, QLineEdit, QWidget

from edgestudio.core.settings import MAX_LINE_WIDTH
from edgestudio.files.photos import parse_bands
from edgestudio.gui.widgets.basic import label
from edgestudio.gui.widgets.fields import Choice, Number, OptionalNumber
from edgestudio.project.model import DataSpec

_LAYOUTS = {None: "whatever the names suggest", "images": "different images", "annotators": "different annotators"}
_SHAPES = {"outline": "its outline is the edge", "fill": "all inside it is the edge"}
_THICKNESS = {False: "are scored as they are", True: "are thinned to one pixel"}
_VOIDS: dict[int | str | None, str] = {None: "255, if the rest is 0 and 1", "none": "no value", 255: "255"}


class ReadingChoices(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()

        def changed(_: object) -> None:
            self.changed.emit()

        self.label = OptionalNumber(changed, 65535, "anything but the background", "the value ")
        self.level = OptionalNumber(changed, 65535, "however faint", "from strength ", least=1)
        self.void, self.shapes = Choice(changed, _VOIDS), Choice(changed, _SHAPES)
        self.void.setEditable(True)
        self.void.setInsertPolicy(Choice.InsertPolicy.NoInsert)
        self.void.setToolTip("Or type the value")
        self.void.editTextChanged.connect(changed)
        self.line_width = Number(changed, (1, MAX_LINE_WIDTH))
        self.line_width.setSuffix(" px wide")
        self.thin, self.names = Choice(changed, _THICKNESS), Choice(changed, _LAYOUTS)
        self.bands = QLineEdit(placeholderText="such as 4,3,2 for red, green, blue")
        self.bands.textEdited.connect(changed)
        self.regions = Choice(changed, {False: "edges", True: "regions, whose outlines count"})
        self.classes = QLineEdit(placeholderText="none; or all, or such as 1, 2, person")
        self.classes.textEdited.connect(changed)
        self._rows: dict[str, tuple[QWidget, QWidget]] = {
            "gt_label": (label("In the truth, an edge is"), self.label),
            "gt_regions": (label("The truth shows"), self.regions),
            "classes": (label("Classes, each scored apart"), self.classes),
            "gt_level": (label("Ink counts"), self.level),
            "gt_void": (label("Not scored in the truth:"), self.void),
            "gt_shapes": (label("Of a closed shape,"), self.shapes),
            "gt_width": (label("Lines are"), self.line_width),
            "thin_gt": (label("Thick lines"), self.thin),
            "gt_layout": (label("Subfolders and name endings are"), self.names),
            "bands": (label("Bands of the photos"), self.bands),
        }
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        for across in (1, 3):
            self._grid.setColumnStretch(across, 1)
        self._offered: set[str] = set()
        for widgets in self._rows.values():
            for widget in widgets:
                widget.setParent(self)
                widget.hide()

    def show_data(self, data: DataSpec) -> None:
        self.label.present_optional(data.gt_label)
        self.level.present_optional(data.gt_level)
        self.void.setEditText(_VOIDS.get(data.gt_void, str(data.gt_void)))
        self.shapes.choose(data.gt_shapes)
        self.line_width.present(data.gt_width)
        self.thin.choose(data.thin_gt)
        self.regions.choose(data.gt_regions)
        self.classes.setText(data.classes or "")
        self.names.choose(data.gt_layout)
        self.bands.setText(",".join(map(str, data.bands)))
        self.offer([name for name in self._rows if getattr(data, name) != getattr(DataSpec(), name)])

    def offer(self, names: Collection[str]) -> None:
        """A choice that has appeared stays, and where it is."""
        for name, widgets in self._rows.items():
            if name in names and name not in self._offered:
                down, across = divmod(len(self._offered), 2)
                self._offered.add(name)
                for place, widget in enumerate(widgets):
                    self._grid.addWidget(widget, down, 2 * across + place)
                    widget.show()

    def offer_all(self) -> None:
        self.offer(self._rows)

    def applied_to(self, data: DataSpec) -> DataSpec:
        bands, void = self.bands.text().strip(), self.void.currentText().strip()
        named_voids: dict[str, int | str | None] = {text: value for value, text in _VOIDS.items()}
        return replace(
            data,
            gt_label=self.label.optional,
            gt_level=data.gt_level if data.gt_level and data.gt_level % 1 else self.level.optional,
            gt_void=int(void) if void.removeprefix("-").isdecimal() else named_voids.get(void, void or None),
            gt_shapes=self.shapes.value,
            gt_width=int(self.line_width.value()),
            thin_gt=self.thin.value,
            gt_regions=self.regions.value,
            classes=self.classes.text().strip() or None,
            gt_layout=self.names.value,
            bands=parse_bands(bands) if bands else (),
        )
