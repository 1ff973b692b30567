"""What the reports on edges and on boxes have alike."""

from dataclasses import replace
from pathlib import Path

from edgestudio.evaluation.results import Evaluation
from edgestudio.report.blocks import Block, Text
from edgestudio.report.figures.chart_figure import chart_figure
from edgestudio.report.paper import Paper
from edgestudio.report.provenance import command_line

PICTURE_SIDE, CARD_SIDE = 520, 360


def plot_blocks(paper: Paper, form: str, height: float) -> list[Block]:
    setup = replace(getattr(paper.setups, form), width=5.2, height=height, font="sans", footer=False)
    return [chart_figure(paper.chart(form), setup)]


def repeat_block(evaluation: Evaluation, project_file: Path | None) -> Text:
    if command := command_line(evaluation, project_file):
        return Text(command, "code")
    return Text("No options can say these settings. Save the project, and score that.")
