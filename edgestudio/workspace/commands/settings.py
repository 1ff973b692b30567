"""Changing how the project is scored."""

import re
from collections.abc import Sequence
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


def show_protocol(workspace: Workspace, protocol: Protocol) -> None:
    workspace.edit(workspace.project.under(protocol), "Protocol on screen")


def add_protocols(workspace: Workspace, protocols: Sequence[Protocol]) -> None:
    project = workspace.project
    workspace.edit(project.with_protocols([*project.protocols, *protocols], project.protocol), "Add a protocol")


def add_tolerances(workspace: Workspace, text: str) -> None:
    """Adds the protocol on screen at each tolerance in a list such as "0.005, 0.011" or "1px 2px"."""
    words = re.split(r"[,;\s]+", re.sub(r"\s+px", "px", text))
    add_protocols(workspace, [workspace.project.protocol.with_settings(tolerance=word) for word in words if word])


def remove_protocol(workspace: Workspace, gone: Protocol) -> None:
    project = workspace.project
    rest = [protocol for protocol in project.protocols if protocol != gone]
    shown = rest[0] if gone == project.protocol else project.protocol
    workspace.edit(project.with_protocols(rest, shown), "Remove a protocol")


def use_revisions(workspace: Workspace, are_used: bool) -> None:
    workspace.edit(replace(workspace.project, use_revisions=are_used), "Switch ground truth")


def set_measuring(workspace: Workspace, label: str, **changes: Any) -> None:
    project = workspace.project
    workspace.edit(replace(project, measuring=replace(project.measuring, **changes)), label, merge=True)


def toggle_overlap(workspace: Workspace) -> None:
    workspace.edit(replace(workspace.project, overlap=not workspace.project.overlap), "Overlap scores")
