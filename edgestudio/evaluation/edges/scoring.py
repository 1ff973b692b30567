"""Matches each run with the ground truth, image by image, and sums the counts into scores."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from edgestudio.core.messages import ADD_TRUTH, InputError, Note, Remedy
from edgestudio.core.protocol import Protocol
from edgestudio.core.sampling import spread
from edgestudio.evaluation.edges.aggregation import aggregate
from edgestudio.evaluation.edges.class_means import over_classes
from edgestudio.evaluation.edges.evaluation import EdgeEvaluation
from edgestudio.evaluation.edges.results import RunResult
from edgestudio.evaluation.engine.batch import Batch, RecentResults
from edgestudio.evaluation.engine.tasks import CheckTask, ImageCounts, ScoreTask
from edgestudio.evaluation.survey.notes import result_notes
from edgestudio.evaluation.survey.questions import SAMPLED, open_truth_questions, require_answers, with_questions
from edgestudio.evaluation.survey.runs import ALIGNED, survey, warn_if_slow
from edgestudio.project.data.classes import classes_text
from edgestudio.project.data.dataset import Dataset, require_finished
from edgestudio.project.model import Project
from edgestudio.project.runs.classes import class_run
from edgestudio.project.runs.run import Run

UPDATE_SECONDS = 0.25
Outcomes = dict[str, dict[str, ImageCounts | InputError]]  # by run, then image
TaskKey = tuple[str, int, str]  # the image, the index of the class, and the run


@dataclass(frozen=True)
class Paired:
    """A project's files, paired under the protocol that it shows."""

    project: Project
    dataset: Dataset
    runs: Sequence[Run]


def score_strictly(under_each: Sequence[Paired], batch: Batch) -> list[EdgeEvaluation]:
    """Scores every run under each protocol, and raises on the first bad file."""
    for paired in under_each:
        if not paired.dataset.scored:
            raise InputError("No image has ground truth, so there is nothing to score.", ADD_TRUTH)
        require_finished(paired.dataset)
        require_answers(paired.runs)
    under_each = _surveyed(under_each, batch)
    for paired in under_each:
        require_answers(paired.runs)
        warn_if_slow(paired.dataset, paired.project.protocol, batch)

    scorings = [_Scoring(paired.project, paired.dataset, paired.runs) for paired in under_each]
    waiting = _interleaved(scorings)
    for (index, key), outcome in batch.each("Scoring", dict(waiting)):
        if isinstance(outcome, InputError):
            checks = {key: CheckTask(task.source, task.truth, task.protocol) for key, task in sorted(waiting.items())}
            batch.all("Checking", checks)
            raise outcome
        scorings[index].record(key, outcome)
        del waiting[index, key]
    return [_with_all_scores(scoring.evaluation()) for scoring in scorings]


def _with_all_scores(evaluation: EdgeEvaluation) -> EdgeEvaluation:
    project, dataset = evaluation.project, evaluation.dataset
    if any(result.scores is None for result in evaluation.results):
        if dataset.classes and project.protocol.benchmark == "sbd":
            message = f"No image has ground truth of {classes_text(dataset.classes)}."
            raise InputError(message, Remedy("Choose others", "classes"))
        raise InputError("No image has both a scored annotator and an edge map in every run. Score the runs apart.")
    return evaluation


def score_gradually(
    under_each: Sequence[Paired],
    batch: Batch,
    show: Callable[[EdgeEvaluation], object] | None = None,
    first: str | None = None,
) -> list[EdgeEvaluation]:
    """Shows the first protocol's results on the way, from the image `first` on. Bad files are recorded, not raised."""
    under_each = _surveyed(under_each, batch)
    scorings = [_Scoring(paired.project, paired.dataset, paired.runs) for paired in under_each]
    if not under_each[0].runs:  # teaching and the agreement wait for these questions too
        questions = (open_truth_questions(paired.project, paired.dataset, batch) for paired in under_each)
        pairs = zip(scorings, questions, strict=True)
        return [replace(scoring.evaluation(), truth_questions=tuple(asked)) for scoring, asked in pairs]
    for paired in under_each:
        if any(not run.questions for run in paired.runs):
            warn_if_slow(paired.dataset, paired.project.protocol, batch)
    due = time.monotonic() + UPDATE_SECONDS / 2
    for (index, key), outcome in batch.each("Scoring", _interleaved(scorings, first)):
        scorings[index].record(key, outcome)
        if show and (now := time.monotonic()) > due:
            show(scorings[0].evaluation())
            due = time.monotonic() + max(UPDATE_SECONDS, 8 * (time.monotonic() - now))
    return [scoring.evaluation() for scoring in scorings]


def noting_unscored_runs(evaluation: EdgeEvaluation) -> EdgeEvaluation:
    """Adds a note for each run that cannot be read, so that no table drops it silently."""
    notes = [
        Note("run-left-out", f"The run {result.name} has no score. {problem}")
        for result in evaluation.results
        if result.scores is None and (problem := result.run.error or next(iter(result.failures.values()), None))
    ]
    results = tuple(replace(result, notes=(*result.notes, *notes)) for result in evaluation.results)
    return replace(evaluation, results=results)


