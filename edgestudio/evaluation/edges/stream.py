"""Maps that come one at a time, as in a validation loop. They get the notes that a whole run would, and no repair."""

from dataclasses import dataclass, replace
from itertools import count

import numpy as np

from edgestudio.core.edges.nms import crispness
from edgestudio.core.edges.sweep import prepare, sweep
from edgestudio.core.messages import Note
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

_INVERTED = Note(
    "inverted", "The maps seem to show dark edges on white. An Evaluator never inverts: give it 1 − map if they do."
)
_THIN = Note(
    "nms-unsure", 'The maps are not clearly thick, and hed NMS was applied. If they are thin already, pass nms="none".'
)


@dataclass(frozen=True)
class Scored:
    """What is kept of one image."""

    name: str | None
    counts: ImageCounts
    facts: MapFacts
    probe: Probe | None


class Stream:
    def __init__(self, asked: Protocol, void: int | None) -> None:
        self.void = void
        self.protocol = replace(asked, nms=asked.nms.replace("auto", "hed"))
        self._is_nms_assumed = asked.nms == "auto"
        self._scored: dict[str | int, Scored] = {}  # an image without a name is under a number

    def add(self, name: str | None, edge_map: np.ndarray, planes: np.ndarray, ignore: np.ndarray | None) -> None:
        """In the truth's planes, any value but 0 is an edge."""
        found = set()
        if self.void is not None and (void := planes == self.void).any():
            planes, found = np.where(void, 0, planes), {"void-truth"}
            ignore = void.any(axis=0) if ignore is None else ignore | void.any(axis=0)
        truth = [np.ascontiguousarray(plane != 0) for plane in planes]
        found = found.union(*map(strength_findings, planes))
        findings = truth_findings([Annotation(edges, findings=frozenset(found)) for edges in truth])
        swept = sweep(prepare(edge_map, self.protocol), truth, self.protocol, ignore=ignore)
        seen = len(self._scored)
        probe = Probe.of(edge_map, truth if seen < runs.ALIGNED else []) if seen < runs.PROBED else None
        counts = ImageCounts(ImageCounts.pack(swept.counts()), (), swept.radius, crispness(edge_map), findings)
        self._keep(Scored(name, counts, facts_of(Prediction(edge_map)), probe))

    def merge(self, other: "Stream") -> None:
        for one in list(other._scored.values()):
            if one.name not in self._scored:
                self._keep(one)

    def by_image(self) -> dict[str, Scored]:
        """Images without a name are numbered from 0, past the names that are taken."""
        free = (str(number) for number in count() if str(number) not in self._scored)
        return {next(free) if one.name is None else one.name: one for one in self._scored.values()}

    def notes(self) -> tuple[Note, ...]:
        scored = self.by_image()
        probes = [one.probe for one in scored.values() if one.probe]
        facts: dict[Origin, MapFacts] = {NamedArray(image, np.empty(0)): one.facts for image, one in scored.items()}
        reading, notes = decide(facts, "bright")
        if decide(facts, "auto")[0].inverted:
            notes.append(_INVERTED)
        empty = runs.empty_notes(facts, reading, self.protocol)
        if self._is_nms_assumed and not empty and runs.solid_share(probes) <= runs.THICK:
            notes.append(_THIN)
        notes += runs.shift_notes([probe.offset for probe in probes[: runs.ALIGNED]])
        notes += empty
        findings = {image: one.counts.findings for image, one in scored.items()}
        notes += truth_finding_notes(
            Project(DataSpec(gt_void=self.void), protocol=self.protocol), findings, lambda image: [image]
        )
        if not any(one.counts.counts[0, 1] for one in scored.values()):
            notes.append(EMPTY_TRUTH)
        return tuple(notes)

    def _keep(self, scored: Scored) -> None:
        self._scored[len(self._scored) if scored.name is None else scored.name] = scored
