"""What a choice of files would pair, before anything is scored."""

from dataclasses import dataclass
from pathlib import PurePath

from edgestudio.core.messages import InputError, Remedy, count_text
from edgestudio.evaluation.survey import spread
from edgestudio.project.dataset import Dataset, open_dataset
from edgestudio.project.model import Project
from edgestudio.project.runs import pair_runs
from edgestudio.report.tables import Table

ROWS_SHOWN = 200


@dataclass(frozen=True)
class Problem:
    text: str
    remedies: tuple[Remedy, ...] = ()
    run: str | None = None


@dataclass(frozen=True)
class Pairing:
    summary: str = ""
    table: Table | None = None  # None where the data cannot be opened
    problems: tuple[Problem, ...] = ()


def preview(project: Project) -> Pairing:
    try:
        dataset = open_dataset(project)
    except InputError as error:
        return Pairing(problems=(Problem(str(error), error.remedies),))
    runs = pair_runs(project, dataset)
    problems = [Problem(str(note), note.remedies) for note in dataset.notes]
    for run in runs:
        problems += [Problem(str(run.error), run.error.remedies, run.spec.id)] if run.error else []
        problems += [Problem(f"{run.name}: {note}", note.remedies, run.spec.id) for note in run.notes]
    rows = [
        [
            image,
            _file(dataset.photos.get(image)),
            ", ".join(_file(file.path) for file in source.files[:3]) + ", …" * (len(source.files) > 3) or "–",
            *(_file(run.sources[image].origin if image in run.sources else None) for run in runs),
        ]
        for image, source in sorted(dataset.truth.items(), key=lambda item: not item[1].files)[:ROWS_SHOWN]
    ]
    header = ("Image", "Photo", "Truth", *(run.name for run in runs))
    parts = [count_text(len(dataset.photos), "photo"), f"truth for {count_text(len(dataset.scored), 'image')}"]
    try:
        parts[1] += _annotators(dataset)
    except InputError as error:
        problems.append(Problem(str(error), error.remedies))
    parts += [f"{run.name}: {count_text(len(run.sources), 'map')}" for run in runs]
    return Pairing(" · ".join(parts), Table(header, rows, range(len(header))), tuple(problems))


def _file(origin: object) -> str:
    return "–" if origin is None else PurePath(str(origin)).name


def _annotators(dataset: Dataset) -> str:
    sample = spread(dataset.scored, 8) if dataset.scored else []
    found = sorted({len(dataset.truth[image].imported()) + len(dataset.truth[image].drawings) for image in sample})
    if not found:
        return ""
    text = f"{found[0]} to " * (len(found) > 1) + count_text(found[-1], "annotator")
    return f", {text} each" + (f" in the {len(sample)} looked at" if len(sample) < len(dataset.scored) else "")
