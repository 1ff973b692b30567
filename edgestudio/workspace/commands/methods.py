"""The commands on whole methods: selecting and unfolding one, and fixing the checkpoint that stands for it."""

from collections.abc import Iterable
from dataclasses import replace

from edgestudio.evaluation.edges.methods import Method
from edgestudio.evaluation.edges.results import RunResult
from edgestudio.workspace.commands.review import choose_run
from edgestudio.workspace.workspace import Workspace


def review_method(workspace: Workspace, method: Method) -> None:
    """Turns to a method. The pictures are those of the run that represents it."""
    choose_run(workspace, method.representative.run.key)
    workspace.show(method=method.key)
    workspace.sort_again()


def toggle_unfolded(workspace: Workspace, method: Method) -> None:
    workspace.show(unfolded=workspace.view.unfolded ^ {method.key})


def fix_runs(workspace: Workspace, method: Method, results: Iterable[RunResult]) -> None:
    """Lets these runs stand for the method. With none, its best checkpoint does again."""
    workspace.edit(workspace.project.with_method(method.key, runs=run_ids(results)), "Choose a checkpoint")


def fix_checkpoints(workspace: Workspace) -> str:
    """Keeps later checkpoints out of what is about to be exported, and says which ones stay."""
    project, kept = workspace.project, []
    for method in workspace.shown.whole.methods if workspace.scoreboard.is_final else ():
        if method.scores and method.checkpoint_text and not (method.fixed or method.spec.follows_best):
            project = project.with_method(method.key, runs=run_ids(method.chosen))
            kept.append(f"{method.name} stays at {method.checkpoint_text}")
    if kept:
        workspace.edit(project, "Fix the checkpoints")
    return f" In figures and tables, {', '.join(kept)}. Double-click a method to change that." if kept else ""


def remove_method(workspace: Workspace, method: Method) -> None:
    project = workspace.project
    for run_id in dict.fromkeys(result.run.spec.id for result in method.results):
        project = project.without_run(run_id)
    project = replace(project, baseline=None) if project.baseline == method.key else project
    workspace.edit_and_say(project, "Remove method", f"Removed {method.name}.")


def run_ids(results: Iterable[RunResult]) -> tuple[str, ...]:
    return tuple(result.run.variant_id for result in results)
