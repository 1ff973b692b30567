"""Everything of a project that its scores depend on, as one value."""

from dataclasses import dataclass, replace

from edgestudio.project.model import Project
from edgestudio.project.work.drawing import Annotator
from edgestudio.project.work.image_work import ImageWork


@dataclass(frozen=True)
class Basis:
    """Scores are stale when this, or a file, has changed."""

    project: Project

    @property
    def of_truth(self) -> "Basis":
        return Basis(replace(self.project, runs=()))

    @property
    def of_reading(self) -> "Basis":
        """The part of the basis that decides how the maps are read."""
        runs = tuple(run for run in self.project.runs if run.source.listed_path or run.source.files)
        return Basis(Project(self.project.data, runs, self.project.protocol))


def basis_of(project: Project) -> Basis:
    """The project less the settings that do not affect scores, so that a new setting counts by default."""
    excluded = {key: Annotator(who.name, scored=False) for key, who in project.annotators.items() if not who.scored}
    drawn = {
        key: ImageWork(drawings=work.drawings, ignored=work.ignored, roi=work.roi)
        for key, work in project.work.items()
        if work.shapes or work.roi
    }
    return Basis(
        replace(
            project,
            work=drawn,
            annotators=excluded,
            curves=(),
            pipeline=Project().pipeline,
            labels=(),
            mm_per_pixel=None,
            measuring=Project().measuring,
            pipeline_tuned_on=None,
            pinned=(),
            former_runs=(),
            figures={},
            boxes=project.boxes and replace(project.boxes, iou=1.0),  # any limit is matched at once
            other_results=(),
            methods={},
            baseline=None,
            hidden_runs=(),
        )
    )
