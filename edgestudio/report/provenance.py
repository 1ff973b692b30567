"""What is needed to repeat an evaluation."""

import hashlib
import shlex
from dataclasses import asdict, replace
from pathlib import Path

from edgestudio.core.protocol import PRESETS, Protocol
from edgestudio.core.settings import READING_SETTINGS
from edgestudio.evaluation.basis import basis_of
from edgestudio.evaluation.results import Evaluation
from edgestudio.files.fingerprints import content_digest
from edgestudio.project.model import DataSpec, Project, RunSpec


def fingerprints(evaluation: Evaluation) -> list[tuple[str, str]]:
    """Digests of the content of the truth and of each run's files, whatever their names and places."""

    def digest(items: list[object]) -> str:
        return hashlib.sha256(repr([content_digest(item) for item in items]).encode()).hexdigest()[:16]

    images = evaluation.ranked[0].images
    found = [("the truth", digest([evaluation.dataset.truth[image] for image in images]))]
    return found + [
        (one.name, digest([one.run.sources[image].origin for image in images])) for one in evaluation.ranked
    ]


def command_line(evaluation: Evaluation, project_file: Path | None) -> str:
    project = evaluation.project
    words = ["edgestudio", "evaluate"]
    if _fits_a_command(project):
        words += _options(asdict(project.data), asdict(DataSpec()))
        for run in project.runs:
            words += _run_words(run)
        for run in [run for run in project.runs if run.path][:1]:
            words += _options({key: getattr(run, key) for key in READING_SETTINGS}, asdict(RunSpec("")))
        for run in [run for run in project.runs if run.model][:1]:
            words += _options({"model_input": run.model_input, "model_output": run.model_output}, asdict(RunSpec("")))
    else:
        words.append(str(project_file or "PROJECT.edgestudio"))
        if not project.use_revisions:
            words.append("--original-truth")
    words += _protocol_options(project.protocol)
    return shlex.join(words + (["--at", str(evaluation.at)] if evaluation.at else []))


def _run_words(run: RunSpec) -> list[str]:
    if run.detector:
        return ["--detector", f"{run.name}={run.detector.text}"]
    return ["--model", f"{run.name}={run.model}"] if run.model else ["--pred", f"{run.name}={run.path}"]


def _fits_a_command(project: Project) -> bool:
    """Drawings and settings of single runs exist only in a project file."""
    options = {tuple(getattr(run, key) for key in READING_SETTINGS) for run in project.runs if run.path}
    edited = basis_of(project).has_edited_truth
    model_options = {(run.model_input, run.model_output) for run in project.runs if run.model}
    return (
        not edited
        and len(model_options) <= 1
        and len(options) <= 1
        and not any(run.nms or "=" in run.name or (run.detector and ":" in run.name) for run in project.runs)
    )


def _protocol_options(protocol: Protocol) -> list[str]:
    if protocol.name in PRESETS:
        return ["--protocol", protocol.name]
    plain = replace(
        protocol, thin=True, tolerance=0.0075, tolerance_base=protocol.tolerance_base.replace("pixels", "diagonal")
    )
    options = _options(asdict(plain), asdict(Protocol()))
    thinning = [] if protocol.thin else ["--no-thin"]
    return ["--protocol", "bsds", "--tolerance", protocol.tolerance_text, *options, *thinning]


def _options(values: dict[str, object], defaults: dict[str, object]) -> list[str]:
    words = []
    for name, value in values.items():
        if value != defaults[name]:
            words.append(f"--{name.replace('_', '-')}")
            if value is not True:
                words.append(",".join(map(str, value)) if isinstance(value, tuple) else str(value))
    return words
