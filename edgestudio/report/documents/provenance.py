"""What is needed to repeat an evaluation."""

import hashlib
import shlex
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from edgestudio.core.messages import InputError
from edgestudio.core.protocol import PRESETS, Protocol
from edgestudio.core.settings import READING_SETTINGS
from edgestudio.detectors.pipeline import Pipeline
from edgestudio.evaluation.basis import basis_of
from edgestudio.evaluation.edges.results import Evaluation
from edgestudio.files.fingerprints import content_digest
from edgestudio.project.model import BoxSpec, Project, RunSpec
from edgestudio.project.options import with_options
from edgestudio.project.storage.project_file import read_project


def fingerprints(evaluation: Evaluation) -> list[tuple[str, str]]:
    """Digests of the content of the truth and of each run's files, whatever their names and places."""

    def digest(items: list[object]) -> str:
        return hashlib.sha256(repr([content_digest(item) for item in items]).encode()).hexdigest()[:16]

    images = evaluation.ranked[0].images
    found = [("the truth", digest([evaluation.dataset.truth[image] for image in images]))]
    return found + [
        (
            one.name,
            digest([own.sources[image].origin for own in one.run.parts for image in images if image in own.sources]),
        )
        for one in evaluation.ranked
    ]


def command_line(evaluation: Evaluation, project_file: Path | None) -> str | None:
    """It is tried out here: the options are applied, and must give a project that scores as this one does."""
    command = "boxes" if evaluation.boxes else "evaluate"
    starts: list[tuple[list[str], Project]] = [([], Project())]
    if project_file:
        with suppress(InputError):
            starts.append(([str(project_file.absolute())], read_project(project_file)[0]))
    for words, start in starts:
        options = _options_between(start, evaluation)
        with suppress(InputError):
            if _what_scores(with_options(start, options)) == _what_scores(evaluation.project):
                return shlex.join(
                    ["edgestudio", command, *words, *_words(options | {"at": evaluation.at, "boxes": None})]
                )
    return None


def _what_scores(project: Project) -> object:
    basis, ids = basis_of(project).project, [run.id for run in project.runs]
    runs = [replace(run, id="-", tuned_on=None, detector=run.detector and run.detector.active) for run in project.runs]
    tags = {key: work.tags for key, work in project.work.items() if work.tags}
    curves = [replace(curve, files=()) for curve in project.curves]
    baseline = ids.index(project.baseline) if project.baseline in ids else project.baseline
    use_revisions = project.use_revisions or not basis.work
    return (
        replace(basis, boxes=project.boxes, runs=(), run_patterns=(), use_revisions=use_revisions),
        runs,
        tags,
        curves,
        baseline,
    )


def _options_between(start: Project, evaluation: Evaluation) -> dict[str, Any]:
    project, known = evaluation.project, {run.id for run in start.runs}
    options = _changed(project.data, start.data)
    if "bands" in options:
        options["bands"] = ",".join(map(str, options["bands"]))
    if "gt_void" in options:
        options["gt_void"] = str(options["gt_void"])
    added = [run for run in project.runs if run.id not in known and run.family is None]
    curves = [curve for curve in project.curves if curve not in start.curves and curve.files]
    options |= {
        "pred": [_named(run.name, run.path) for run in added if run.path],
        "runs": [pattern for pattern in project.run_patterns if pattern not in start.run_patterns],
        "detector": [_named_detector(run.name, run.detector) for run in added if run.detector],
        "model": [_named(run.name, run.model) for run in added if run.model],
        "curve": [_named(curve.name, curve.files[0]) for curve in curves],
        "baseline": evaluation.baseline.name if evaluation.baseline and project.baseline != start.baseline else None,
        "overlap": project.overlap and not start.overlap,
        "original_truth": not project.use_revisions and start.use_revisions and bool(start.work),
    }
    options |= _shared([run for run in project.runs if not run.model], READING_SETTINGS)
    options |= _shared([run for run in project.runs if run.model], ("model_input", "model_output"))
    if project.boxes:
        return (
            options
            | _changed(project.boxes, start.boxes or BoxSpec())
            | _shared(list(project.runs), ["class_offset"])
            | {"boxes": True}
        )
    return options | _protocol_options(project.protocol)


def _changed(value: Any, usual: Any) -> dict[str, Any]:
    return {name: one for name, one in asdict(value).items() if one != getattr(usual, name)}


def _shared(runs: list[RunSpec], settings: Sequence[str]) -> dict[str, Any]:
    values = {setting: {getattr(run, setting) for run in runs} for setting in settings}
    return {key: min(own) for key, own in values.items() if len(own) == 1 and own != {getattr(RunSpec(""), key)}}


def _named(name: str, path: str) -> str:
    return path if "=" in name else f"{name}={path}"


def _named_detector(name: str, detector: Pipeline) -> str:
    return detector.text if name == detector.name else f"{name}={detector.text}"


def _protocol_options(protocol: Protocol) -> dict[str, Any]:
    if protocol.name in PRESETS:
        return {"protocol": protocol.name}
    nearest = protocol.benchmark or "bsds"
    options = {"protocol": nearest} | _changed(protocol, PRESETS[nearest])
    if protocol.tolerance_base == "pixels":
        del options["tolerance_base"]
        options["tolerance"] = f"{protocol.tolerance!r}".removesuffix(".0") + "px"
    return options


def _words(options: dict[str, Any]) -> Iterator[str]:
    for name, value in options.items():
        flag = f"--{name.replace('_', '-')}"
        if isinstance(value, bool):
            yield from [flag] if value else ["--no-thin"] if name == "thin" else []
        elif value is not None:
            for one in value if isinstance(value, list) else [value]:
                yield from (flag, str(one))
