"""The sections that look into the best method and its rival. One run stands for each."""

from collections.abc import Callable, Sequence
from dataclasses import astuple, replace
from functools import cached_property

import numpy as np

from edgestudio.core.metrics.difference import difference_sentence
from edgestudio.core.metrics.error_kinds import KINDS
from edgestudio.core.stop import Stop
from edgestudio.evaluation.edges.analysis import compared_methods
from edgestudio.evaluation.edges.comparison import parts_between
from edgestudio.evaluation.edges.costs import has_errors, image_gains, kind_gains
from edgestudio.evaluation.edges.results import SliceScore
from edgestudio.evaluation.edges.slices import score_slices
from edgestudio.project.setups import PlotSetup
from edgestudio.render.colours import method_colour
from edgestudio.report.documents.blocks import Block, Example, Examples, Heading, Text
from edgestudio.report.documents.sections import FAILURES, NO_ERRORS, PICTURE_SIDE
from edgestudio.report.figures.chart_figure import chart_figure
from edgestudio.report.figures.charts import Chart, Curve
from edgestudio.report.figures.diagnostics import calibration_figure, kinds_figure
from edgestudio.report.figures.pictures import ERROR_LEGEND, ImagePictures, Picture
from edgestudio.report.figures.plot import Plot
from edgestudio.report.paper import EdgePaper
from edgestudio.report.tables import experiments, scores
from edgestudio.report.tables.table import Table, score_text

_SLICES_IN_A_PLOT = 30


