"""What a choice of files would pair, and how one of its images would be read, before anything is scored."""

from dataclasses import dataclass, replace
from pathlib import PurePath

from edgestudio.core.messages import InputError, Note, Remedy, count_text
from edgestudio.core.sampling import spread
from edgestudio.evaluation.boxes.results import BoxEvaluation
from edgestudio.evaluation.boxes.scoring import evaluate_boxes
from edgestudio.evaluation.engine.batch import Batch
from edgestudio.evaluation.survey.runs import glance
from edgestudio.project.data.dataset import Dataset, open_dataset
from edgestudio.project.model import Project
from edgestudio.project.runs.run import Run, pair_runs
from edgestudio.report.tables.table import Table
from edgestudio.workspace.wording import shown_text

ROWS_SHOWN, RUNS_SHOWN = 200, 4


@dataclass(frozen=True)
class Problem:
    text: str
    remedies: tuple[Remedy, ...] = ()
    run: str | None = None  # its id

    @staticmethod
    def of(cause: Note | InputError, run: Run | None = None) -> "Problem":
        text = shown_text(cause if isinstance(cause, InputError) else replace(cause, files=()), in_data_dialog=True)
        about = f"{run.name}: " if run and isinstance(cause, Note) else ""
        return Problem(about + text, cause.remedies, run.spec.id if run else None)


@dataclass(frozen=True)
class Pairing:
    summary: str = ""
    table: Table | None = None  # None where the data cannot be opened
    problems: tuple[Problem, ...] = ()
    dataset: Dataset | None = None
    runs: tuple[Run, ...] = ()


def preview(project: Project, batch: Batch) -> Pairing:
    try:
        if project.boxes:
            without_coco = replace(project, boxes=replace(project.boxes, coco=False))
            return _of_boxes(evaluate_boxes(without_coco, batch, strict=False))
        dataset = open_dataset(project)
    except InputError as error:
        return Pairing(problems=(Problem.of(error),))
    runs = pair_runs(project, dataset)
    runs[:RUNS_SHOWN] = [glance(run, dataset, project.protocol, batch) for run in runs[:RUNS_SHOWN]]
    problems = [Problem.of(note) for note in dataset.notes]
    for run in runs:
        problems += [Problem.of(cause, run) for cause in (run.error, *run.notes) if cause]
    parts = [count_text(len(dataset.photos), "photo"), f"ground truth for {count_text(len(dataset.scored), 'image')}"]
    try:
        parts[1] += _annotators(dataset)
    except InputError as error:
        problems.append(Problem.of(error))
    shown = runs[:RUNS_SHOWN]
    parts += [f"{run.name}: {count_text(len(run.maps), 'map')}" for run in shown]
    parts += [count_text(len(runs) - len(shown), "more run")] if len(runs) > len(shown) else []
    return Pairing(" · ".join(parts), _table(dataset, shown), tuple(problems), dataset, tuple(shown))


def _of_boxes(evaluation: BoxEvaluation) -> Pairing:
    boxes, photos = evaluation.paired, evaluation.dataset.photos
    problems = [Problem.of(cause, run.run) for run in boxes.runs for cause in (run.run.error, *run.run.notes) if cause]
    sets = {"Ground truth": boxes.truth} | {run.run.name: run.found for run in boxes.runs if run.found is not None}
    rows = []
    for index, image in enumerate(boxes.images[:ROWS_SHOWN]):
        counts = [str(len(box_set.of_image(index))) for box_set in sets.values()]
        rows.append([image, _file(photos[image].origin) if image in photos else "–", *counts])
    summary = f"{count_text(len(photos), 'photo')} · {evaluation.data_text}"
    return Pairing(summary, Table(("Image", "Photo", *sets), rows, (0, 1)), tuple(problems))


def _table(dataset: Dataset, runs: list[Run]) -> Table:
    rows = []
    for image, source in sorted(dataset.truth.items(), key=lambda item: not item[1].files)[:ROWS_SHOWN]:
        photo, truth = dataset.photos.get(image), [_file(file.path) for file in source.files]
        maps = [_file(run.maps[image].origin) if image in run.maps else "–" for run in runs]
        listed = ", ".join(truth if len(truth) <= 3 else [*truth[:3], "…"])
        rows.append([image, _file(photo.origin) if photo else "–", listed or "–", *maps])
    header = ("Image", "Photo", "Ground truth", *(run.name for run in runs))
    return Table(header, rows, range(len(header)))


def _file(origin: object) -> str:
    return PurePath(str(origin)).name


def _annotators(dataset: Dataset) -> str:
    sample = spread(dataset.scored, 8)
    found = sorted({len(dataset.truth[image].load().edges) for image in sample})
    if not found:
        return ""
    text = count_text(found[-1], "annotator") if len(found) == 1 else f"{found[0]} to {found[-1]} annotators"
    return f", {text} each" + (f" in the {len(sample)} looked at" if len(sample) < len(dataset.scored) else "")