def _surveyed(under_each: Sequence[Paired], batch: Batch) -> list[Paired]:
    """What the survey of a run finds under one protocol is remembered for the next."""
    remembering = replace(batch, memory=batch.memory or RecentResults()) if len(under_each) > 1 else batch
    of_truth = [
        open_truth_questions(paired.project, paired.dataset, remembering) if paired.runs else []
        for paired in under_each
    ]
    surveyed = [list(paired.runs) for paired in under_each]
    for position in range(max(map(len, surveyed))):
        for paired, runs, questions in zip(under_each, surveyed, of_truth, strict=True):
            if position < len(runs):
                run = runs[position]
                run = run if run.error else survey(run, paired.dataset, paired.project.protocol, remembering)
                runs[position] = with_questions(run, questions)
    batch.largest_image = remembering.largest_image
    return [replace(paired, runs=runs) for paired, runs in zip(under_each, surveyed, strict=True)]


def _interleaved(scorings: Sequence["_Scoring"], first: str | None = None) -> dict[tuple[int, TaskKey], ScoreTask]:
    """All protocols take a map in turn, so that it is decoded once. A key begins with the index of its protocol."""
    by_key: dict[str, dict[TaskKey, dict[int, ScoreTask]]] = {}
    for index, scoring in enumerate(scorings):
        for key, task in scoring.tasks(first).items():
            by_key.setdefault(key[0], {}).setdefault(key, {})[index] = task
    return {
        (index, key): task
        for of_image in by_key.values()
        for key, tasks in of_image.items()
        for index, task in tasks.items()
    }


def _assemble(project: Project, dataset: Dataset, runs: Sequence[Run], outcomes: Outcomes) -> EdgeEvaluation:
    """The runs of a split are scored on the images that all of them have. One that has none holds no other back."""
    usable = {run.name: _usable_images(dataset, run, outcomes[run.name]) for run in runs}
    common: dict[str | None, set[str]] = {}
    for run in runs:
        if images := usable[run.name]:
            common[run.spec.split] = common.get(run.spec.split, images) & images
    results = []
    for run in runs:
        result = _result(
            run, project.protocol, outcomes[run.name], common[run.spec.split] if usable[run.name] else set()
        )
        notes = () if run.questions else result_notes(project, dataset, result, len(usable[run.name]))
        results.append(replace(result, notes=notes))
    return EdgeEvaluation(project, dataset, tuple(results))


def _is_usable(outcome: ImageCounts | InputError | None) -> bool:
    return outcome is None or (isinstance(outcome, ImageCounts) and bool(outcome.packed))


def _result(run: Run, protocol: Protocol, outcomes: dict[str, ImageCounts | InputError], common: set[str]) -> RunResult:
    arrived = sorted(outcomes.items())
    by_image = {image: counts for image, counts in arrived if isinstance(counts, ImageCounts) and counts.packed}
    images = tuple(image for image in by_image if image in common)
    totals, scores = aggregate(by_image, images, protocol, run.binary) if images else (None, None)
    return RunResult(
        run,
        replace(protocol, nms=run.nms),
        by_image,
        failures={image: error for image, error in arrived if isinstance(error, InputError)},
        images=images,
        expected=len(common),
        totals=totals,
        scores=scores,
    )


def _usable_images(dataset: Dataset, run: Run, outcomes: dict[str, ImageCounts | InputError]) -> set[str]:
    """The images on which the run has been scored, or still can be."""
    if run.error or run.questions:
        return set()
    return {image for image in dataset.finished if image in run.maps and _is_usable(outcomes.get(image))}


def unscored(project: Project, dataset: Dataset, runs: Sequence[Run]) -> EdgeEvaluation:
    return _Scoring(project, dataset, runs).evaluation()


class _Scoring:
    """Gathers the outcomes of each class, or of the one evaluation where there are no classes."""

    def __init__(self, project: Project, dataset: Dataset, runs: Sequence[Run]) -> None:
        self._project, self._dataset, self._runs = project, dataset, runs
        by_class = [(dataset.of_class(label), [class_run(run, label.id) for run in runs]) for label in dataset.classes]
        self._parts = by_class or [(dataset, list(runs))]
        self._outcomes: list[Outcomes] = [{run.name: {} for run in runs} for _ in self._parts]

    def tasks(self, first: str | None = None) -> dict[TaskKey, ScoreTask]:
        """The tasks go image by image, so that ground truth is decoded once and partial scores stay comparable."""
        scored = self._dataset.scored
        protocols = {run.name: replace(self._project.protocol, nms=run.nms) for run in self._runs}
        ready = {run.name for run in self._runs if not (run.error or run.questions)}
        still_decoded = [*spread(scored, ALIGNED), *spread(scored, SAMPLED)]  # by the survey
        return {
            (image, index, run.name): ScoreTask(run.maps[image], dataset.truth[image], protocols[run.name])
            for image in dict.fromkeys([*([first] if first in scored else []), *still_decoded, *scored])
            for index, (dataset, runs) in enumerate(self._parts)
            for run in runs
            if image in run.maps and run.name in ready
        }

    def record(self, key: TaskKey, outcome: ImageCounts | InputError) -> None:
        image, index, name = key
        self._outcomes[index][name][image] = outcome

    def evaluation(self) -> EdgeEvaluation:
        project, classes = self._project, self._dataset.classes
        parts = [_assemble(project, *part, found) for part, found in zip(self._parts, self._outcomes, strict=True)]
        if not classes:
            return parts[0]
        by_class = {label.id: replace(part, edge_class=label) for label, part in zip(classes, parts, strict=True)}
        return over_classes(project, self._dataset, self._runs, by_class)
