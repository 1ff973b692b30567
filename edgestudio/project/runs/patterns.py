"""Many runs from one pattern of folders, such as `exp/{name}/seed{seed}/epoch_{step}`."""

import math
import re
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from edgestudio.core.messages import InputError
from edgestudio.core.options import absolute
from edgestudio.files.discovery.listing import matches_of, nearest_folder
from edgestudio.files.fingerprints import is_model_file
from edgestudio.project.given_paths import default_name
from edgestudio.project.ids import unused_name
from edgestudio.project.methods import family_key
from edgestudio.project.model import Project
from edgestudio.project.runs.model_file import source_at
from edgestudio.project.runs.run import RunSpec

FIELDS = ("name", "seed", "step", "split", "granularity")
_PLACE_FIELDS = ("family", "seed", "split", "granularity", "training_step", "checkpoint")
_REPEAT = re.compile(r"(?P<name>.+?)(?P<between>[_. -](?P<word>seed|split|fold)[_=-]?)\d+", re.IGNORECASE)
_FIELD = re.compile(r"\{(\w*)\}")
_WILDCARD = re.compile(r"(\{\w*\}|\*\*[/\\]?|\*|\?|\[[^\]]+\])")
_NUMBER = re.compile(r"-?\d+(\.\d+)?(e[-+]?\d+)?")


def runs_matching(pattern: str) -> list[RunSpec]:
    """Each folder or model file is a run, named by the parts of the paths that differ, in natural order."""
    root = nearest_folder(absolute(pattern)) or Path(absolute(pattern))
    below = Path(absolute(pattern)).relative_to(root).as_posix()
    if unknown := [name for name in _FIELD.findall(below) if name not in FIELDS]:
        fields = ", ".join(f"{{{field}}}" for field in FIELDS)
        raise InputError(f"{pattern} has the field {{{unknown[0]}}}. The fields are {fields}.")
    folders = []
    with suppress(InputError):
        matches = matches_of(str(root / _FIELD.sub("*", below)))
        folders = [path for path in matches if path.is_dir() or (is_model_file(Path(below)) and is_model_file(path))]
    found = {folder: values for folder in folders if (values := _values(below, folder.relative_to(root))) is not None}
    if not found:
        raise InputError(f"{pattern} matches no folder. Each run is a folder of edge maps, or a model's file.")
    names = telling_names(list(found)) if len(found) > 1 else [_wild_parts(below, root, next(iter(found)))]
    # A bare number says nothing, as the name of a granularity or a split.
    names = [
        f"{root.name}/{name}" if _NUMBER.fullmatch(name) and (values["granularity"] or values["split"]) else name
        for name, values in zip(names, found.values(), strict=True)
    ]
    return [_run_at(folder, name, values, root) for name, (folder, values) in zip(names, found.items(), strict=True)]


def _run_at(folder: Path, name: str, values: dict[str, list[str]], root: Path) -> RunSpec:
    step_text = next(iter(values["step"]), "")
    step = _training_step(step_text)
    return RunSpec(
        name.removesuffix(folder.suffix) if folder.is_file() else name,
        source_at(str(folder)),
        family="/".join(values["name"]) or root.name,
        seed="/".join(values["seed"]) or None,
        split="/".join(values["split"]) or None,
        granularity="/".join(values["granularity"]) or None,
        training_step=step,
        checkpoint=step_text if step_text and step is None else None,
    )


def _runs_for(project: Project, pattern: str) -> list[RunSpec]:
    """Two folders of one name, such as `hed/out` and `rcf/out`, are two methods. The later is named by its parent."""
    root, runs = nearest_folder(absolute(pattern)) or Path(absolute(pattern)), runs_matching(pattern)
    if any(run.family != root.name for run in runs):
        return runs
    matched = {run.source.text for run in runs}
    family = next((run.family for run in project.runs if any(run.place) and run.source.text in matched), None)
    elsewhere = {run.family for run in project.runs if not Path(run.source.text).is_relative_to(root)}
    if family is None and root.name in elsewhere:
        family = unused_name(f"{root.parent.name}/{root.name}", {name for name in elsewhere if name})
    return [replace(run, family=family or run.family) for run in runs]


def with_pattern(project: Project, pattern: str) -> Project:
    """Adds its runs, even those that were removed, and keeps it for the folders that are still to come."""
    present = {run.source.text for run in project.runs}
    project = project.with_runs(*(run for run in _runs_for(project, pattern) if run.source.text not in present))
    return _regrouped(replace(project, run_patterns=tuple(dict.fromkeys((*project.run_patterns, absolute(pattern))))))


def _matched_runs(project: Project) -> dict[str, RunSpec]:
    """By source. A folder that several patterns match is read by the one that finds most fields in it."""
    found: dict[str, RunSpec] = {}
    for pattern in project.run_patterns:
        with suppress(InputError, OSError):
            for run in _runs_for(project, pattern):
                readings = found.get(run.source.text, run), run
                found[run.source.text] = max(readings, key=lambda reading: sum(map(bool, reading.place)))
    return found