class EdgeDiagnosis:
    def __init__(self, paper: EdgePaper, stop: Stop) -> None:
        self._paper, self._stop, self.evaluation = paper, stop, paper.evaluation
        self.methods = compared_methods(self.evaluation)
        best = self.methods[0].representative
        paired = [method for method in self.methods if method.representative.images == best.images]
        self.results = [method.representative for method in paired]
        self.names = [self.evaluation.run_title(result) for result in self.results]
        self.colours = [method_colour(method) for method in paired]

    def section(self, make: Callable[[], list[Block] | str]) -> list[Block] | str:
        """Makes a section, and adds which images it covers where those are not all of the method's."""
        if self.methods[0].is_out_of_contest:
            return "The edge maps are already thinned, so they have no score under this protocol."
        blocks, remark = make(), self.evaluation.split_remark(self.results[0])
        return [*blocks, Text(remark, "aside")] if remark and not isinstance(blocks, str) else blocks

    @cached_property
    def slice_scores(self) -> list[list[SliceScore]]:
        slices = [] if self.methods[0].is_out_of_contest else self._paper.slices(self.results[0].images)
        return [score_slices(self.evaluation, result, slices, self._stop) for result in self.results]

    def costliest_failures(self) -> list[Block] | str:
        best, examples = self.results[0], []
        for image, gain in list(image_gains(self.evaluation, best).items())[:FAILURES]:
            kinds = kind_gains(self.evaluation, best, image)
            cause = f" (chiefly {max(kinds, key=kinds.__getitem__)})" if kinds else ""
            examples.append(self._example(image, f"Image {image} costs {gain:.2g}{cause}"))
        if not examples:
            return "No single image would raise the score if it were fixed."
        legend = f"An image's cost is the rise in the overall F of {self.names[0]} if it were fixed. {ERROR_LEGEND}"
        return [Heading("The costliest failures", 3), Examples(self.names, examples, True), Text(legend, "aside")]

    def error_kinds(self) -> list[Block] | str:
        evaluation = self.evaluation
        gains = [kind_gains(evaluation, result) for result in self.results]
        if not all(gains):
            return "The ground truth has no edge."
        legend = "The gain is the rise in F, at the ODS threshold, if that kind alone were fixed. Gains do not add up."
        if any(len(method.chosen) > 1 for method in self.methods):
            legend += " From here on, the run nearest to a method's ODS stands for the method."
        ranked = sorted(KINDS, key=lambda kind: -gains[0][kind])
        rows = [[kind, *(f"{gain[kind]:+.3f}" for gain in gains), evaluation.advice[kind]] for kind in ranked]
        table = Table(("Kind", *self.names, "What it is, and what to try"), rows, (0, len(gains) + 1))
        figure = kinds_figure(self.names, self.colours, [{kind: gain[kind] for kind in ranked} for gain in gains])
        blocks: list[Block] = [Text(legend, "aside"), figure, table]
        if evaluation.classes:
            by_class = scores.class_kinds_table(evaluation, self.results[0])
            blocks += [Heading(f"The gains of {self.names[0]} on each class", 3), by_class]
        return blocks

    def comparison(self) -> list[Block] | str:
        if len(self.results) < 2:
            return "It needs two methods that are scored on the same images."
        if self.evaluation.classes:
            rows = []
            for part in self.evaluation.classes.values():
                ours, theirs = (part.named(result.name) for result in self.results)
                if ours.has_truth and (difference := ours.minus(theirs)):
                    figures = score_text(ours.score("ods")), score_text(theirs.score("ods")), difference.text("ods")
                    rows.append([part.class_name, *figures])
            legend = f"The ODS of each class. {experiments.differences_legend(self.evaluation)}"
            return [Text(legend, "aside"), Table(("Class", *self.names, "ΔODS"), rows)]
        if not (parts := parts_between(*self.results)):
            return "It needs the errors of both methods."
        legend = "The difference in F, each at its ODS threshold, is split by kind of error. The parts add up."
        sentence = difference_sentence(self.names[0], self.names[1], parts)
        header, row = zip(("Part", "ΔF"), *experiments.parts_table(parts).rows, strict=True)
        return [Text(sentence), Table(header, [row]), Text(legend, "aside")]

    def slices(self) -> list[Block] | str:
        if not (count := len(self.slice_scores[0])):
            return "These images make no slices. It takes several that differ in a tag, in light or in ground truth."
        sentence = experiments.weakest_sentence(self.names[0], self.slice_scores[0], self.results[0].score("ods") or 0)
        legend = (
            "Each slice is scored as if its images stood alone, and their number is in brackets. Bars are 95% "
            "intervals, and a dashed line is the score on all images."
        )
        parts = np.array_split(np.arange(count), -(-count // _SLICES_IN_A_PLOT))
        return [Text(sentence), Text(legend, "aside"), *(self._slices_plot(part.tolist()) for part in parts)]

    def _slices_plot(self, indices: Sequence[int]) -> Plot:
        curves = []
        for name, colour, result, scored in zip(self.names, self.colours, self.results, self.slice_scores, strict=True):
            spans = np.array([astuple(scored[index].intervals["ods"]) for index in indices]).T
            curve = Curve(result.name, name, colour, spans[0], np.arange(len(indices)), result.score("ods") or 0)
            curves.append(replace(curve, spread=spans[1:]))
        subsets = (self.slice_scores[0][index].slice for index in indices)
        titles = tuple(f"{subset.title} ({len(subset.images):,})" for subset in subsets)
        chart = Chart(curves, "ODS", "", "", "ODS", categories=titles)
        return chart_figure(chart, PlotSetup(8.0, 1.3 + 0.2 * len(indices), footer=False))

    def slices_table(self) -> list[Block]:
        table = experiments.slices_table(dict(zip(self.names, self.slice_scores, strict=True)))
        remarks = [Text(remark, "aside")] if (remark := self.evaluation.split_remark(self.results[0])) else []
        return [Heading("The scores of the slices", 3), *remarks, table] if table.rows else []

    def worst_images(self, count: int) -> list[Block] | str:
        best = self.results[0]
        faulty = (image for image in best.images if has_errors(self.evaluation, best, image))
        worst = sorted(faulty, key=lambda image: self.evaluation.image_f(best, image) or 0)[:count]
        legend = f"The images on which {self.names[0]} has its lowest F, at its ODS threshold. {ERROR_LEGEND}"
        examples = [self._example(image, image) for image in worst]
        return [Text(legend, "aside"), Examples(self.names, examples)] if worst else NO_ERRORS

    def _example(self, image: str, title: str) -> Example:
        opened = ImagePictures(self.evaluation, image, self._stop)
        photo = None if opened.photo is None else Picture("Photo", opened.pixels("photo", None, PICTURE_SIDE))
        overlays = [
            Picture(
                f"{name}: F {score_text(self.evaluation.image_f(result, image))}",
                opened.pixels("errors", result, PICTURE_SIDE),
            )
            for name, result in zip(self.names, self.results, strict=True)
        ]
        return Example(title, photo, Picture("Ground truth", opened.pixels("truth", None, PICTURE_SIDE)), overlays)

    def calibration(self) -> list[Block] | str:
        blocks: list[Block] = []
        for name, colour, result in zip(self.names, self.colours, self.results, strict=True):
            if result.scores and not result.run.binary and not result.is_mean:
                heading = Heading(f"{name} (OIS − ODS: {result.scores.ois - result.scores.ods:+.3f})", 3)
                blocks += [heading, calibration_figure(result, colour)]
        legend = "How F depends on the threshold. OIS − ODS is what a threshold for each image would add."
        return [Text(legend, "aside"), *blocks] if blocks else "It needs edge maps with grey values, and no classes."
