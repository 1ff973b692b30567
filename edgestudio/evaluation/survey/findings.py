"""Notes on what reading the truth and the maps of single images has found."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping

from edgestudio.core.messages import Note, Remedy, count_text
from edgestudio.core.protocol import Protocol
from edgestudio.files.ink import AS_REGIONS
from edgestudio.files.origins import Origin
from edgestudio.files.reading import MapFacts, Reading, highest_value
from edgestudio.files.void import VOID
from edgestudio.project.data.dataset import rotation_note
from edgestudio.project.model import MASK_AS_KEEP, OWN_WHITE, Project

_NOTHING_VOID = Remedy("Score every pixel", "gt_void", "none")
_OF_MAPS = {  # in a message, {} is how many
    "resized": Note(
        "resized", "{} had another size than the truth, and were resized bilinearly before NMS, as you asked."
    ),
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
    "soft-truth": Note(
        "soft-truth",
        "The truth of {} has many grey levels, as when annotators are averaged or a mask is resized. Any ink counted "
        "as an edge. Published scores need the separate annotators.",
        remedies=(Remedy("Take values from a level up", "gt_level"), Remedy("Take one value", "gt_label")),
    ),
    "faint-residue": Note(
        "soft-truth",
        "The truth of {} has faint ink around the strong, as JPEG leaves it, and all of it counted as an edge.",
        remedies=(Remedy("Take only the strong ink", "gt_level", 128),),
    ),
    "maybe-void": Note(
        "void-truth",
        "The truth of {} holds 0, 1 and 255, and 255 counted as an edge. It may mark void pixels.",
        remedies=(Remedy("Ignore 255", "gt_void", VOID),),
    ),
    "no-data-truth": Note(
        "no-data", "The truth of {} marks pixels as having no data, and they were ignored.", remedies=(_NOTHING_VOID,)
    ),
    "lossy": Note("lossy", "The truth of {} is JPEG, and was cut at half its range. Save it as PNG."),
    "duplicate-annotators": Note(
        "duplicate-annotators", "Some annotators of {} are identical, and each was scored. Remove unintended copies."
    ),
    "outline-truth": Note(
        "outline-truth",
        "In {}, Boundaries only outlines a thin region, and the outline was scored. The region itself, such as a "
        "crack, is label 2.",
        remedies=(Remedy("Score label 2", "gt_label", 2),),
    ),
    "outlined-polygons": Note(
        "outlined-polygons",
        "The truth of {} has closed shapes, and only their outlines were scored. Shapes around cracks or vessels need "
        "filling.",
        remedies=(Remedy("Fill the shapes", "gt_shapes", "fill"),),
    ),
    "regions-truth": Note(
        "regions-truth",
        "The truth of {} looks like filled regions, and every pixel in them counted as an edge.",
        remedies=(AS_REGIONS,),
    ),
    "unlabelled-strokes": Note(
        "unlabelled-strokes", "In {}, some strokes have no label. They belong to no class, and were not scored."
    ),
    "mask-hides-truth": Note(
        "mask-hides-truth",
        "The mask hides most of the truth of {}, since its white is ignored. In a field of view, white is what is "
        "scored.",
        remedies=(MASK_AS_KEEP,),
    ),
}
Findings = Mapping[str, tuple[str, ...]]  # by image
FilesOf = Callable[[str], Iterable[str]]


def map_finding_notes(results: Findings, files_of: FilesOf) -> list[Note]:
    notes = []
    for finding, (images, files) in _found(results, files_of).items():
        if finding == "rotated":
            notes.append(rotation_note(count_text(images, "map"), files))
        elif finding in _OF_MAPS:
            notes.append(_filled(_OF_MAPS[finding], count_text(images, "map"), files))
    return notes


def truth_finding_notes(project: Project, results: Findings, files_of: FilesOf) -> list[Note]:
    notes = []
    for finding, (count, files) in _found(results, files_of).items():
        images = count_text(count, "image")
        is_usual = finding == "outlined-polygons" and project.protocol.thin
        is_usual |= finding == "regions-truth" and not project.protocol.thin
        is_rare = finding in ("mask-hides-truth", "regions-truth") and 2 * count <= len(results)
        if finding == "thick-truth":
            notes.append(_thick_truth(project, images, files))
        elif finding == "void-truth":
            notes.append(_void_truth(project, images, files))
        elif finding == "rotated-truth":
            notes.append(rotation_note(f"the truth of {images}", files))
        elif finding in _OF_TRUTH and not (is_usual or is_rare):
            notes.append(_filled(_OF_TRUTH[finding], images, files))
    return notes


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


def _filled(note: Note, how_many: str, files: tuple[str, ...]) -> Note:
    return Note(note.code, note.message.format(how_many), files, note.remedies)


def _void_truth(project: Project, images: str, files: tuple[str, ...]) -> Note:
    if project.data.gt_void is not None:
        return Note("void-truth", f"In {images}, pixels of {project.data.gt_void} were ignored, as you asked.", files)
    message = f"The truth's other values are small numbers, so 255 was taken as void, and ignored in {images}."
    return Note("void-truth", message, files, (_NOTHING_VOID,))


def _thick_truth(project: Project, images: str, files: tuple[str, ...]) -> Note:
    seen = f"The truth of {images} is thick strokes or masks"
    if project.data.thin_gt and not project.protocol.thin:
        message = f"{seen}. It was thinned and the predictions were not, which reads far too low."
        return Note("thick-truth", message, files, (Remedy("Keep the truth thick", "thin_gt", False),))
    if project.data.thin_gt:
        return Note("thick-truth", f"{seen}, and was thinned, as you asked.", files)
    if project.protocol.matcher == "distance" and not project.protocol.thin:
        return Note("thick-truth", f"{seen}, and was scored as it is, which suits this protocol.", files)
    message = f"{seen}, and was scored as it is, which lowers recall. Choose one remedy, not both."
    remedies = Remedy("Score it as cracks are", "protocol", "crack"), Remedy("Thin the truth", "thin_gt", True)
    return Note("thick-truth", message, files, remedies)


def empty_notes(facts: Mapping[Origin, MapFacts], reading: Reading, protocol: Protocol) -> list[Note]:
    highest = highest_value(facts, reading)
    if highest >= protocol.grid[0] or (protocol.normalize != "none" and highest > 0):
        return []
    message = (
        f"No pixel reaches the lowest threshold, {protocol.grid[0]:.3g}: the highest value is {highest:.3g}. "
        "The run was scored as it is. It may have been saved on a smaller scale."
    )
    return [Note("empty", message, tuple(map(str, facts)), (Remedy("Normalize the maps", "normalize", "max"),))]
