"""What the user must know now, with the buttons that answer it. Nothing here is modal."""

from collections.abc import Callable
from functools import partial

from edgestudio.gui.dialogs import file_flows
from edgestudio.gui.panel import Panel
from edgestudio.gui.widgets import breakable, button, column, empty, holder, label, row
from edgestudio.gui.wording import without_options
from edgestudio.project.relocation import lost_sources
from edgestudio.workspace.commands.settings import apply_remedy
from edgestudio.workspace.workspace import Workspace

Message = tuple[str, str, dict[str, Callable[[], object]]]  # the text, the style and the buttons


class Banner(Panel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._cards = column(spacing=4)
        self.setLayout(self._cards)
        self.texts: list[str] = []

    def refresh(self) -> None:
        messages = self._messages()
        self.texts = [text for text, _, _ in messages]
        if not self.is_new("messages", self.texts):
            return
        empty(self._cards)
        self._cards.setContentsMargins(*[5 if messages else 0] * 4)
        for text, role, answers in messages:
            layout = row(
                label(breakable(without_options(text)), wrap=True),
                *(button(*answer) for answer in answers.items()),
                margin=5,
            )
            layout.setStretch(0, 1)
            self._cards.addWidget(holder(layout, role))

    def _messages(self) -> list[Message]:
        workspace, window = self.workspace, self.window()
        error, messages = workspace.scoreboard.error, list[Message]()
        if problem := workspace.document.save_problem:
            messages.append((problem, "note", {"Save elsewhere…": partial(file_flows.save_as, workspace, window)}))
        suspicious = error or any(result.run.error for result in workspace.evaluation.results)
        if lost := lost_sources(workspace.project) if suspicious else []:
            text = f"{lost[0]} is not there any more. Verdicts and drawings are kept; show where the data is now."
            messages.append((text, "note", {"Locate…": partial(file_flows.locate, workspace, window, lost[0])}))
        elif error:
            answers: dict[str, Callable[[], object]] = {
                remedy.label: partial(apply_remedy, workspace, None, remedy) for remedy in error.remedies
            }
            messages.append(
                (str(error), "note", answers | {"Edit data…": partial(file_flows.edit_data, workspace, window)})
            )
        if notice := workspace.notice:
            messages.append(
                (notice.text, "note" if notice.is_problem else "news", {"OK": partial(workspace.notify, None)})
            )
        return messages
