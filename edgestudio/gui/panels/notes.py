"""The notes on the run on screen, each with its remedies as buttons. The panel is as high as they need."""

from functools import partial

from PySide6.QtGui import QResizeEvent

from edgestudio.core.messages import Remedy, count_text
from edgestudio.evaluation.survey.notes import SORT_OUT_WORK
from edgestudio.gui.dialogs.unmatched_work import UnmatchedWork
from edgestudio.gui.widgets.basic import column, empty, holder, note_card, scrolling
from edgestudio.gui.widgets.panel import Panel
from edgestudio.workspace.commands.settings import apply_remedy
from edgestudio.workspace.wording import shown_text
from edgestudio.workspace.workspace import Workspace

_SHOW_QUESTION = Remedy("Show the question", "asks", True)


class Notes(Panel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._cards = column(margin=6, spacing=4)
        self._area = scrolling(holder(self._cards))
        self.setLayout(column(self._area))

    @staticmethod
    def is_wanted(workspace: Workspace) -> bool:
        return bool(_texts(workspace))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _fit(self) -> None:
        """Only notes that would take more than half of the window scroll."""
        needed = self._cards.totalHeightForWidth(self.width() - 2 * self._area.frameWidth())
        self.setFixedHeight(max(min(needed + 2 * self._area.frameWidth(), self.window().height() // 2), 1))

    def refresh(self) -> None:
        run, cards = self.workspace.shown.run, _texts(self.workspace)
        run_id = run.spec.id if run else None
        if self.is_new("notes", cards, run_id, run and run.name):
            empty(self._cards)
            for text, remedies in cards:
                card = note_card(text, remedies, partial(self._apply, run_id))
                self._cards.addWidget(card)
                card.show()
            self._fit()

    def _apply(self, run: str | None, remedy: Remedy) -> None:
        if remedy == _SHOW_QUESTION:
            self.workspace.show(asks=True, centre="picture")
        elif remedy == SORT_OUT_WORK:
            UnmatchedWork(self.workspace, self).show()
        else:
            apply_remedy(self.workspace, run, remedy)


def _texts(workspace: Workspace) -> list[tuple[str, tuple[Remedy, ...]]]:
    run = workspace.shown.run
    cards = [(shown_text(note), note.remedies) for note in workspace.shown.notes]
    if run and run.error and not run.questions:
        cards.insert(0, (shown_text(run.error), run.error.remedies))
    if (waiting := len(workspace.shown.scored.questions)) and not workspace.mode.measures:
        text = f"The files raise {count_text(waiting, 'question')}, and scores wait for your answer."
        cards.insert(0, (text, () if workspace.shown.question else (_SHOW_QUESTION,)))
    return cards
