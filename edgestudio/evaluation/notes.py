"""The notes that follow a score: what reading the images found, and what the user did to the truth."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping

from edgestudio.core.messages import InputError, Note, Remedy, count_text, examples
from edgestudio.evaluation.results import RunResult
from edgestudio.evaluation.tasks import ImageCounts
from edgestudio.project.dataset import Dataset
from edgestudio.project.drawing import unpack
from edgestudio.project.model import Project
from edgestudio.project.runs import Run

EMPTY_TRUTH = Note(
    "empty-truth", "The truth has no edge pixel in any image, so every score is 0. Check it, --gt-label and --mask."
)
SORT_OUT_WORK = Remedy("Sort it out…", "work", True)  # no setting answers it: the window opens a dialog
_MAP_FINDINGS = {
    "resized": "{} had another size than the truth, and were resized bilinearly before NMS, as --resize asks.",
    "transposed": "{} had width and height swapped, and were transposed, as --transpose asks.",
}
_TRUTH_FINDINGS = {
    "soft-truth": (
        "The truth of {} has many grey levels, as when annotators are averaged or a mask is resized. Any ink counted "
        "as an edge. Published scores need the separate annotators."
    ),
    "lossy": "The truth of {} is JPEG, and was cut at half its range. Save it as PNG.",
    "duplicate-annotators": "Some annotators of {} are identical, and each was scored. Remove unintended copies.",
    "outline-truth": (
        "In {}, Boundaries only outlines a thin region, and the outline was scored. For the region itself, such as a "
        "crack, use --gt-label 2."
    ),
}


def result_notes(project: Project, dataset: Dataset, result: RunResult, usable: int) -> tuple[Note, ...]:
    """`usable` is the number of images that the run could be scored on by itself."""
    notes = [*unreadable_notes(result.failures), *_run_notes(project, result.run, result.by_image)]
    notes += truth_notes(project, dataset, result.by_image)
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
    work, notes = dataset.attachment.place(project.work), []
    if names := tuple(key.names[0] for key in work.unmatched):
        message = (
            f"The work on {count_text(len(names), 'image')} ({examples(names)}) belongs to no image here. It is kept, "
            "and is in no score or export until it is attached to an image."
        )
        notes.append(Note("unmatched-work", message, names, (SORT_OUT_WORK,)))
    if names := tuple(key.names[0] for key in work.doubtful):
        message = (
            f"The file of {count_text(len(names), 'image')} ({examples(names)}) has changed since it was drawn on. The "
            "drawing still counts: check that it fits."
        )
        notes.append(Note("replaced-image", message, names, (SORT_OUT_WORK,)))
    return notes


def truth_notes(project: Project, dataset: Dataset, results: Mapping[str, ImageCounts]) -> list[Note]:
    found = finding_notes(project, results, lambda image: (str(file.path) for file in dataset.truth[image].files))
    return [*dataset.notes, *found, *_revision_notes(project, dataset), *work_notes(project, dataset)]


def _run_notes(project: Project, run: Run, results: Mapping[str, ImageCounts]) -> list[Note]:
    notes = list(run.notes)
    for code, images in _images_by_finding(results).items():
        if code in _MAP_FINDINGS:
            files = tuple(str(run.sources[image].origin) for image in images)
            notes.append(Note(code, _MAP_FINDINGS[code].format(count_text(len(images), "map")), files))
    if run.spec.tuned_on and run.spec.tuned_on == (project.data.gt or project.data.images):
        message = "This setting was tuned on these very images, so its scores flatter it. Score it on another set."
        notes.append(Note("tuned-here", message))
    return notes


def _images_by_finding(results: Mapping[str, ImageCounts]) -> dict[str, list[str]]:
    images = defaultdict(list)
    for image, result in results.items():
        for code in result.findings:
            images[code].append(image)
    return images


def _thick_truth(project: Project, images: str, files: tuple[str, ...]) -> Note:
    seen = f"The truth of {images} is thick strokes or masks"
    if project.data.thin_gt and not project.protocol.thin:
        message = f"{seen}. It was thinned and the predictions were not, which reads far too low. Drop --thin-gt."
        return Note("thick-truth", message, files, (Remedy("Do not thin the truth", "thin_gt", False),))
    if project.data.thin_gt:
        return Note("thick-truth", f"{seen}, and was thinned, as --thin-gt asks.", files)
    if project.protocol.matcher == "distance" and not project.protocol.thin:
        return Note("thick-truth", f"{seen}, and was scored as it is, which suits this protocol.", files)
    message = f"{seen}, and was scored as it is, which lowers recall. Use --protocol crack or else --thin-gt, not both."
    remedies = Remedy("Use the crack protocol", "protocol", "crack"), Remedy("Thin the truth", "thin_gt", True)
    return Note("thick-truth", message, files, remedies)


def _revision_notes(project: Project, dataset: Dataset) -> list[Note]:
    revised, unfinished, adopted = [], [], Counter[str]()
    for image in dataset.scored:
        source = dataset.truth[image]
        drawings = [drawing for name, drawing in source.drawings if name not in source.excluded]
        if project.data.gt and (drawings or source.ignored):
            revised.append(image)
        if not source.files and any(not (drawing.is_blank or drawing.done) for drawing in drawings):
            unfinished.append(image)
        for adoption in (adoption for drawing in drawings for adoption in drawing.adopted):
            adopted[project.run_name(adoption.run)] += len(unpack(adoption.pixels))
    notes = []
    if revised:
        message = (
            f"These scores are on revised truth: {count_text(len(revised), 'image')} changed in this project "
            f"({examples(revised)}). They cannot stand beside published ones; --original-truth goes back."
        )
        notes.append(
            Note("revised-truth", message, tuple(revised), (Remedy("Use the original", "use_revisions", False),))
        )
    if unfinished:
        message = f"{count_text(len(unfinished), 'image')} scored on a drawing that is not marked as done yet."
        notes.append(Note("unfinished-truth", message, tuple(unfinished)))
    for run, pixels in adopted.items():
        message = f"{count_text(pixels, 'pixel')} of the truth came from the run {run}, which favours it and its like."
        notes.append(Note("adopted-truth", message))
    if excluded := [annotator for annotator, settings in project.annotators.items() if not settings.scored]:
        names = ", ".join(project.annotator_names(excluded).values())
        notes.append(Note("annotators-excluded", f"Left out of the scores: {names}."))
    return notes


def finding_notes(
    project: Project, results: Mapping[str, ImageCounts], files_of: Callable[[str], Iterable[str]]
) -> list[Note]:
    """What reading the truth found."""
    notes = []
    for code, images in _images_by_finding(results).items():
        files = tuple(file for image in images for file in files_of(image))
        if code == "thick-truth":
            notes.append(_thick_truth(project, count_text(len(images), "image"), files))
        elif code in _TRUTH_FINDINGS:
            remedies = (Remedy("Score label 2", "gt_label", 2),) if code == "outline-truth" else ()
            notes.append(Note(code, _TRUTH_FINDINGS[code].format(count_text(len(images), "image")), files, remedies))
    return notes
