"""Changing how the project is scored."""

from dataclasses import replace
from typing import Any

from edgestudio.core.messages import Question, Remedy
from edgestudio.core.protocol import Protocol
from edgestudio.evaluation.engine.cache import Cache
from edgestudio.project.arguments import with_answer, with_remedy
from edgestudio.workspace.jobs.queues import Job
from edgestudio.workspace.workspace import Workspace


def clear_cache(workspace: Workspace) -> None:
    def clear(job: Job) -> None:
        Cache().clear()
        job.post(workspace.said.emit, "The cache is empty.")

    workspace.jobs.run(clear)


def apply_remedy(workspace: Workspace, run: str | None, remedy: Remedy) -> None:
    workspace.edit(with_remedy(workspace.project, remedy, run), remedy.label)


def answer_question(workspace: Workspace, question: Question, answer: Remedy) -> None:
    workspace.edit(with_answer(workspace.project, question, answer), answer.label)
    if len(workspace.shown.scored.questions) <= 1:
        workspace.show(asks=None)


def set_protocol(workspace: Workspace, protocol: Protocol) -> None:
    workspace.edit(replace(workspace.project, protocol=protocol), "Protocol")


def use_revisions(workspace: Workspace, are_used: bool) -> None:
    workspace.edit(replace(workspace.project, use_revisions=are_used), "Switch truth")


def set_measuring(workspace: Workspace, label: str, **changes: Any) -> None:
    project = workspace.project
    workspace.edit(replace(project, measuring=replace(project.measuring, **changes)), label, merge=True)


def toggle_overlap(workspace: Workspace) -> None:
    workspace.edit(replace(workspace.project, overlap=not workspace.project.overlap), "Overlap scores")
