"""The Teach command's questions, and the panel of how good the taught detector is and what would improve it."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from edgestudio.core.memo import Identity
from edgestudio.detectors.taught.network import weights
from edgestudio.detectors.taught.record import Record
from edgestudio.evaluation.teaching.learning import estimate_text
from edgestudio.gui.annotate.whose_lines import after_asking
from edgestudio.gui.dialogs import choosers
from edgestudio.gui.dialogs.dialog import Question
from edgestudio.gui.dialogs.export_detector import export_detector
from edgestudio.gui.widgets.basic import button, check_box, column, holder, key_text, label, row
from edgestudio.gui.widgets.panel import Panel
from edgestudio.gui.widgets.plot import Plot
from edgestudio.gui.widgets.table_view import TableView
from edgestudio.project.ids import RunKey
from edgestudio.project.runs.maps import taught_model_of
from edgestudio.report.tables.table import Table
from edgestudio.workspace.annotate import teaching
from edgestudio.workspace.annotate.view import annotating
from edgestudio.workspace.workspace import Workspace

_DOWNLOAD = (
    "A pretrained network makes the detector more accurate, and lets you export it as ONNX. Its weights are "
    f"{weights.SIZE / 1e6:.0f} MB, and are downloaded once from huggingface.co ({weights.REPOSITORY}, "
    f"{weights.LICENCE}). Your photos stay on this computer."
)
_OTHER_SCORES = (
    "Two other scores may differ from this estimate, since they count every finished image, even one with adopted "
    "proposals: the ODS in the list, at the best threshold, and the F under the picture, at the slider's."
)
_MOST_PLOTTED = 8


def teach(workspace: Workspace, parent: QWidget) -> None:
    after_asking(workspace, parent, "Teach", partial(_teach_after_consent, workspace, parent))


def _teach_after_consent(workspace: Workspace, parent: QWidget) -> None:
    def choose_weights() -> None:
        if path := choosers.file(parent, f"The {weights.FILE_NAME} of {weights.REPOSITORY}", "Weights (*.safetensors)"):
            teaching.teach_with_weights(workspace, path)

    if not teaching.needs_download():
        teaching.teach_detector(workspace)
        return
    answers: dict[str, Callable[[], object]] = {
        "Download and teach": partial(teaching.teach_detector, workspace, may_download=True),
        "I have the file…": choose_weights,
        "Teach without it": partial(teaching.teach_without_network, workspace),
    }
    Question("Download the network?", _DOWNLOAD, answers, parent).open()


class Teaching(Panel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.second_look = teaching.SecondLook(workspace)
        self.second_look.changed.connect(self.schedule)
        workspace.jobs.activity.connect(self.schedule)
        tip = f"Learn from what is done ({key_text('Ctrl+T')})"
        self.teach = button("Teach", partial(teach, workspace, self), tip, "primary")
        tip = "It is more accurate, and can be exported as ONNX. Without it, boosted trees are taught."
        self.network = check_box("Use the pretrained network", teaching.use_network, tip)
        self.estimate, self.other_scores = label(wrap=True), label(_OTHER_SCORES, "muted", wrap=True)
        self.history = Plot("Photos in each teaching", "Estimated F", height=130)
        self.history.setMaximumHeight(170)
        tip = "Sort the images by how unsure the detector is of them, and how unlike the taught ones they are"
        actions = button("Most needed first", self._order, tip), button("Export detector…", self._export)
        self.finding, self.places = label(role="muted", wrap=True), TableView()
        self.places.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.places.cellClicked.connect(lambda index, _: self._show_place(index))
        self.sides = [
            button(text, partial(self.second_look.answer, is_edge), "Answer for the place that is picked above")
            for text, is_edge in (("It is an edge", True), ("It is no edge", False))
        ]
        self._listing = holder(column(self.places, row(*self.sides, spacing=4)))
        self._of_detector = holder(column(row(*actions, spacing=4), self.finding))
        parts = (
            row(self.teach, self.network, None),
            self.estimate,
            self.other_scores,
            self.history,
            self._of_detector,
            self._listing,
        )
        layout = column(*parts, margin=8)
        for stretching in (self.history, self._listing):
            layout.setStretchFactor(stretching, 1)
        layout.addStretch(0)
        self.setLayout(layout)

    def refresh(self) -> None:
        workspace, result = self.workspace, teaching.taught_result(self.workspace)
        model = taught_model_of(result.run.maps) if result else None
        self.network.setChecked(teaching.uses_network())
        self._of_detector.setVisible(model is not None)
        self.other_scores.setVisible(bool(model and model.record.held_out) and not workspace.shown.is_blind)
        teachings = _comparable(model.record) if model else []
        self.history.setVisible(len(teachings) > 1)
        if len(teachings) > 1 and self.is_new("history", teachings):
            self._draw_history(teachings)
        if workspace.shown.is_blind:
            self.estimate.setText("Blind mode hides the detector.")
        elif model is None and workspace.dataset.finished:
            self.estimate.setText("Press Teach to learn a detector from the images with finished ground truth.")
        elif model is None:
            self.estimate.setText("Draw on two or three photos, mark them as done, and teach a detector from them.")
        else:
            self.estimate.setText(estimate_text(model.record))
            self.estimate.setToolTip(f"Protocol {model.record.held_out.protocol}" if model.record.held_out else "")
        if self.is_new("places", model, Identity(workspace.dataset)):
            self.second_look.request(result)
        self._list_places()

    def _draw_history(self, teachings: list[tuple[int, float]]) -> None:
        scores, plot = [f for _, f in teachings], self.history
        plot.clear()
        plot.restyle(self.theme)
        plot.line(range(len(scores)), scores, self.theme.accent, 2)
        plot.dots(range(len(scores)), scores, self.theme.accent)
        plot.getAxis("bottom").setTicks([[(index, str(count)) for index, (count, _) in enumerate(teachings)]])
        margin = max((max(scores) - min(scores)) / 5, 0.02)
        plot.set_whole((-0.2, len(scores) - 0.8), (min(scores) - margin, max(scores) + margin))

    def _list_places(self) -> None:
        places, dispute = self.second_look.places, annotating(self.workspace).dispute
        idle = "It contradicts no finished drawing with confidence."
        idle = "Checking the finished drawings…" if self.second_look.queue.running else idle
        self.finding.setText("For a second look, here it contradicts a finished drawing:" if places else idle)
        self._listing.setVisible(bool(places))
        if self.is_new("table", places):
            rows = [
                [image, "nothing" if place.is_drawn else "a line", f"{len(place.pixels):,} px"]
                for image, place in places
            ]
            self.places.fill(Table(("Image", "It sees", "Length"), rows))
        picked = (self.workspace.view.image, dispute.box) if dispute else None
        index = next((index for index, (image, place) in enumerate(places) if (image, place.box) == picked), None)
        self.places.clearSelection()
        if index is not None:
            self.places.selectRow(index)
        for side in self.sides:
            side.setEnabled(index is not None)

    def _show_place(self, index: int) -> None:
        if index < len(self.second_look.places):  # the table is drawn a moment after the list has changed
            self.second_look.show(index)

    def _order(self) -> None:
        if (result := teaching.taught_result(self.workspace)) and (model := taught_model_of(result.run.maps)):
            teaching.order_by_need(self.workspace, model)

    def _export(self) -> None:
        if result := teaching.taught_result(self.workspace):
            self.workspace.show(run=RunKey(result.run.spec.id), method=None)
            export_detector(self.workspace, self)


def _comparable(record: Record) -> list[tuple[int, float]]:
    """Gives the number of photos and the estimated F of the last teachings that had the present protocol."""
    protocol = record.history[-1].protocol
    teachings = [(past.photo_count, past.f) for past in record.history if past.protocol == protocol]
    return [(count, f) for count, f in teachings if f is not None][-_MOST_PLOTTED:]
