"""Maps that come one at a time, as in a validation loop. They get the notes that a whole run would, and no repair."""

from copy import copy
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path

import numpy as np

from edgestudio.core.edges.nms import crispness
from edgestudio.core.edges.sweep import prepare, sweep
from edgestudio.core.messages import InputError, Note, Remedy
from edgestudio.core.protocol import Protocol
from edgestudio.evaluation.engine.tasks import ImageCounts
from edgestudio.evaluation.survey import runs
from edgestudio.evaluation.survey.findings import truth_finding_notes
from edgestudio.evaluation.survey.notes import EMPTY_TRUTH
from edgestudio.evaluation.survey.tasks import Probe
from edgestudio.files.ink import strength_findings
from edgestudio.files.origins import NamedArray, Origin
from edgestudio.files.predictions import Prediction
from edgestudio.files.reading import MapFacts, decide, facts_of
from edgestudio.files.truth import Annotation
from edgestudio.project.data.truth import truth_findings
from edgestudio.project.model import Project
from edgestudio.project.options import DataSpec

DECIDING = 5  # so many of the first maps that are not blank decide the NMS
_INVERTED = Note(
    "inverted", "The maps seem to show dark edges on white. An Evaluator never inverts: give it 1 − map if they do."
)


@dataclass(frozen=True)
class Scored:
    """What is kept of one image."""

    name: str | None
    counts: dict[str, ImageCounts]  # by NMS; both candidates are kept until one is chosen
    facts: MapFacts
    probe: Probe | None


class Stream:
    def __init__(self, asked: Protocol, void: int | None) -> None:
        self.void, self._asked = void, asked
        self._scored: dict[str | int, Scored] = {}  # an image without a name is under a number
        self._deciding: list[Scored] = []

    @property
    def protocol(self) -> Protocol:
        return replace(self._asked, nms=self._choice()[0])

    def add(self, name: str | None, edge_map: np.ndarray, planes: np.ndarray, ignore: np.ndarray | None) -> None:
        """In the truth's planes, any value but 0 is an edge."""
        found = set()
        if self.void is not None and (void := planes == self.void).any():
            planes, found = np.where(void, 0, planes), {"void-truth"}
            ignore = void.any(axis=0) if ignore is None else ignore | void.any(axis=0)
        truth = [np.ascontiguousarray(plane != 0) for plane in planes]
        found = found.union(*map(strength_findings, planes))
        findings = truth_findings([Annotation(edges, findings=frozenset(found)) for edges in truth])
        is_open = self._asked.nms == "auto" and len(self._deciding) < DECIDING
        counts, crisp = {}, crispness(edge_map)
        for nms in ("none", "hed") if is_open else (self.protocol.nms,):
            protocol = replace(self._asked, nms=nms)
            swept = sweep(prepare(edge_map, protocol), truth, protocol, ignore=ignore)
            counts[nms] = ImageCounts(ImageCounts.pack(swept.counts()), (), swept.radius, crisp, findings)
        is_aligned = len(self._scored) < runs.ALIGNED
        probe = Probe.of(edge_map, truth if is_aligned else []) if is_open or is_aligned else None
        self._keep(Scored(name, counts, facts_of(Prediction(edge_map)), probe))

    def merge(self, other: "Stream") -> None:
        new = [scored for scored in other._scored.values() if scored.name not in self._scored]
        merged = copy(self)
        merged._scored, merged._deciding = dict(self._scored), list(self._deciding)
        for scored in new:
            merged._keep(scored)
        if any(merged.protocol.nms not in scored.counts for scored in merged._scored.values()):
            raise InputError("The two evaluators have chosen different NMS for their maps.", Remedy("Fix it", "nms"))
        self._scored, self._deciding = merged._scored, merged._deciding

    def counts(self) -> dict[str, ImageCounts]:
        nms = self.protocol.nms
        return {image: scored.counts[nms] for image, scored in self.by_image().items()}

    def by_image(self) -> dict[str, Scored]:
        """Images without a name are numbered from 0, past the names that are taken."""
        free = (str(number) for number in count() if str(number) not in self._scored)
        return {next(free) if scored.name is None else scored.name: scored for scored in self._scored.values()}

    def notes(self) -> tuple[Note, ...]:
        scored = self.by_image()
        probes = [kept.probe for kept in scored.values() if kept.probe]
        facts: dict[Origin, MapFacts] = {NamedArray(image, np.empty(0)): kept.facts for image, kept in scored.items()}
        reading, notes = decide(facts, "bright")
        if decide(facts, "auto")[0].inverted:
            notes.append(_INVERTED)
        empty = runs.empty_notes(facts, reading, self.protocol)
        notes += self._choice()[1]
        notes += runs.shift_notes([probe.offset for probe in probes[: runs.ALIGNED]])
        notes += empty
        findings = {image: counts.findings for image, counts in self.counts().items()}
        project = Project(DataSpec(gt_void=self.void), protocol=self.protocol)
        notes += truth_finding_notes(project, findings, lambda image: [image])
        if not any(counts.counts[0, 1] for counts in self.counts().values()):
            notes.append(EMPTY_TRUTH)
        return tuple(notes)

    def _keep(self, scored: Scored) -> None:
        self._scored[len(self._scored) if scored.name is None else scored.name] = scored
        if scored.probe and scored.probe.on and len(self._deciding) < DECIDING:
            self._deciding.append(scored)

    def _choice(self) -> tuple[str, list[Note]]:
        facts: dict[Origin, MapFacts] = {Path(str(index)): scored.facts for index, scored in enumerate(self._deciding)}
        binary = bool(facts) and decide(facts, "bright")[0].conversion == "binary"
        return runs.choose_nms(self._asked.nms, binary, [scored.probe for scored in self._deciding if scored.probe])
