"""A run has no score while a question on it, or on the ground truth, is open."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from edgestudio.core.messages import Question, Unanswered, as_scored, merged, open_questions
from edgestudio.core.sampling import spread
from edgestudio.evaluation.engine.batch import Batch, raise_first
from edgestudio.evaluation.survey.findings import truth_questions
from edgestudio.evaluation.survey.notes import truth_files, work_notes
from edgestudio.evaluation.survey.tasks import TruthFacts, TruthTask
from edgestudio.project.data.dataset import Dataset
from edgestudio.project.model import Project
from edgestudio.project.runs.run import Run

SAMPLED, ENOUGH = 9, 4  # images of the ground truth that are looked at, and how many of them must have edges


def open_truth_questions(project: Project, dataset: Dataset, batch: Batch) -> list[Question]:
    """The open questions on the ground truth and on the work that was done on it."""
    of_files = truth_questions(project, _sample(dataset, batch), truth_files(dataset))
    return open_questions([*of_files, *dataset.notes, *work_notes(project, dataset)], project.answered)


def with_questions(run: Run, of_truth: Iterable[Question] = ()) -> Run:
    """Parts the open questions of a surveyed run from its notes."""
    raised = run.error.questions if isinstance(run.error, Unanswered) else ()
    unanswered = open_questions(run.notes, run.spec.answered)
    notes = as_scored(note for note in run.notes if note not in unanswered)
    # While predictions are taken for ground truth, every other question is on the wrong files.
    if first := [question for question in unanswered if question.code == "one-folder"]:
        of_truth, raised, unanswered = (), (), first
    of_run = (replace(question, runs=(run.spec.id,)) for question in (*raised, *unanswered))
    return replace(run, notes=tuple(notes), questions=(*of_truth, *of_run, *(run.questions if run.members else ())))


def require_answers(runs: Sequence[Run], of_truth: Iterable[Question] = ()) -> None:
    """Raises the first refusal, or else all open questions at once."""
    raise_first([run.error for run in runs if run.error and not isinstance(run.error, Unanswered)][:1])
    if questions := merged([*of_truth, *(question for run in runs for question in run.questions)]):
        raise Unanswered(*questions)


def _sample(dataset: Dataset, batch: Batch) -> dict[str, TruthFacts]:
    """A bad file is left out here, and reported when it is scored. Where most images are blank, more are looked at."""
    images = [image for image in dataset.scored if dataset.truth[image].files]
    if not images or dataset.truth[images[0]].reading.benchmark:
        return {}
    count = SAMPLED
    while True:
        tasks = {image: TruthTask(dataset.truth[image]) for image in spread(images, count)}
        outcomes = batch.outcomes("Checking the ground truth", tasks)
        found = {image: facts for image, facts in outcomes.items() if isinstance(facts, TruthFacts)}
        if count >= len(images) or sum(facts.has_edges for facts in found.values()) >= ENOUGH:
            return found
        count *= 4
