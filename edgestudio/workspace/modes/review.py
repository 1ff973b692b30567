"""Review: the errors of a run, and verdicts on them."""

from edgestudio.project.model import Project
from edgestudio.workspace.columns import Column, Columns
from edgestudio.workspace.modes.mode import Mode, Progress
from edgestudio.workspace.run_scenes import run_scenes
from edgestudio.workspace.view import ViewState


def _columns(columns: Columns, view: ViewState) -> list[Column]:
    if view.kind:
        return [*columns.f(), *columns.difference(), *columns.pixels_of_kind(view.kind)]
    return [*columns.f(), *columns.precision_and_recall(), *columns.difference()]


def _marks(project: Project) -> dict[str, str]:
    """The verdict of the whole image, or else of its first region."""
    marks = {}
    for image, verdicts in project.verdicts.items():
        whole_first = sorted(verdicts, key=lambda one: one.region is not None)
        marks[image] = next((one.verdict for one in whole_first if one.verdict), "comment")
    return marks


def _summary(marks: dict[str, str], total: int) -> str:
    reviewed = sum(mark != "comment" for mark in marks.values())
    return f"{reviewed:,} reviewed ({reviewed / max(total, 1):.0%})"


REVIEWED = Progress(_marks, _summary)
REVIEW = Mode(
    name="review",
    title="Review",
    views={
        "errors": "Errors",
        "photo": "Photo",
        "raw": "Raw map",
        "prepared": "After NMS",
        "truth": "Truth by annotator",
        "consensus": "Consensus",
        "difference": "Only one run right",
    },
    first_view=lambda has_truth, had_errors: "errors",
    scenes=run_scenes,
    columns=_columns,
    progress=REVIEWED,
    judges_runs=True,
)
