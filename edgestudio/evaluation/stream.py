"""Maps that come one at a time, as in a validation loop. They get the notes that a whole run would, and no repair."""

from dataclasses import replace

import numpy as np

from edgestudio.core.edges.nms import crispness
from edgestudio.core.edges.sweep import prepare, sweep
from edgestudio.core.messages import Note
from edgestudio.core.protocol import Protocol
from edgestudio.evaluation import survey
from edgestudio.evaluation.findings import truth_finding_notes
from edgestudio.evaluation.notes import EMPTY_TRUTH
from edgestudio.evaluation.tasks import ImageCounts, Probe
from edgestudio.files.ink import strength_findings
from edgestudio.files.origins import NamedArray, Origin
from edgestudio.files.predictions import Prediction
from edgestudio.files.reading import MapFacts, decide, facts_of
from edgestudio.files.truth import Annotation
from edgestudio.project.model import DataSpec, Project
from edgestudio.project.sources import truth_findings

_INVERTED = Note(
    "inverted", "The maps seem to show dark edges on white. An Evaluator never inverts: give it 1 − map if they do."
)
_THIN = Note(
    "nms-unsure", 'The maps are not clearly thick, and hed NMS was applied. If they are thin already, pass nms="none".'
)


class Stream:
    def __init__(self, asked: Protocol, void: int | None) -> None:
        self._void = void
        self.protocol = replace(asked, nms=asked.nms.replace("auto", "hed"))
        self.by_image: dict[str, ImageCounts] = {}
        self._is_nms_assumed = asked.nms == "auto"
        self._facts: dict[str, MapFacts] = {}
        self._probes: list[Probe] = []

    def add(self, image: str, edge_map: np.ndarray, planes: np.ndarray, ignore: np.ndarray | None) -> None:
        """In the truth's planes, any value but 0 is an edge."""
        found = set()
        if self._void is not None and (void := planes == self._void).any():
            planes, found = np.where(void, 0, planes), {"void-truth"}
            ignore = void.any(axis=0) if ignore is None else ignore | void.any(axis=0)
        truth = [np.ascontiguousarray(plane != 0) for plane in planes]
        found = found.union(*map(strength_findings, planes))
        findings = truth_findings([Annotation(edges, findings=frozenset(found)) for edges in truth])
        swept = sweep(prepare(edge_map, self.protocol), truth, self.protocol, ignore=ignore)
        if len(self._probes) < survey.PROBED:
            self._probes.append(Probe.of(edge_map, truth if len(self._probes) < survey.ALIGNED else []))
        self._facts[image] = facts_of(Prediction(edge_map))
        self.by_image[image] = ImageCounts(
            ImageCounts.pack(swept.counts()), (), swept.radius, crispness(edge_map), findings
        )

    def notes(self) -> tuple[Note, ...]:
        facts: dict[Origin, MapFacts] = {NamedArray(image, np.empty(0)): one for image, one in self._facts.items()}
        reading, notes = decide(facts, "bright")
        if decide(facts, "auto")[0].inverted:
            notes.append(_INVERTED)
        empty = survey.empty_notes(facts, reading, self.protocol)
        if self._is_nms_assumed and not empty and survey.solid_share(self._probes) <= survey.THICK:
            notes.append(_THIN)
        notes += survey.shift_notes([probe.offset for probe in self._probes[: survey.ALIGNED]])
        notes += empty
        findings = {image: counts.findings for image, counts in self.by_image.items()}
        notes += truth_finding_notes(
            Project(DataSpec(gt_void=self._void), protocol=self.protocol), findings, lambda image: [image]
        )
        if not any(counts.counts[0, 1] for counts in self.by_image.values()):
            notes.append(EMPTY_TRUTH)
        return tuple(notes)
