"""What the user has chosen to look at. None of it is stored in the project."""

from dataclasses import dataclass

from edgestudio.core.metrics.regions import Region

MODES = {"review": "Review", "canny": "Canny", "annotate": "Annotate"}
VIEWS = {
    "review": {
        "errors": "Errors",
        "photo": "Photo",
        "raw": "Raw map",
        "prepared": "After NMS",
        "truth": "Truth by annotator",
        "consensus": "Consensus",
        "difference": "Only one run right",
    },
    "canny": {
        "errors": "Errors",
        "edges": "Edges",
        "photo": "Photo",
        "smoothed": "Smoothed",
        "magnitude": "Gradient magnitude",
        "direction": "Gradient direction",
        "ridge": "Ridge",
        "hysteresis": "Hysteresis",
    },
    "annotate": {
        "truth": "Truth by annotator",
        "errors": "Errors",
        "revisions": "Against the original",
        "consensus": "Consensus",
        "photo": "Photo",
    },
}
UNREVIEWED = "not reviewed"


@dataclass(frozen=True)
class SceneOptions:
    """The choices that change which pixels are drawn."""

    mode: str = "review"
    shows: str = "errors"
    palette: str = "safe"
    kind: str | None = None  # the only kind of error that is shown
    annotator: str | None = None
    blind: bool = False
    adopts: str | None = None  # "run" or "canny", while the tool for adopting is active


@dataclass(frozen=True)
class ViewState:
    mode: str = "review"
    shows: str = "errors"
    image: str | None = None
    selected: tuple[str, ...] = ()  # in the image table
    run: str | None = None
    other: str | None = None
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

    @property
    def is_blind(self) -> bool:
        return self.blind and self.mode == "annotate"


def first_view(mode: str, has_truth: bool) -> str:
    return "edges" if mode == "canny" and not has_truth else next(iter(VIEWS[mode]))
