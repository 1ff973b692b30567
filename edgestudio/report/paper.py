"""The figures and the table of one evaluation, as its project sets them up."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import Generic

from edgestudio.core.memo import Identity, Memo
from edgestudio.core.messages import InputError
from edgestudio.core.metrics.regions import Box
from edgestudio.core.stop import Stop
from edgestudio.evaluation.boxes.results import BoxEvaluation
from edgestudio.evaluation.edges.evaluation import EdgeEvaluation
from edgestudio.evaluation.edges.model_costs import costs_of
from edgestudio.evaluation.edges.results import RunResult, Slice, SliceScore
from edgestudio.evaluation.edges.slices import TagColumns, measured_columns, score_slices, slices_of, tag_columns
from edgestudio.evaluation.engine.batch import Batch
from edgestudio.evaluation.plan import AnyEvaluation
from edgestudio.files.fingerprints import signature
from edgestudio.project.ids import unused_name
from edgestudio.project.model import Project
from edgestudio.project.setups import StripColumn, StripRow, setups_of
from edgestudio.report.figures.chart_figure import chart_figure
from edgestudio.report.figures.charts import Chart, box_chart, pr_chart, series_chart, slices_chart
from edgestudio.report.figures.pictures import ImagePictures
from edgestudio.report.figures.plot import Plot
from edgestudio.report.figures.strip import LONGEST, Strip, StripPicture, completed, result_of, strip_figure
from edgestudio.report.figures.tolerance import tolerance_chart
from edgestudio.report.tables.arranging import PaperTable, paper_table
from edgestudio.report.tables.sheets import Sheet, read_sheets, sheets_of, with_published_rows, with_texts


class Paper(Generic[AnyEvaluation]):
    """With a `memo` from before, a change of set-up costs only the drawing."""

    def __init__(self, evaluation: AnyEvaluation, batch: Batch, memo: Memo | None = None) -> None:
        self.evaluation, self.setups = evaluation, setups_of(evaluation.project)
        self._batch, self._memo = batch, memo or Memo()

    def chart(self, form: str) -> Chart:
        raise NotImplementedError

    def figure(self, form: str, images: Sequence[str] = ()) -> Plot:
        return chart_figure(self.chart(form), getattr(self.setups, form))

    def sheets(self) -> list[Sheet]:
        evaluation, project, name = self.evaluation, self.evaluation.project, self.setups.table.data_name
        key = evaluation.scores_key, project.curves, project.published, project.methods, project.hidden_runs
        own = self._memo.get("sheets", (key, name, project.baseline), lambda: sheets_of("", evaluation))
        name = name or (data_name(project) if project.other_results else "")
        costs = self._memo.get("costs", (key, self.setups.table.costs), self._costs)
        sheets = [with_texts(replace(sheet, name=name), costs) for sheet in own]
        for title, path in project.other_results:
            read = partial(read_sheets, "", Path(path), self._batch)
            title = unused_name(title, [sheet.name for sheet in sheets])
            sheets += [
                replace(sheet, name=title) for sheet in self._memo.get(("sheet", path), signature(Path(path)), read)
            ]
        return with_published_rows(sheets, project)

    def _costs(self) -> dict[str, dict[str, str]]:
        return costs_of(self.evaluation, self.setups.table.costs, self._batch)

    def table(self) -> PaperTable:
        return paper_table(self.sheets(), self.setups.table)


class BoxPaper(Paper[BoxEvaluation]):
    def chart(self, form: str) -> Chart:
        return box_chart(self.evaluation, self.setups.figure.edge_class)


class EdgePaper(Paper[EdgeEvaluation]):
    def figure(self, form: str, images: Sequence[str] = ()) -> Plot:
        return self.strip(images).plot if form == "strip" else super().figure(form)

    def chart(self, form: str) -> Chart:
        if form == "series":
            return series_chart(self.evaluation, self.setups.series.measure)
        if form == "tolerance":
            return tolerance_chart(self.evaluation, self.setups.tolerance.measure)
        if form == "figure":
            return pr_chart(self.evaluation, self.setups.figure.edge_class)
        setup, slices = self.setups.slices, self.slices()
        columns = {setup.attribute} if setup.attribute else set(self._tags) or {subset.column for subset in slices}
        chosen = [subset for subset in slices if subset.column in columns]

        def scored(result: RunResult) -> list[SliceScore]:
            key = Identity(result.by_image), chosen
            score = partial(score_slices, self.evaluation, result, chosen, self._batch.stop)
            return self._memo.get(("slices", result.name), key, score)

        return slices_chart(self.evaluation, setup, chosen, scored)

    def slices(self, images: Sequence[str] = ()) -> list[Slice]:
        """The slices of those images, or else of all that the best run is scored on."""
        evaluation = self.evaluation
        if not evaluation.ranked:
            return []
        key = Identity(evaluation.dataset), evaluation.protocol
        measured = self._memo.get("measured", key, lambda: measured_columns(evaluation, self._batch))
        return slices_of(self._tags, measured, images or evaluation.leading_run.images)

    def strip(self, images: Sequence[str] = ()) -> Strip:
        """`images` stand in for the rows that are set up."""
        setup, evaluation = self.setups.strip, self.evaluation
        if images:
            insets = {row.image: row.inset for row in setup.rows}
            setup = replace(setup, rows=tuple(StripRow(image, insets.get(image)) for image in images))
        setup = completed(setup, evaluation)
        scored = {image for result in evaluation.ranked for image in result.images}
        if unknown := [row.image for row in setup.rows if row.image not in scored]:
            raise InputError(f"The image {unknown[0]} is not among those that every run is scored on. Choose another.")
        crops = [(row.image, box) for row in setup.rows for box in (None, row.inset)]
        used = {_picture_name(image, column, box) for image, box in crops for column in setup.columns}
        self._memo.drop(lambda name: isinstance(name, tuple) and name[0] == "picture" and name not in used)
        return strip_figure(evaluation, setup, self._tile)

    @cached_property
    def _tags(self) -> TagColumns:
        return tag_columns(self.evaluation.dataset, self.evaluation.work)

    def _tile(self, row: StripRow, column: StripColumn) -> StripPicture:
        evaluation, result = self.evaluation, result_of(column, self.evaluation)
        of_image = Identity(evaluation.dataset), row.image, evaluation.protocol
        key = of_image, result and (Identity(result.by_image), result.best_index)

        def made(box: Box | None) -> StripPicture:
            read = partial(ImagePictures, evaluation, row.image, Stop())
            opened = self._memo.get("image", (of_image, Identity(evaluation.results)), read)
            opened.stop = self._batch.stop
            pixels = opened.pixels(column.shows, result, LONGEST, box)
            return StripPicture(pixels, None, opened.shape, opened.orientation)

        whole, *zoomed = (
            self._memo.get(_picture_name(row.image, column, box), key, partial(made, box))
            for box in dict.fromkeys((None, row.inset))
        )
        return replace(whole, inset=zoomed[0].pixels) if zoomed else whole


def data_name(project: Project) -> str:
    """The nearest folder above the truth whose name is not one that every data set has."""
    usual = {"test", "val", "train", "gt", "truth", "groundtruth", "labels", "masks", "annotations", "data", "images"}
    parts = Path(project.data.gt or project.data.images or "").parts[1:]
    names = (name for name in reversed(parts) if not set(name) & set("*?."))
    return next((name for name in names if re.sub("[ _-]", "", name.casefold()) not in usual), "")


def _picture_name(image: str, column: StripColumn, box: Box | None) -> tuple[object, ...]:
    return "picture", image, column.shows, column.run, box
