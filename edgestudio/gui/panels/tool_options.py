"""The parts of the Strokes tab that stand apart: the progress, and the options of single tools."""

from functools import partial

from PySide6.QtWidgets import QProgressBar

from edgestudio.gui.fields import Choice, Number
from edgestudio.gui.panel import Panel
from edgestudio.gui.widgets import Line, button, column, label, row
from edgestudio.workspace.commands import adopting, annotation, annotators, ignoring, models
from edgestudio.workspace.view import Offer
from edgestudio.workspace.workspace import Workspace

BRUSH_RANGE = (1, 301)


class Progress(Panel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.text, self.bar = Line(), QProgressBar(textVisible=False)
        self.teach = button(
            "Teach",
            partial(models.teach_detector, workspace),
            "Learn from what is done, and propose edges for the rest",
        )
        self.go_on = button("Done, next", partial(annotation.finish_and_go_on, workspace), "Mark this image as done")
        self.setLayout(column(self.text, row(self.bar, self.teach, self.go_on), spacing=4))

    def refresh(self) -> None:
        workspace = self.workspace
        if opened := annotation.editable(workspace):
            annotator, rows = annotators.active_annotator(workspace, opened), workspace.rows
            name = workspace.project.annotator_names(annotators.annotators_here(workspace, opened))[annotator]
            done, word = (
                sum(mark == "done" for mark in rows.marks.values()),
                "revised" if annotator in opened.originals else "done",
            )
            self.text.setText(f"{name}: {done:,} of {len(rows.names):,} {word}")
            self.teach.setVisible(bool(done or workspace.project.data.gt))
            self.bar.setRange(0, len(rows.names))
            self.bar.setValue(done)


class AdoptOptions(Panel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.source, self.scope = Choice(lambda offer: workspace.show(offer=offer)).narrow(), label(role="muted")
        self.here = button("This image", partial(adopting.adopt_here, workspace))
        self.everywhere = button("All images not done", partial(adopting.adopt_everywhere, workspace))
        source = row(label("Adopt from", "muted"), self.source)
        source.setStretch(1, 1)
        self.setLayout(column(source, self.scope, row(self.here, self.everywhere, spacing=4)))

    def refresh(self) -> None:
        workspace, offers = self.workspace, {Offer("studio"): self.workspace.project.pipeline.name}
        if workspace.result:
            offers = {Offer(): workspace.result.name} | offers
        if (opened := annotation.editable(workspace)) and not workspace.is_blind:
            names = workspace.project.annotator_names(annotators.annotators_here(workspace, opened))
            del names[annotators.active_annotator(workspace, opened)]
            offers |= {Offer("annotator", annotator): name for annotator, name in names.items()}
        self.source.offer(offers, workspace.offer)
        self.scope.setText("Adopt all within the box, on" if workspace.view.adopt_box else "Adopt everything, on")


class BrushOptions(Panel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.brush = Number(lambda size: workspace.show(brush=size), BRUSH_RANGE, 2, prefix="brush ")
        tip = "Ignore this image's region on every image of its size"
        self.everywhere = button("Ignore on all images", partial(ignoring.ignore_everywhere, workspace), tip)
        self.setLayout(row(self.brush, self.everywhere, None))

    def refresh(self) -> None:
        view = self.workspace.view
        self.brush.present(view.brush)
        self.brush.setVisible(view.tool != "ignore-polygon")
        self.everywhere.setVisible(view.tool != "eraser")
        self.everywhere.setEnabled(self.workspace.work.on(view.image).ignored is not None)
