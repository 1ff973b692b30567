"""The image table: its columns, order and filter."""

from dataclasses import dataclass, field

import numpy as np

from edgestudio.core.memo import Identity, Memo
from edgestudio.project.data.dataset import Dataset
from edgestudio.project.runs.run import Run
from edgestudio.project.work.attachment import AttachedWork
from edgestudio.project.work.verdicts import disagreements, holds_for
from edgestudio.workspace.compared import compared_runs, selected_runs
from edgestudio.workspace.screen import Screen
from edgestudio.workspace.table.columns import Column, Columns
from edgestudio.workspace.view import DISAGREED, UNREVIEWED, ViewState

NAME, MARK = "Image", "Mark"


@dataclass(frozen=True, eq=False)
class ImageRows:
    names: list[str] = field(default_factory=list)
    index_of: dict[str, int] = field(default_factory=dict)  # into `names` and the figures
    figures: dict[str, Column] = field(default_factory=dict)
    marks: dict[str, str] = field(default_factory=dict)
    summary: str = ""
    order: np.ndarray = field(default_factory=lambda: np.empty(0, int))  # of those that pass the filter
    other_f: np.ndarray | None = None
    passing: np.ndarray | None = None  # in the order of `names`; None where every image passes the filter
    is_sorted: bool = True  # the order is still that of the column

    @property
    def columns(self) -> list[str]:
        return [NAME, *self.figures, MARK]

    def image(self, row: int) -> str:
        return self.names[self.order[row]]

    def row_of(self, image: str | None) -> int | None:
        rows = np.flatnonzero(self.order == self.index_of.get(image or "", -1))
        return int(rows[0]) if len(rows) else None


class RowMaker:
    def __init__(self) -> None:
        self._memo = Memo()
        self._sorted: dict[str, tuple[object, np.ndarray]] = {}  # by mode: what its order was made for, and that order
        self._is_held = False
        self._awaits_live_run = False

    def hold(self) -> None:
        """Keeps the present order, whatever the scores do, until the user sorts again."""
        self._is_held = True

    def release(self) -> None:
        self._sorted = {}

    def rows(self, screen: Screen) -> ImageRows:
        dataset, mode, view, work = screen.dataset, screen.mode, screen.view, screen.work
        names, index_of = self._memo.get(
            "names", Identity(dataset.attachment.images), lambda: _numbered(list(dataset.truth))
        )
        selected, other = (
            [(result, screen.threshold_index(result)) for result in results]
            for results in (selected_runs(screen), compared_runs(screen))
        )
        agreement = screen.evaluation.agreement
        columns = Columns(index_of, selected if dataset.scored else [], other, agreement, self._memo)
        figures = {column.name: column for column in mode.columns(screen, columns)}
        marks = mode.marks(screen)
        passing = self._passing(names, dataset, work, screen.split_runs, view)
        if view.highest_f < 1 and "F" in figures:
            passing = passing & (figures["F"].values <= view.highest_f)
        filtered = None if passing.all() else passing
        if view.image in index_of and (view.verdict_filter or view.highest_f < 1):
            # The image on screen stays while a verdict or the threshold moves it out, so that "next" has a place.
            passing = passing | (np.arange(len(names)) == index_of[view.image])
        if view.sort == MARK:
            ranks = sorted(set(marks.values()))
            key = columns.as_column({image: ranks.index(mark) for image, mark in marks.items()})
        else:
            key = figures[view.sort].values if view.sort in figures else np.arange(len(names))
        if mode.tunes_detector:
            self._sort_at_first_scores(screen)
        wanted = names, view.sort, view.descending
        fresh = np.argsort(-key if view.descending else key, kind="stable")
        if view.mode not in self._sorted or self._sorted[view.mode][0] != wanted or not self._is_held:
            awaits_diagnosis = view.sort == view.kind and np.isnan(key).all()  # such an order is not one to hold
            self._sorted[view.mode] = None if awaits_diagnosis else wanted, fresh
        order = self._sorted[view.mode][1]
        is_sorted = np.array_equal(order, fresh)
        summary = mode.progress(screen, marks)
        shown = order[passing[order]]
        return ImageRows(names, index_of, figures, marks, summary, shown, columns.other_f, filtered, is_sorted)

    def _sort_at_first_scores(self, screen: Screen) -> None:
        """The live run has no scores as the studio is entered, so the order made then is not one to hold."""
        if screen.result is None:
            self._awaits_live_run = True
        elif self._awaits_live_run and screen.result.at_setting:
            self._awaits_live_run = False
            self._sorted.pop(screen.view.mode, None)

    def _passing(
        self, names: list[str], dataset: Dataset, work: AttachedWork, runs: list[Run | None], view: ViewState
    ) -> np.ndarray:
        text, wanted, part = view.name_filter.strip().casefold(), view.verdict_filter, view.slice_filter

        def words(image: str) -> str:
            image_work = work.on(image)
            tags = dataset.tags.get(image, {}) | image_work.tags
            comments = [verdict.comment for verdict in image_work.verdicts]
            tag_texts = [f"{column}: {value}" for column, value in tags.items() if value]
            return "\n".join([image, *comments, *tag_texts]).casefold()

        def has_verdict(image: str) -> bool:
            if wanted == DISAGREED:
                return bool(disagreements(work.on(image)))
            held = (entry for entry in work.on(image).verdicts if any(holds_for(entry, run) for run in runs))
            given = [entry.verdict for entry in held if entry.verdict]
            return not given if wanted == UNREVIEWED else wanted in given

        def find() -> np.ndarray:
            passing = np.ones(len(names), bool)
            if text:
                searched = self._memo.get("words", (Identity(names), Identity(work)), lambda: list(map(words, names)))
                passing &= np.array([text in image_words for image_words in searched], bool)
            if wanted:
                passing &= np.array(list(map(has_verdict, names)), bool)
            if part:
                members = set(part.images)
                passing &= np.array([image in members for image in names], bool)
            return passing

        keys = [run and run.key for run in runs]
        return self._memo.get("passing", (Identity(names), text, wanted, part, Identity(work), keys), find)


def _numbered(names: list[str]) -> tuple[list[str], dict[str, int]]:
    return names, {name: index for index, name in enumerate(names)}
