"""The report on an evaluation of boxes, section by section."""

import math
from collections.abc import Iterator, Sequence
from copy import copy
from functools import partial
from pathlib import Path

import numpy as np

from edgestudio import __version__
from edgestudio.core.boxes.kinds import BOX_ADVICE, BOX_KINDS
from edgestudio.core.boxes.precision import COCO_NAMES
from edgestudio.core.memo import Memo
from edgestudio.core.messages import count_text, examples
from edgestudio.core.stop import Stop
from edgestudio.evaluation.boxes.results import BoxEvaluation, BoxResult, image_f
from edgestudio.evaluation.boxes.review import boxes_in, truth_in
from edgestudio.evaluation.edges.evaluation import DETAILED_RUNS
from edgestudio.project.methods import MethodSpec
from edgestudio.project.setups import run_key
from edgestudio.project.work.image_work import Verdict
from edgestudio.render.colours import run_colour
from edgestudio.report.boxes.pictures import box_picture
from edgestudio.report.boxes.tables import class_ap, classes_ap_table, coco_table, map_table
from edgestudio.report.documents.blocks import Block, Example, Examples, Heading, Report, Text
from edgestudio.report.documents.conclusions import LEAST_GAIN
from edgestudio.report.documents.outline import MOST_ROWS, Outline
from edgestudio.report.documents.sections import (
    CARD_SIDE,
    FAILURES,
    NO_ERRORS,
    NO_VERDICTS,
    PICTURE_SIDE,
    first_page_plot,
    has_verdicts,
    repeat_block,
    verdict_cards,
)
from edgestudio.report.figures.diagnostics import kinds_figure
from edgestudio.report.figures.pictures import Picture
from edgestudio.report.paper import BoxPaper
from edgestudio.report.tables.table import Table, score_text

TITLE = "Object detection report"
_LEGEND = (
    "White boxes are true positives, orange ones false positives and blue ones false negatives, from the score that "
    "gives the run's best F."
)
_TERMS = {
    "IoU": "The area that two boxes share, over the area that they cover together.",
    "True positive": "The first detection whose IoU with an object of its class reaches the limit.",
    "Left out": "A detection on a difficult object, or inside a crowd. It is neither true nor false.",
    "AP": "The area under one class's curve of precision against recall; or its mean height at 11 points.",
    "VOC mAP": "The mean AP of the classes that have ground truth, at one IoU limit, as in PASCAL VOC.",
    "COCO AP": "The mean over ten limits from 0.5 to 0.95. AP50 and AP75 are at one; s, m and l go by size.",
    "Break-even": "The point of a curve at which precision equals recall.",
    "F": "The harmonic mean of precision and recall.",
}


def box_report(paper: BoxPaper, project_file: Path | None, stop: Stop, built: Memo | None = None) -> Report:
    evaluation, setup = paper.evaluation, paper.setups.report
    results, worst = [_titled(evaluation, result) for result in evaluation.ranked], setup.worst_images
    baseline = evaluation.baseline_run if evaluation.project.baseline else None
    compared = [results[0], *sorted(results[1:], key=lambda result: result.run is not baseline)[:1]]
    subject = results[0].name if len(results) == 1 else f"{len(results)} methods"
    outline = Outline(
        TITLE,
        f"{subject} against the ground truth: {evaluation.data_text}.",
        partial(_conclusions, compared),
        [f"{result.name}: {note}" for result in results for note in result.run.notes],
        first_page={
            "Precision and recall": lambda: [
                first_page_plot(paper, len(results)),
                Text(_caption(paper, results[0]), "aside"),
            ],
            "Methods": partial(_methods, results),
            "Costliest failures": partial(_costliest_failures, evaluation, compared),
        },
        diagnosis={
            "Kinds of error": partial(_kinds, evaluation, compared),
            "Worst images": partial(_worst_images, evaluation, compared, worst)
            if worst
            else "Their number is set to 0.",
        },
        appendix={
            "Results": partial(_results, results),
            "Review": partial(_review, evaluation, results) if has_verdicts(evaluation.project) else NO_VERDICTS,
            "Terms": lambda: [Table(("Term", "Meaning"), list(_TERMS.items()), (0, 1))],
            "To repeat this": partial(_how_to_repeat, evaluation, project_file),
            "Appendix: all images": partial(_all_images, results[:DETAILED_RUNS]),
        },
    )
    return outline.report(setup, built)


