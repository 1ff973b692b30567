"""The choices of Annotate, and what it finds out about the image on screen."""

from dataclasses import dataclass, field, replace
from typing import Self

from edgestudio.core.geometry.scissors import FOLLOWS, Scissors
from edgestudio.core.metrics.consensus import Dispute
from edgestudio.core.metrics.regions import Box
from edgestudio.project.ids import LIVE_RUN, RunKey, is_added
from edgestudio.project.work.strokes import Stroke, Totals
from edgestudio.workspace import preferences
from edgestudio.workspace.annotate.candidates import Candidates, Proposer
from edgestudio.workspace.screen import Screen
from edgestudio.workspace.view import ModeView
from edgestudio.workspace.workspace import Workspace

NEEDED = "Needed"  # the column of the order in which a taught detector needs the photos


@dataclass(frozen=True)
class Offer:
    """Whose lines are offered for adopting."""

    kind: str = "run"  # the one on screen, "studio" or "annotator"
    annotator: str | None = None


def _followed_last() -> str:
    follows = preferences.recall("follows", "edge")
    return follows if follows in FOLLOWS else "edge"


@dataclass(frozen=True)
class AnnotateView(ModeView):
    annotator: str | None = None
    every_annotator: bool = False
    brush: int = 9
    snap: bool = True
    blind: bool = False
    selection: tuple[Stroke, ...] = ()  # only those that the active annotator has on this image count
    label: str | None = None  # of the next stroke
    width: int = 1
    follows: str = field(default_factory=_followed_last)
    offer: Offer = Offer()
    adopts_lines: bool = True  # or else a detector's pixels
    adopt_box: Box | None = None
    needed: tuple[str, ...] = ()
    settling: bool = False  # the disputed places are looked for
    dispute: Dispute | None = None

    @property
    def focus(self) -> Dispute | None:
        return self.dispute

    def cleared(self) -> Self:
        return replace(self.on_another_image(), adopt_box=None)

    def on_another_image(self) -> Self:
        return replace(self, dispute=None, selection=())

    def in_another_mode(self) -> Self:
        return replace(self.on_another_image(), settling=False)


@dataclass(frozen=True, eq=False)
class Aids:
    """What the tools and the panels need of the image on screen."""

    candidates: Candidates | None = None
    scissors: Scissors | None = None  # they come last, after the rest is complete
    totals: Totals | None = None  # of the active annotator's strokes
    disputes: tuple[Dispute, ...] = ()


def annotating(workspace: Workspace) -> AnnotateView:
    return workspace.view.of(AnnotateView)


def aids(workspace: Workspace) -> Aids:
    return workspace.inspection.of(Aids) if workspace.inspection else Aids()


def offer_of(screen: Screen) -> Offer:
    """The studio's detector stands in for a source that is gone, or that blind mode hides."""
    offer = screen.view.of(AnnotateView).offer
    is_gone = offer.annotator and is_added(offer.annotator) and offer.annotator not in screen.project.annotators
    return Offer("studio") if screen.is_blind or is_gone or (offer.kind == "run" and not screen.result) else offer


def proposer_of(screen: Screen) -> Proposer:
    """The settings for the run or the detector whose lines are offered."""
    project, result = screen.project, screen.result
    if offer_of(screen).kind == "run" and result:
        run, protocol, threshold = result.run.key, result.protocol, screen.threshold or 0.5
    else:
        run, protocol, threshold = RunKey(LIVE_RUN), replace(project.protocol, nms="none", normalize="none"), 0.5
    view, spec = screen.view.of(AnnotateView), project.measuring
    return Proposer(
        run, protocol, threshold, view.adopts_lines, view.width, spec.bridge, spec.min_length, view.follows != "edge"
    )
