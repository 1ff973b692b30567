"""What the user is told about their input: refusals, notes, and the settings that answer them."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import PurePath

ALL_ANSWERED = "all"  # stands for the code of every question
OUT_OF_MEMORY = "needs more memory than is free. Close other programs, or use fewer workers or smaller images."


@dataclass(frozen=True)
class Remedy:
    """A setting that answers a note or a refusal. Each front end words it: as a flag, a keyword or a button."""

    label: str  # a command, such as "Score the rest"
    setting: str
    value: str | float | bool | tuple[int, ...] | None = None  # None if the user has to give it; False takes it away


ADD_TRUTH, ADD_PHOTOS = Remedy("Add ground truth", "gt"), Remedy("Add photos", "images")
Wording = Callable[[Remedy], str | None]  # such as "use --resize"; None where a front end has no such setting


@dataclass(frozen=True)
class Note:
    """What was seen in the input, and what was done about it."""

    code: str
    message: str
    files: tuple[str, ...] = ()
    remedies: tuple[Remedy, ...] = ()

    def __str__(self) -> str:
        names = examples([PurePath(file).name for file in self.files])
        return f"[{self.code}] {self.message}" + ("" if names in self.message else f" ({names})")

    def worded(self, wording: Wording) -> "Note":
        return replace(self, message=with_remedies(self.message, self.remedies, wording))


class InputError(ValueError):
    """Input that cannot be used. The message names the file, the cause and the way out."""

    def __init__(self, message: str, *remedies: Remedy) -> None:
        super().__init__(message)
        self.remedies = remedies


@dataclass(frozen=True)
class Question(Note):
    """Files that have several readings with different scores. Once it is answered, it is a note."""

    keep: Remedy | None = None  # the answer that changes nothing; it is not offered once the question is answered
    runs: tuple[str, ...] = ()  # the ids of the runs that it concerns, which the survey fills in

    @property
    def answers(self) -> tuple[Remedy, ...]:
        return (*self.remedies, self.keep) if self.keep else self.remedies


class Unanswered(InputError):
    """There is no score while questions are open. Its text lists them without their answers."""

    def __init__(self, *questions: Question) -> None:
        super().__init__("\n".join(question.message for question in questions), *questions[0].answers)
        self.questions = questions

    def __reduce__(self) -> tuple[type, tuple[Question, ...]]:
        return Unanswered, self.questions


def as_is(code: str, label: str) -> Remedy:
    """The answer that changes no setting."""
    return Remedy(label, "as_is", code)


def open_questions(notes: Iterable[Note], answered: Collection[str]) -> list[Question]:
    """The questions among the notes whose codes are not among those answered."""
    if ALL_ANSWERED in answered:
        return []
    return [note for note in notes if isinstance(note, Question) and note.code not in answered]


def as_scored(notes: Iterable[Note]) -> list[Note]:
    """The notes as they follow a score. A question that is still among them has changed no reading."""
    ending = "The files were taken as they are."
    return [replace(note, message=f"{note.message} {ending}") if isinstance(note, Question) else note for note in notes]


def merged(questions: Iterable[Question]) -> list[Question]:
    """Each question once, with all the runs that it concerns."""
    runs: dict[Question, dict[str, None]] = {}
    for question in questions:
        runs.setdefault(replace(question, runs=()), {}).update(dict.fromkeys(question.runs))
    return [replace(question, runs=tuple(ids)) for question, ids in runs.items()]


def error_text(error: InputError, wording: Wording) -> str:
    """The message with its remedies. Questions get a paragraph each, with a line for each answer."""
    if not isinstance(error, Unanswered):
        return with_remedies(str(error), error.remedies, wording)
    paragraphs = [f"Nothing was done, since the files raise {count_text(len(error.questions), 'question')}."]
    for question in error.questions:
        answers = (f"  {with_remedies('', [answer], wording).strip()}" for answer in question.answers)
        about = f"About {examples(question.runs)}: " if question.runs else ""
        paragraphs.append("\n".join([f"{about}{question}", *filter(str.strip, answers)]))
    return "\n\n".join(paragraphs)


def with_remedies(message: str, remedies: Sequence[Remedy], wording: Wording) -> str:
    """The message, and a sentence for each remedy. Many values of one setting share a sentence."""
    sentences = [message]
    for setting, group in groupby(remedies, lambda remedy: remedy.setting):
        alike = list(group)
        if len(alike) > 2 and (how := wording(Remedy("", setting))):
            sentences.append(f"To choose, {how} with one of: {', '.join(str(remedy.value) for remedy in alike)}.")
            continue
        for remedy in alike:
            if how := wording(remedy):
                sentences.append(f"To {remedy.label[0].lower()}{remedy.label[1:]}, {how}.")
    return " ".join(sentences)


def count_text(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 'es' if noun.endswith(('s', 'x')) else 's'}"


def examples(names: Sequence[str], most: int = 3) -> str:
    rest = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + rest


def size_text(shape: tuple[int, ...]) -> str:
    return f"{shape[1]}×{shape[0]}"
