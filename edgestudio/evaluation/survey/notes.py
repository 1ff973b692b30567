"""The notes that follow a score: what reading the images found, and what the user did to the truth."""

from collections import Counter
from collections.abc import Mapping

from edgestudio.core.messages import (
    InputError,
    Note,
    Question,
    Remedy,
    as_is,
    as_scored,
    count_text,
    examples,
    open_questions,
)
from edgestudio.evaluation.edges.results import RunResult
from edgestudio.evaluation.engine.tasks import ImageCounts
from edgestudio.evaluation.survey.findings import FilesOf, Findings, map_finding_notes, truth_finding_notes
from edgestudio.project.data.dataset import Dataset
from edgestudio.project.model import Project
from edgestudio.project.runs.run import ALREADY_THINNED
from edgestudio.project.work.confirming import CONFIRM_WORK, WITHOUT_WORK
from edgestudio.project.work.strokes import unpack

EMPTY_TRUTH = Note(
    "empty-truth",
    "The ground truth has no edge pixel in any image, so every score is 0. Check it and its masks.",
    remedies=(Remedy("Score another label", "gt_label"),),
)
THINNED_BEFORE = Note(
    ALREADY_THINNED,
    "These edge maps are already thinned, so they get a dash under this protocol. It rewards a raw output for "
    "being thin, and any edge map would win it after NMS. Give the maps from before NMS.",
    remedies=(as_is(ALREADY_THINNED, "Score them as a raw output"),),
)
SORT_OUT_WORK = Remedy("Sort it out…", "work", True)  # no setting answers it: the window opens a dialog


def result_notes(project: Project, dataset: Dataset, result: RunResult, usable: int) -> tuple[Note, ...]:
    """`usable` is the number of images that the run could be scored on by itself."""
    notes = [*unreadable_notes(result.failures), *result.run.notes]
    notes += map_finding_notes(_findings(result.by_image), lambda image: [str(result.run.maps[image].origin)])
    notes += truth_notes(project, dataset, result.by_image)
    notes += [THINNED_BEFORE] if result.is_out_of_contest else []
    if usable > result.expected:
        message = (
            f"Another run lacks some images, so this one is scored on the {count_text(result.expected, 'image')} that "
            "all runs have. Evaluate it alone for its score on all of its own."
        )
        notes.append(Note("common-images", message))
    if result.totals is not None and not result.is_partial and not result.totals[0, 1]:
        notes.append(EMPTY_TRUTH)
    return tuple(notes)


def unreadable_notes(failures: Mapping[str, InputError]) -> list[Note]:
    if not failures:
        return []
    first = next(iter(failures.values()))
    message = f"{first} {count_text(len(failures), 'image')} left out, so the scores are not those of the whole set."
    return [Note("unreadable", message, tuple(failures), first.remedies)]


def work_notes(project: Project, dataset: Dataset) -> list[Note]:
    work, notes = dataset.attachment.attach(project.work), []
    if names := tuple(key.names[0] for key in work.unmatched):
        message = (
            f"The work on {count_text(len(names), 'image')} ({examples(names)}) belongs to no image here. It is kept, "
            "and is in no score or export until it is attached to an image."
        )
        notes.append(Note("unmatched-work", message, names, (SORT_OUT_WORK,)))
    if names := tuple(key.names[0] for key in work.held):
        message = (
            f"The file of {count_text(len(names), 'image')} ({examples(names)}) has changed since it was worked on. "
            "That work is kept, and is in no score or export until you confirm that it still fits."
        )
        note = Note("replaced-image", message, names, (CONFIRM_WORK, SORT_OUT_WORK))
        question = Question(note.code, message, names, (CONFIRM_WORK,), WITHOUT_WORK)
        is_drawn = any(project.work[key].shapes for key in work.held)
        notes.append(question if is_drawn and open_questions([question], project.answered) else note)
    if names := work.with_untouched_proposals:
        message = (
            f"The proposals on {count_text(len(names), 'image')} ({examples(names)}) are untouched, so they are not "
            "ground truth yet. Correct them, or mark the image as done."
        )
        notes.append(Note("untouched-proposals", message, names))
    return notes


def truth_notes(project: Project, dataset: Dataset, results: Mapping[str, ImageCounts]) -> list[Note]:
    found = _truth_finding_notes(project, dataset, _findings(results))
    return [*dataset.notes, *found, *revision_notes(project, dataset), *work_notes(project, dataset)]


def reading_notes(project: Project, dataset: Dataset, findings: Findings) -> list[Note]:
    """The notes on ground truth that is read but not scored."""
    found = [note for note in _truth_finding_notes(project, dataset, findings) if note.code != "thick-truth"]
    return [*dataset.notes, *found, *work_notes(project, dataset)]


def _truth_finding_notes(project: Project, dataset: Dataset, findings: Findings) -> list[Note]:
    return as_scored(truth_finding_notes(project, findings, truth_files(dataset)))


def truth_files(dataset: Dataset) -> FilesOf:
    return lambda image: (str(file.path) for file in dataset.truth[image].files)


def _findings(results: Mapping[str, ImageCounts]) -> Findings:
    return {image: counts.findings for image, counts in results.items()}


def revision_notes(project: Project, dataset: Dataset) -> list[Note]:
    revised, adopted = [], Counter[str]()
    for image in dataset.finished:
        source = dataset.truth[image]
        drawings = [drawing for name, drawing in source.drawings if name not in source.excluded]
        drawings = [drawing for drawing in drawings if not drawing.is_untouched]
        if project.data.gt and (drawings or source.ignored):
            revised.append(image)
        for adoption in (adoption for drawing in drawings for adoption in drawing.adopted):
            adopted[project.run_name(adoption.run)] += len(unpack(adoption.pixels))
    notes = []
    if revised:
        message = (
            f"These scores are on revised ground truth: {count_text(len(revised), 'image')} changed in this project "
            f"({examples(revised)}). They cannot stand beside published ones."
        )
        remedy = Remedy("Score the original", "original_truth", True)
        notes.append(Note("revised-truth", message, tuple(revised), (remedy,)))
    if unfinished := tuple(image for image in dataset.scored if not dataset.truth[image].is_finished):
        message = f"These scores leave out {count_text(len(unfinished), 'image')} whose drawing is not marked as done."
        notes.append(Note("not-done", message, unfinished))
    for run, pixels in adopted.items():
        message = (
            f"{count_text(pixels, 'pixel')} of the ground truth came from the run {run}, which favours it and its like."
        )
        notes.append(Note("adopted-truth", message))
    if cropped := tuple(image for image in dataset.scored if dataset.truth[image].roi):
        message = f"Only the region of interest is scored on {count_text(len(cropped), 'image')}."
        notes.append(Note("region-of-interest", message, cropped))
    if project.unscored:
        names = project.annotator_names(project.annotators)
        message = f"Left out of the scores: {', '.join(names[annotator] for annotator in project.unscored)}."
        in_place = [
            names[key] for key, settings in project.annotators.items() if settings.scored and settings.stands_for
        ]
        if in_place and (project.use_revisions or not project.data.gt):
            message = f"The ground truth is {in_place[0]}. {message}"
        notes.append(Note("annotators-excluded", message))
    return notes
