"""The image table's figures, order and filter, as arrays, so that 20,000 images follow the threshold at once."""

from dataclasses import dataclass, field

import numpy as np

from edgestudio.core.metrics.error_kinds import KINDS
from edgestudio.core.metrics.scores import precision_recall_f
from edgestudio.evaluation.results import Evaluation, RunResult
from edgestudio.project.model import LIVE_RUN, Project, Verdict
from edgestudio.workspace.open_image import Memo
from edgestudio.workspace.view import UNREVIEWED, ViewState

NAME, MARK = "Image", "Mark"


@dataclass(frozen=True, eq=False)
class ImageRows:
    names: list[str] = field(default_factory=list)
    places: dict[str, int] = field(default_factory=dict)  # into `names` and the figures
    figures: dict[str, np.ndarray] = field(default_factory=dict)  # NaN where an image has none
    order: np.ndarray = field(default_factory=lambda: np.empty(0, int))  # of those that pass the filter
    other_f: np.ndarray | None = None

    @property
    def columns(self) -> list[str]:
        return [NAME, *self.figures, MARK]

    def image(self, row: int) -> str:
        return self.names[self.order[row]]

    def row_of(self, image: str | None) -> int | None:
        rows = np.flatnonzero(self.order == self.places.get(image or "", -1))
        return int(rows[0]) if len(rows) else None


class RowMaker:
    def __init__(self) -> None:
        self._memo = Memo()

    def rows(
        self,
        evaluation: Evaluation,
        project: Project,
        view: ViewState,
        own: tuple[RunResult, int] | None,
        other: tuple[RunResult, int] | None,
    ) -> ImageRows:
        """`own` and `other` are a result and the index of its threshold."""
        dataset = evaluation.dataset
        names, places = self._memo.get("names", _Same(dataset), lambda: _numbered(list(dataset.truth)))
        figures: dict[str, np.ndarray] = {}
        other_f = None
        if own and dataset.scored:
            precision, recall, f = self._scores("own", *own, places)
            figures = {"F": f} if view.kind or view.mode == "annotate" else {"F": f, "P": precision, "R": recall}
            if other and view.mode == "review":
                other_f = self._scores("other", *other, places)[2]
                figures["ΔF"] = f - other_f
            if view.kind and view.mode == "review":
                figures[view.kind] = self._kind_pixels(own[0], view.kind, places)
        if view.mode == "annotate" and evaluation.agreement and not view.blind:
            agreed = evaluation.agreement.images
            figures["Agree"] = self._memo.get(
                "agree", (_Same(agreed), _Same(places)), lambda: _spread({i: p.f for i, p in agreed.items()}, places)
            )
        passing = self._passing(names, project, view)
        if view.highest_f < 1 and "F" in figures:
            passing = passing & (figures["F"] <= view.highest_f)
        if view.image in places and (view.verdict_filter or view.highest_f < 1):
            # The image on screen stays while a verdict or the threshold moves it out, so that "next" has a place.
            passing = passing | (np.arange(len(names)) == places[view.image])
        key = self._marks(project, view, places) if view.sort == MARK else figures.get(view.sort, np.arange(len(names)))
        order = np.argsort(-key if view.descending else key, kind="stable")
        return ImageRows(names, places, figures, order[passing[order]], other_f)

    def _scores(self, role: str, result: RunResult, index: int, places: dict[str, int]) -> list[np.ndarray]:
        is_live = result.name == LIVE_RUN and result.at_setting is not None
        by_image = (result.at_setting or {}) if is_live else result.by_image

        def stacked() -> tuple[np.ndarray, np.ndarray]:
            counts = np.frombuffer(b"".join(one.packed for one in by_image.values()), "<i4")
            rows = 1 if is_live else result.protocol.thresholds
            return np.array([places[image] for image in by_image], int), counts.reshape(-1, rows, 4)

        where, counts = self._memo.get(role, (_Same(by_image), _Same(places)), stacked)
        columns = np.full((3, len(places)), np.nan)
        columns[:, where] = precision_recall_f(counts[:, 0 if is_live else index], result.protocol.beta)
        return list(columns)

    def _kind_pixels(self, result: RunResult, kind: str, places: dict[str, int]) -> np.ndarray:
        images, row = result.diagnosis.images if result.diagnosis else {}, KINDS.index(kind)
        return self._memo.get(
            "kind",
            (_Same(images), _Same(places), kind),
            lambda: _spread({image: sum(one.tally[row]) for image, one in images.items()}, places),
        )

    def _passing(self, names: list[str], project: Project, view: ViewState) -> np.ndarray:
        text, wanted = view.name_filter.strip().casefold(), view.verdict_filter

        def passes(image: str) -> bool:
            if text not in image.casefold():
                return False
            given = [one.verdict for one in project.verdicts.get(image, ()) if one.verdict]
            return wanted is None or (not given if wanted == UNREVIEWED else wanted in given)

        key = _Same(names), text, wanted, wanted and _Same(project.verdicts)
        return self._memo.get("passing", key, lambda: np.array([passes(image) for image in names], bool))

    def _marks(self, project: Project, view: ViewState, places: dict[str, int]) -> np.ndarray:
        marked = project.drawings if view.mode == "annotate" else project.verdicts
        marks = {image: mark_of(project, view.mode, image) for image in marked}
        ranks = sorted(set(marks.values()))
        return _spread({image: ranks.index(mark) for image, mark in marks.items() if mark}, places)


def mark_of(project: Project, mode: str, image: str) -> str:
    """The verdict of the whole image or else of its first region; while annotating, how far the drawing is."""
    if mode == "annotate":
        drawings = project.drawings.get(image, {}).values()
        return "" if not drawings else "done" if all(drawing.done for drawing in drawings) else "drawn"
    verdicts: list[Verdict] = sorted(project.verdicts.get(image, ()), key=lambda one: one.region is not None)
    return next((one.verdict for one in verdicts if one.verdict), "comment" if verdicts else "")


class _Same:
    """Compares by identity, which spares walking a large value."""

    def __init__(self, value: object) -> None:
        self.value = value

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Same) and other.value is self.value

    __hash__ = None  # type: ignore[assignment]


def _numbered(names: list[str]) -> tuple[list[str], dict[str, int]]:
    return names, {name: place for place, name in enumerate(names)}


def _spread(values: dict[str, float], places: dict[str, int]) -> np.ndarray:
    column = np.full(len(places), np.nan)
    for image, value in values.items():
        if image in places:
            column[places[image]] = value
    return column
