"""The report on an evaluation of edges, section by section."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from edgestudio import __version__
from edgestudio.core.messages import examples
from edgestudio.core.metrics.bootstrap import RESAMPLES
from edgestudio.core.metrics.error_kinds import KINDS
from edgestudio.core.metrics.regions import surroundings
from edgestudio.core.stop import Stop
from edgestudio.evaluation.edges.results import EdgeEvaluation, RunResult
from edgestudio.evaluation.edges.slices import tag_columns
from edgestudio.evaluation.measures import MEASURES, OVERLAP_NAMES, SCORE_NAMES
from edgestudio.project.work.image_work import Verdict
from edgestudio.report.documents.blocks import Block, Gallery, Heading, Report, Text, opening, sectioned
from edgestudio.report.documents.conclusions import conclusions
from edgestudio.report.documents.provenance import fingerprints
from edgestudio.report.documents.sections import (
    CARD_SIDE,
    PICTURE_SIDE,
    framed,
    has_verdicts,
    plot_blocks,
    repeat_block,
    verdict_cards,
)
from edgestudio.report.figures.diagnostics import calibration_figure, kinds_figure
from edgestudio.report.figures.pictures import ERROR_LEGEND, ImagePictures, Picture, inside
from edgestudio.report.paper import EdgePaper, data_name
from edgestudio.report.tables import experiments, scores
from edgestudio.report.tables.forms import plain_table
from edgestudio.report.tables.table import Table

TITLE = "Edge detection report"
CARD_CONTEXT = 96
_TERMS = {
    "P, precision": "The share of the predicted edge pixels that match the truth.",
    "R, recall": "The share of the truth's edge pixels that are matched.",
    "F": "The harmonic mean of precision and recall, from 0 to 1.",
    "NMS": "Non-maximum suppression, which thins a thick map to its ridge. A map that is already thin needs none.",
    "Tolerance": "How far a predicted pixel may lie from the truth pixel that it matches.",
    "95% interval": f"The range of a score in {RESAMPLES:,} seeded resamples of the images, less 2.5% at each end.",
}


def edge_report(paper: EdgePaper, project_file: Path | None, stop: Stop, is_sketch: bool = False) -> Report:
    evaluation, setup = paper.evaluation, paper.setups.report
    sections: dict[str, Callable[[], list[Block]] | None] = {
        "Results": partial(_results, paper),
        "Precision and recall": partial(plot_blocks, paper, "figure", 5.0),
        "Training": partial(_training, paper) if evaluation.project.has_series else None,
        "Slices": partial(_slices, evaluation) if tag_columns(evaluation.dataset, evaluation.work) else None,
        "Kinds of error": partial(_error_kinds, evaluation),
        "Calibration": partial(_calibration, evaluation),
        "Selected images": (lambda: [replace(paper.strip().plot, font="sans")]) if paper.setups.strip.rows else None,
        "Worst images": partial(_worst_images, evaluation, setup.worst_images, stop) if setup.worst_images else None,
        "Review": partial(_review, evaluation, stop) if has_verdicts(evaluation.project) else None,
        "Terms": lambda: [Table(("Term", "Meaning"), _terms(evaluation), (0, 1))],
        "To repeat this": partial(_how_to_repeat, evaluation, project_file),
        "Appendix: all images": partial(_all_images, evaluation),
    }
    where = f" of {name}" if (name := paper.setups.table.data_name or data_name(evaluation.project)) else ""
    runs = examples([result.name for result in evaluation.ranked], 4)
    subject = f"How well the edges of {runs} match the truth{where}: {evaluation.data_text}."
    blocks = [*opening(setup, subject, conclusions(evaluation)), *sectioned(sections, setup, is_sketch)]
    return Report(setup.title or TITLE, blocks)


def _terms(evaluation: EdgeEvaluation) -> list[tuple[str, str]]:
    shown = SCORE_NAMES | (OVERLAP_NAMES if evaluation.project.has_masks else {})
    terms = _TERMS | {title: MEASURES[key].meaning for key, title in shown.items()}
    if evaluation.classes:
        terms["Classes"] = "Each is scored by itself, at its own threshold. A run's scores are the means over them."
    return list(terms.items())


def _results(paper: EdgePaper) -> list[Block]:
    evaluation = paper.evaluation
    blocks: list[Block] = [
        scores.summary_table(evaluation),
        Text(f"Brackets hold 95% intervals. Protocol {evaluation.protocol_text}.", "aside"),
        *(Text(f"{names}: {note}", "note") for names, note in evaluation.notes),
    ]
    if "table" in evaluation.project.figures or evaluation.project.other_results:
        blocks += [plain_table(set_up := paper.table()), Text(set_up.caption, "aside")]
    if (differences := experiments.differences_table(evaluation)).rows:
        blocks += [differences, Text(experiments.differences_legend(evaluation), "aside")]
    further = [scores.classes_table(evaluation), scores.overlap_table(evaluation), experiments.groups_table(evaluation)]
    further += [scores.other_scores_table(evaluation), scores.points_table(evaluation)]
    return [*blocks, *(table for table in further if table.rows)]


def _training(paper: EdgePaper) -> list[Block]:
    return [*plot_blocks(paper, "series", 3.0), experiments.series_table(paper.evaluation)]


def _slices(evaluation: EdgeEvaluation) -> list[Block]:
    scored = {result.name: evaluation.slices[result.name] for result in evaluation.detailed if evaluation.slices}
    legend = Text("Each slice is scored as if its images stood alone. Brackets hold 95% intervals.", "aside")
    return [legend, experiments.slices_table(scored)] if scored else []


def _error_kinds(evaluation: EdgeEvaluation) -> list[Block]:
    costs = {result.name: result.diagnosis.costs for result in evaluation.detailed if result.diagnosis}
    rows = [
        [name, *(f"{cost[kind].gain:+.3f} ({cost[kind].false + cost[kind].missed:,})" for kind in KINDS)]
        for name, cost in costs.items()
    ]
    legend = (
        "At each run's ODS threshold. The gain is the rise in F if that kind alone were mended, so gains do not add "
        "up. The number of pixels stands beside it."
    )
    advice = Table(("Kind", "What it is, and what to try"), list(evaluation.advice.items()), (0, 1))
    if evaluation.classes:
        best = evaluation.ranked[0]
        legend = f"The rise in {best.name}'s F on each class, if that kind alone were mended. Gains do not add up."
        return [Text(legend, "aside"), scores.class_kinds_table(evaluation, best), advice]
    return [Text(legend, "aside"), kinds_figure(evaluation, list(costs)), Table(("Run", *KINDS), rows), advice]


def _calibration(evaluation: EdgeEvaluation) -> list[Block]:
    blocks: list[Block] = []
    for result in evaluation.detailed:
        if result.scores and not result.run.binary and not result.is_mean:
            heading = Heading(f"{result.name} (OIS − ODS: {result.scores.ois - result.scores.ods:+.3f})", 3)
            blocks += [heading, calibration_figure(result, evaluation.results.index(result))]
    legend = "How F depends on the threshold. OIS − ODS is what a threshold for each image would add."
    return [Text(legend, "aside"), *blocks] if blocks else []


def _worst_images(evaluation: EdgeEvaluation, count: int, stop: Stop) -> list[Block]:
    results = evaluation.detailed
    f = np.array([[evaluation.image_f(result, image) or 0 for image in results[0].images] for result in results])
    legend = f"Those with the lowest mean F, at each run's ODS threshold. {ERROR_LEGEND}"
    blocks: list[Block] = [Text(legend, "aside")]
    for index in np.argsort(f.mean(axis=0), kind="stable")[:count]:
        opened = ImagePictures(evaluation, results[0].images[index], stop)
        shown: list[tuple[str, str, RunResult | None]] = [("Photo", "photo", None), ("Truth", "truth", None)]
        for result, score in zip(results, f[:, index], strict=True):
            shown.append((f"{result.name}: F {score:.3f}", "errors", result))
        pictures = [Picture(name, opened.pixels(shows, result, PICTURE_SIDE)) for name, shows, result in shown]
        blocks.append(Gallery(opened.image, pictures[opened.photo is None :]))
    return blocks


def _review(evaluation: EdgeEvaluation, stop: Stop) -> list[Block]:
    def pictures(image: str, verdicts: Sequence[Verdict]) -> Iterator[list[Picture]]:
        opened = ImagePictures(evaluation, image, stop)
        for verdict in verdicts:
            result = evaluation.result(verdict.run) or (None if verdict.about else evaluation.ranked[0])
            region, shape = verdict.region, opened.shape
            box = surroundings(inside(region, shape), shape, CARD_CONTEXT) if region else None
            shown = [("Photo", "photo")] * (opened.photo is not None)
            shown.append((result.name, "errors") if result and result.scores else ("Truth", "truth"))
            crops = {
                name: opened.pixels(shows, result if shows == "errors" else None, CARD_SIDE, box)
                for name, shows in shown
            }
            yield [Picture(name, framed(crop, region, box, opened.orientation)) for name, crop in crops.items()]

    return [Text(ERROR_LEGEND, "aside"), *verdict_cards(evaluation, pictures)]


def _all_images(evaluation: EdgeEvaluation) -> list[Block]:
    legend = Text("F of each image at the run's ODS threshold.", "aside")
    return [legend, scores.images_table(evaluation, evaluation.detailed)]


def _how_to_repeat(evaluation: EdgeEvaluation, project_file: Path | None) -> list[Block]:
    rows = [
        ("Protocol", evaluation.protocol_text),
        ("Version", f"EdgeStudio {__version__}"),
        *((f"Fingerprint of {name}", digest) for name, digest in fingerprints(evaluation)),
    ]
    return [repeat_block(evaluation, project_file), Table(("Item", "Value"), rows, (0, 1))]
