"""A project remembers which questions were answered. An option that the user gave is an answer too."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

from edgestudio.project.model import Project

# These options may be given with their default values, so the settings alone do not show that the user has chosen.
_ANSWERED_BY = {
    "protocol": "thick-truth",
    "thin": "thick-truth",
    "matcher": "thick-truth",
    "class_offset": "class-offset",
    "normalize": "unknown-range",
}


def given_answers(options: Mapping[str, Any]) -> list[str]:
    """The codes of the questions that these options answer."""
    as_is = options.get("as_is") or ()
    implied = [code for name, code in _ANSWERED_BY.items() if options.get(name) is not None]
    return [*([as_is] if isinstance(as_is, str) else as_is), *implied]


def with_given_answers(project: Project, options: Mapping[str, Any]) -> Project:
    """Like any option of runs, an answer applies to all the project's runs."""
    codes = given_answers(options)
    of_runs = [code for code in codes if code != "thick-truth"]  # or every choice of a protocol would change the runs
    return with_run_answers(with_answers(project, codes), of_runs, [run.id for run in project.runs])


def with_answers(project: Project, codes: Collection[str]) -> Project:
    return replace(project, answered=_joined(project.answered, codes))


def with_run_answers(project: Project, codes: Collection[str], run_ids: Collection[str]) -> Project:
    runs = (replace(run, answered=_joined(run.answered, codes)) if run.id in run_ids else run for run in project.runs)
    return replace(project, runs=tuple(runs))


def _joined(answered: tuple[str, ...], codes: Collection[str]) -> tuple[str, ...]:
    return tuple(sorted({*answered, *codes}))
