"""Maps that come one at a time, as in a validation loop. The first that are not blank decide how all are read."""

from copy import copy
from dataclasses import dataclass, replace
from itertools import count

import numpy as np

from edgestudio.core.edges.nms import crispness
from edgestudio.core.edges.sweep import prepare, sweep
from edgestudio.core.edges.thinning import thin
from edgestudio.core.messages import InputError, Note, Question, Remedy, Unanswered, as_scored, open_questions
from edgestudio.core.protocol import Protocol
from edgestudio.evaluation.engine.tasks import ImageCounts
from edgestudio.evaluation.survey import runs
from edgestudio.evaluation.survey.findings import empty_notes, truth_finding_notes, truth_questions
from edgestudio.evaluation.survey.notes import EMPTY_TRUTH
from edgestudio.evaluation.survey.questions import SAMPLED
from edgestudio.evaluation.survey.tasks import Probe, TruthFacts
from edgestudio.files.ink import levels_in, strong_values
from edgestudio.files.map_facts import MapFacts, facts_of
from edgestudio.files.origins import NamedArray
from edgestudio.files.predictions import Prediction
from edgestudio.files.reading import Facts, RunReading, decide
from edgestudio.files.truth import VOID, Annotation
from edgestudio.project.data.truth import truth_findings
from edgestudio.project.model import Project
from edgestudio.project.options import DataSpec, MapOptions

DECIDING = 5  # so many of the first maps that are not blank decide the reading and the NMS
_MOST_WAITING = 20  # further blank maps are scored at once, so that a dead network fills no memory
_UNSCORED = ImageCounts(b"")
Key = str | int  # an image without a name is under a number


@dataclass(frozen=True)
class _Arrays:
    edge_map: np.ndarray
    truth: list[np.ndarray]
    ignore: np.ndarray | None


@dataclass(frozen=True)
class _Image:
    name: str | None
    facts: MapFacts
    truth: TruthFacts
    arrays: _Arrays | None  # kept until the decision stands, since it may yet change the counts
    counts: ImageCounts = _UNSCORED
    offset: tuple[int, int] | None = None


@dataclass(frozen=True)
class _Decision:
    reading: RunReading
    nms: str


