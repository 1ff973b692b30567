"""What the user has chosen to look at. None of it is stored in the project."""

from dataclasses import dataclass, field
from typing import TypedDict

from edgestudio.core.geometry.lines import Position
from edgestudio.core.metrics.consensus import Dispute
from edgestudio.core.metrics.regions import Box, Region
from edgestudio.evaluation.edges.results import Slice
from edgestudio.project.ids import RunKey
from edgestudio.project.work.strokes import Stroke
from edgestudio.render.tone import Tone

UNREVIEWED, DISAGREED = "not reviewed", "disagreed on"
MOST_PANES = 6


@dataclass(frozen=True)
class Offer:
    """Whose lines are offered for adopting."""

    kind: str = "run"  # the one on screen, "studio" or "annotator"
    annotator: str | None = None


@dataclass(frozen=True)
class Pane:
    """A further picture beside the first."""

    shows: str  # "photo", "truth" or "run"
    run: RunKey | None = None


@dataclass(frozen=True)
class ViewState:
    mode: str = "review"
    shows: str = "errors"
    image: str | None = None
    selected: tuple[str, ...] = ()  # in the image table
    run: RunKey | None = None
    other: RunKey | None = None
    edge_class: int | None = None  # or the class of boxes
    cell: tuple[int, int] | None = None  # of the confusion matrix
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
    annotator: str | None = None
    every_annotator: bool = False
    brush: int = 9
    snap: bool = True
    blind: bool = False
    selection: tuple[Stroke, ...] = ()  # those of them count that the active annotator has here
    label: str | None = None  # of the next stroke
    width: int = 1
    follows: str = "edge"
    offer: Offer = Offer()
    adopt_box: Box | None = None
    settling: bool = False  # the disputed places are looked for
    dispute: Dispute | None = None
    ruler: tuple[Position, Position] | None = None
    lock_ratio: bool = True
    step: int | None = None  # of the pipeline
    sheet_in_centre: bool = False
    centre: str = "picture"  # or "grid", "slices", "curves", "series", "confusion"
    panes: tuple[Pane, ...] = ()
    slice_filter: Slice | None = None
    measure: str = "ods"  # of the series and the slices
    dimmed: float | None = None  # the photo's brightness under an overlay; None leaves it to the mode
    tone: Tone = field(default_factory=Tone)


class ViewChanges(TypedDict, total=False):
    """The choices that change nothing but themselves. The others have commands."""

    shows: str
    other: RunKey | None
    overlap_columns: tuple[str, ...]
    threshold: float | None
    theme: str
    palette: str
    opacity: float
    hidden: frozenset[str]
    side_by_side: bool
    flipped: bool
    tolerance_circle: bool
    sort: str
    descending: bool
    name_filter: str
    verdict_filter: str | None
    highest_f: float
    annotator: str | None
    every_annotator: bool
    brush: int
    snap: bool
    blind: bool
    selection: tuple[Stroke, ...]
    label: str | None
    width: int
    follows: str
    offer: Offer
    adopt_box: Box | None
    settling: bool
    dispute: Dispute | None
    ruler: tuple[Position, Position] | None
    lock_ratio: bool
    step: int | None
    sheet_in_centre: bool
    centre: str
    slice_filter: Slice | None
    measure: str
    dimmed: float | None
    tone: Tone
