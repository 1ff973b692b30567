"""What each answer to a question would give, on a few of the user's images."""

from dataclasses import dataclass, replace

from edgestudio.core.messages import ALL_ANSWERED, InputError, Question, Remedy, Unanswered
from edgestudio.core.sampling import spread
from edgestudio.evaluation.edges.evaluation import EdgeEvaluation
from edgestudio.evaluation.edges.scoring import Paired, score_strictly
from edgestudio.evaluation.engine.batch import Batch
from edgestudio.evaluation.plan import evaluate
from edgestudio.evaluation.results import Evaluation
from edgestudio.project.answers import with_answers, with_given_answers
from edgestudio.project.arguments import with_answer
from edgestudio.project.data.dataset import open_dataset
from edgestudio.project.model import Project
from edgestudio.project.runs.run import Run, pair_run

TRIED = 5


@dataclass(frozen=True)
class Example:
    """The run and the images on which all answers to one question are tried."""

    run: Run | None
    images: tuple[str, ...]  # the first is one that raised the question


def example_for(question: Question, evaluation: Evaluation, selected: Run | None) -> Example:
    runs = [run for run in (selected, *evaluation.runs) if run and (run.spec.id in question.runs or not question.runs)]
    run, dataset, named = next(iter(runs), None), evaluation.dataset, set(question.files)
    images = [image for image in dataset.finished if not run or not run.maps or image in run.maps]

    def is_named(image: str) -> bool:
        origins = (*dataset.truth[image].origins, *(run.maps[image].origins if run and run.maps else ()))
        return any(str(origin) in named for origin in origins)

    raising = [image for image in images if is_named(image)] or images
    others = sorted(set(images) - set(raising)) if question.runs else []  # odd maps are odd only beside usual ones
    return Example(run, (*raising[:1], *spread(others or raising[1:], TRIED - 1)))


def tried(evaluation: Evaluation, question: Question, answer: Remedy, example: Example, batch: Batch) -> Evaluation:
    """Scores the example with this answer, and with the likeliest answer to any other question on its run."""
    project = with_answer(evaluation.project, question, answer)
    project = with_answers(replace(project, curves=(), published=(), baseline=None), [ALL_ANSWERED])
    try:
        return _scored(project, example, batch)
    except Unanswered as error:
        for other in error.questions:
            project = with_answer(project, other, other.answers[0])
    return _scored(with_given_answers(project, {"as_is": ALL_ANSWERED}), example, batch)


def _scored(project: Project, example: Example, batch: Batch) -> Evaluation:
    run = example.run
    specs = tuple(spec for spec in project.runs if run and spec.id == run.spec.id)
    if project.boxes:
        return evaluate(replace(project, runs=specs), batch)
    whole = open_dataset(project)
    variants = (variant for spec in specs for variant in pair_run(spec, project, whole))
    runs = [variant for variant in variants if run and variant.answers_to(run.key)][:1]
    images = [image for image in example.images if image in whole.finished] or spread(whole.finished, TRIED)
    if not images:
        raise InputError("With this answer, no image has ground truth.")
    dataset = replace(whole, truth={image: whole.truth[image] for image in images})
    if not runs:
        return EdgeEvaluation(project, dataset)
    return score_strictly([Paired(project, dataset, runs)], replace(batch, warn=lambda note: None))[0]
