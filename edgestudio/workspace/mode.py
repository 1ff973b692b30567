"""What a mode decides: its views, its scenes, and its columns and marks in the image table."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import ClassVar

from edgestudio.core.metrics.regions import Box
from edgestudio.core.patches import changed_keys
from edgestudio.project.model import Project
from edgestudio.project.runs.run import Run
from edgestudio.project.work.image_work import ImageWork
from edgestudio.project.work.verdicts import holds_for
from edgestudio.workspace.scenes.builder import SceneBuilder
from edgestudio.workspace.scenes.runs import run_scenes
from edgestudio.workspace.scenes.scene import Editing, ImageRequest, Inspection, Scene
from edgestudio.workspace.screen import Screen
from edgestudio.workspace.table.columns import Column, Columns
from edgestudio.workspace.view import ModeView, ViewState


@dataclass
class _KnownMarks:
    work: dict[str, ImageWork] = field(default_factory=dict)
    marks: dict[str, str] = field(default_factory=dict)


class Mode:
    """Each mode is a subclass in a folder of its own, which overrides what it does differently."""

    name: ClassVar[str]
    title: ClassVar[str]
    view_type: ClassVar[type[ModeView]] = ModeView
    first_tool: ClassVar[str] = "hand"
    judges_runs: ClassVar[bool] = False  # runs are compared and get verdicts, and the worst image comes first
    has_panes: ClassVar[bool] = False
    tunes_detector: ClassVar[bool] = False  # the run on screen is the setting under the sliders
    edits_truth: ClassVar[bool] = False
    measures: ClassVar[bool] = False  # the images are measured, and not scored
    first_sort: ClassVar[str] = "F"

    def applies_to(self, project: Project) -> bool:
        return not project.boxes

    def opens(self, project: Project) -> bool:
        """Whether such a project starts in this mode. Where several say so, the last in the list wins."""
        return False

    def views(self, project: Project) -> dict[str, str]:
        """The title of each view that the canvas offers."""
        return {"photo": "Photo"}

    def first_view(self, project: Project, has_truth: bool, had_errors: bool) -> str:
        """`had_errors` tells whether a run's errors were on screen before."""
        return next(iter(self.views(project)))

    def entered(self, screen: Screen) -> ViewState:
        """The view on entering the mode, or on turning to another class."""
        return screen.view

    def settled(self, screen: Screen) -> ViewState:
        """The view after any change."""
        return screen.view

    def scored_project(self, project: Project) -> Project:
        return project

    def runs_on_screen(self, screen: Screen) -> tuple[Run | None, Run | None]:
        """The selected run, and the one that it is compared with."""
        return screen.result.run if screen.result else None, screen.other.run if screen.other else None

    def editing(self, view: ViewState) -> Editing | None:
        return None

    def request(self, screen: Screen, image: str) -> object:
        """What `scenes` needs to know of the mode's own choices."""
        return None

    def scenes(self, builder: SceneBuilder) -> Iterator[Inspection]:
        """Yields inspections in the background, each fuller than the one before. The last is complete."""
        return run_scenes(builder)

    def draft(self, request: ImageRequest, shown: Inspection, seen: Box) -> Scene | None:
        """A scene to show in the meantime, where a changed pipeline will take long. `seen` is the part on screen."""
        return None

    def columns(self, screen: Screen, columns: Columns) -> list[Column]:
        return [*columns.f(), *columns.precision_and_recall()]

    def marks(self, screen: Screen) -> dict[str, str]:
        """Only the images whose work has changed get their mark anew."""
        basis = (
            [run and run.key for run in screen.split_runs],
            self.name,
            screen.editing,
            list(screen.project.annotators),
        )
        known, work = screen.memo.get("marks", basis, _KnownMarks), screen.work.by_image
        if images := changed_keys(known.work, work):
            known.marks = dict(known.marks)
            for image in images:
                known.marks.pop(image, None)
                if image in work and (mark := self.mark(screen, work[image])):
                    known.marks[image] = mark
        known.work = work
        return known.marks

    def failure(self, screen: Screen, image: str) -> str:
        """Why the image has no figures."""
        return str(screen.result.failures.get(image, "")) if screen.result else ""

    def mark(self, screen: Screen, work: ImageWork) -> str | None:
        """An image's badge: the latest verdict on the whole image, or else on a region, that holds for the run."""
        runs = screen.split_runs
        given = (verdict for verdict in reversed(work.verdicts) if any(holds_for(verdict, run) for run in runs))
        ordered = sorted(given, key=lambda verdict: bool(verdict.region))
        return next((given.verdict for given in ordered if given.verdict), "comment" if ordered else None)

    def progress(self, screen: Screen, marks: dict[str, str]) -> str:
        reviewed = len(marks) - list(marks.values()).count("comment")
        return f"{reviewed:,} reviewed ({reviewed / max(len(screen.dataset.truth), 1):.0%})"
