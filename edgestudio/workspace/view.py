"""What the user has chosen to look at. None of it is stored in the project."""

from dataclasses import dataclass
from typing import TypedDict

from edgestudio.core.metrics.regions import Region
from edgestudio.project.ids import RunKey

UNREVIEWED = "not reviewed"


@dataclass(frozen=True)
class ViewState:
    mode: str = "review"
    shows: str = "errors"
    image: str | None = None
    selected: tuple[str, ...] = ()  # in the image table
    run: RunKey | None = None
    other: RunKey | None = None
    threshold: float | None = None  # None follows each run's ODS threshold
    region: Region | None = None
    kind: str | None = None

    theme: str = "dark"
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
    adopt_canny: bool = False
    lock_ratio: bool = True


class ViewChanges(TypedDict, total=False):
    """The choices that change nothing but themselves. The others have commands."""

    shows: str
    other: RunKey | None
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
    adopt_canny: bool
    lock_ratio: bool
