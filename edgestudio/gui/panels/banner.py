"""Messages, which float over the canvas and move nothing. A problem stays until it is answered; news fades."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

from PySide6.QtCore import QEvent, QObject, QPoint, QRect, QSize, Qt, QTimer, QVariantAnimation
from PySide6.QtWidgets import QGraphicsOpacityEffect, QStackedWidget, QWidget

from edgestudio.gui.dialogs import file_flows
from edgestudio.gui.dialogs.export.outcome import open_written
from edgestudio.gui.widgets.basic import breakable, button, column, empty, holder, label, row
from edgestudio.gui.widgets.panel import Panel
from edgestudio.project.inputs import lost_sources
from edgestudio.workspace.commands.settings import apply_remedy
from edgestudio.workspace.notice import Notice
from edgestudio.workspace.wording import buttons_of, shown_text
from edgestudio.workspace.workspace import Workspace

NEWS_MS, FADE_MS, WIDEST = 6000, 500, 620
Answers = dict[str, Callable[[], object]]  # by the text of each button


@dataclass(eq=False)
class Message:
    text: str
    style: str = "note"
    answers: Answers = field(default_factory=dict)
    fades: bool = False

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Message) and (self.text, list(self.answers)) == (other.text, list(other.answers))


class Banner(QWidget):
    def __init__(self, workspace: Workspace, parent: QWidget, canvas: QStackedWidget) -> None:
        super().__init__(parent)
        self.workspace, self._canvas = workspace, canvas
        self.texts: list[str] = []
        self._shown: list[Message] = []
        self._said, self._notice = "", workspace.notice
        self._cards = column(spacing=4)
        self.setLayout(self._cards)
        self._expiry = QTimer(self, singleShot=True, interval=NEWS_MS)
        self._expiry.timeout.connect(self._fade)
        self._settling = QTimer(self, singleShot=True, interval=30)
        self._settling.timeout.connect(self._float)
        self._fading = QVariantAnimation(self, startValue=1.0, endValue=0.0, duration=FADE_MS)
        self._fading.valueChanged.connect(self._show_faded)
        self._fading.finished.connect(self._forget_news)
        self._news: list[QGraphicsOpacityEffect] = []
        for followed in (parent, canvas):
            followed.installEventFilter(self)
        workspace.changed.connect(self.refresh)
        workspace.said.connect(self._say)
        self.hide()

    def refresh(self) -> None:
        if self.workspace.notice is not self._notice:
            self._notice, self._said, self._shown = self.workspace.notice, "", [Message("")]
            self._restart()
        messages = self._messages()
        if messages:  # what is in the centre may have changed, and is laid out a moment later
            self._settling.start()
        if messages == self._shown:
            return
        self._shown, self.texts, self._news = messages, [message.text for message in messages], []
        empty(self._cards)
        for message in messages:
            self._add_card(message)
        # News without a button must not swallow a stroke.
        has_buttons = any(message.answers for message in messages)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents, not has_buttons)
        self.setVisible(bool(messages))
        self._float()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.Move, QEvent.Type.Show):
            self._float()
        return False

    def _add_card(self, message: Message) -> None:
        text = label(breakable(message.text), wrap=True)
        layout = row(text, *(button(*answer) for answer in message.answers.items()), margin=10, spacing=10)
        layout.setStretch(0, 1)
        card = holder(layout, message.style)
        if message.fades:
            self._news.append(QGraphicsOpacityEffect(card, opacity=1.0))
            card.setGraphicsEffect(self._news[-1])
        self._cards.addWidget(card)
        card.show()

    def _float(self) -> None:
        parent = self.parentWidget()
        if parent is None or not self._shown:
            return
        over = self._canvas if self._canvas.isVisible() else parent
        advance = self.fontMetrics().horizontalAdvance
        wanted = max(advance(card.text) + sum(advance(text) + 30 for text in card.answers) + 30 for card in self._shown)
        width = min(wanted, WIDEST, over.width() - 16)
        panel = self._canvas.currentWidget()
        top = panel.message_top() if isinstance(panel, Panel) else 36
        corner = over.mapTo(parent, QPoint((over.width() - width) // 2, top))
        self.setGeometry(QRect(corner, QSize(width, self._cards.heightForWidth(width))))
        self.raise_()

    def _say(self, text: str) -> None:
        self._said, self._shown = text, [Message("")]
        self._restart()
        self.refresh()

    def _restart(self) -> None:
        self._fading.stop()
        self._expiry.start()

    def _fade(self) -> None:
        (self._expiry if self.underMouse() else self._fading).start()

    def _show_faded(self, opacity: float) -> None:
        for effect in self._news:
            effect.setOpacity(opacity)

    def _forget_news(self) -> None:
        self._said = ""
        if self.workspace.notice and self.workspace.notice.fades:
            self.workspace.notify(None)
        self.refresh()

    def _messages(self) -> list[Message]:
        workspace, window = self.workspace, self.window()
        error, messages = workspace.scoreboard.error, []
        if problem := workspace.document.save_problem:
            save_as = partial(file_flows.save_as, workspace, window)
            messages.append(Message(problem, answers={"Save elsewhere…": save_as}))
        remedies = buttons_of(error.remedies if error else ())
        answers: Answers = {remedy.label: partial(apply_remedy, workspace, None, remedy) for remedy in remedies}
        suspicious = error or any(result.run.error for result in workspace.shown.evaluation.results)
        if lost := lost_sources(workspace.project) if suspicious else []:
            text = f"{lost[0]} is not there any more. Verdicts and drawings are kept; show where it is now."
            answers["Locate…"] = partial(file_flows.locate, workspace, window, lost[0])
            messages.append(Message(text, answers=answers))
        elif error:
            if any(edit.after.keys() & {"data", "protocol"} for edit in workspace.document.history.done[-1:]):
                answers["Undo the change"] = workspace.document.undo
            answers["Edit data…"] = partial(file_flows.edit_data, workspace, window)
            messages.append(Message(shown_text(error), answers=answers))
        if workspace.notice:
            messages.append(self._of_notice(workspace.notice))
        return [*messages, Message(self._said, "news", fades=True)] if self._said else messages

    def _of_notice(self, notice: Notice) -> Message:
        workspace, answers = self.workspace, Answers()
        if notice.file:
            answers["Open"] = partial(self._answer, partial(open_written, workspace, notice.file))
        if notice.undoes and workspace.document.history.done[-1:] == [notice.undoes]:
            answers["Undo"] = partial(self._answer, workspace.document.undo)
        if notice.offer:
            answers[notice.offer[0]] = partial(self._answer, notice.offer[1])
        if not notice.fades:
            answers["Close" if answers else "OK"] = partial(workspace.notify, None)
        return Message(notice.text, "note" if notice.is_problem else "news", answers, notice.fades)

    def _answer(self, act: Callable[[], object]) -> None:
        self.workspace.notify(None)
        act()
