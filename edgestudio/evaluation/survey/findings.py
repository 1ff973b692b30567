"""Notes on what reading the truth and the maps of single images has found."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import TypeVar

from edgestudio.core.messages import Note, Question, Remedy, as_is, count_text
from edgestudio.core.protocol import Protocol
from edgestudio.evaluation.survey.tasks import TruthFacts
from edgestudio.files.ink import AS_REGIONS
from edgestudio.files.reading import Facts, RunReading, highest_value
from edgestudio.project.data.dataset import rotation_note
from edgestudio.project.model import MASK_AS_KEEP, OWN_WHITE, Project

_MOST_LABELS = 4
_NOTHING_VOID = Remedy("Score every pixel", "gt_void", "none")
_OF_MAPS = {  # in a message, {} is how many
    "resized": Note(
        "resized", "{} had another size than the ground truth, and were resized bilinearly before NMS, as you asked."
    ),
    "cropped": Note("cropped", "{} were cut to the size of the ground truth, as you asked."),
    "transposed": Note("transposed", "{} had width and height swapped, and were transposed, as you asked."),
    "dim-photo": Note(
        "dim-photo",
        "For {}, the photo fills only a small part of the range up to the detector's white, as one of 12 bits does, so "
        "its edges are faint or none. white=auto uses the photos' own level.",
        remedies=(OWN_WHITE,),
    ),
    "no-data": Note(
        "no-data",
        "In {}, some pixels are marked as having no data, and were ignored.",
        remedies=(Remedy("Score them", "score_no_data", True),),
    ),
}
_OF_TRUTH = {
    "faint-residue": Note(
        "soft-truth",
        "The ground truth of {} has faint specks around its lines, as JPEG leaves them. They were left out.",
        remedies=(Remedy("Count the specks too", "gt_level", 1),),
    ),
    "no-data-truth": Note(
        "no-data",
        "The ground truth of {} marks pixels as having no data, and they were ignored.",
        remedies=(_NOTHING_VOID,),
    ),
    "box-outlines": Note(
        "box-outlines", "In {}, some objects have a box and no polygon or mask. Each was read as a rectangle."
    ),
    "skipped-shapes": Note(
        "skipped-shapes", "In {}, some annotations are points or have no shape. They have no edge, and were left out."
    ),
    "lossy": Note("lossy", "The ground truth of {} is JPEG, and was cut at half its range. Save it as PNG."),
    "duplicate-annotators": Note(
        "duplicate-annotators", "Some annotators of {} are identical, and each was scored. Remove unintended copies."
    ),
    "unlabelled-strokes": Note(
        "unlabelled-strokes", "In {}, some strokes have no label. They belong to no class, and were not scored."
    ),
    "band-hides-truth": Note(
        "mask-hides-truth",
        "The mask hides most of the ground truth of {}, since its white is ignored.",
        remedies=(MASK_AS_KEEP,),
    ),
}
_AS_AREAS = (
    Remedy("Compare whole areas, within 2 px", "protocol", "crack"),
    Remedy("Compare whole areas, pixel for pixel", "protocol", "pixel"),
)
_QUESTIONS = {  # in a message, {} is the ground truth
    "regions-truth": Question(
        "regions-truth",
        "{} is filled regions, not lines. Either their outlines or their whole areas can be scored.",
        remedies=(AS_REGIONS, *_AS_AREAS),
        keep=as_is("regions-truth", "Count every pixel inside as an edge"),
    ),
    "thick-truth": Question(
        "thick-truth",
        "{} has thick lines, but this protocol thins the predictions to one pixel, so that they miss most of it.",
        remedies=(*_AS_AREAS, Remedy("Thin the ground truth too", "thin_gt", True)),
        keep=as_is("thick-truth", "Thin only the predictions"),
    ),
    "soft-truth": Question(
        "soft-truth",
        "{} has several grey levels, as when annotators are averaged or a mask is resized. The score depends on which "
        "levels count as an edge. Published scores need the separate annotators.",
        remedies=(Remedy("Take the values from a level up", "gt_level"),),
        keep=as_is("soft-truth", "Count every level, however faint"),
    ),
    "outline-truth": Question(
        "outline-truth",
        "{} holds both a thin region, such as a crack, and the outline around it. Either can be scored.",
        remedies=(Remedy("Score the region itself", "gt_label", 2),),
        keep=as_is("outline-truth", "Score its outline"),
    ),
    "outlined-polygons": Question(
        "outlined-polygons",
        "{} has closed shapes. Shapes around cracks or vessels need filling, and those around objects do not.",
        remedies=(Remedy("Fill the shapes", "gt_shapes", "fill"),),
        keep=Remedy("Score their outlines", "gt_shapes", "outline"),
    ),
    "mask-hides-truth": Question(
        "mask-hides-truth",
        "{} lies mostly under the white of the mask, which is ignored. In a field of view, white is what is scored.",
        remedies=(MASK_AS_KEEP,),
        keep=as_is("mask-hides-truth", "Ignore what is white in the mask"),
    ),
}
_OF_MOST = ("mask-hides-truth", "band-hides-truth", "regions-truth")  # these are usual in a few images of a set
Findings = Mapping[str, tuple[str, ...]]  # by image
AnyNote = TypeVar("AnyNote", bound=Note)
FilesOf = Callable[[str], Iterable[str]]


def map_finding_notes(results: Findings, files_of: FilesOf) -> list[Note]:
    notes = []
    for finding, (images, files) in _found(results, files_of).items():
        if finding == "rotated":
            notes.append(rotation_note(count_text(images, "map"), files))
        elif finding in _OF_MAPS:
            notes.append(_filled(_OF_MAPS[finding], count_text(images, "map"), files))
    return notes


def truth_questions(project: Project, sample: Mapping[str, TruthFacts], files_of: FilesOf) -> list[Question]:
    """The questions that a sample of the images raises. Blank ground truth has no say."""
    findings = {image: facts.findings for image, facts in sample.items() if facts.has_edges}
    questions = {
        finding: _filled(_QUESTIONS[finding], "The ground truth", files)
        for finding, (count, files) in sorted(_found(findings, files_of).items())
        if _is_ambiguous(finding, project) and _is_common(finding, count, len(findings))
    }
    if "regions-truth" in questions:  # its answers settle these too
        questions = {code: questions[code] for code in questions if code not in ("thick-truth", "soft-truth")}
    levels = sorted({level for facts in sample.values() for level in facts.levels})
    if levels and "soft-truth" in questions:
        questions["soft-truth"] = replace(questions["soft-truth"], remedies=_level_answers(levels))
    return list(questions.values())


def _level_answers(levels: list[float]) -> tuple[Remedy, ...]:
    if len(levels) > 1 and levels[-1] <= _MOST_LABELS and all(level.is_integer() for level in levels):
        labels = [Remedy(f"Take only the value {level:g}", "gt_label", int(level)) for level in levels]
        return Remedy(f"Take the values from {levels[1]:g} up", "gt_level", int(levels[1])), *labels
    answers = []
    for share, words in ((0.5, "half"), (0.25, "a quarter of")):
        level = math.ceil(levels[-1] * share) if levels[-1] > _MOST_LABELS else round(levels[-1] * share, 3)
        answers.append(Remedy(f"Take what is at least {words} the strongest", "gt_level", level))
    return tuple(answers)


def truth_finding_notes(project: Project, results: Findings, files_of: FilesOf) -> list[Note]:
    notes: list[Note] = []
    for finding, (count, files) in _found(results, files_of).items():
        images = count_text(count, "image")
        if finding in _OF_MOST and 2 * count <= len(results):
            continue
        if _is_ambiguous(finding, project):
            notes.append(_filled(_QUESTIONS[finding], f"The ground truth of {images}", files))
        elif finding == "thick-truth" and project.data.thin_gt:
            notes.append(_thinned_truth(project, images, files))
        elif finding == "void-truth":
            notes.append(_void_truth(project, images, files))
        elif finding == "rotated-truth":
            notes.append(rotation_note(f"the ground truth of {images}", files))
        elif finding in _OF_TRUTH:
            notes.append(_filled(_OF_TRUTH[finding], images, files))
    return notes


def _is_common(finding: str, count: int, total: int) -> bool:
    """A quarter of the images decide, but never one among several."""
    return 2 * count > total or (finding not in _OF_MOST and count > 1 and 4 * count >= total)


def _is_ambiguous(finding: str, project: Project) -> bool:
    """Whether the finding has several readings that the settings leave open."""
    data, protocol = project.data, project.protocol
    if finding in ("thick-truth", "regions-truth"):
        return protocol.thin and not data.thin_gt
    if finding == "outlined-polygons":
        return not protocol.thin and data.gt_shapes == "auto"
    return finding in _QUESTIONS


def _found(results: Findings, files_of: FilesOf) -> dict[str, tuple[int, tuple[str, ...]]]:
    """For each finding, the number of its images, and their files."""
    images = defaultdict(list)
    for image, findings in results.items():
        for finding in findings:
            images[finding].append(image)
    return {
        finding: (len(names), tuple(file for image in names for file in files_of(image)))
        for finding, names in images.items()
    }


def _filled(note: AnyNote, subject: str, files: tuple[str, ...]) -> AnyNote:
    return replace(note, message=note.message.format(subject), files=files)


def _void_truth(project: Project, images: str, files: tuple[str, ...]) -> Note:
    if project.data.gt_void is not None:
        return Note("void-truth", f"In {images}, pixels of {project.data.gt_void} were ignored, as you asked.", files)
    message = f"The ground truth's other values are small numbers, so 255 was taken as void, and ignored in {images}."
    return Note("void-truth", message, files, (_NOTHING_VOID,))


def _thinned_truth(project: Project, images: str, files: tuple[str, ...]) -> Note:
    seen = f"The ground truth of {images} is thick, and was thinned, as you asked."
    if project.protocol.thin:
        return Note("thick-truth", seen, files)
    message = f"{seen} This protocol does not thin the predictions, so thick ones score low."
    return Note("thick-truth", message, files, (Remedy("Keep the ground truth thick", "thin_gt", False),))


def empty_notes(facts: Facts, reading: RunReading, protocol: Protocol) -> list[Note]:
    highest = highest_value(facts, reading)
    if highest >= protocol.grid[0] or (protocol.normalize != "none" and highest > 0):
        return []
    message = (
        f"No pixel reaches the lowest threshold, {protocol.grid[0]:.3g}: the highest value is {highest:.3g}. "
        "The run was scored as it is. It may have been saved on a smaller scale."
    )
    return [Note("empty", message, tuple(map(str, facts)), (Remedy("Normalize the edge maps", "normalize", "max"),))]
