"""What an evaluation of edges and one of boxes have alike. All that is not about one of the two uses only this."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

from edgestudio.core.messages import Note, Question, merged
from edgestudio.project.data.dataset import Dataset
from edgestudio.project.ids import RunKey
from edgestudio.project.model import Project
from edgestudio.project.runs.run import Run
from edgestudio.project.work.attachment import AttachedWork


@dataclass(frozen=True, eq=False)
class Evaluation:
    project: Project = field(default_factory=Project)
    dataset: Dataset = field(default_factory=Dataset)
    at: float | None = field(default=None, kw_only=True)  # the threshold that was asked for
    truth_questions: tuple[Question, ...] = field(default=(), kw_only=True)  # open, where no run carries them

    @property
    def runs(self) -> list[Run]:
        raise NotImplementedError

    @property
    def has_scores(self) -> bool:
        raise NotImplementedError

    @property
    def is_whole(self) -> bool:
        """Whether every file could be read."""
        return not any(run.error for run in self.runs)

    @property
    def questions(self) -> list[Question]:
        """The open questions, those on the ground truth first."""
        questions = merged([*self.truth_questions, *(question for run in self.runs for question in run.questions)])
        return sorted(questions, key=lambda question: bool(question.runs))

    @property
    def class_names(self) -> dict[int, str]:
        raise NotImplementedError

    @property
    def notes(self) -> list[tuple[str, Note]]:
        """Each note, after the names of the runs that it concerns."""
        return [(run.name, note) for run in self.runs for note in run.notes]

    @property
    def data_text(self) -> str:
        raise NotImplementedError

    @property
    def protocol_text(self) -> str:
        raise NotImplementedError

    @property
    def short_text(self) -> str:
        """The protocol and the data, for a status bar."""
        return f"{self.protocol_text} · {self.data_text}"

    @property
    def scores_key(self) -> object:
        """A value that changes whenever its scores do."""
        raise NotImplementedError

    @cached_property
    def work(self) -> AttachedWork:
        return self.dataset.attachment.attach(self.project.work)

    @property
    def baseline_run(self) -> Run | None:
        return next((run for run in self.runs if self.project.baseline in (run.spec.id, run.variant_id)), None)

    def run_name(self, key: RunKey) -> str:
        return next((run.name for run in self.runs if run.answers_to(key)), self.project.run_name(key))

    def with_project(self, project: Project) -> Self:
        return replace(self, project=project)
