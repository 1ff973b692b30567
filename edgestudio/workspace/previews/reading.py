"""One image as it will be read, and the choices that its files call for."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TypeVar

import numpy as np

from edgestudio.core.maps import Shape, as_bytes, pixels_of, shape_of
from edgestudio.core.messages import InputError, Question, open_questions
from edgestudio.core.orientation import upright
from edgestudio.evaluation.survey.findings import map_finding_notes, truth_finding_notes, truth_questions
from edgestudio.evaluation.survey.tasks import TruthFacts
from edgestudio.project.data.dataset import Dataset
from edgestudio.project.data.truth import Truth
from edgestudio.project.model import Project
from edgestudio.project.runs.run import Run
from edgestudio.render.colours import ANNOTATOR_COLOURS
from edgestudio.render.layers import PixelLayer, layer
from edgestudio.render.overlay import displayable, reduced
from edgestudio.workspace.previews.pairing import Problem

Loaded = TypeVar("Loaded")
SIDE = 480
MOST_RUNS = 2
_CALLS_FOR = {  # the settings that a finding makes worth showing
    "soft-truth": {"gt_label", "gt_level"},
    "faint-residue": {"gt_level"},
    "lossy": {"gt_level"},
    "outline-truth": {"gt_label"},
    "void-truth": {"gt_void"},
    "no-data-truth": {"gt_void"},
    "outlined-polygons": {"gt_shapes"},
    "thick-truth": {"thin_gt"},
    "regions-truth": {"gt_regions", "classes"},
}


@dataclass
class ReadImage:
    pictures: list[tuple[str, np.ndarray | None]] = field(default_factory=list)  # None where it cannot be read
    problems: list[Problem] = field(default_factory=list)
    choices: set[str] = field(default_factory=set)  # fields of `DataSpec`


def read_one(project: Project, dataset: Dataset, runs: tuple[Run, ...], image: str) -> ReadImage:
    reader = _Reader(project, dataset, image)
    truth = reader.attempt(reader.truth) if dataset.truth[image].is_annotated else None
    photo = None
    if image in dataset.photos:
        photo = reader.attempt(lambda: reader.photo(truth.shape if truth else None))
        reader.add("Photo", photo, [])
    if dataset.truth[image].is_annotated:
        reader.add_truth(truth, photo)
    for run in [run for run in runs if run.spec.source.listed_path and image in run.maps][:MOST_RUNS]:
        reader.add_map(run, truth.shape if truth else None if photo is None else shape_of(photo))
    return reader.read


class _Reader:
    def __init__(self, project: Project, dataset: Dataset, image: str) -> None:
        self.read = ReadImage()
        self._project, self._dataset, self._image, self._orientation = project, dataset, image, 1

    def attempt(self, load: Callable[[], Loaded], run: Run | None = None) -> Loaded | None:
        try:
            return load()
        except InputError as error:
            self.read.problems.append(Problem.of(error, run))
            return None

    def truth(self) -> Truth:
        source = self._dataset.truth[self._image]
        imported = source.imported()
        truth = source.load(imported)
        notes = truth_finding_notes(self._project, {self._image: truth.findings}, lambda image: ())
        questions = truth_questions(self._project, {self._image: TruthFacts.of(source, truth)}, lambda image: ())
        notes = [
            *open_questions(questions, self._project.answered),
            *(note for note in notes if not isinstance(note, Question)),
        ]
        self.read.problems += map(Problem.of, notes)
        self.read.choices.update(*(_CALLS_FOR.get(finding, ()) for finding in truth.findings))
        if self._project.has_classes or self._project.data.gt_regions:
            self.read.choices.add("classes")
        if any(annotation.shapes for annotation in imported.values()):
            self.read.choices |= {"gt_width", "classes"}
        if len(source.files) > 1 or "/" in self._image:
            self.read.choices.add("gt_layout")
        return truth

    def photo(self, shape: Shape | None) -> np.ndarray:
        photo = self._dataset.photos[self._image]
        try:
            pixels, self._orientation = photo.oriented(shape)
        except InputError as error:
            self.read.choices.update(remedy.setting for remedy in error.remedies)
            raise
        return displayable(pixels)

    def add(self, caption: str, base: np.ndarray | None, layers: list[PixelLayer], brightness: float = 1) -> None:
        picture = None if base is None else upright(reduced(base, layers, SIDE, brightness), self._orientation)
        self.read.pictures.append((caption, picture))

    def add_truth(self, truth: Truth | None, photo: np.ndarray | None) -> None:
        if truth is None:
            self.add("Ground truth", None, [])
            return
        layers = [
            PixelLayer(annotator, ANNOTATOR_COLOURS[index % len(ANNOTATOR_COLOURS)], pixels_of(edges), truth.shape[1])
            for index, (annotator, edges) in enumerate(truth.edges.items())
        ]
        base = np.zeros(truth.shape, np.uint8) if photo is None else photo
        if truth.ignore is None:
            self.add("Ground truth", base, layers, 0.45)
        else:
            ignored = layer("ignored", pixels_of(truth.ignore), truth.shape, 0.5)
            self.add("Ground truth; purple is ignored", base, [*layers, ignored], 0.45)

    def add_map(self, run: Run, shape: Shape | None) -> None:
        loaded = self.attempt(lambda: run.maps[self._image].load(shape), run)
        if loaded is None:
            try:  # a map of another size is shown as it is stored, which helps to tell padding from stretching
                self.add(f"{run.name}, as stored", as_bytes(run.maps[self._image].load(None).values), [])
            except InputError:
                self.add(run.name, None, [])
            return
        notes = map_finding_notes({self._image: loaded.findings}, lambda image: ())
        self.read.problems += [Problem.of(note, run) for note in notes]
        values, no_data = as_bytes(loaded.values), loaded.no_data
        bright = np.flatnonzero(values > 25)  # as a layer, so that thin lines survive the reduction
        bright = bright[np.argsort(values.ravel()[bright])]
        layers = [PixelLayer("map", "#ffffff", bright, values.shape[1], values.ravel()[bright] / 255)]
        if no_data is not None:
            layers.append(layer("no data", pixels_of(no_data), shape_of(values), 0.5))
        self.add(run.name, np.zeros_like(values), layers)