def _titled(evaluation: BoxEvaluation, result: BoxResult) -> BoxResult:
    """The result under the name that the user gave its method."""
    titled = copy(result)
    titled.name = _spec(evaluation, result).name or result.name
    return titled


def _spec(evaluation: BoxEvaluation, result: BoxResult) -> MethodSpec:
    return evaluation.project.method(run_key(result.run.spec.id))


def _conclusions(compared: Sequence[BoxResult]) -> list[str]:
    best, *rivals = compared
    names, ap = best.paired.class_names, best.scores.ap_area
    coco = f", and COCO AP {best.coco['ap'] or 0:.3f}" if best.coco else ""
    sentences = [f"{best.name} scores VOC mAP {best.scores.map_area:.3f} at IoU {best.iou:g}{coco}."]
    if rivals:
        sentences.append(_lead_sentence(best, rivals[0]))
    elif (low := np.nanargmin(ap)) != (high := np.nanargmax(ap)):
        sentences.append(f"Its classes range from {names[low]} ({ap[low]:.3f}) to {names[high]} ({ap[high]:.3f}).")
    kind, cost = max(best.costs.items(), key=lambda item: item[1].gain)
    if cost.gain >= LEAST_GAIN:
        sentences.append(f"Its costliest kind of error is “{kind}”, which costs {cost.gain:.3f} in VOC mAP.")
    return sentences


def _lead_sentence(best: BoxResult, rival: BoxResult) -> str:
    lead = best.scores.map_area - rival.scores.map_area
    sentence = f"It leads {rival.name} by {lead:.3f}" if lead >= LEAST_GAIN else f"It is level with {rival.name}"
    if best.coco and rival.coco and (loss := (rival.coco["ap"] or 0) - (best.coco["ap"] or 0)) >= LEAST_GAIN:
        sentence += f" in VOC mAP, but trails by {loss:.3f} in COCO AP"
    return f"{sentence}; no interval is computed for boxes."


def _caption(paper: BoxPaper, best: BoxResult) -> str:
    chart = paper.chart("figure")
    return f"Each curve is one class of {best.name}." if chart.of_classes else chart.footer


def _methods(results: Sequence[BoxResult]) -> list[Block]:
    coco = {key: f"COCO {COCO_NAMES[key]}" for key in ("ap", "ap50", "ap75")} if results[0].coco else {}
    rows = [
        [
            result.name,
            *map(score_text, (result.scores.map_area, result.scores.map_voc11)),
            *(score_text((result.coco or {}).get(key)) for key in coco),
        ]
        for result in results[:MOST_ROWS]
    ]
    table = Table(("Method", f"VOC mAP at IoU {results[0].iou:g}", "11-point", *coco.values()), rows)
    rest = len(results) - len(rows)
    return [table, Text(f"The appendix has {count_text(rest, 'more method')}.", "aside")] if rest else [table]


def _results(results: Sequence[BoxResult]) -> list[Block]:
    blocks: list[Block] = [map_table(results), *([coco_table(results)] if results[0].coco else [])]
    if len(results) == 1:
        return [*blocks, classes_ap_table(results[0])]
    shown, names = results[:DETAILED_RUNS], results[0].paired.class_names
    rows = [[name, *(score_text(class_ap(result, number)) for result in shown)] for number, name in enumerate(names)]
    return [*blocks, Table((f"VOC AP at IoU {shown[0].iou:g}", *(result.name for result in shown)), rows)]


