"""Up to format 2, each export had its own names, colours and marks. This moves them to the methods."""

from copy import deepcopy
from dataclasses import replace
from typing import Any

from edgestudio.project.methods import family_key
from edgestudio.project.model import Project
from edgestudio.project.runs.run import RunSpec
from edgestudio.project.setups import run_key, setups_of

_FORMS = ("table", "figure", "series", "slices")  # where they disagree, the first gives the method its name
_NO_METHODS = ("class:", "human")


def with_methods(project: Project) -> Project:
    """A name or colour that differs from the method's stays with its export, so that each looks as it did."""
    figures = deepcopy(project.figures)
    marks = {form: setup.pop("ours", None) for form, setup in figures.items()}
    setups_of(replace(project, figures=figures))  # a damaged set-up is refused here, with its place
    families: dict[str, list[RunSpec]] = {}
    for run in project.runs:
        if run.family is not None and any(run.place):
            families.setdefault(run.family, []).append(run)
    for form in (form for form in _FORMS if form in figures):
        setup = figures[form]
        project, renamed = _keys_of_methods(project, form, setup, families)
        looks = setup["looks"] = {renamed.get(key, key): look for key, look in setup["looks"].items()}
        setup["order"] = [renamed.get(key, key) for key in setup.get("order", ())]
        ours = renamed.get(str(marks[form]), str(marks[form] or ""))
        if ours.startswith(_NO_METHODS):
            looks.setdefault(ours, {})["bold"] = True
        elif ours:
            project = project.with_method(ours, ours=True)
        for key, look in looks.items():
            for field in () if key.startswith(_NO_METHODS) else ("name", "colour", "citation"):
                if look.get(field) and getattr(project.method(key), field) in (None, "", look[field]):
                    project = project.with_method(key, **{field: look.pop(field)})
        figures[form] = {name: value for name, value in setup.items() if value or name not in ("looks", "order")}
    return replace(project, figures=figures)


def _keys_of_methods(
    project: Project, form: str, setup: dict[str, Any], families: dict[str, list[RunSpec]]
) -> tuple[Project, dict[str, str]]:
    """Finds the new key for each old one. A figure of single runs is set to go on showing them, not their method."""
    looks, renamed = setup.setdefault("looks", {}), {}
    for family, runs in families.items():
        key = family_key(family)
        renamed[f"series:{family}"] = key
        if len(runs) == 1:
            renamed[run_key(runs[0].id)] = key
        groups: dict[str, list[RunSpec]] = {}
        for run in runs:
            step = "" if run.training_step is None else f" {run.checkpoint_text}"
            groups.setdefault(f"group:{family}{step}" if run.seed else run_key(run.id), []).append(run)
        hidden = {run_key(run_id) for run_id in project.hidden_runs}
        if form == "table":
            shown = [group for group in groups if _is_shown(looks, group, hidden)]
            if len(shown) == 1 and setup.get("groups", True):
                renamed[shown[0]] = key
                if len(groups) > 1:
                    project = project.with_method(key, runs=tuple(run.id for run in groups[shown[0]]))
        elif form == "figure" and len(runs) > 1:
            looks[key] = {"shown": False}
            for run in runs:
                looks.setdefault(run_key(run.id), {})["shown"] = _is_shown(looks, run_key(run.id), hidden)
    return project, renamed


def _is_shown(looks: dict[str, Any], key: str, hidden: set[str]) -> bool:
    shown = looks.get(key, {}).get("shown")
    return key not in hidden if shown is None else shown