class Stream:
    """An image that raises a question or an error is not added."""

    def __init__(self, project: Project, options: MapOptions) -> None:
        self._project, self._options = project, options
        self._images: dict[Key, _Image] = {}
        self._deciding: dict[Key, MapFacts] = {}
        self._sample: dict[str, TruthFacts] = {}
        self._decision = _Decision(RunReading(), project.protocol.nms.replace("auto", "none"))
        self._notes: list[Note] = []

    def __len__(self) -> int:
        return len(self._images)

    @property
    def protocol(self) -> Protocol:
        return replace(self._project.protocol, nms=self._decision.nms)

    @property
    def is_binary(self) -> bool:
        return self._decision.reading.is_binary and all(image.facts.two_valued for image in self._images.values())

    def copy(self) -> "Stream":
        copied = copy(self)
        copied._images, copied._deciding, copied._sample = dict(self._images), dict(self._deciding), dict(self._sample)
        return copied

    def add(self, name: str | None, edge_map: np.ndarray, planes: np.ndarray, ignore: np.ndarray | None) -> None:
        truth, ignore, of_truth = read_planes(planes, ignore, self._project.data)
        facts = facts_of(Prediction(edge_map))
        if truth[0].mean() > runs.LARGE_OBJECT:
            facts = facts.on_black
        self._add(_Image(name, facts, of_truth, _Arrays(edge_map.copy(), truth, ignore)))

    def merged(self, other: "Stream") -> "Stream":
        merged = self.copy()
        if other._is_decided and not self._is_decided:
            merged._deciding = dict(other._deciding)
            merged._settle(other._decision, other._notes)
        if other._is_decided and merged._decision != other._decision:
            what = "NMS" if merged._decision.nms != other._decision.nms else "readings"
            remedies = Remedy("Fix the NMS", "nms"), Remedy("Fix the range", "pred_range")
            raise InputError(f"The two evaluators have chosen different {what} for their edge maps.", *remedies)
        for image in other._images.values():
            if image.name not in self._images:
                merged._add(replace(image, counts=_UNSCORED) if image.arrays else image)
        return merged

    def read(self, edge_map: np.ndarray) -> np.ndarray:
        """The map as it is scored, before NMS."""
        return _read(edge_map, facts_of(Prediction(edge_map)), self._decision.reading)

    def counts(self) -> dict[str, ImageCounts]:
        return {name: image.counts for name, image in self._by_name().items()}

    def notes(self) -> list[Note]:
        """The notes so far. It raises the question on NMS, if too few maps have come for `add` to raise it."""
        self._require_answers(self._notes)
        images = self._by_name()
        facts = _as_files({name: image.facts for name, image in images.items()})
        notes = [note for note in self._notes if not isinstance(note, Question)]
        notes = [note for note in notes if note.code != "binary" or self.is_binary]
        notes += as_scored(self._questions_on(facts))
        notes += runs.shift_notes([image.offset for image in list(images.values())[: runs.ALIGNED]])
        notes += empty_notes(facts, self._decision.reading, self.protocol)
        findings = {name: image.truth.findings for name, image in images.items()}
        notes += as_scored(truth_finding_notes(self._project, findings, lambda name: [name]))
        return notes if any(image.counts.counts[0, 1] for image in images.values()) else [*notes, EMPTY_TRUTH]

    @property
    def _is_decided(self) -> bool:
        return len(self._deciding) >= DECIDING

    def _add(self, image: _Image) -> None:
        key = len(self._images) if image.name is None else image.name
        sample, deciding = self._sample, self._deciding
        if image.truth.has_edges and len(sample) < SAMPLED:
            sample = sample | {str(key): image.truth}
        if not image.facts.is_blank:
            deciding = deciding | {key: image.facts}
        questions: list[Note] = [*truth_questions(self._project, sample, lambda name: [name])]
        if self._is_decided or image.arrays is None:
            self._require_answers([*questions, *self._questions_on(_as_files(deciding))])
            self._images[key] = replace(self._scored(image), arrays=None) if image.arrays else image
        else:
            decision, notes = self._decide(self._images | {key: image})
            is_last = len(deciding) >= DECIDING  # one map alone is often neither clearly thin nor thick
            self._require_answers([*questions, *(note for note in notes if is_last or note.code != "nms-unsure")])
            self._deciding, self._images[key] = deciding, image
            self._settle(decision, notes)
        self._sample = sample

    def _decide(self, images: dict[Key, _Image]) -> tuple[_Decision, list[Note]]:
        facts = _as_files({key: image.facts for key, image in images.items()})
        reading, notes = decide(facts, self._options.polarity, self._options.pred_range)
        maps = (_read(image.arrays.edge_map, image.facts, reading) for image in images.values() if image.arrays)
        probes = [Probe.of(edge_map, []) for edge_map in maps]
        nms, unsure = runs.choose_nms(self._project.protocol.nms, reading.is_binary, probes)
        return _Decision(reading, nms), [*notes, *unsure]

    def _settle(self, decision: _Decision, notes: list[Note]) -> None:
        """Scores the waiting images that are new, or all of them if the decision has changed."""
        has_changed, self._decision, self._notes = decision != self._decision, decision, notes
        waiting = [(key, image) for key, image in self._images.items() if image.arrays]
        for place, (key, image) in enumerate(waiting):
            scored = self._scored(image) if has_changed or not image.counts.packed else image
            is_final = self._is_decided or (image.facts.is_blank and place >= _MOST_WAITING)
            self._images[key] = replace(scored, arrays=None) if is_final else scored

    def _scored(self, image: _Image) -> _Image:
        assert image.arrays is not None
        arrays, protocol = image.arrays, self.protocol
        edge_map = _read(arrays.edge_map, image.facts, self._decision.reading)
        swept = sweep(prepare(edge_map, protocol), arrays.truth, protocol, ignore=arrays.ignore)
        counts = ImageCounts(ImageCounts.pack(swept.counts()), (), swept.radius, crispness(edge_map))
        is_early = len(self._images) <= DECIDING
        return replace(image, counts=counts, offset=Probe.of(edge_map, arrays.truth).offset if is_early else None)

    def _questions_on(self, facts: Facts) -> list[Question]:
        notes = decide(facts, self._options.polarity, self._options.pred_range)[1] if facts else []
        return open_questions(notes, ())

    def _require_answers(self, notes: list[Note]) -> None:
        if questions := open_questions(notes, self._project.answered):
            raise Unanswered(*questions)

    def _by_name(self) -> dict[str, _Image]:
        """Images without a name are numbered from 0, past the names that are taken."""
        free = (str(number) for number in count() if str(number) not in self._images)
        return {next(free) if image.name is None else image.name: image for image in self._images.values()}


def read_planes(
    planes: np.ndarray, ignore: np.ndarray | None, data: DataSpec
) -> tuple[list[np.ndarray], np.ndarray | None, TruthFacts]:
    """Gives each annotator's edges, the ignored pixels, and what was noticed. The background is 0."""
    read = [strong_values(plane, data.gt_level) for plane in planes]
    void, found = data.gt_void, frozenset[str]()
    if void is None and any("maybe-void" in findings for _, findings in read):
        void = VOID
    if isinstance(void, int) and (is_void := planes == void).any():
        planes, found = np.where(is_void, 0, planes), frozenset({"void-truth"})
        ignore = is_void.any(axis=0) if ignore is None else ignore | is_void.any(axis=0)
        read = [strong_values(plane, data.gt_level) for plane in planes]
    findings = truth_findings([Annotation(edges, findings=found | of_plane) for edges, of_plane in read])
    truth = [thin(edges) if data.thin_gt else edges for edges, _ in read]
    levels = levels_in(planes) if "soft-truth" in findings else ()
    return truth, ignore, TruthFacts(findings, any(edges.any() for edges in truth), levels)


def _read(edge_map: np.ndarray, facts: MapFacts, reading: RunReading) -> np.ndarray:
    """A soft map that follows masks keeps its values."""
    if reading.is_binary and not facts.two_valued:
        reading = replace(reading, usual=replace(reading.usual, conversion="none"))
    return reading.of(facts).apply(edge_map)


def _as_files(facts: dict[Key, MapFacts] | dict[str, MapFacts]) -> Facts:
    return {NamedArray(str(key), np.empty(0)): of_map for key, of_map in facts.items()}
