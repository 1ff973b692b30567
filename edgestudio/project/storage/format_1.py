"""Format 1, in which work was keyed on names, and its migration to format 2."""

from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict

from edgestudio.core.options import absolute
from edgestudio.files.discovery.listing import source_exists
from edgestudio.project.ids import added_annotator, unused_name
from edgestudio.project.storage import schema


class _Record(BaseModel):
    model_config = ConfigDict(extra="forbid")


class _Detector(_Record):
    method: str = "canny"
    sigma: float = 2.0
    ratio: float = 0.4
    high: float | None = None
    channel: str = "grey"
    white: int = 65535


class _Run(_Record):
    name: str
    path: str | None = None
    detector: _Detector | None = None
    nms: str | None = None
    polarity: str = "auto"
    resize: bool = False
    transpose: bool = False
    allow_missing: bool = False
    pred_key: str | None = None
    tuned_on: str | None = None


class _Verdict(_Record):
    verdict: str | None
    comment: str = ""
    run: str | None = None
    region: schema.Box | None = None


class _Annotator(_Record):
    colour: str | None = None
    hidden: bool = False
    scored: bool = True
    label: str | None = None
    added: bool = False


class _Adoption(_Record):
    run: str
    pixels: str


class _Drawing(_Record):
    shape: tuple[int, int]
    pixels: str = ""
    adopted: list[_Adoption] = []
    done: bool = False


class _Document(_Record):
    data: dict[str, Any] = {}
    runs: list[_Run] = []
    protocol: dict[str, Any] = {}
    curves: list[dict[str, Any]] = []
    verdicts: dict[str, list[_Verdict]] = {}
    canny: _Detector = _Detector(high=50.0)
    canny_tuned_on: str | None = None
    pinned: list[str] = []
    annotators: dict[str, _Annotator] = {}
    drawings: dict[str, dict[str, _Drawing]] = {}
    ignored: dict[str, _Drawing] = {}
    use_revisions: bool = True


def migrated(document: dict[str, Any], project_file: Path) -> dict[str, Any]:
    """The data may be away, so an image is known by its name until its next edit."""
    old = _Document.model_validate(document)
    runs: list[dict[str, Any]] = []
    for run in old.runs:
        run_id = unused_name(run.name, [other["id"] for other in runs])
        paths = _resolved(dict(run), ("path", "tuned_on"), project_file)
        runs.append(paths | {"id": run_id, "detector": run.detector and _pipeline(run.detector)})
    ids = _annotator_ids(old)
    return {
        "data": _resolved(old.data, ("gt", "images", "mask"), project_file),
        "protocol": old.protocol,
        "runs": runs,
        "curves": old.curves,
        "studio": {
            "pipeline": _pipeline(old.canny),
            **_resolved({"tuned_on": old.canny_tuned_on}, ("tuned_on",), project_file),
            "pinned": [{"names": [image]} for image in old.pinned],
        },
        "annotators": _annotators(old, ids),
        "use_revisions": old.use_revisions,
        "work": [_work(old, image, ids) for image in dict.fromkeys([*old.drawings, *old.ignored, *old.verdicts])],
    }


def set_variants_apart(work: schema.Work, settings: schema.Settings) -> None:
    """Format 1 called a variant by its run's name and its own. Projects that were once saved in it still do."""
    ids = sorted((run.id for run in (*settings.runs, *settings.former_runs)), key=len, reverse=True)
    adopted = (adoption.run for drawing in work.drawings.values() for adoption in drawing.adopted)
    for key in filter(None, (*adopted, *(verdict.run for verdict in work.verdicts))):
        if key.id not in ids and (run := next((run for run in ids if key.id.startswith(f"{run} ")), None)):
            key.id, key.variant = run, key.id.removeprefix(f"{run} ")


def _resolved(record: dict[str, Any], keys: tuple[str, ...], project_file: Path) -> dict[str, Any]:
    """Resolves paths as format 1 did: from the project's folder as it was reached, without following links."""
    paths = {key: absolute(project_file.parent / record[key]) for key in keys if isinstance(record.get(key), str)}
    return record | {key: path for key, path in paths.items() if source_exists(path)}


def _pipeline(detector: _Detector) -> list[dict[str, Any]]:
    """Sobel and Prewitt were stored with Canny's keys, and used only two of them."""
    keys = ("sigma", "ratio", "high", "channel", "white") if detector.method == "canny" else ("channel", "white")
    values = {key: getattr(detector, key) for key in keys if getattr(detector, key) is not None}
    return [{"step": detector.method, "values": values}]


def _annotator_ids(old: _Document) -> dict[str, str]:
    """Whoever was added, or drew where the project has no truth files, must never stand for an annotator of those."""
    names = dict.fromkeys([*old.annotators, *(name for drawings in old.drawings.values() for name in drawings)])
    has_truth_files = bool(old.data.get("gt"))
    return {
        name: name if has_truth_files and not old.annotators.get(name, _Annotator()).added else added_annotator(name)
        for name in names
    }


def _annotators(old: _Document, ids: dict[str, str]) -> dict[str, Any]:
    annotators = {}
    for name, annotator in ids.items():
        if name in old.annotators or annotator != name:
            settings = old.annotators.get(name, _Annotator())
            shown_as = settings.label or (None if annotator == name else name)
            annotators[annotator] = settings.model_dump(include={"colour", "hidden", "scored"}) | {"name": shown_as}
    return annotators


def _work(old: _Document, image: str, ids: dict[str, str]) -> dict[str, Any]:
    verdicts = old.verdicts.get(image, [])
    return {
        "image": {"names": [image]},
        "verdicts": [dict(verdict) | {"run": {"id": verdict.run} if verdict.run else None} for verdict in verdicts],
        "drawings": {ids[name]: _drawing(drawing) for name, drawing in old.drawings.get(image, {}).items()},
        "ignored": _drawing(old.ignored[image]) if image in old.ignored else None,
    }


def _drawing(drawing: _Drawing) -> dict[str, Any]:
    adopted = [{"run": {"id": adoption.run}, "pixels": adoption.pixels} for adoption in drawing.adopted]
    return dict(drawing) | {"adopted": adopted}
