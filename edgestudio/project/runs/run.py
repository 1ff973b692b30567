"""One map for each image."""

from dataclasses import dataclass, field

from edgestudio.core.messages import InputError, Note
from edgestudio.project.ids import LIVE_RUN, RunKey
from edgestudio.project.model import RunSpec
from edgestudio.project.runs.maps import MapSource


@dataclass(frozen=True)
class Run:
    """A folder of several variants gives several runs, which share one spec."""

    name: str
    spec: RunSpec
    sources: dict[str, MapSource] = field(default_factory=dict)  # by image
    notes: tuple[Note, ...] = ()
    error: InputError | None = None
    nms: str = "none"  # settled by the survey
    is_thin: bool = False  # and so was found to need no NMS
    binary: bool = False
    variant: str = ""
    has_siblings: bool = False
    by_class: dict[int, "Run"] = field(default_factory=dict)  # `sources` then holds one map of each image, of any class

    @property
    def parts(self) -> list["Run"]:
        return list(self.by_class.values()) or [self]

    @property
    def key(self) -> RunKey:
        return RunKey(self.spec.id, self.variant)

    @property
    def variant_id(self) -> str:
        """Tells it from the other variants in its folder too."""
        return f"{self.spec.id} {self.variant}" if self.has_siblings else self.spec.id

    @property
    def is_live(self) -> bool:
        return self.spec.id == LIVE_RUN

    def answers_to(self, key: RunKey | None) -> bool:
        if key is None:
            return False
        if not self.has_siblings:
            return key.id == self.spec.id
        return key in (self.key, RunKey(self.variant_id))  # format 1 named a variant so
