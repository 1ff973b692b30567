"""Format 2, which was one JSON document, and its migration to format 3."""

import json
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from edgestudio.core.messages import ALL_ANSWERED, InputError
from edgestudio.core.protocol import PRESETS
from edgestudio.project.model import Project
from edgestudio.project.runs.model_file import ModelFile
from edgestudio.project.runs.run import RunSpec
from edgestudio.project.runs.stored_model import StoredModel
from edgestudio.project.storage import conversion, format_1, schema
from edgestudio.project.storage.format_2_methods import with_methods
from edgestudio.project.work.stroke_list import pack_json

_TAUGHT_FILE = re.compile(r".* taught/[0-9a-f]{8}\.edgemodel")


class _Work(schema.Work):
    image: schema.ImageKey


def document_in(content: bytes) -> tuple[dict[str, Any], int]:
    """The JSON document without its heading, and its format."""
    try:
        document = json.loads(content, object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        raise InputError(f"{error.msg} at line {error.lineno}") from None
    if document.pop("application") != "EdgeStudio":
        raise ValueError
    return document, document.pop("format")


def migrated(document: dict[str, Any]) -> Project:
    listed = document.pop("work", [])
    settings, work = schema.Settings.model_validate(document), {}
    settings.answered = (ALL_ANSWERED,)  # there were no questions yet, so the settings are the answers
    for run in (*settings.runs, *settings.former_runs):
        run.answered = (ALL_ANSWERED,)
    for fields in listed:
        for drawing in filter(None, (*fields.get("drawings", {}).values(), fields.get("ignored"))):
            drawing["strokes"] = pack_json(drawing.get("strokes", []))
        stored = _Work.model_validate(fields)
        schema.check_strokes(stored)
        format_1.set_variants_apart(stored, settings)
        if (key := conversion.key_of(stored.image)) in work:
            raise InputError(f"the image with {stored.image} is given twice")
        work[key] = conversion.work_of(stored)
    project = with_methods(conversion.project_of(settings, work, {}, {}))
    # The crack protocol had no form of AP of its own yet. Its settings are still that protocol.
    is_crack = replace(project.protocol, ap_form="area") == PRESETS["crack"]
    protocol = PRESETS["crack"] if is_crack else project.protocol
    return replace(
        project, protocol=protocol, curves=tuple(replace(curve, protocol=protocol) for curve in project.curves)
    )


def with_models_inside(project: Project) -> Project:
    """Teaching wrote its models into a folder beside the project. One that is lost stays a file, to be located."""

    def inside(runs: Iterable[RunSpec]) -> Iterable[RunSpec]:
        for run in runs:
            if isinstance(run.source, ModelFile) and _TAUGHT_FILE.fullmatch(Path(run.source.file).as_posix()):
                with suppress(OSError):
                    run = replace(run, source=StoredModel(Path(run.source.file).read_bytes(), ".edgemodel"))
            yield run

    return replace(project, runs=tuple(inside(project.runs)), former_runs=tuple(inside(project.former_runs)))


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """JSON would keep only the last of two equal keys, and the next save would drop the other for good."""
    values: dict[str, Any] = {}
    for key, value in pairs:
        if key in values:
            raise InputError(f"the key {key!r} is given twice")
        values[key] = value
    return values
