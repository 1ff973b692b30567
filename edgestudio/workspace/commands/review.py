"""The commands of a review: moving through images, runs and errors, and choosing among many runs."""

from collections.abc import Iterable
from dataclasses import replace

from edgestudio.core.metrics.error_kinds import KINDS
from edgestudio.core.metrics.regions import Region
from edgestudio.core.metrics.scores import precision_recall_f
from edgestudio.evaluation.edges.results import RunResult
from edgestudio.files.formats.benchmark_text import ImportedCurve
from edgestudio.project.ids import RunKey
from edgestudio.project.runs.run import RunSpec
from edgestudio.project.setups import curve_key, with_key_renamed, with_method_changed
from edgestudio.project.work.verdicts import holds_for
from edgestudio.workspace.commands.viewing import enter_mode, next_of
from edgestudio.workspace.review.mode import Review
from edgestudio.workspace.studio.tuning import set_level
from edgestudio.workspace.view import MOST_PANES, Pane
from edgestudio.workspace.workspace import Workspace


def step_image(workspace: Workspace, by: int) -> None:
    def advance() -> None:
        rows = workspace.rows
        row = rows.row_of(workspace.view.image)
        if len(rows.order):
            workspace.show_image(rows.image(0 if row is None else min(max(row + by, 0), len(rows.order) - 1)))

    workspace.inspector.in_turn(advance)


def step_region(workspace: Workspace, by: int) -> None:
    def advance() -> None:
        regions, current = _regions(workspace), workspace.view.region
        if not regions:
            workspace.said.emit("There is no error to jump to here.")
        elif current in regions:
            workspace.show_region(regions[(regions.index(current) + by) % len(regions)])
        else:
            workspace.show_region(regions[0 if by > 0 else -1])

    workspace.hold_image()
    workspace.inspector.in_turn(advance, needs_picture=True)


def pick_region(workspace: Workspace, x: int, y: int) -> None:
    """Selects the smallest region whose box holds the point, or none."""
    around = [
        region
        for region in _regions(workspace)
        if -2 <= x - region.box[0] < region.box[2] + 2 and -2 <= y - region.box[1] < region.box[3] + 2
    ]
    workspace.show_region(min(around, key=lambda region: region.box[2] * region.box[3], default=None))


def _regions(workspace: Workspace) -> list[Region]:
    """The errors, and then the places that were remarked on and are no errors any more."""
    errors, run = workspace.inspection.regions if workspace.inspection else (), workspace.shown.image_run
    remarked = (
        verdict.region for verdict in workspace.work.on(workspace.view.image).verdicts if holds_for(verdict, run)
    )
    boxes = [box for box in dict.fromkeys(remarked) if box and all(box != error.box for error in errors)]
    return [*errors, *(Region(box, "", "", 0) for box in boxes)]


def step_run(workspace: Workspace) -> None:
    runs = workspace.shown.visible_results
    if workspace.shown.result in runs:
        review_run(workspace, next_of(runs, workspace.shown.result).run.key)


def choose_run(workspace: Workspace, key: RunKey) -> None:
    """Choosing the run that is compared with swaps the two."""
    selected, other = workspace.shown.result, workspace.shown.other
    if workspace.mode.tunes_detector:
        enter_mode(workspace, Review.name)
    view = workspace.view
    if selected and other and other.run.answers_to(key):
        view = replace(view, other=selected.run.key)
    elif workspace.project.baseline and other is not workspace.shown.evaluation.baseline and view.other != key:
        view = replace(view, other=None)
    if view.run != key or view.method:
        workspace.set_view(replace(view, run=key, method=None, region=None))


def review_run(workspace: Workspace, key: RunKey) -> None:
    """Turns to a run, with the images in its order."""
    choose_run(workspace, key)
    workspace.sort_again()


def pick_class(workspace: Workspace, number: int) -> None:
    """The image stays, the table is sorted by that class, and new strokes belong to it."""
    workspace.hold_image()
    workspace.show(edge_class=number, region=None)
    workspace.set_view(workspace.mode.entered(workspace.shown))
    workspace.sort_again()


def step_class(workspace: Workspace, by: int) -> None:
    if picked := workspace.shown.evaluation.edge_class:
        pick_class(workspace, next_of(list(workspace.shown.whole.classes), picked.id, by))


def step_sort(workspace: Workspace) -> None:
    sort_by(workspace, next_of(workspace.rows.columns, workspace.view.sort))


