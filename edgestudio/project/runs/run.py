"""A run gives one map for each image. Its source says where the maps come from, and which files that takes."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, ClassVar, Self

from edgestudio.core.messages import ADD_PHOTOS, InputError, Note, Question, Remedy, count_text, examples
from edgestudio.core.options import Options, require_choice
from edgestudio.core.protocol import NMS_CHOICES, Protocol
from edgestudio.detectors.onnx_model import OnnxModel
from edgestudio.detectors.pipeline import Pipeline
from edgestudio.detectors.taught.model import TaughtModel
from edgestudio.files.origins import file_of
from edgestudio.project.ids import LIVE_RUN, RunKey, unused_name
from edgestudio.project.options import RunOptions
from edgestudio.project.runs.maps import DetectedMap, MapSource

if TYPE_CHECKING:
    from edgestudio.project.data.dataset import Dataset
    from edgestudio.project.model import Project

ALREADY_THINNED = "already-thinned"


@dataclass(frozen=True)
class RunSource:
    """Each kind of source is a subclass, in a module of its own."""

    argument: ClassVar[str]  # the option that adds such a run
    gives_probabilities: ClassVar[bool] = True

    options: Options = field(default=Options(), kw_only=True)

    @property
    def text(self) -> str:
        """The value of its `argument`. Two sources with the same text are the same run."""
        raise NotImplementedError

    @property
    def listed_path(self) -> str | None:
        """The folder or pattern whose files are paired with the images by name."""
        return None

    @property
    def files(self) -> tuple[str, ...]:
        """The single files that it reads. They are watched, protected, bundled and located."""
        return ()

    @property
    def is_thin(self) -> bool:
        """Whether its maps are known to need no NMS."""
        return False

    def with_paths(self, move: Callable[[str], str]) -> Self:
        raise NotImplementedError

    def paired(self, spec: "RunSpec", dataset: "Dataset", project: "Project") -> list["Run"]:
        """Pairs the source with the images. That gives one run, or several where its files hold variants."""
        raise NotImplementedError

    def own_setting(self, maps: Mapping[str, MapSource]) -> tuple[Mapping[str, MapSource], float] | None:
        """The maps and the threshold that give its edges, if it comes with a threshold of its own."""
        return None


@dataclass(frozen=True)
class RunSpec(RunOptions):
    """A run as the project stores it."""

    name: str
    source: RunSource
    nms: str | None = None  # overrides the protocol's, for this run
    family: str | None = None  # what its pattern calls it, apart from seed and step; None without a pattern
    seed: str | None = None  # the seeds of one family and step are a group
    training_step: float | None = None
    id: str = ""  # its first name, unless that was taken
    answered: tuple[str, ...] = ()  # the codes of the questions on this run that the user has answered
    checkpoint: str | None = None  # what stands in place of the step where that is no number, such as "best"
    split: str | None = None
    granularity: str | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "id", self.id or self.name)
        require_choice("nms", self.nms or "auto", NMS_CHOICES)

    @property
    def checkpoint_text(self) -> str:
        if self.training_step is not None:
            return f"step {self.training_step:.12g}"
        return f"checkpoint {self.checkpoint}" if self.checkpoint else ""

    @property
    def place(self) -> tuple[str, ...]:
        """What tells it from the other runs of its method, in words. A part that it does not have is empty."""
        parts = {"seed": self.seed, "split": self.split, "granularity": self.granularity}
        return self.checkpoint_text, *(f"{word} {value}" if value else "" for word, value in parts.items())

    def nms_under(self, protocol: Protocol) -> str:
        """A protocol that judges raw maps allows no run an NMS."""
        return "none" if protocol.scores_raw_maps else self.nms or protocol.nms

    def with_options(self, given: Mapping[str, Any]) -> Self:
        source = replace(self.source, options=self.source.options.with_options(given))
        return replace(super().with_options(given), source=source)


@dataclass(frozen=True)
class Run:
    """A run that is paired with the images. A folder of several variants gives several, which share one spec."""

    name: str
    spec: RunSpec
    maps: dict[str, MapSource] = field(default_factory=dict)  # by image
    notes: tuple[Note, ...] = ()
    error: InputError | None = None
    questions: tuple[Question, ...] = ()  # it has no score until these are answered
    nms: str = "none"  # settled by the survey
    is_thin: bool = False  # its maps were found to be thin, and so to need no NMS
    looks_thinned: bool = False  # its maps are thin as they come, whatever NMS was asked for
    binary: bool = False
    variant: str = ""
    has_siblings: bool = False
    members: tuple["Run", ...] = ()  # of an average
    by_class: dict[int, "Run"] = field(default_factory=dict)  # `maps` then holds one map of each image, of any class

    @property
    def parts(self) -> list["Run"]:
        return list(self.by_class.values()) or [self]

    @property
    def key(self) -> RunKey:
        return RunKey(self.spec.id, self.variant)

    @property
    def variant_id(self) -> str:
        """An id that also tells it from the other variants in its folder."""
        return f"{self.spec.id} {self.variant}" if self.has_siblings else self.spec.id

    @property
    def is_already_thinned(self) -> bool:
        """Whether it has had NMS before it came here. Only the user can know that thin maps are a raw output."""
        return self.looks_thinned and ALREADY_THINNED not in self.spec.answered

    @property
    def is_live(self) -> bool:
        return self.spec.id == LIVE_RUN

    def answers_to(self, key: RunKey | None) -> bool:
        return key is not None and (key == self.key if self.has_siblings else key.id == self.spec.id)


def pair_runs(project: "Project", dataset: "Dataset") -> list[Run]:
    runs: list[Run] = []
    for spec in project.runs:
        for run in pair_run(spec, project, dataset):
            runs.append(replace(run, name=unused_name(run.name, [other.name for other in runs])))
    return runs


def pair_run(spec: RunSpec, project: "Project", dataset: "Dataset") -> list[Run]:
    """Gives a run for each variant. One that cannot be paired carries its error, so that the others go on."""
    try:
        return spec.source.paired(spec, dataset, project)
    except InputError as error:
        return [Run(spec.name, spec, error=error)]


def checked_for_missing(run: Run, dataset: "Dataset", noun: str, where: str, held: Sequence[str]) -> Run:
    """`held` are the names that the run does have, for the message where they do not fit."""
    missing = [image for image in dataset.scored if image not in run.maps]
    if not missing and run.maps:
        return run
    missing = missing or list(dataset.truth)
    total = count_text(len(dataset.scored or missing), "image")
    seen = f"{where} has no {noun} for {len(missing):,} of {total} ({examples(missing)})."
    if len(missing) >= len(dataset.scored):
        way_out = "Files are paired by name: name them after the images, or check the paths."
        return replace(run, error=InputError(f"{seen} It holds {examples(held)}. {way_out}"))
    if run.spec.split:  # the images that it has are its test set
        return run
    if not run.spec.allow_missing:
        remedy = Remedy("Score the rest", "allow_missing", True)
        return replace(run, error=InputError(f"{seen} It holds {examples(held)}. Add the missing ones.", remedy))
    message = f"{seen} They were left out, so the scores are not those of the whole set."
    return replace(run, notes=(Note("missing", message, tuple(missing)),))


def run_on_photos(spec: RunSpec, dataset: "Dataset", detector: Pipeline | OnnxModel | TaughtModel) -> Run:
    """A detector knows no classes, so its one map is scored against each."""
    if not dataset.photos:
        raise InputError(f"{spec.name} runs on the photos, and there are none.", ADD_PHOTOS)
    maps = {image: DetectedMap(photo, detector) for image, photo in sorted(dataset.photos.items())}
    folder = file_of(next(iter(dataset.photos.values())).origin).parent
    return checked_for_missing(Run(spec.name, spec, dict(maps)), dataset, "photo", str(folder), list(dataset.photos))
