"""An average is read as its runs are read, and gets the NMS that they would get."""

from collections.abc import Sequence
from dataclasses import replace

from edgestudio.core.messages import InputError, Note, examples, open_questions
from edgestudio.core.protocol import Protocol
from edgestudio.project.runs.average import averaged
from edgestudio.project.runs.run import Run


def survey_average(run: Run, members: Sequence[Run], protocol: Protocol) -> Run:
    """`members` are its runs, each surveyed. A question on one of them holds the average up too."""
    if error := next((member.error for member in members if member.error), None):
        return replace(run, error=error)
    try:
        run = averaged(run, members)
    except InputError as refusal:
        return replace(run, error=refusal)
    questions = [
        replace(question, runs=(member.spec.id,))
        for member in members
        for question in (*open_questions(member.notes, member.spec.answered), *member.questions)
    ]
    if (nms := run.spec.nms_under(protocol)) == "auto":
        nms = next((member.nms for member in members if member.nms != "none"), "none")
    notes = [note for member in members for note in member.notes if note.code == "missing"][:1]
    if thin := [member.name for member in members if member.is_thin]:
        message = (
            f"The edge maps of {examples(thin)} are already thin. Thin lines seldom fall on the same pixels, so "
            "their mean is faint and doubled. Average the edge maps from before NMS."
        )
        notes.append(Note("averaged-thin", message))
    is_thin = all(member.is_thin for member in members)
    return replace(run, nms=nms, is_thin=is_thin, notes=tuple(notes), questions=tuple(questions))
