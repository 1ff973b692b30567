"""Everything in which one mode differs from another."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from edgestudio.project.model import Project
from edgestudio.project.runs.run import Run
from edgestudio.project.work.image_work import ImageWork
from edgestudio.workspace.scenes.builder import SceneBuilder
from edgestudio.workspace.scenes.scene import Inspection
from edgestudio.workspace.table.columns import Column, Columns
from edgestudio.workspace.view import ViewState


@dataclass(frozen=True)
class Progress:
    """How far the user has come through the images."""

    mark: Callable[[ImageWork, Run | None, str | None], str | None]  # an image's badge, for that run and annotator
    # From the badges by image, the number of images, and whether the annotator is one of the truth files'.
    summary: Callable[[dict[str, str], int, bool], str]


@dataclass(frozen=True)
class Mode:
    name: str
    title: str
    views: Callable[[Project], dict[str, str]]  # the title of each
    first_view: Callable[[bool, bool], str]  # from whether there is truth, and whether a run's errors were on screen
    scenes: Callable[[SceneBuilder], Iterator[Inspection]]  # each is fuller than the one before
    columns: Callable[[Columns, ViewState], list[Column]]
    progress: Progress
    first_tool: str = "hand"
    judges_runs: bool = False  # runs are compared and get verdicts, and the worst image comes first
    tunes_detector: bool = False  # the run on screen is the setting under the sliders
    edits_truth: bool = False
