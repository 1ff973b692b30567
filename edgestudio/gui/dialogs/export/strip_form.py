"""Sets up the qualitative figure."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QMenu

from edgestudio.core.metrics.regions import Box
from edgestudio.gui.dialogs.export.entry_list import EntryList, ListLine, swapped
from edgestudio.gui.dialogs.export.form import Form, SizeRow
from edgestudio.gui.widgets.basic import button, caption, column, label, menu_button
from edgestudio.project.setups import Shows, StripColumn, StripRow, StripSetup
from edgestudio.report.tables.table import box_text
from edgestudio.workspace.previews.export import Preview
from edgestudio.workspace.workspace import Workspace

INSET_CONTEXT = 48  # the least side of an inset that is taken from a verdict


class StripForm(Form):
    def __init__(self, workspace: Workspace, form: str) -> None:
        super().__init__(workspace, form)
        self.size_row = SizeRow(self, None)
        self.add_images = menu_button("Add", self._offer_images)
        self.rows = EntryList(
            self.add_images,
            button("Remove", partial(self._remove, "rows"), role="small"),
            button("No inset", lambda: self.set_inset(self.rows.current, None), role="small"),
            fixed=(0, 1),
        )
        self.add_column = menu_button("Add", self._offer_columns)
        remove_column = button("Remove", partial(self._remove, "columns"), role="small")
        self.columns = EntryList(self.add_column, remove_column, fixed=(1,))
        self.rows.moved.connect(lambda *indices: self.change(rows=swapped(self._whole.rows, *indices)))
        self.columns.moved.connect(lambda *indices: self.change(columns=swapped(self._whole.columns, *indices)))
        self.columns.edited.connect(self._rename)
        hint = label("Drag over a picture to place its row's inset.", "muted")
        scores = self.switch("scores", "Each image's F")
        self.setLayout(column(self.size_row, self.rows, hint, self.columns, scores, margin=8))

    def present(self, preview: Preview | None) -> None:
        from edgestudio.report.figures.strip import SHOWS, column_name

        super().present(preview)
        setup, evaluation = self._whole, self.workspace.shown.whole
        self.size_row.present(setup)
        images = [ListLine((row.image, box_text(row.inset) if row.inset else "")) for row in setup.rows]
        self.rows.present(["Image", "Inset"], images)
        columns = setup.columns
        names = [ListLine((column_name(shown, columns, evaluation), SHOWS[shown.shows])) for shown in columns]
        self.columns.present(["Column", "Shows"], names)

    def set_inset(self, index: int | None, box: Box | None) -> None:
        rows = self._whole.rows
        self.change(rows=tuple(replace(row, inset=box) if i == index else row for i, row in enumerate(rows)))

    @property
    def _whole(self) -> StripSetup:
        from edgestudio.report.figures.strip import completed

        evaluation = self.workspace.shown.whole
        return completed(self.setup, evaluation) if evaluation.ranked else self.setup

    def _remove(self, part: str) -> None:
        index = getattr(self, part).current
        self.change(**{part: tuple(entry for i, entry in enumerate(getattr(self._whole, part)) if i != index)})

    def _rename(self, index: int, _: int, name: str) -> None:
        columns = enumerate(self._whole.columns)
        self.change(columns=tuple(replace(old, name=name or None) if i == index else old for i, old in columns))

    def _offer_images(self, menu: QMenu) -> None:
        workspace, view = self.workspace, self.workspace.view
        scored = set(workspace.shown.whole.ranked[0].images if workspace.shown.whole.ranked else ())
        judged = [
            StripRow(image, verdict.region and _around(verdict.region))
            for image, work in sorted(workspace.work.by_image.items())
            for verdict in work.verdicts
        ]
        offers = {
            "The image on screen": [StripRow(view.image or "", _around(view.region.box) if view.region else None)],
            "The images selected in the table": list(map(StripRow, view.selected)),
            "The regions with a verdict": [row for row in judged if row.inset],
            "The images with a verdict": [row for row in judged if not row.inset],
        }
        for text, rows in offers.items():
            rows = [row for row in rows if row.image in scored]
            add = partial(self.change, rows=tuple(dict.fromkeys((*self.setup.rows, *rows))))
            menu.addAction(text, add).setEnabled(bool(rows))

    def _offer_columns(self, menu: QMenu) -> None:
        from edgestudio.report.figures.strip import SHOWS

        def add(shows: Shows, run: str | None = None) -> None:
            self.change(columns=(*self._whole.columns, StripColumn(shows, run)))

        of_image, of_run = list(SHOWS)[:2], list(SHOWS)[2:]
        for shows in of_image:
            menu.addAction(SHOWS[shows], partial(add, shows))
        for result in self.workspace.shown.whole.ranked:
            submenu = menu.addMenu(caption(self.workspace.shown.whole.run_title(result)))
            for shows in of_run:
                submenu.addAction(SHOWS[shows], partial(add, shows, result.run.variant_id))


def _around(box: Box) -> Box:
    left, top, width, height = box
    across, down = max(width + 8, height * 2 // 3, INSET_CONTEXT), max(height + 8, width * 2 // 3, INSET_CONTEXT)
    return max(left - (across - width) // 2, 0), max(top - (down - height) // 2, 0), across, down
