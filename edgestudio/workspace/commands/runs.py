"""Choosing among many runs: the baseline, those that are hidden, and those that get a pane."""

from collections.abc import Iterable
from dataclasses import replace

from edgestudio.evaluation.edges.results import RunResult
from edgestudio.files.formats.benchmark_text import ImportedCurve
from edgestudio.project.runs.run import RunSpec
from edgestudio.project.setups import curve_key, with_key_renamed
from edgestudio.workspace.view import MOST_PANES, Pane
from edgestudio.workspace.workspace import Workspace


def set_baseline(workspace: Workspace, result: RunResult | None) -> None:
    workspace.edit(replace(workspace.project, baseline=result.run.variant_id if result else None), "Baseline")
    workspace.show(other=None)


def hide_runs(workspace: Workspace, results: Iterable[RunResult], hidden: bool) -> None:
    ids, project = [one.run.variant_id for one in results], workspace.project
    kept = [one for one in project.hidden_runs if one not in ids]
    workspace.edit(
        replace(project, hidden_runs=(*kept, *(ids if hidden else ()))), "Hide runs" if hidden else "Show runs"
    )


def remove_run(workspace: Workspace, run: RunSpec) -> None:
    workspace.edit_and_say(workspace.project.without_run(run.id), "Remove run", f"Removed {run.name}.")


def remove_curve(workspace: Workspace, gone: ImportedCurve) -> None:
    curves = tuple(curve for curve in workspace.project.curves if curve is not gone)
    workspace.edit_and_say(replace(workspace.project, curves=curves), "Remove curve", f"Removed {gone.name}.")


def rename_curve(workspace: Workspace, old: ImportedCurve, name: str) -> None:
    curves = tuple(
        replace(one, name=name.strip() or one.name) if one is old else one for one in workspace.project.curves
    )
    project = with_key_renamed(workspace.project, curve_key(old.name), curve_key(name.strip() or old.name))
    workspace.edit(replace(project, curves=curves), "Rename curve")


def toggle_pane(workspace: Workspace, pane: Pane) -> None:
    view, panes = workspace.view, workspace.shown.panes
    if pane not in panes and 1 + view.side_by_side + len(panes) >= MOST_PANES:
        workspace.said.emit(f"There is room for {MOST_PANES} panes. Close one first.")
        return
    changed = [one for one in panes if one != pane] if pane in panes else [*panes, pane]
    workspace.set_view(replace(view, panes=tuple(changed), centre="picture"))
