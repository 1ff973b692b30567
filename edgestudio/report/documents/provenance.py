"""What is needed to repeat an evaluation."""

import hashlib
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from edgestudio.core.messages import InputError, Question
from edgestudio.core.options import Options, option_text, options_of
from edgestudio.core.protocol import PRESETS, Protocol
from edgestudio.evaluation.basis import basis_of
from edgestudio.evaluation.edges.evaluation import EdgeEvaluation
from edgestudio.evaluation.results import Evaluation
from edgestudio.files.fingerprints import content_digest
from edgestudio.project.arguments import with_options
from edgestudio.project.flags import command_text, flags_of
from edgestudio.project.methods import is_family_key
from edgestudio.project.model import Project
from edgestudio.project.options import BoxSpec
from edgestudio.project.runs.run import ALREADY_THINNED, RunSource
from edgestudio.project.storage.bundle import is_bundle, read_with_data


def fingerprints(evaluation: EdgeEvaluation) -> list[tuple[str, str]]:
    """Digests of the content of the truth and of each run's files, whatever their names and places."""

    def digest(items: list[object]) -> str:
        return hashlib.sha256(repr([content_digest(item) for item in items]).encode()).hexdigest()[:16]

    images = sorted({image for result in evaluation.ranked for image in result.images})
    found = [("the ground truth", digest([evaluation.dataset.truth[image] for image in images]))]
    for result in evaluation.ranked:
        maps = [part.maps[image] for part in result.run.parts for image in images if image in part.maps]
        found.append((result.name, digest([source.origins for source in maps])))
    return found


def command_line(evaluation: Evaluation, project_file: Path | None) -> str | None:
    """Finds a command that repeats the evaluation. Its options are tried out, and must give the same scoring."""
    command = "boxes" if evaluation.project.boxes else "evaluate"
    starts: list[tuple[list[str], Project]] = [] if project_file and is_bundle(project_file) else [([], Project())]
    if project_file:
        with suppress(InputError):
            starts.append(([str(project_file.absolute())], read_with_data(project_file)))
    for words, start in starts:
        options = _options_between(start, evaluation)
        with suppress(InputError):
            if _what_scores(with_options(start, options)) == _what_scores(evaluation.project):
                flags = flags_of(options | {"at": evaluation.at, "boxes": None})
                return command_text(["edgestudio", command, *words, *flags])
    return None


def _what_scores(project: Project) -> object:
    basis, ids = basis_of(project), [run.id for run in project.runs]
    runs = [
        (replace(run, id="-", answered=(), source=RunSource(options=run.source.options)), run.source.text)
        for run in project.runs
    ]
    tags = {key: work.tags for key, work in project.work.items() if work.tags}
    curves = [replace(curve, files=(), protocol=None) for curve in project.shown_curves]
    published = [(row.name, row.cells) for row in project.shown_published]
    baseline = ids.index(project.baseline) if project.baseline in ids else project.baseline
    use_revisions = project.use_revisions or not basis.work
    basis = replace(
        basis, overlap=project.has_masks, boxes=project.boxes, runs=(), run_patterns=(), use_revisions=use_revisions
    )
    return replace(basis, answered=(), other_protocols=(), protocol_position=0), runs, tags, curves, published, baseline


def _options_between(start: Project, evaluation: Evaluation) -> dict[str, Any]:
    project, known = evaluation.project, {run.id for run in start.runs}
    options = changed_options(project.data, start.data)
    for run in project.runs:
        if run.id not in known and run.family is None:
            options.setdefault(run.source.argument, []).append(_named(run.name, run.source.text))
    curves = [curve for curve in project.shown_curves if curve not in start.curves and curve.files]
    baseline = evaluation.baseline_run if project.baseline not in (None, start.baseline) else None
    options |= {
        "runs": [pattern for pattern in project.run_patterns if pattern not in start.run_patterns],
        "curve": [_named(curve.name, curve.files[0]) for curve in curves],
        "published": list(
            dict.fromkeys(row.file for row in project.shown_published if row not in start.published and row.file)
        ),
        "baseline": baseline and (baseline.spec.family if is_family_key(project.baseline) else baseline.name),
        "overlap": project.has_masks and not start.overlap,
        "confirm_work": bool(evaluation.dataset.attachment.searched(start.work).attach(start.work).held)
        and not evaluation.work.held,
        "original_truth": not project.use_revisions and start.use_revisions and bool(start.work),
    }
    kept = (note.keep for _, note in evaluation.notes if isinstance(note, Question) and note.keep)
    options["as_is"] = sorted({str(answer.value) for answer in kept if answer.setting == "as_is"} - {"thick-truth"})
    if any(run.looks_thinned and not run.is_already_thinned for run in evaluation.runs):
        options["as_is"].append(ALREADY_THINNED)
    options |= _shared([*project.runs, *(run.source.options for run in project.runs)])
    if project.boxes:
        return options | changed_options(project.boxes, start.boxes or BoxSpec()) | {"boxes": True}
    return options | _protocol_options(project.protocol)


def changed_options(options: Options, usual: Options) -> dict[str, Any]:
    names = options_of(type(options))
    values = {name: value for name in names if (value := getattr(options, name)) != getattr(usual, name)}
    return {name: option_text(value) if isinstance(value, tuple) else value for name, value in values.items()}


def _shared(of_runs: list[Options]) -> dict[str, Any]:
    """The options that differ from their defaults. Where the runs disagree, the trial finds that no command fits."""
    return {
        name: value
        for options in of_runs
        for name in options_of(type(options))
        if (value := getattr(options, name)) != getattr(type(options), name)
    }


def _named(name: str, text: str) -> str:
    return text if set(name) & set("=:") else f"{name}={text}"


def _protocol_options(protocol: Protocol) -> dict[str, Any]:
    if protocol.name in PRESETS:
        return {"protocol": protocol.name}
    nearest = protocol.benchmark or "bsds"
    options = {"protocol": nearest} | changed_options(protocol, PRESETS[nearest])
    if protocol.tolerance_base == "pixels":
        options.pop("tolerance_base")
        options["tolerance"] = f"{protocol.tolerance!r}".removesuffix(".0") + "px"
    return options