def _regrouped(project: Project) -> Project:
    """Gives the runs their places under the present patterns. They keep their names, settings and verdicts."""
    matched = _matched_runs(project)
    runs = tuple(
        replace(run, **{name: getattr(new, name) for name in _PLACE_FIELDS})
        if run.family is not None and (new := matched.get(run.source.text))
        else run
        for run in project.runs
    )
    gone = {run.family for run in project.runs if any(run.place)} - {run.family for run in runs if any(run.place)}
    is_lost = any(project.baseline == family_key(family) for family in gone if family)
    return replace(project, runs=runs, baseline=None if is_lost else project.baseline)


def grouping_patterns(pattern: str) -> list[str]:
    """Patterns that group those of its folders that are named like `net_seed0` and `net_seed1`."""
    pieces, found = Path(pattern).parts, Counter[tuple[str, str]]()
    with suppress(InputError):
        folders = [Path(run.source.text).parts for run in runs_matching(pattern)]
        for level in (level for level, piece in enumerate(pieces) if piece == "*"):
            for match in filter(None, map(_REPEAT.fullmatch, {parts[level] for parts in folders})):
                field = "{seed}" if match["word"].lower() == "seed" else "{split}"
                if field not in pattern:
                    finer = Path(*pieces[:level], f"*{match['between']}{field}", *pieces[level + 1 :])
                    found[str(finer), match["name"]] += 1
    return sorted({finer for (finer, _), count in found.items() if count > 1})


def with_only_patterns(project: Project, patterns: list[str]) -> Project:
    """The runs of a pattern that is taken away go with it."""
    added = [pattern for pattern in patterns if pattern not in project.run_patterns]
    if removed := set(project.run_patterns) - set(patterns):
        matched = {run.source.text for pattern in patterns for run in runs_matching(pattern)}
        for run in project.runs:
            if run.family is not None and run.source.text not in matched:
                project = project.without_run(run.id)
    project = replace(project, run_patterns=tuple(pattern for pattern in project.run_patterns if pattern in patterns))
    for pattern in added:
        project = with_pattern(project, pattern)
    return _regrouped(project) if removed and not added else project


def new_runs(project: Project) -> list[RunSpec]:
    """The runs that the project's patterns have come to match, and whose folders are not empty."""
    known, found = {run.source.text for run in (*project.runs, *project.former_runs)}, []
    for source, run in _matched_runs(project).items():
        with suppress(OSError):
            if source not in known and (Path(source).is_file() or any(Path(source).iterdir())):
                found.append(run)
    return found


def telling_names(paths: list[Path]) -> list[str]:
    """Names each path by the parts that not all the paths share."""
    from_front = set.intersection(*(set(enumerate(path.parts)) for path in paths))
    from_back = set.intersection(*(set(enumerate(reversed(path.parts))) for path in paths))
    return [
        "/".join(
            name
            for level, name in enumerate(path.parts)
            if (level, name) not in from_front and (len(path.parts) - 1 - level, name) not in from_back
        )
        or path.name
        for path in paths
    ]


def default_names(sources: list[str]) -> list[str]:
    """Names runs that were given one by one, by no more of their differing parts than is needed."""
    if len(set(sources)) < 2:
        return [default_name(source) for source in sources]
    paths = [Path(source).with_name(default_name(source)) for source in sources]
    whole = telling_names(paths)
    short = ["/".join(name.split("/")[-2:]) for name in whole]
    return short if len(set(short)) == len(set(whole)) else whole


def _values(pattern: str, path: Path) -> dict[str, list[str]] | None:
    """What stands in the place of each field. Plain wildcards count towards the name, unless it has a field."""
    kinds, expression = [], ""
    for position, piece in enumerate(_WILDCARD.split(pattern)):
        if position % 2 == 0:
            expression += re.escape(piece)
            continue
        kind = piece[1:-1] if piece.startswith("{") else "" if "{name}" in pattern else "name"
        kinds.append(kind)
        if piece.startswith("**"):
            expression += "(.*?)/?"
        elif kind in FIELDS[1:]:
            expression += r"(\d[^/]*?|[^/]+?)"
        else:
            expression += "([^/])" if piece[0] in "?[" else "([^/]*)"
    match = re.fullmatch(expression, path.as_posix(), re.IGNORECASE)
    if match is None:
        return None
    pairs = list(zip(kinds, match.groups(), strict=True))
    return {field: [text for kind, text in pairs if kind == field and text] for field in FIELDS}


def _wild_parts(pattern: str, root: Path, folder: Path) -> str:
    parts = zip(pattern.split("/"), folder.relative_to(root).parts, strict=False)
    return "/".join(name for piece, name in parts if _WILDCARD.search(piece)) or folder.name


def _training_step(text: str) -> float | None:
    """Reads a training step. Without a number, as in `epoch_best`, the run is in no series."""
    number, factor = (text[:-1], 1000) if text.lower().endswith("k") else (text, 1)
    value = float(number) * factor if _NUMBER.fullmatch(number) else math.nan
    return value if math.isfinite(value) else None
