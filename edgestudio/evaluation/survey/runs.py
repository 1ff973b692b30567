"""Looks at a run's files before they are scored, and settles how they are read and which NMS they need."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from edgestudio.core.maps import AREAS
from edgestudio.core.messages import InputError, Note, Question, Remedy, as_is
from edgestudio.core.protocol import Protocol
from edgestudio.core.sampling import spread
from edgestudio.evaluation.engine.batch import Batch
from edgestudio.evaluation.survey.average import survey_average
from edgestudio.evaluation.survey.classes import survey_classes, survey_regions
from edgestudio.evaluation.survey.detectors import survey_detector
from edgestudio.evaluation.survey.findings import empty_notes
from edgestudio.evaluation.survey.tasks import CrowdingTask, DensityTask, Probe, ProbeTask, SurveyTask
from edgestudio.evaluation.survey.taught import held_out
from edgestudio.files.predictions import CROPS, PRED_AS_REGIONS
from edgestudio.files.reading import Reading, decide
from edgestudio.project.data.dataset import Dataset
from edgestudio.project.data.truth import TruthSource
from edgestudio.project.options import MapOptions
from edgestudio.project.runs.maps import StoredMap, with_reading
from edgestudio.project.runs.run import Run

THICK, THIN = 0.7, 0.45  # the share of pixels that start a solid 2×2 block
PROBED, ALIGNED = 15, 3  # how many images, evenly spread, are measured for thickness, and for an offset
LARGE_OBJECT = 1 / 3  # of the image
LONG_SECONDS = 60
# For each unit of crowding, on the slow side of what cracks, filled masks and mosaics took.
_SECONDS_WEIGHED, _SECONDS_COUNTED = 1e-6, 1e-7
_REGIONS_MAP = Question(
    "regions-map",
    "The predictions are filled masks, but this protocol compares lines.",
    remedies=(PRED_AS_REGIONS,),
    keep=as_is("regions-map", "Count every pixel inside as an edge"),
)
_NMS_UNSURE = Question(
    "nms-unsure",
    "The predictions are neither clearly thin nor clearly thick. A network's raw output needs non-maximum suppression "
    "(NMS), which thins it to its ridges. Maps that have had NMS must not get it again.",
    remedies=(Remedy("Apply NMS", "nms", "hed"),),
    keep=Remedy("Take them as thin", "nms", "none"),
)


def survey(run: Run, dataset: Dataset, protocol: Protocol, batch: Batch) -> Run:
    """Settles how a run is read and its NMS. An unreadable file is skipped here, and reported when it is scored."""
    if run.members:
        return survey_average(run, [survey(member, dataset, protocol, batch) for member in run.members], protocol)
    if not isinstance(options := run.spec.source.options, MapOptions):
        return held_out(survey_detector(run, dataset, protocol, batch), dataset)
    if options.pred_regions:
        return survey_regions(run, options, dataset, protocol, batch)
    if run.by_class:
        return survey_classes(run, options, protocol, batch)
    nms = run.spec.nms_under(protocol)
    stored = {image: source for image, source in run.maps.items() if isinstance(source, StoredMap)}
    images = [image for image in dataset.scored if image in stored] or list(stored)
    tasks = {image: SurveyTask(stored[image].origin, stored[image].selection) for image in images}
    results = batch.outcomes(f"Checking {run.name}", tasks)
    images = [image for image in images if not isinstance(results[image], InputError)]
    if not images:
        return replace(run, notes=(*run.notes, *_palette_questions(results.values(), protocol)))
    facts = {stored[image].origin: results[image] for image in images}
    batch.largest_image = max(batch.largest_image, *(found.shape[0] * found.shape[1] for found in facts.values()))
    try:
        reading, notes = decide(facts, options.polarity, options.pred_range)
        odd = {file for note in notes if note.code == "mixed-polarity" for file in note.files}
        if large := _of_large_objects([image for image in images if str(stored[image].origin) in odd], dataset, batch):
            facts |= {stored[image].origin: results[image].on_black for image in large}
            reading, notes = decide(facts, options.polarity, options.pred_range)
    except InputError as error:
        return replace(run, error=error)
    stored = {image: with_reading(source, reading, results.get(image)) for image, source in stored.items()}
    aligned = {image: dataset.truth[image] for image in spread(images, ALIGNED) if dataset.truth[image].is_annotated}
    probes = {
        image: ProbeTask(stored[image], aligned.get(image), image in aligned and not protocol.thin)
        for image in (*spread(images, PROBED), *aligned)
    }
    outcomes = batch.outcomes(f"Checking {run.name}", probes)
    probed = {image: probe for image, probe in outcomes.items() if isinstance(probe, Probe)}
    binary, share = reading.is_binary, solid_share(list(probed.values()))
    is_thin = nms == "auto" and share < THIN
    run = replace(run, looks_thinned=len(probed) > 0 and share < THIN)
    nms, unsure = choose_nms(nms, binary, list(probed.values()))
    if not any(isinstance(note, Question) for note in notes):  # the thickness depends on the answer
        notes += unsure
    if binary and _are_regions(share, list(aligned.values()), protocol):
        notes.append(_REGIONS_MAP)
    notes += _padding_questions(outcomes.values())
    notes += shift_notes([probed[image].offset for image in aligned if image in probed])
    notes += empty_notes(facts, reading, protocol)
    return replace(run, maps=dict(stored), notes=(*run.notes, *notes), nms=nms, is_thin=is_thin, binary=binary)


def glance(run: Run, dataset: Dataset, protocol: Protocol, batch: Batch) -> Run:
    """A survey of a few files, so that maps can be looked at while the whole survey runs. Nothing is scored by it."""
    if run.error:
        return run
    if run.members:
        return survey_average(run, [glance(member, dataset, protocol, batch) for member in run.members], protocol)
    if not isinstance(options := run.spec.source.options, MapOptions):
        return survey(run, dataset, protocol, batch)
    if run.by_class or options.pred_regions:
        return run
    few = {image: run.maps[image] for image in spread(list(run.maps), ALIGNED)}
    seen = survey(replace(run, maps=few), dataset, protocol, batch)
    reading = next((source.reading for source in seen.maps.values() if isinstance(source, StoredMap)), Reading())
    stored = {image: replace(old, reading=reading) for image, old in run.maps.items() if isinstance(old, StoredMap)}
    return replace(run, maps=dict(stored), nms=seen.nms, notes=seen.notes)


def _are_regions(share: float, truth: list[TruthSource], protocol: Protocol) -> bool:
    """Whether binary maps with this solid share are filled masks, and are about to be compared as lines."""
    if any(source.reading.regions for source in truth):
        return share > THICK
    return share > AREAS and protocol.thin and any(not source.thinned for source in truth)


def _of_large_objects(images: list[str], dataset: Dataset, batch: Batch) -> list[str]:
    """The images whose ground truth covers so much that a bright map is no sign of a white background."""
    tasks = {image: DensityTask(dataset.truth[image]) for image in images if dataset.truth[image].is_annotated}
    shares = batch.outcomes("Measuring the ground truth", tasks)
    return [image for image, share in shares.items() if isinstance(share, float) and share > LARGE_OBJECT]


def _palette_questions(outcomes: Iterable[object], protocol: Protocol) -> list[Note]:
    """Label images in colour cannot be taken as they are. The answer that suits the protocol comes first."""
    errors = [error for error in outcomes if isinstance(error, InputError) and PRED_AS_REGIONS in error.remedies]
    if not errors:
        return []
    answers = sorted(errors[0].remedies, key=lambda answer: (answer == PRED_AS_REGIONS) == protocol.scores_areas)
    return [Question("class-numbers", f"{errors[0]} Its colours look like classes.", remedies=tuple(answers))]


def _padding_questions(outcomes: Iterable[object]) -> list[Note]:
    """No answer keeps the maps as they are, since they do not fit the ground truth."""
    errors = [error for error in outcomes if isinstance(error, InputError) and CROPS[0] in error.remedies]
    return [Question("padded", str(error), remedies=error.remedies) for error in errors[:1]]


def solid_share(probes: list[Probe]) -> float:
    """The median over the maps that are not blank."""
    marked = [probe for probe in probes if probe.on > 1] or probes
    return float(np.median([probe.solid / max(probe.on, 1) for probe in marked])) if marked else 0.0


def choose_nms(wanted: str, binary: bool, probes: list[Probe]) -> tuple[str, list[Note]]:
    if wanted != "auto" or binary:
        return wanted.replace("auto", "none"), []
    share = solid_share(probes)
    if not THIN <= share <= THICK:
        return "hed" if share > THICK else "none", []
    return "none", [_NMS_UNSURE]


def shift_notes(offsets: list[tuple[int, int] | None]) -> list[Note]:
    found = [offset for offset in offsets if offset]
    if 2 * len(found) <= len(offsets):
        return []
    right, down = np.rint(np.median(found, axis=0)).astype(int).tolist()
    message = (
        f"The edge maps fit the ground truth much better when moved: they lie about {abs(right)} px to its "
        f"{'left' if right < 0 else 'right'} and {abs(down)} px {'above' if down < 0 else 'below'} it. They were "
        "scored as they are. Crop the network's padding from its output."
    )
    return [Note("shifted", message)]


def warn_if_slow(dataset: Dataset, protocol: Protocol, batch: Batch) -> None:
    """Warns if matching may take minutes, judging by the images that the survey has already decoded."""
    if protocol.matcher == "distance" or dataset.classes:
        return
    tasks = {image: CrowdingTask(dataset.truth[image], protocol) for image in spread(dataset.scored, ALIGNED)}
    outcomes = batch.outcomes("Measuring the ground truth", tasks)
    found = {image: outcome for image, outcome in outcomes.items() if isinstance(outcome, tuple)}
    for image, (weighed, counted) in found.items():
        if weighed * _SECONDS_WEIGHED + counted * _SECONDS_COUNTED > LONG_SECONDS:
            message = (
                f"An image such as {image} may take minutes, since its ground truth is thick or the tolerance wide. "
                "Other settings would be quick, but give other scores."
            )
            quicker = [Remedy("Match by distance", "matcher", "distance"), Remedy("Lower the tolerance", "tolerance")]
            quicker += [Remedy("Take the annotators' union", "annotators", "union")] if weighed else []
            batch.warn(Note("slow", message, remedies=tuple(quicker)))
            return
