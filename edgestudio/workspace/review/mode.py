"""Review: the errors of a run, and verdicts on them."""

from edgestudio.project.runs.run import Run
from edgestudio.project.work.image_work import ImageWork
from edgestudio.project.work.verdicts import holds_for
from edgestudio.workspace.mode import Mode, Progress
from edgestudio.workspace.scenes.runs import run_scenes
from edgestudio.workspace.table.columns import Column, Columns
from edgestudio.workspace.view import ViewState


def _columns(columns: Columns, view: ViewState) -> list[Column]:
    if view.kind:
        return [*columns.f(), *columns.difference(), *columns.pixels_of_kind(view.kind)]
    return [
        *columns.f(),
        *(columns.overlap(view.overlap_columns) or columns.precision_and_recall()),
        *columns.difference(),
    ]


def _mark(work: ImageWork, run: Run | None, annotator: str | None) -> str | None:
    """The latest verdict on the whole image, or else on a region, that holds for this run."""
    given = sorted((one for one in reversed(work.verdicts) if holds_for(one, run)), key=lambda one: bool(one.region))
    return next((one.verdict for one in given if one.verdict), "comment" if given else None)


def _summary(marks: dict[str, str], total: int, is_imported: bool) -> str:
    reviewed = sum(mark != "comment" for mark in marks.values())
    return f"{reviewed:,} reviewed ({reviewed / max(total, 1):.0%})"


REVIEWED = Progress(_mark, _summary)
REVIEW = Mode(
    name="review",
    title="Review",
    views=lambda project: {
        "errors": "Errors",
        "photo": "Photo",
        "raw": "Raw map",
        "prepared": "After NMS",
        "truth": "Truth by annotator",
        "consensus": "Consensus",
        "difference": "Only one run right",
        **({"masks": "Masks, filled"} if project.has_masks else {}),
        **({"classes": "All classes", "class truth": "All classes' truth"} if project.has_classes else {}),
    },
    first_view=lambda has_truth, had_errors: "errors",
    scenes=run_scenes,
    columns=_columns,
    progress=REVIEWED,
    judges_runs=True,
)
