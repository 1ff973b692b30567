"""The survey of a run that has classes, or whose maps are label images. One reading holds for all its classes."""

from dataclasses import replace

from edgestudio.core.messages import InputError, Note, examples
from edgestudio.core.protocol import Protocol
from edgestudio.evaluation.engine.batch import Batch
from edgestudio.evaluation.survey.findings import empty_notes
from edgestudio.evaluation.survey.tasks import LabelsTask, SurveyTask
from edgestudio.files.formats.semantic import known_labels
from edgestudio.files.label_images import label_text
from edgestudio.files.map_facts import MapFacts
from edgestudio.files.origins import NamedArray, Origin, Part, file_of
from edgestudio.files.predictions import Selection
from edgestudio.files.reading import decide
from edgestudio.files.truth import VOID
from edgestudio.project.data.classes import classes_text
from edgestudio.project.data.dataset import Dataset
from edgestudio.project.options import MapOptions
from edgestudio.project.runs.classes import joined, with_selections
from edgestudio.project.runs.maps import StoredMap, with_reading
from edgestudio.project.runs.run import Run

_TRAIN_IDS = {*range(19), 255}


def survey_classes(run: Run, options: MapOptions, protocol: Protocol, batch: Batch) -> Run:
    """Settles how a run's class maps are read. It goes image by image, so an array of all classes is read once."""
    sources = {
        (image, number): source
        for image in run.maps
        for number, part in run.by_class.items()
        if isinstance(source := part.maps[image], StoredMap)
    }
    tasks = {key: SurveyTask(source.origin, source.selection) for key, source in sources.items()}
    outcomes = batch.outcomes(f"Checking {run.name}", tasks)
    facts = {_origin_of(sources[key], key[1]): found for key, found in outcomes.items() if isinstance(found, MapFacts)}
    if not facts:
        return run
    batch.largest_image = max(batch.largest_image, *(found.shape[0] * found.shape[1] for found in facts.values()))
    try:
        reading, notes = decide(facts, options.polarity, options.pred_range)
    except InputError as error:
        return replace(run, error=error)
    # A class that is all but absent from an image stays within [0, 1] on any scale.
    notes = [note for note in (*notes, *empty_notes(facts, reading, protocol)) if note.code != "mixed-range"]
    read = {key: with_reading(source, reading, outcomes[key]) for key, source in sources.items()}
    by_class = {
        number: replace(part, maps={image: read[image, number] for image in run.maps})
        for number, part in run.by_class.items()
    }
    nms, binary = run.spec.nms_under(protocol).replace("auto", "none"), reading.is_binary
    return replace(joined(by_class), name=run.name, notes=(*run.notes, *notes), nms=nms, binary=binary)


def survey_regions(run: Run, options: MapOptions, dataset: Dataset, protocol: Protocol, batch: Batch) -> Run:
    run = replace(run, nms="none", is_thin=True, binary=True)
    if not dataset.classes or len({part.maps[next(iter(run.maps))].origin for part in run.parts}) > 1:
        return run  # each class has its own mask, if there are any
    tasks = {image: LabelsTask(source.origin, options.pred_key) for image, source in run.maps.items()}
    outcomes = batch.outcomes(f"Checking {run.name}", tasks)
    found = {image: set(outcome) for image, outcome in outcomes.items() if isinstance(outcome, tuple)}
    labels = set[int]().union(*found.values())
    numbering = {edge_class.id: edge_class.label or edge_class.id for edge_class in dataset.classes}
    benchmark, notes = protocol.benchmark, []
    of_truth = (edge_class.label or edge_class.id for edge_class in (*dataset.known_classes, *dataset.classes))
    known = known_labels(benchmark) if benchmark else {0, VOID, *of_truth}
    if benchmark and benchmark.startswith("cityscapes") and labels <= _TRAIN_IDS:
        numbering = {number: number - 1 for number in numbering}
        message = "No label of this run is above 18, so they were read as trainIds, not labelIds."
        notes.append(Note("train-ids", message))
    elif len(dataset.known_classes) == 1 and len(labels - {0}) == 1:  # masks, saved as 1 or as 255
        numbering = dict.fromkeys(numbering, max(labels))
    elif unknown := sorted(labels - known):
        files = tuple(str(run.maps[image].origin) for image, held in sorted(found.items()) if held - known)
        seen = (
            f"{files[0]} holds labels that are no class of the ground truth: "
            f"{examples(list(map(label_text, unknown)), 8)}."
        )
        if benchmark or labels.isdisjoint(known - {0, VOID}):
            return replace(run, error=InputError(f"{seen} The classes are {classes_text(dataset.known_classes, 8)}."))
        notes.append(Note("unknown-labels", f"{seen} They were not scored.", files))
    selections = {number: Selection(options.pred_key, label=label) for number, label in numbering.items()}
    return replace(with_selections(run, selections), notes=(*run.notes, *notes))


def _origin_of(source: StoredMap, number: int) -> Origin:
    origin = source.origin
    if source.selection.plane is None:
        return origin
    if isinstance(origin, NamedArray):
        return NamedArray(f"{origin} (class {number})", origin.values)
    return Part(file_of(origin), f"class {number}")
