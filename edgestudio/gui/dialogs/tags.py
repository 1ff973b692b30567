"""Tags the selected images, or the one on screen."""

from natsort import natsorted
from PySide6.QtWidgets import QComboBox, QFormLayout, QWidget

from edgestudio.core.messages import count_text
from edgestudio.evaluation.edges.slices import MOST_VALUES, tag_columns
from edgestudio.gui.dialogs.dialog import Dialog
from edgestudio.gui.widgets.basic import column, label
from edgestudio.workspace.commands.verdicts import tag_images
from edgestudio.workspace.workspace import Workspace


class TagDialog(Dialog):
    def __init__(self, workspace: Workspace, parent: QWidget) -> None:
        view, rows = workspace.view, workspace.rows
        listed = set(map(rows.image, range(len(rows.order))))
        images = [image for image in view.selected if image in listed] or [view.image or ""]
        super().__init__(f"Tag {count_text(len(images), 'image') if len(images) > 1 else images[0]}", parent)
        self._known = tag_columns(workspace.dataset, workspace.work)
        self._image = images[0]
        self.column, self.value = QComboBox(editable=True), QComboBox(editable=True)
        self.column.currentTextChanged.connect(self._offer_values)
        self.column.addItems(list(self._known) or ["tag"])
        self.accepted.connect(
            lambda: tag_images(workspace, images, self.column.currentText(), self.value.currentText())
        )
        form = QFormLayout()
        form.addRow("Attribute", self.column)
        form.addRow("Value", self.value)
        hint = label("Each value becomes a slice. An empty value takes the tag away.", "muted")
        self.setLayout(column(form, hint, self.closing_row("Apply"), margin=12))
        self.value.setFocus()

    def _offer_values(self, name: str) -> None:
        values = self._known.get(name, {})
        self.value.clear()
        self.value.addItems(natsorted(set(values.values()) - {""})[:MOST_VALUES])
        self.value.setCurrentText(values.get(self._image, ""))
