"""Review: the errors of a run, and verdicts on them."""

from edgestudio.project.model import Project
from edgestudio.workspace.mode import Mode
from edgestudio.workspace.screen import Screen
from edgestudio.workspace.table.columns import Column, Columns


class Review(Mode):
    name, title = "review", "Review"
    judges_runs = has_panes = True

    def views(self, project: Project) -> dict[str, str]:
        if not project.has_ground_truth:
            return {"errors": "Edges", "photo": "Photo", "raw": "Raw prediction", "prepared": "After NMS"}
        return {
            "errors": "Errors",
            "photo": "Photo",
            "raw": "Raw prediction",
            "prepared": "After NMS",
            "truth": "Ground truth by annotator",
            "consensus": "Consensus",
            "difference": "Only one run right",
            **({"masks": "Masks, filled"} if project.has_masks else {}),
            **({"classes": "All classes", "class truth": "All classes' ground truth"} if project.has_classes else {}),
        }

    def columns(self, screen: Screen, columns: Columns) -> list[Column]:
        if kind := screen.view.kind:
            return [*columns.f(), *columns.difference(), *columns.pixels_of_kind(kind)]
        details = columns.overlap(screen.view.overlap_columns) or columns.precision_and_recall()
        return [*columns.f(), *details, *columns.difference()]