def _kinds(evaluation: BoxEvaluation, results: Sequence[BoxResult]) -> list[Block]:
    ranked = sorted(BOX_KINDS, key=lambda kind: -results[0].costs[kind].gain)
    names, runs = [result.name for result in results], [result.run.spec.id for result in evaluation.results]
    colours = [_spec(evaluation, result).colour or run_colour(runs.index(result.run.spec.id)) for result in results]
    gains = [{kind: result.costs[kind].gain for kind in ranked} for result in results]
    rows = [
        [kind, *(f"{run.costs[kind].gain:+z.3f} ({run.costs[kind].count:,})" for run in results), BOX_ADVICE[kind]]
        for kind in ranked
    ]
    legend = "The rise in VOC mAP if that kind alone were fixed, and the number of boxes. Gains do not add up."
    table = Table(("Kind", *names, "What it is, and what to try"), rows, (0, len(names) + 1))
    return [Text(legend, "aside"), kinds_figure(names, colours, gains), table]


def _costliest_failures(evaluation: BoxEvaluation, results: Sequence[BoxResult]) -> list[Block] | str:
    errors = results[0].tally(results[0].best_score, None)[1:].sum(axis=0)
    indices = [index for index in np.argsort(-errors, kind="stable")[:FAILURES] if errors[index]]
    legend = Text(f"The images on which {results[0].name} makes the most errors. {_LEGEND}", "aside")
    shown = _examples(evaluation, results, indices, is_brief=True)
    return [Heading("The costliest failures", 3), shown, legend] if indices else NO_ERRORS


def _worst_images(evaluation: BoxEvaluation, results: Sequence[BoxResult], count: int) -> list[Block] | str:
    """Shows the images with the lowest F. Of two with equal F, the one with more errors comes first."""
    tally = results[0].tally(results[0].best_score, None)
    errors = tally[1:].sum(axis=0)
    indices = [index for index in np.lexsort((-errors, np.nan_to_num(image_f(tally), nan=2)))[:count] if errors[index]]
    legend = Text(f"The images on which {results[0].name} has its lowest F. {_LEGEND}", "aside")
    return [legend, _examples(evaluation, results, indices)] if indices else NO_ERRORS


def _examples(
    evaluation: BoxEvaluation, results: Sequence[BoxResult], indices: Sequence[int], is_brief: bool = False
) -> Examples:
    tallies, shown = [result.tally(result.best_score, None) for result in results], []
    for index in indices:
        image = results[0].paired.images[index]
        drawn = partial(box_picture, evaluation, image, longest=PICTURE_SIDE)
        photo = Picture("Photo", drawn([])) if image in evaluation.dataset.photos else None
        boxes = truth_in(results[0].paired, image, None)
        truth = Picture(f"Ground truth: {examples([box.caption for box in boxes], 4) or 'no box'}", drawn(boxes))
        overlays = [
            Picture(
                f"{run.name}: {right} TP, {false} FP, {missed} FN", drawn(boxes_in(run, image, run.best_score, None))
            )
            for run, (right, false, missed) in zip(results, (tally[:, index] for tally in tallies), strict=True)
        ]
        title = f"Image {image} has {count_text(int(tallies[0][1:, index].sum()), 'error')}" if is_brief else image
        shown.append(Example(title, photo, truth, overlays))
    return Examples([result.name for result in results], shown, is_brief)


def _review(evaluation: BoxEvaluation, results: Sequence[BoxResult]) -> list[Block]:
    def pictures(image: str, verdicts: Sequence[Verdict]) -> Iterator[list[Picture]]:
        for verdict in verdicts:
            judged = (result for result in results if result.run.answers_to(verdict.run))
            if result := next(judged, None if verdict.about else results[0]):
                name, boxes = result.name, boxes_in(result, image, result.best_score, None)
            else:
                name, boxes = "Ground truth", truth_in(results[0].paired, image, None)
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
