"""The survey of a run that has classes, or whose maps are label images. One reading holds for all its classes."""

from dataclasses import replace

from edgestudio.core.messages import InputError, Note, examples
from edgestudio.core.protocol import Protocol
from edgestudio.evaluation.engine.batch import Batch
from edgestudio.evaluation.survey.findings import empty_notes
from edgestudio.evaluation.survey.tasks import LabelsTask, SurveyTask
from edgestudio.files.formats.semantic import known_labels
from edgestudio.files.label_images import label_text
from edgestudio.files.origins import NamedArray, Origin, Part, file_of
from edgestudio.files.predictions import Selection
from edgestudio.files.reading import MapFacts, decide
from edgestudio.files.void import VOID
from edgestudio.project.data.classes import classes_text
from edgestudio.project.data.dataset import Dataset
from edgestudio.project.options import MapOptions
from edgestudio.project.runs.classes import joined, with_selections
from edgestudio.project.runs.maps import StoredMap
from edgestudio.project.runs.run import Run

_TRAIN_IDS = {*range(19), 255}


def survey_classes(run: Run, options: MapOptions, protocol: Protocol, batch: Batch) -> Run:
    """Image by image, so that an array of all classes is read once."""
    sources = {
        (image, number): source
        for image in run.maps
        for number, own in run.by_class.items()
        if isinstance(source := own.maps[image], StoredMap)
    }
    tasks = {key: SurveyTask(one.origin, one.selection) for key, one in sources.items()}
    outcomes = batch.outcomes(f"Checking {run.name}", tasks)
    facts = {_place(sources[key], key[1]): one for key, one in outcomes.items() if isinstance(one, MapFacts)}
    if not facts:
        return run
    batch.largest_image = max(batch.largest_image, *(one.shape[0] * one.shape[1] for one in facts.values()))
    try:
        reading, notes = decide(facts, options.polarity)
    except InputError as error:
        return replace(run, error=error)
    # A class that is all but absent from an image stays within [0, 1] on any scale.
    notes = [note for note in (*notes, *empty_notes(facts, reading, protocol)) if note.code != "mixed-range"]
    by_class = {
        number: replace(own, maps={image: replace(sources[image, number], reading=reading) for image in run.maps})
        for number, own in run.by_class.items()
    }
    nms = (run.spec.nms or protocol.nms).replace("auto", "none")
    return replace(
        joined(by_class), name=run.name, notes=(*run.notes, *notes), nms=nms, binary=reading.conversion == "binary"
    )


def survey_regions(run: Run, options: MapOptions, dataset: Dataset, protocol: Protocol, batch: Batch) -> Run:
    run = replace(run, nms="none", is_thin=True, binary=True)
    if not dataset.classes or len({part.maps[next(iter(run.maps))].origin for part in run.parts}) > 1:
        return run  # each class has its own mask, if there are any
    tasks = {image: LabelsTask(source.origin, options.pred_key) for image, source in run.maps.items()}
    outcomes = batch.outcomes(f"Checking {run.name}", tasks)
    found = {image: set(one) for image, one in outcomes.items() if isinstance(one, tuple)}
    labels, numbering, notes = (
        set[int]().union(*found.values()),
        {one.id: one.label or one.id for one in dataset.classes},
        [],
    )
    benchmark = protocol.benchmark
    known = (
        known_labels(benchmark)
        if benchmark
        else {0, VOID, *(one.label or one.id for one in (*dataset.known_classes, *dataset.classes))}
    )
    if benchmark and benchmark.startswith("cityscapes") and labels <= _TRAIN_IDS:
        numbering = {number: number - 1 for number in numbering}
        notes.append(
            Note("train-ids", "No label of this run is above 18, so they were read as trainIds, not labelIds.")
        )
    elif len(dataset.known_classes) == 1 and len(labels - {0}) == 1:  # masks, saved as 1 or as 255
        numbering = dict.fromkeys(numbering, max(labels))
    elif unknown := sorted(labels - known):
        files = tuple(str(run.maps[image].origin) for image, own in sorted(found.items()) if own - known)
        seen = f"{files[0]} holds labels that are no class of the truth: {examples(list(map(label_text, unknown)), 8)}."
        if benchmark or labels.isdisjoint(known - {0, VOID}):
            return replace(run, error=InputError(f"{seen} The classes are {classes_text(dataset.known_classes, 8)}."))
        notes.append(Note("unknown-labels", f"{seen} They were not scored.", files))
    numbered = with_selections(
        run, {number: Selection(options.pred_key, label=own) for number, own in numbering.items()}
    )
    return replace(numbered, notes=(*run.notes, *notes))


def _place(source: StoredMap, number: int) -> Origin:
    origin = source.origin
    if source.selection.plane is None:
        return origin
    return (
        NamedArray(f"{origin} (class {number})", origin.values)
        if isinstance(origin, NamedArray)
        else Part(file_of(origin), f"class {number}")
    )
