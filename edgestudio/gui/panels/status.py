"""The status bar: the protocol, the notes, what lies under the cursor, and progress with its way out."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar

from edgestudio.core.messages import count_text
from edgestudio.gui.widgets.basic import Line, button, label, row, tooltip
from edgestudio.gui.widgets.panel import Panel
from edgestudio.workspace.wording import shown_text
from edgestudio.workspace.workspace import Workspace


class Status(Panel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.protocol, self.notes, self.message, self.activity = label(), label(role="warning"), Line("muted"), label()
        self.bar = QProgressBar(textVisible=False)
        self.bar.setFixedWidth(120)
        self.cancel = button("Cancel", self.stop)
        self.resume = button("Resume", workspace.scoreboard.refresh, "Go on scoring (F5)")
        layout = row(
            self.protocol, self.notes, self.message, self.activity, self.bar, self.resume, self.cancel, spacing=14
        )
        layout.setContentsMargins(6, 0, 2, 0)
        self.setLayout(layout)
        self.setFixedHeight(self.fontMetrics().height() + 7)
        self._ticks = QTimer(self, interval=100)
        self._ticks.timeout.connect(self._show_progress)
        workspace.jobs.activity.connect(self.schedule)
        workspace.pointed.connect(self.message.setText)

    def refresh(self) -> None:
        evaluation, notes = self.workspace.shown.scored, self.workspace.shown.notes
        is_scored = self.workspace.has_ground_truth and not self.workspace.mode.measures
        self.protocol.setText(evaluation.short_text if is_scored else "")
        self.protocol.setToolTip(tooltip(evaluation.protocol_text))
        self.notes.setText(count_text(len(notes), "note") if notes else "")
        self.notes.setToolTip(tooltip("\n\n".join(shown_text(note) for note in notes)))
        self._show_progress()

    def stop(self) -> None:
        jobs, board = self.workspace.jobs, self.workspace.scoreboard
        queue = jobs.reporting()
        if queue is board.queue or (queue is None and board.queue.running):
            board.cancel()
        elif queue and jobs.can_cancel(queue):
            queue.cancel()
        self._show_progress()

    def _show_progress(self) -> None:
        jobs, is_stopped = self.workspace.jobs, self.workspace.scoreboard.is_stopped
        queue = jobs.reporting()
        status = queue.running.status if queue and queue.running else None
        activity, done, total = status or ("Stopped" if is_stopped else "", 0, 0)
        self.activity.setText(f"{activity[:48]} {int(done):,}/{total:,}" if total else activity)
        self.bar.setRange(0, 100 * total)
        self.bar.setValue(round(100 * done))
        self.bar.setVisible(status is not None)
        self.cancel.setVisible(queue is not None and jobs.can_cancel(queue))
        self.resume.setVisible(is_stopped and status is None)
        if not jobs.busy:
            self._ticks.stop()
        elif not self._ticks.isActive():
            self._ticks.start()
