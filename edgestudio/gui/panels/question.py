"""The card of an open question. It takes the place of the picture, and shows what each answer would give."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QHideEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QGridLayout, QLabel, QSizePolicy, QWidget

from edgestudio.core.messages import Question, Remedy, examples
from edgestudio.gui.theme import swatch
from edgestudio.gui.widgets.basic import breakable, button, column, empty, holder, label, row
from edgestudio.gui.widgets.painting import draw_fitted
from edgestudio.gui.widgets.panel import Panel
from edgestudio.render.colours import LAYER_COLOURS, OVERLAY_PALETTES, layer_title
from edgestudio.workspace.commands.settings import answer_question
from edgestudio.workspace.previews.answers import AnswerPreview, AnswerPreviews
from edgestudio.workspace.wording import buttons_of, shown_text
from edgestudio.workspace.workspace import Workspace

_OUTCOMES = {name: layer_title(name) for name in ("hit", "false", "missed")} | {"ignored": "not scored"}
_ADVICE = "Choose what your files mean, which need not be the highest score. You can undo it."


class QuestionCard(Panel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.previews = AnswerPreviews(workspace.jobs)
        self.previews.changed.connect(self._show_previews)
        self.title, self.text = label(role="heading", wrap=True), label(wrap=True)
        self.choices: dict[Remedy, _Choice] = {}
        self._grid = QGridLayout()
        self._grid.setSpacing(10)
        self._swatches = {outcome: QLabel() for outcome in _OUTCOMES}
        legend = [
            part for outcome, name in _OUTCOMES.items() for part in (self._swatches[outcome], label(name, "muted"))
        ]
        later = button("Decide later", lambda: workspace.show(asks=False), "Look at the images first, without scores")
        self._heading = holder(column(self.title, self.text, label(_ADVICE, "muted", wrap=True), margin=10), "note")
        layout = column(self._heading, self._grid, row(*legend, None, later), margin=12, spacing=10)
        layout.setStretch(1, 1)
        self.setLayout(layout)

    def refresh(self) -> None:
        screen = self.workspace.shown
        question = screen.question
        self.setEnabled(not self.workspace.scoreboard.is_stale)
        if question is None or self.workspace.scoreboard.is_stale:
            return
        self.title.setText(self._title(question))
        inputs = question, screen.scored.project, self.workspace.scoreboard.files_version, screen.view.palette
        if self.is_new("question", *inputs, screen.run and screen.run.key):
            self.text.setText(breakable(shown_text(question)))
            for outcome, shown in self._swatches.items():
                shown.setPixmap(swatch((LAYER_COLOURS | OVERLAY_PALETTES[screen.view.palette])[outcome]).scaled(11, 11))
            self._lay_out(question)
            self.previews.request(screen, question)

    def message_top(self) -> int:
        return self._heading.geometry().bottom() + 20

    def hideEvent(self, event: QHideEvent) -> None:
        """An answer that was not chosen may take minutes to try, and must not hold up the scores."""
        self.previews.cancel()
        self.is_new("question")

    def _title(self, question: Question) -> str:
        evaluation = self.workspace.shown.scored
        names = [run.name for run in evaluation.runs if run.spec.id in question.runs]
        more = f" ({len(evaluation.questions)} questions are open)" if len(evaluation.questions) > 1 else ""
        return f"How should the {f'predictions of {examples(names)}' if names else 'ground truth'} be read?{more}"

    def _lay_out(self, question: Question) -> None:
        empty(self._grid)
        answers = buttons_of(question.answers)
        columns = 2 if len(answers) in (2, 4) else 3 if len(answers) <= 6 else 4
        self.choices = {}
        for index, answer in enumerate(answers):
            choose = partial(answer_question, self.workspace, question, answer)
            self.choices[answer] = _Choice(self, answer.label, choose)
            self._grid.addWidget(self.choices[answer], *divmod(index, columns))

    def _show_previews(self) -> None:
        for answer, choice in self.choices.items():
            if preview := self.previews.by_answer.get(answer):
                choice.present(preview)


class _Choice(QWidget):
    def __init__(self, panel: Panel, text: str, choose: Callable[[], object]) -> None:
        super().__init__()
        self.picture, self.score = _Picture(panel), label("Trying it…", "muted")
        self.score.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.button = button(text, choose, text, "primary")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)  # all answers get the same room
        layout = column(self.picture, self.score, self.button, spacing=4)
        layout.setStretch(0, 1)
        self.setLayout(layout)

    def present(self, preview: AnswerPreview) -> None:
        self.picture.preview = preview
        self.picture.update()
        self.score.setText("" if preview.picture is None else preview.caption)


class _Picture(QWidget):
    """Shows an answer's picture, or the reason why it has none."""

    def __init__(self, panel: Panel) -> None:
        super().__init__()
        self._panel = panel
        self.preview: AnswerPreview | None = None

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(self._panel.theme.canvas))
            if self.preview and self.preview.picture is not None:
                draw_fitted(painter, self.preview.picture, self.rect())
            elif self.preview:
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(self.rect().adjusted(8, 8, -8, -8), flags, breakable(self.preview.caption))
