"""The report on an evaluation of boxes, section by section."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

import numpy as np

from edgestudio import __version__
from edgestudio.core.boxes.kinds import BOX_ADVICE, BOX_KINDS
from edgestudio.core.messages import count_text, examples
from edgestudio.core.stop import Stop
from edgestudio.evaluation.boxes.results import BoxEvaluation, BoxResult, image_f
from edgestudio.evaluation.boxes.review import boxes_in, truth_in
from edgestudio.evaluation.edges.results import DETAILED_RUNS
from edgestudio.project.work.image_work import Verdict
from edgestudio.report.boxes.pictures import box_picture
from edgestudio.report.boxes.tables import class_ap, classes_ap_table, coco_table, map_table
from edgestudio.report.documents.blocks import Block, Gallery, Report, Text, opening, sectioned
from edgestudio.report.documents.conclusions import review_conclusions
from edgestudio.report.documents.sections import (
    CARD_SIDE,
    PICTURE_SIDE,
    has_verdicts,
    plot_blocks,
    repeat_block,
    verdict_cards,
)
from edgestudio.report.figures.pictures import Picture
from edgestudio.report.paper import BoxPaper
from edgestudio.report.tables.table import Table, score_text

TITLE = "Object detection report"
_LEGEND = "White boxes are right, orange ones false and blue ones missed, from the score that gives the run's best F."
_TERMS = {
    "IoU": "The area that two boxes share, over the area that they cover together.",
    "Right": "A detection whose IoU with an object of its class reaches the limit, and which is the first to do so.",
    "Left out": "A detection on a difficult object, or inside a crowd. It is neither right nor false.",
    "AP": "The area under one class's curve of precision against recall; or its mean height at 11 points.",
    "VOC mAP": "The mean AP of the classes that have truth, at one IoU limit, as in PASCAL VOC.",
    "COCO AP": "The mean over ten limits from 0.5 to 0.95. AP50 and AP75 are at one; s, m and l go by size.",
    "Break-even": "The point of a curve at which precision equals recall.",
    "F": "The harmonic mean of precision and recall.",
}


def box_report(paper: BoxPaper, project_file: Path | None, stop: Stop, is_sketch: bool = False) -> Report:
    evaluation, setup = paper.evaluation, paper.setups.report
    results = evaluation.ranked
    detailed, worst = results[:DETAILED_RUNS], setup.worst_images
    sections: dict[str, Callable[[], list[Block]] | None] = {
        "Results": partial(_results, results),
        "Precision and recall": partial(plot_blocks, paper, "figure", 5.0),
        "Kinds of error": partial(_kinds, detailed),
        "Worst images": partial(_worst_images, evaluation, detailed, worst) if worst else None,
        "Review": partial(_review, evaluation, results) if has_verdicts(evaluation.project) else None,
        "Terms": lambda: [Table(("Term", "Meaning"), list(_TERMS.items()), (0, 1))],
        "To repeat this": partial(_how_to_repeat, evaluation, project_file),
        "Appendix: all images": partial(_all_images, detailed),
    }
    runs = examples([result.name for result in results], 4)
    subject = f"How well the boxes of {runs} match the truth: {evaluation.data_text}."
    conclusions = [*_conclusions(results), *review_conclusions(evaluation.project)]
    return Report(setup.title or TITLE, [*opening(setup, subject, conclusions), *sectioned(sections, setup, is_sketch)])


def _conclusions(results: Sequence[BoxResult]) -> list[str]:
    best, names = results[0], results[0].paired.class_names
    sentences = [f"{best.name} scores VOC mAP {best.scores.map_area:.3f} at IoU {best.iou:g}."]
    if len(results) > 1:
        sentences.append(f"It leads {results[1].name} by {best.scores.map_area - results[1].scores.map_area:.3f}.")
    sentences += [f"Its COCO AP is {best.coco['ap'] or 0:.3f}."] if best.coco else []
    ap = best.scores.ap_area
    if (low := np.nanargmin(ap)) != (high := np.nanargmax(ap)):
        sentences.append(f"Its classes run from {names[low]} ({ap[low]:.3f}) to {names[high]} ({ap[high]:.3f}).")
    kind, cost = max(best.costs.items(), key=lambda item: item[1].gain)
    if cost.gain >= 0.0005:
        sentences.append(f"Its costliest kind of error is “{kind}”: mending that would add {cost.gain:.3f}.")
    if notes := sum(len(result.run.notes) for result in results):
        sentences.append(f"Read the {count_text(notes, 'note')} under Results before you quote these figures.")
    return sentences


def _results(results: Sequence[BoxResult]) -> list[Block]:
    blocks: list[Block] = [map_table(results), *([coco_table(results)] if results[0].coco else [])]
    blocks += [Text(f"{result.name}: {note}", "note") for result in results for note in result.run.notes]
    if len(results) == 1:
        return [*blocks, classes_ap_table(results[0])]
    shown, names = results[:DETAILED_RUNS], results[0].paired.class_names
    rows = [[name, *(score_text(class_ap(result, number)) for result in shown)] for number, name in enumerate(names)]
    return [*blocks, Table((f"VOC AP at IoU {shown[0].iou:g}", *(result.name for result in shown)), rows)]


def _kinds(results: Sequence[BoxResult]) -> list[Block]:
    rows = [
        [result.name, *(f"{cost.gain:+z.3f} ({cost.count:,})" for cost in result.costs.values())] for result in results
    ]
    legend = "The rise in VOC mAP if that kind alone were mended, and the number of boxes. Gains do not add up."
    advice = Table(("Kind", "What it is, and what to try"), list(BOX_ADVICE.items()), (0, 1))
    return [Text(legend, "aside"), Table(("Run", *BOX_KINDS), rows), advice]


def _worst_images(evaluation: BoxEvaluation, results: Sequence[BoxResult], count: int) -> list[Block]:
    """Shows the images with the lowest F. Of two with equal F, the one with more errors comes first."""
    tallies = [result.tally(result.best_score, None) for result in results]
    blocks: list[Block] = [Text(_LEGEND, "aside")]
    for index in np.lexsort((-tallies[0][1:].sum(axis=0), np.nan_to_num(image_f(tallies[0]), nan=2)))[:count]:
        image = results[0].paired.images[index]
        truth = truth_in(results[0].paired, image, None)
        caption = f"Truth: {examples([box.caption for box in truth], 6)}"
        pictures = [Picture(caption, box_picture(evaluation, image, truth, PICTURE_SIDE))]
        for result, (right, false, missed) in zip(results, (tally[:, index] for tally in tallies), strict=True):
            pixels = box_picture(evaluation, image, boxes_in(result, image, result.best_score, None), PICTURE_SIDE)
            pictures.append(Picture(f"{result.name}: {right} right, {false} false, {missed} missed", pixels))
        blocks.append(Gallery(image, pictures))
    return blocks


def _review(evaluation: BoxEvaluation, results: Sequence[BoxResult]) -> list[Block]:
    def pictures(image: str, verdicts: Sequence[Verdict]) -> Iterator[list[Picture]]:
        for verdict in verdicts:
            judged = (result for result in results if result.run.answers_to(verdict.run))
            if result := next(judged, None if verdict.about else results[0]):
                name, boxes = result.name, boxes_in(result, image, result.best_score, None)
            else:
                name, boxes = "Truth", truth_in(results[0].paired, image, None)
            yield [Picture(name, box_picture(evaluation, image, boxes, CARD_SIDE, verdict.region))]

    return [Text(_LEGEND, "aside"), *verdict_cards(evaluation, pictures)]


def _how_to_repeat(evaluation: BoxEvaluation, project_file: Path | None) -> list[Block]:
    rows = [("Score", evaluation.protocol_text), ("Version", f"EdgeStudio {__version__}")]
    return [repeat_block(evaluation, project_file), Table(("Item", "Value"), rows, (0, 1))]


def _all_images(results: Sequence[BoxResult]) -> list[Block]:
    scores = (image_f(result.tally(result.best_score, None)) for result in results)
    columns = [[score_text(None if math.isnan(f) else f) for f in of_run] for of_run in scores]
    rows = sorted(zip(results[0].paired.images, *columns, strict=True))
    legend = Text("F of each image, from the score that gives the run's best F over all images.", "aside")
    return [legend, Table(("Image", *(f"F, {result.name}" for result in results)), rows)]
