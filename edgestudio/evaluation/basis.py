"""Everything of a project that its scores depend on, as one value."""

from dataclasses import replace

from edgestudio.core.patches import changed_keys
from edgestudio.project.model import Project
from edgestudio.project.work.drawing import Annotator
from edgestudio.project.work.image_work import ImageWork


def basis_of(project: Project) -> Project:
    """The project less the settings that do not affect scores, so that a new setting counts by default."""
    excluded = {key: Annotator(project.annotator(key).name, scored=False) for key in project.unscored}
    drawn = {
        key: ImageWork(drawings=work.drawings, ignored=work.ignored, roi=work.roi)
        for key, work in project.work.items()
        if work.shapes or work.roi
    }
    return replace(
        project,
        work=drawn,
        annotators=excluded,
        curves=(),
        published=(),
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


def have_same_basis(first: Project, second: Project) -> bool:
    """Looks only at the work that differs, so that a stroke costs the same in a project of any size."""
    keys = changed_keys(first.work, second.work)
    parts = [
        replace(project, work={key: project.work[key] for key in keys if key in project.work})
        for project in (first, second)
    ]
    return basis_of(parts[0]) == basis_of(parts[1])


def reading_of(project: Project) -> Project:
    """The part of the basis that decides how the maps are read."""
    runs = tuple(replace(run, name=run.id) for run in project.runs if run.source.listed_path or run.source.files)
    return basis_of(Project(project.data, runs, project.protocol))
