"""The notes on the run on screen, each with its remedies as buttons."""

from functools import partial

from PySide6.QtGui import QResizeEvent

from edgestudio.core.messages import Remedy
from edgestudio.evaluation.notes import SORT_OUT_WORK
from edgestudio.gui.dialogs.unmatched_work import UnmatchedWork
from edgestudio.gui.panel import Panel
from edgestudio.gui.widgets import column, empty, holder, note_card, scrolling
from edgestudio.workspace.commands.settings import apply_remedy
from edgestudio.workspace.workspace import Workspace

TALLEST = 168


class Notes(Panel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._cards = column(margin=6, spacing=4)
        self._area = scrolling(holder(self._cards))
        self.setLayout(column(self._area))

    def refresh(self) -> None:
        result = self.workspace.result
        notes = self.workspace.notes
        cards = [(str(note), note.remedies) for note in notes]
        if result and result.run.error:
            cards.insert(0, (str(result.run.error), result.run.error.remedies))
        run = result.run.spec.id if result else None
        if self.is_new("notes", cards, run):
            empty(self._cards)
            for text, remedies in cards:
                card = note_card(text, remedies, partial(self._apply, run))
                self._cards.addWidget(card)
                card.show()
            self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _apply(self, run: str | None, remedy: Remedy) -> None:
        if remedy == SORT_OUT_WORK:
            UnmatchedWork(self.workspace, self).show()
        else:
            apply_remedy(self.workspace, run, remedy)

    def _fit(self) -> None:
        self.setFixedHeight(min(self._cards.heightForWidth(self.width() - 10), TALLEST) if self._cards.count() else 1)
