"""The commands of a review: moving through images, runs and errors, and giving verdicts."""

from dataclasses import replace
from typing import Any

from edgestudio.core.metrics.error_kinds import KINDS
from edgestudio.core.metrics.scores import precision_recall_f
from edgestudio.project.model import Verdict
from edgestudio.workspace.canny_studio import set_high_share
from edgestudio.workspace.view import VIEWS
from edgestudio.workspace.workspace import Workspace


def step_image(workspace: Workspace, by: int) -> None:
    def step() -> None:
        rows = workspace.rows
        row = rows.row_of(workspace.view.image)
        if len(rows.order):
            workspace.show(image=rows.image(0 if row is None else min(max(row + by, 0), len(rows.order) - 1)))

    workspace.inspector.in_turn(step)


def step_region(workspace: Workspace, by: int) -> None:
    def step() -> None:
        regions, current = workspace.inspection.regions if workspace.inspection else (), workspace.view.region
        if not regions:
            workspace.said.emit("There is no error to jump to here.")
        elif current in regions:
            workspace.show(region=regions[(regions.index(current) + by) % len(regions)])
        else:
            workspace.show(region=regions[0 if by > 0 else -1])

    workspace.hold_image()
    workspace.inspector.in_turn(step, needs_picture=True)


def pick_region(workspace: Workspace, x: int, y: int) -> None:
    """Selects the smallest region whose box holds the point, or none."""
    around = [
        region
        for region in (workspace.inspection.regions if workspace.inspection else ())
        if -2 <= x - region.box[0] < region.box[2] + 2 and -2 <= y - region.box[1] < region.box[3] + 2
    ]
    workspace.show(region=min(around, key=lambda region: region.box[2] * region.box[3], default=None))


def step_run(workspace: Workspace) -> None:
    if workspace.result in workspace.runs:
        choose_run(workspace, _after(workspace.runs, workspace.result).name)


def choose_run(workspace: Workspace, name: str) -> None:
    """Choosing the run that is compared with swaps the two."""
    own, other = workspace.result, workspace.other
    swapped = {"other": own.name} if own and other and other.name == name else {}
    workspace.show(run=name, **swapped, **({"mode": "review"} if workspace.view.mode == "canny" else {}))


def step_view(workspace: Workspace, by: int) -> None:
    workspace.show(shows=_after(list(VIEWS[workspace.view.mode]), workspace.view.shows, by))


def step_sort(workspace: Workspace) -> None:
    sort_by(workspace, _after(workspace.rows.columns, workspace.view.sort))


def sort_by(workspace: Workspace, column: str) -> None:
    """Worst first; a second time, the other way round."""
    view = workspace.view
    descending = not view.descending if column == view.sort else column == view.kind
    workspace.show(sort=column, descending=descending)


def filter_kind(workspace: Workspace, kind: str | None) -> None:
    """Shows only that kind, on the image that has most of it."""
    workspace.show(kind=kind, sort=kind or "F", descending=kind is not None, shows="errors")
    if kind and workspace.result and workspace.result.diagnosis and len(workspace.rows.order):
        workspace.show(image=workspace.rows.image(0))


def step_kind(workspace: Workspace) -> None:
    """From the costliest kind to the cheapest, and then all of them again."""
    diagnosis = workspace.result.diagnosis if workspace.result else None
    kinds = sorted(KINDS, key=lambda kind: -diagnosis.costs[kind].gain if diagnosis else 0)
    filter_kind(workspace, _after([None, *kinds], workspace.view.kind))


def step_threshold(workspace: Workspace, by: int) -> None:
    if result := workspace.result:
        set_threshold(workspace, workspace.threshold_index(result) + by)


def set_threshold(workspace: Workspace, index: int) -> None:
    grid = workspace.evaluation.protocol.grid
    threshold = float(grid[min(max(index, 0), len(grid) - 1)])
    workspace.hold_image()
    if workspace.view.mode == "canny":
        set_high_share(workspace, threshold)
    else:
        workspace.show(threshold=threshold)


def use_ods_threshold(workspace: Workspace) -> None:
    if workspace.view.mode != "canny":
        workspace.show(threshold=None)
    elif workspace.result and workspace.result.scores:
        set_threshold(workspace, workspace.result.best_index)


def use_best_threshold(workspace: Workspace) -> None:
    def choose() -> None:
        if workspace.inspection and workspace.inspection.counts is not None:
            f = precision_recall_f(workspace.inspection.counts, workspace.project.protocol.beta)[2]
            set_threshold(workspace, int(f.argmax()))

    workspace.inspector.in_turn(choose, needs_picture=True)


def current_verdict(workspace: Workspace) -> Verdict:
    """That of the selected region, or else of the whole image."""
    box = workspace.view.region.box if workspace.view.region else None
    given = workspace.project.verdicts.get(workspace.view.image or "", ())
    return next((one for one in given if one.region == box), Verdict(None, region=box))


def give_verdict(workspace: Workspace, verdict: str | None) -> None:
    workspace.inspector.in_turn(lambda: _record(workspace, "Verdict", False, verdict=verdict))


def comment(workspace: Workspace, text: str) -> None:
    _record(workspace, "Comment", True, comment=text)


def _record(workspace: Workspace, label: str, merge: bool, **changes: Any) -> None:
    image, old = workspace.view.image, current_verdict(workspace)
    if image is None:
        return
    new = replace(old, run=workspace.result.name if workspace.result else None, **changes)
    kept = [one for one in workspace.project.verdicts.get(image, ()) if one != old]
    kept += [new] if new.verdict or new.comment else []
    verdicts = workspace.project.verdicts | {image: tuple(kept)}
    if not kept:
        del verdicts[image]
    workspace.hold_image()
    workspace.edit(label, image, merge, verdicts=verdicts)


def _after(items: list[Any], item: Any, by: int = 1) -> Any:
    return items[(items.index(item) + by) % len(items)] if item in items else items[0]
