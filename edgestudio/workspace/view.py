"""What the user has chosen to look at. None of it is stored in the project."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, Self, TypeVar

from edgestudio.core.metrics.regions import Region
from edgestudio.evaluation.edges.results import Slice
from edgestudio.project.ids import RunKey
from edgestudio.render.overlay import Tone

UNREVIEWED, DISAGREED = "not reviewed", "disagreed on"
MOST_PANES = 6


@dataclass(frozen=True)
class Pane:
    """A further picture beside the first."""

    shows: str  # "photo", "truth" or "run"
    run: RunKey | None = None


@dataclass(frozen=True)
class ModeView:
    """The choices that belong to one mode. Each mode that has some makes a subclass."""

    @property
    def focus(self) -> Any:
        """Something with a `box`, which the canvas then frames."""
        return None

    def cleared(self) -> Self:
        """The choices that remain after the user presses Esc."""
        return self

    def on_another_image(self) -> Self:
        return self

    def in_another_mode(self) -> Self:
        return self


OfMode = TypeVar("OfMode", bound=ModeView)


@dataclass(frozen=True)
class ViewState:
    """The choices that the modes share."""

    mode: str
    of_modes: tuple[ModeView, ...]
    shows: str = "errors"
    image: str | None = None
    selected: tuple[str, ...] = ()  # in the image table
    run: RunKey | None = None
    method: str | None = None  # set while a whole method is selected; `run` is then the one that represents it
    unfolded: frozenset[str] = frozenset()  # the methods that the user has unfolded, or folded if there is only one
    other: RunKey | None = None
    edge_class: int | None = None  # or the class of boxes
    overlap_columns: tuple[str, ...] = ("iou", "boundary_f")
    threshold: float | None = None  # None follows each run's ODS threshold
    region: Region | None = None
    kind: str | None = None

    theme: str = "dark"
    reviewer: str | None = None
    palette: str = "safe"
    opacity: float = 1.0
    hidden: frozenset[str] = frozenset({"matched truth"})
    side_by_side: bool = False
    flipped: bool = False
    match_lines: bool = False
    tolerance_circle: bool = False

    sort: str = "F"
    descending: bool = False
    name_filter: str = ""
    verdict_filter: str | None = None
    highest_f: float = 1.0

    tool: str = "hand"
    centre: str = "picture"  # or the name of a panel that takes its place
    asks: bool | None = None  # whether an open question is shown; None shows one that holds up the run on screen
    panes: tuple[Pane, ...] = ()
    slice_filter: Slice | None = None
    measure: str = "ods"  # of the series and the slices
    dimmed: float | None = None  # the photo's brightness under an overlay; None leaves it to the mode
    tone: Tone = field(default_factory=Tone)

    def of(self, kind: type[OfMode]) -> OfMode:
        return next(choices for choices in self.of_modes if type(choices) is kind)

    def with_choices(self, kind: type[ModeView], **changes: Any) -> "ViewState":
        return self.with_each(lambda choices: replace(choices, **changes) if isinstance(choices, kind) else choices)

    def with_each(self, change: Callable[[ModeView], ModeView]) -> "ViewState":
        return replace(self, of_modes=tuple(map(change, self.of_modes)))
