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
        """What decides how the maps are read."""
        project = self.project
        return Basis(
            Project(
                project.data,
                tuple(run for run in project.runs if run.source.listed_path or run.source.files),
                project.protocol,
            )
        )


def basis_of(project: Project) -> Basis:
    """It names what does not count, so a new setting counts without a word here."""
    excluded = {key: Annotator(one.name, scored=False) for key, one in project.annotators.items() if not one.scored}
    drawn = {
        key: ImageWork(drawings=one.drawings, ignored=one.ignored) for key, one in project.work.items() if one.shapes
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
            pipeline_tuned_on=None,
            pinned=(),
            former_runs=(),
            figures={},
            boxes=project.boxes and replace(project.boxes, iou=1.0),  # any limit is matched at once
            other_results=(),
            baseline=None,
            hidden_runs=(),
        )
    )
