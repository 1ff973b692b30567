"""The sections that the reports on edges and on boxes have alike."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from edgestudio.core.messages import InputError, count_text
from edgestudio.core.metrics.regions import Box
from edgestudio.core.orientation import upright_box
from edgestudio.evaluation.results import Evaluation
from edgestudio.project.model import Project
from edgestudio.project.setups import PlotSetup
from edgestudio.project.work.image_work import Verdict, verdict_title
from edgestudio.report.documents.blocks import Card, Text
from edgestudio.report.documents.provenance import command_line
from edgestudio.report.figures.chart_figure import chart_figure
from edgestudio.report.figures.charts import Chart
from edgestudio.report.figures.pictures import Picture, enlarged
from edgestudio.report.figures.plot import Plot
from edgestudio.report.paper import Paper
from edgestudio.report.tables.table import Table, box_text

PICTURE_SIDE, CARD_SIDE = 520, 360
FAILURES = 3  # on the first page
NO_ERRORS = "No image has an error."
NO_VERDICTS = "No image has a verdict."


def wide_plot(chart: Chart, setup: PlotSetup, height: float) -> Plot:
    """A chart across the page, with its legend beside it."""
    setup = replace(setup, width=7.0, height=height, font="sans", footer=False, inset_at=None)
    return chart_figure(chart, setup, legend_inches=max(6.8 - 1.1 * height, 2.8) if chart.beta else 2.4)


def first_page_plot(paper: Paper, rows: int) -> Plot:
    """The PR figure, as high as a table of that many rows leaves room for."""
    return wide_plot(paper.chart("figure"), paper.setups.figure, min(max(4.6 - 0.17 * rows, 2.9), 3.9))


def retitled(table: Table, titles: Mapping[str, str]) -> Table:
    """Calls the runs by their methods' names, where they head a row, or a column as in "F, run"."""
    heads = (head.partition(", ") for head in table.header)
    header = [score + comma + titles.get(run, run) if comma else score for score, comma, run in heads]
    names_runs = table.header[0] not in ("Image", "Class")
    rows = [[titles.get(first, first) if names_runs else first, *rest] for first, *rest in table.rows]
    return Table(header, rows, table.text_columns)


def repeat_block(evaluation: Evaluation, project_file: Path | None) -> Text:
    if command := command_line(evaluation, project_file):
        return Text(command, "code")
    return Text("No options can say these settings. Save the project, and score that.")


Pictures = Callable[[str, Sequence[Verdict]], Iterable[list[Picture]]]  # for each verdict on an image


def has_verdicts(project: Project) -> bool:
    return any(work.verdicts for work in project.work.values())


def verdict_cards(evaluation: Evaluation, pictures: Pictures) -> list[Text | Card]:
    """Counts the verdicts, and makes a card for each. A card has no pictures if its image cannot be read."""
    works = evaluation.project.work.values()
    tally = Counter(given.verdict for work in works for given in work.verdicts if given.verdict)
    listed = ", ".join(f"{count} {verdict_title(verdict)}" for verdict, count in tally.most_common())
    cards: list[Text | Card] = []
    if tally:
        cards.append(Text(f"The review gave {count_text(tally.total(), 'verdict')}: {listed}."))
    for image, work in sorted(evaluation.work.by_image.items()):
        try:
            shown = list(pictures(image, work.verdicts)) if work.verdicts else []
        except InputError:
            shown = [[] for _ in work.verdicts]
        for verdict, crops in zip(work.verdicts, shown, strict=True):
            cards.append(_card(evaluation, image, verdict, crops))
    for key in evaluation.work.unmatched:
        for verdict in evaluation.project.work[key].verdicts:
            cards.append(_card(evaluation, f"{key.names[0]} (not found)", verdict, []))
    return cards


def framed(pixels: np.ndarray, region: Box | None, around: Box | None, orientation: int) -> np.ndarray:
    """Enlarges a crop and outlines the region in it. `around` is the box of the image that the crop shows."""
    pixels = enlarged(pixels)
    if region and around:
        within = region[0] - around[0], region[1] - around[1], region[2], region[3]
        scale = max(pixels.shape[:2]) / max(around[2:])
        box = [round(side * scale) for side in upright_box(within, (around[3], around[2]), orientation)]
        cv2.rectangle(pixels, box, (150, 40, 150), 2)
    return pixels


def _card(evaluation: Evaluation, image: str, verdict: Verdict, pictures: list[Picture]) -> Card:
    details = [
        box_text(verdict.region) if verdict.region else "whole image",
        f"about {evaluation.run_name(verdict.about)}" if verdict.about else "",
        f"by {verdict.reviewer}" if verdict.reviewer else "",
    ]
    title = f"{image}: {verdict_title(verdict.verdict) or 'comment'} ({', '.join(filter(None, details))})"
    return Card(title, verdict.comment, pictures)
