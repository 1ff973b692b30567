"""What is measured: one run's maps at a threshold, or one annotator's strokes."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from edgestudio.core.messages import ADD_PHOTOS, InputError, Note, Remedy, examples
from edgestudio.core.sampling import spread
from edgestudio.evaluation.engine.batch import Batch
from edgestudio.evaluation.measuring.tasks import DrawingTask, MapTask, MeasureTask, PeakTask
from edgestudio.evaluation.survey.questions import open_truth_questions, require_answers, with_questions
from edgestudio.evaluation.survey.runs import survey
from edgestudio.project.data.dataset import Dataset, readable_truth
from edgestudio.project.data.truth import TruthSource
from edgestudio.project.ids import LIVE_RUN, RunKey
from edgestudio.project.measuring import MeasureSpec
from edgestudio.project.model import Project
from edgestudio.project.runs.classes import class_run
from edgestudio.project.runs.detector import DetectorSource
from edgestudio.project.runs.maps import MapSource
from edgestudio.project.runs.run import Run, RunSpec, pair_run

STUDIO = RunKey(LIVE_RUN)
_OF_SCORING = ("thick-truth", "held-out", "missing")  # questions and notes that say nothing about sizes
_SAMPLED = 9  # photos, for the threshold of a detector that has none


@dataclass(frozen=True, eq=False)
class Subject:
    name: str
    dataset: Dataset  # of the class, if there are classes
    run: Run | None = None
    annotator: str | None = None
    maps: Mapping[str, MapSource] = field(default_factory=dict)
    threshold: float | None = None  # None where the maps are binary, and for an annotator
    notes: tuple[Note, ...] = ()

    def task(self, image: str, spec: MeasureSpec, truth: TruthSource | None = None) -> MeasureTask | InputError:
        """`truth` stands in for the data set's, where the image has been edited since."""
        truth, photo = truth or self.dataset.truth[image], self.dataset.photos.get(image)
        if self.annotator is not None:
            return DrawingTask(truth, photo, self.annotator)
        if image not in self.maps:
            return InputError(f"{self.name} has no edge map of {image}.")
        threshold = 0.5 if self.threshold is None else self.threshold
        return MapTask(truth, photo, self.maps[image], threshold, spec.bridge, spec.min_length)


def subject_of(project: Project, dataset: Dataset, batch: Batch, class_id: int | None = None) -> Subject:
    """Settles how the files are read, and raises the questions that they leave open."""
    chosen = [edge_class for edge_class in dataset.classes if class_id in (None, edge_class.id)]
    if len(chosen) > 1:
        names = examples([edge_class.name for edge_class in chosen], 12)
        raise InputError(f"One class is measured at a time, and there are {names}.", Remedy("Choose one", "classes"))
    questions = [asked for asked in open_truth_questions(project, dataset, batch) if asked.code not in _OF_SCORING]
    of_class = dataset.of_class(chosen[0]) if chosen else dataset
    suffix = f", class {chosen[0].name}" if chosen else ""
    if (annotator := _annotator(project, dataset)) is not None:
        require_answers([], questions)
        return Subject(project.annotator_names([annotator])[annotator] + suffix, of_class, annotator=annotator)
    run = _run(project, dataset)
    require_answers([run], questions if run.error else ())
    # Lines are found in the map as it is, so NMS needs no settling.
    run = with_questions(survey(run, dataset, replace(project.protocol, nms="none"), batch), questions)
    require_answers([run])
    notes = tuple(note for note in run.notes if note.code not in _OF_SCORING)
    part = class_run(run, chosen[0].id) if chosen else run
    subject = Subject(run.name + suffix, of_class, run, maps=part.maps, notes=notes)
    return subject if run.binary else _with_threshold(subject, run, project.measuring, batch)


def _with_threshold(subject: Subject, run: Run, spec: MeasureSpec, batch: Batch) -> Subject:
    if spec.at is not None and (spec.run is None or run.answers_to(spec.run)):
        return replace(subject, threshold=spec.at)
    if (setting := run.spec.source.own_setting(subject.maps)) is None:
        return _with_guessed_threshold(subject, run, batch)
    source = run.spec.source
    is_canny = isinstance(source, DetectorSource) and source.pipeline.canny
    return replace(subject, maps=setting[0], threshold=None if is_canny else setting[1])


def _with_guessed_threshold(subject: Subject, run: Run, batch: Batch) -> Subject:
    """A filter's values follow the contrast, so at a fixed threshold it might find nothing, and all would pass."""
    threshold, how = 0.5, "0.5"
    if not run.spec.source.gives_probabilities:
        tasks = {image: PeakTask(subject.maps[image]) for image in spread(list(subject.maps), _SAMPLED)}
        peaks = [peak for peak in batch.outcomes(f"Checking {run.name}", tasks).values() if isinstance(peak, float)]
        threshold = float(f"{max([*peaks, 0.01]) / 2:.2g}")
        how = f"{threshold}, half of its strongest response,"
    message = f"{run.name} has no threshold of its own, so {how} was taken."
    note = Note("no-threshold", message, remedies=(Remedy("Choose another", "at"),))
    return replace(subject, threshold=threshold, notes=(*subject.notes, note))


def _annotator(project: Project, dataset: Dataset) -> str | None:
    """The chosen annotator or, where the project has ground truth and no run, the first."""
    spec = project.measuring
    if spec.annotator or spec.run == STUDIO or project.runs:
        return spec.annotator
    return next((annotator for truth in readable_truth(dataset) for annotator in truth.scored), None)


def _run(project: Project, dataset: Dataset) -> Run:
    """The chosen run or else the newest. With none, the studio's detector stands in."""
    key = project.measuring.run
    specs = [spec for spec in project.runs if key and spec.id == key.id] or project.runs[-1:]
    if key == STUDIO or not specs:
        if not dataset.photos:
            raise InputError("There is no run to measure, and no photo for a detector.", ADD_PHOTOS)
        specs = [RunSpec(project.pipeline.name, DetectorSource(project.pipeline.active), id=LIVE_RUN)]
    # An image without a map gets a row that says so.
    runs = pair_run(replace(specs[0], allow_missing=True, nms=None), project, dataset)
    return next((run for run in runs if run.answers_to(key)), runs[0])
