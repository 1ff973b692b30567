"""The report as a list of blocks, which the HTML and the PDF both set."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from edgestudio import __version__
from edgestudio.core.metrics.bootstrap import RESAMPLES
from edgestudio.core.metrics.scores import precision_recall_f
from edgestudio.core.stop import Stop
from edgestudio.evaluation.results import Evaluation
from edgestudio.report import experiment_tables, figures, tables
from edgestudio.report.pictures import Picture, image_pictures
from edgestudio.report.provenance import command_line, fingerprints
from edgestudio.report.tables import Table

TITLE = "Edge detection report"
WORST_IMAGES = 6
PICTURE_SIDE = 520


@dataclass(frozen=True)
class Heading:
    text: str
    level: int = 2


@dataclass(frozen=True)
class Text:
    text: str
    style: str = "body"  # or aside, note, code


@dataclass(frozen=True)
class Gallery:
    title: str
    pictures: list[Picture]

    @property
    def is_tall(self) -> bool:
        height, width = self.pictures[0].pixels.shape[:2]
        return height > width


Block = Heading | Text | Table | figures.Plot | Gallery


def report_blocks(evaluation: Evaluation, project_file: Path | None, stop: Stop) -> list[Block]:
    return [
        *_results(evaluation),
        Heading("Precision and recall"),
        figures.pr_figure(evaluation),
        *_error_kinds(evaluation),
        *_calibration(evaluation),
        *_worst_images(evaluation, stop),
        *_review(evaluation),
        Heading("All images"),
        Text("F of each image at the run's ODS threshold.", "aside"),
        tables.images_table(evaluation),
        *_how_to_repeat(evaluation, project_file),
    ]


def _results(evaluation: Evaluation) -> list[Block]:
    blocks: list[Block] = [
        Text(f"{evaluation.data_text}. Protocol {evaluation.protocol_text}.", "aside"),
        Heading("Results"),
        tables.summary_table(evaluation),
        Text(f"Brackets hold 95% intervals, from {RESAMPLES:,} seeded resamples of the images.", "aside"),
    ]
    blocks += [Text(f"{names}: {note}", "note") for names, note in evaluation.notes]
    if (differences := experiment_tables.differences_table(evaluation)).rows:
        blocks += [differences, Text(experiment_tables.differences_legend(evaluation), "aside")]
    blocks.append(tables.other_scores_table(evaluation))
    if (points := tables.points_table(evaluation)).rows:
        blocks.append(points)
    if evaluation.agreement:
        who = "simulated annotators" if evaluation.agreement.is_simulated else "annotators"
        blocks.append(Text(f"The {who}, each scored against the others, reach {evaluation.agreement.overall}."))
    return blocks


def _error_kinds(evaluation: Evaluation) -> list[Block]:
    blocks: list[Block] = [
        Heading("Kinds of error"),
        Text(
            "At each run's ODS threshold. A gain is the rise in F if that kind alone were mended; gains do not add up.",
            "aside",
        ),
        figures.kinds_figure(evaluation),
    ]
    for result in evaluation.ranked:
        if result.diagnosis:
            blocks += [Heading(result.name, 3), tables.kinds_table(result.diagnosis.costs)]
    return blocks


def _calibration(evaluation: Evaluation) -> list[Block]:
    blocks: list[Block] = []
    for result in evaluation.ranked:
        if result.scores and not result.run.binary:
            gap, position = tables.threshold_gap(result.scores), evaluation.results.index(result)
            blocks += [Heading(result.name, 3), Text(gap, "aside"), figures.calibration_figure(result, position)]
    return [Heading("Calibration"), *blocks] if blocks else []


def _worst_images(evaluation: Evaluation, stop: Stop) -> list[Block]:
    results = evaluation.ranked
    f = np.mean([precision_recall_f(one.counts[:, one.best_index], one.protocol.beta)[2] for one in results], axis=0)
    worst = [results[0].images[i] for i in np.argsort(f, kind="stable")[:WORST_IMAGES]]
    legend = (
        "Those with the lowest mean F over the runs, at each run's ODS threshold. White pixels are hits, orange ones "
        "false and blue ones missed; truth that fewer annotators drew is fainter."
    )
    galleries = [Gallery(image, image_pictures(evaluation, image, results, stop, PICTURE_SIDE)) for image in worst]
    return [Heading("Worst images"), Text(legend, "aside"), *galleries]


def _review(evaluation: Evaluation) -> list[Block]:
    table = tables.verdicts_table(evaluation)
    if not table.rows:
        return []
    tally = ", ".join(
        f"{count} {verdict}" for verdict, count in Counter(row[3] for row in table.rows).items() if verdict
    )
    return [Heading("Review"), Text(f"Verdicts: {tally or 'none'}.", "aside"), table]


def _how_to_repeat(evaluation: Evaluation, project_file: Path | None) -> list[Block]:
    rows = [
        ("Protocol", evaluation.protocol_text),
        ("Version", f"EdgeStudio {__version__}"),
        *((f"Fingerprint of {name}", digest) for name, digest in fingerprints(evaluation)),
    ]
    return [
        Heading("To repeat this"),
        Table(("Item", "Value"), rows, (0, 1)),
        Text(command_line(evaluation, project_file), "code"),
    ]