def sort_by(workspace: Workspace, column: str) -> None:
    """Sorts the images by a column, worst first. A second call reverses the order."""
    view = workspace.view
    if column == view.sort and not workspace.rows.is_sorted:
        workspace.sort_again()
        return
    is_size = workspace.mode.measures and column in workspace.rows.figures
    descending = not view.descending if column == view.sort else is_size or column == view.kind
    workspace.show(sort=column, descending=descending)


def filter_kind(workspace: Workspace, kind: str | None) -> None:
    """Shows only that kind, on the image that has most of it."""
    workspace.show(kind=kind, region=None, shows="errors", sort=kind or "F", descending=kind is not None)
    if kind and workspace.shown.result and workspace.shown.result.diagnosis and len(workspace.rows.order):
        workspace.show_image(workspace.rows.image(0))


def step_kind(workspace: Workspace) -> None:
    """Shows the next kind of error, from the costliest to the cheapest, and then all kinds again."""
    diagnosis = workspace.shown.result.diagnosis if workspace.shown.result else None
    kinds = sorted(KINDS, key=lambda kind: -diagnosis.costs[kind].gain if diagnosis else 0)
    filter_kind(workspace, next_of([None, *kinds], workspace.view.kind))


def step_threshold(workspace: Workspace, by: int) -> None:
    if result := workspace.shown.result:
        set_threshold(workspace, workspace.shown.threshold_index(result) + by)


def set_threshold(workspace: Workspace, index: int) -> None:
    grid = workspace.shown.evaluation.protocol.grid
    threshold = float(grid[min(max(index, 0), len(grid) - 1)])
    workspace.hold_image()
    if workspace.mode.tunes_detector:
        set_level(workspace, threshold)
    else:
        workspace.show_threshold(threshold)


def use_ods_threshold(workspace: Workspace) -> None:
    if not workspace.mode.tunes_detector:
        workspace.show(threshold=None)
    elif workspace.shown.result and workspace.shown.result.scores:
        set_threshold(workspace, workspace.shown.result.best_index)


def use_best_threshold(workspace: Workspace) -> None:
    def choose() -> None:
        if workspace.inspection and workspace.inspection.counts is not None:
            f = precision_recall_f(workspace.inspection.counts, workspace.project.protocol.beta)[2]
            set_threshold(workspace, int(f.argmax()))

    workspace.inspector.in_turn(choose, needs_picture=True)


def set_baseline(workspace: Workspace, baseline: str | None) -> None:
    """`baseline` is a run's id or a method's key."""
    workspace.edit(replace(workspace.project, baseline=baseline), "Baseline")
    workspace.show(other=None)


def hide_runs(workspace: Workspace, results: Iterable[RunResult], hidden: bool) -> None:
    ids, project = [result.run.variant_id for result in results], workspace.project
    kept = [run_id for run_id in project.hidden_runs if run_id not in ids]
    hidden_runs = tuple(kept + ids if hidden else kept)
    workspace.edit(replace(project, hidden_runs=hidden_runs), "Hide runs" if hidden else "Show runs")


def remove_run(workspace: Workspace, run: RunSpec) -> None:
    workspace.edit_and_say(workspace.project.without_run(run.id), "Remove run", f"Removed {run.name}.")


def remove_curve(workspace: Workspace, gone: ImportedCurve) -> None:
    curves = tuple(curve for curve in workspace.project.curves if curve is not gone)
    workspace.edit_and_say(replace(workspace.project, curves=curves), "Remove curve", f"Removed {gone.name}.")


def rename_curve(workspace: Workspace, old: ImportedCurve, name: str) -> None:
    name = name.strip() or old.name
    curves = tuple(replace(curve, name=name) if curve is old else curve for curve in workspace.project.curves)
    project = with_key_renamed(workspace.project, curve_key(old.name), curve_key(name))
    project = with_method_changed(project, curve_key(name), name=None)
    workspace.edit(replace(project, curves=curves), "Rename curve")


def toggle_pane(workspace: Workspace, pane: Pane) -> None:
    view, panes = workspace.view, workspace.shown.panes
    if pane not in panes and 1 + view.side_by_side + len(panes) >= MOST_PANES:
        workspace.said.emit(f"There is room for {MOST_PANES} panes. Close one first.")
        return
    changed = [other for other in panes if other != pane] if pane in panes else [*panes, pane]
    workspace.show(panes=tuple(changed), centre="picture")
