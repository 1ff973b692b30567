"""The notes on the run on screen, each with its remedies as buttons."""

from functools import partial

from PySide6.QtGui import QResizeEvent

from edgestudio.core.messages import count_text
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
        elif result and result.failures:
            first = next(iter(result.failures.values()))
            left_out = f" {count_text(len(result.failures), 'image')} left out of the scores, and marked in the table."
            cards.insert(0, (f"{first}{left_out}", first.remedies))
        run = result.run.spec.name if result else None
        if self.is_new("notes", cards, run):
            empty(self._cards)
            for text, remedies in cards:
                card = note_card(text, remedies, partial(apply_remedy, self.workspace, run))
                self._cards.addWidget(card)
                card.show()
            self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _fit(self) -> None:
        self.setFixedHeight(min(self._cards.heightForWidth(self.width() - 10), TALLEST) if self._cards.count() else 1)
