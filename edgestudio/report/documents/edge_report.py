"""The report on an evaluation of edges, section by section."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from edgestudio import __version__
from edgestudio.core.memo import Memo
from edgestudio.core.messages import count_text
from edgestudio.core.metrics.bootstrap import HEADLINE, LEAST_IMAGES, RESAMPLES
from edgestudio.core.metrics.regions import surroundings
from edgestudio.core.stop import Stop
from edgestudio.evaluation.edges.evaluation import EdgeEvaluation
from edgestudio.evaluation.edges.methods import Method
from edgestudio.evaluation.edges.short_curves import short_curves, short_curves_sentence
from edgestudio.evaluation.measures import MEASURES, OVERLAP_NAMES, SCORE_NAMES
from edgestudio.project.work.image_work import Verdict
from edgestudio.report.documents.blocks import Block, Heading, Report, Text
from edgestudio.report.documents.conclusions import conclusions, imported_rows
from edgestudio.report.documents.edge_diagnosis import EdgeDiagnosis
from edgestudio.report.documents.outline import MOST_ROWS, Outline
from edgestudio.report.documents.provenance import fingerprints
from edgestudio.report.documents.sections import (
    CARD_SIDE,
    NO_VERDICTS,
    first_page_plot,
    framed,
    has_verdicts,
    repeat_block,
    retitled,
    verdict_cards,
    wide_plot,
)
from edgestudio.report.figures.pictures import ERROR_LEGEND, ImagePictures, Picture, inside
from edgestudio.report.paper import EdgePaper, data_name
from edgestudio.report.tables import experiments, scores
from edgestudio.report.tables.forms import plain_table
from edgestudio.report.tables.protocols import protocol_lines, protocols_table
from edgestudio.report.tables.table import Table, marked_as_ours, score_text

TITLE = "Edge detection report"
CARD_CONTEXT = 96
MOST_SHORT_CURVES = 3  # on page one; the appendix has every run's recall and AP by area
_AP_SPAN = "AP counts only the recall that a curve spans."
_AP_GAP = 0.05  # between AP and AP by area, from which the first page gives both
_TERMS = {
    "P, precision": "The share of the predicted edge pixels that match the ground truth.",
    "R, recall": "The share of the ground truth's edge pixels that are matched.",
    "F": "The harmonic mean of precision and recall, from 0 to 1.",
    "NMS": "Non-maximum suppression, which thins a thick map to its ridge. An edge map that is already thin "
    "needs none.",
    "Tolerance": "How far a predicted pixel may lie from the ground truth pixel that it matches.",
    "95% interval": f"The range of a score in {RESAMPLES:,} seeded resamples of the images, less 2.5% at each end.",
}


def edge_report(paper: EdgePaper, project_file: Path | None, stop: Stop, built: Memo | None = None) -> Report:
    evaluation, setups, diagnosis = paper.evaluation, paper.setups, EdgeDiagnosis(paper, stop)
    project, has_slices = evaluation.project, "Slices" not in setups.report.left_out
    methods = _listed_methods(evaluation, diagnosis.methods)
    where = f" of {name}" if (name := setups.table.data_name or data_name(project)) else ""
    subject = methods[0].title if len(methods) == 1 else f"{len(methods)} methods"
    worst = setups.report.worst_images
    worst_images = partial(diagnosis.worst_images, worst)
    outline = Outline(
        TITLE,
        f"{subject} against the ground truth{where}: {evaluation.data_text}. Protocol {evaluation.protocol_text}.",
        lambda: conclusions(evaluation, diagnosis.methods, diagnosis.slice_scores[0] if has_slices else ()),
        _warnings(evaluation),
        first_page={
            "Precision and recall": partial(_pr_figure, paper, len(methods)),
            "Methods": partial(_methods, evaluation, methods, diagnosis.methods),
            "Costliest failures": partial(diagnosis.section, diagnosis.costliest_failures),
        },
        diagnosis={
            "Kinds of error": partial(diagnosis.section, diagnosis.error_kinds),
            "Comparison": partial(diagnosis.section, diagnosis.comparison),
            "Slices": partial(diagnosis.section, diagnosis.slices),
            "Worst images": partial(diagnosis.section, worst_images) if worst else "Their number is set to 0.",
        },
        appendix={
            "Results": lambda: [*_results(paper, diagnosis.methods), *(diagnosis.slices_table() if has_slices else ())],
            "Training": partial(_training, paper) if project.has_series else "No run has a training step.",
            "Calibration": partial(diagnosis.section, diagnosis.calibration),
            "Selected images": partial(_strip, paper) if setups.strip.rows else "Choose some under Images first.",
            "Review": partial(_review, evaluation, stop) if has_verdicts(project) else NO_VERDICTS,
            "Terms": lambda: [Table(("Term", "Meaning"), _terms(evaluation), (0, 1))],
            "To repeat this": partial(_how_to_repeat, evaluation, project_file),
            "Appendix: all images": partial(_all_images, evaluation),
        },
    )
    return outline.report(setups.report, built)


def _listed_methods(evaluation: EdgeEvaluation, compared: Sequence[Method]) -> list[Method]:
    return [method for method in evaluation.ranked_methods if method in compared or not evaluation.is_hidden(method)]


def _titles(evaluation: EdgeEvaluation) -> dict[str, str]:
    return {result.name: evaluation.run_title(result) for result in evaluation.results}


def _warnings(evaluation: EdgeEvaluation) -> list[str]:
    """Each warning once, after the runs that it concerns."""
    runs: dict[str, list[str]] = {}
    for result in evaluation.ranked:
        for note in result.warnings:
            runs.setdefault(str(note), []).append(evaluation.run_title(result))
    return [f"{'; '.join(titles)}: {warning}" for warning, titles in runs.items()]


def _reference(evaluation: EdgeEvaluation, compared: Sequence[Method]) -> Method:
    baseline = evaluation.baseline_method
    return baseline if baseline and baseline.scores and not baseline.is_out_of_contest else compared[0]


def _pr_figure(paper: EdgePaper, rows: int) -> list[Block]:
    evaluation, number = paper.evaluation, paper.setups.figure.edge_class
    plot = first_page_plot(paper, rows + len(imported_rows(evaluation.project)))
    if number in evaluation.classes:
        return [plot, Text(f"The curves are those of the class {evaluation.class_names[number or 0]}.", "aside")]
    if evaluation.classes:
        return [plot, Text(f"Each curve is one class of {evaluation.ranked_methods[0].title}.", "aside")]
    if any(result.notes for method in evaluation.ranked_methods for result in method.chosen):
        return [plot, Text("A * in the legend marks a method with a warning.", "aside")]
    return [plot]


def _methods(evaluation: EdgeEvaluation, methods: Sequence[Method], compared: Sequence[Method]) -> list[Block]:
    """One row for each method, with its differences from the baseline or, in want of one, from the best."""
    reference = _reference(evaluation, compared)
    shown = [method for place, method in enumerate(methods) if place < MOST_ROWS or method in compared]
    overlaps = list(OVERLAP_NAMES)[:2] if evaluation.project.has_masks else []
    keys = [key for key in (*HEADLINE, *overlaps) if any(method.score(key) is not None for method in shown)]
    gaps = [key for key in HEADLINE if key in keys and len(shown) > 1]
    rows = []
    for method in shown:
        difference = None if method is reference else method.minus(reference)
        changes = [
            f"{span.value:+z.3f}{'*' * difference.is_significant(key)}"
            if difference and (span := difference.intervals.get(key))
            else "–"
            for key in gaps
        ]
        name = marked_as_ours(method.title, method.spec.ours) + " (baseline)" * (method is evaluation.baseline_method)
        rows.append([name, *map(method.text, keys), *changes])
    imported = imported_rows(evaluation.project)
    for row in imported[: max(MOST_ROWS - len(rows), 1)]:
        rows.append([f"{row.name} (imported)", *(score_text(row.score(key)) for key in keys), *"–" * len(gaps)])
    titles = SCORE_NAMES | OVERLAP_NAMES
    header = "Method", *(titles[key] for key in keys), *(f"Δ{titles[key]}" for key in gaps)
    short = [(method.title, curve) for method, curve in short_curves(evaluation, reference).items() if method in shown]
    left_out = len(methods) + len(imported) - len(rows)
    on_ap = short_curves_sentence(short[:MOST_SHORT_CURVES]) or _areas_sentence(shown)
    return [Table(header, rows), *_remarks(shown, reference, left_out, on_ap)]


def _areas_sentence(methods: Sequence[Method]) -> str:
    """Gives the AP by area of the methods whose AP is well under it. It is empty where there are none."""
    areas = {method.title: method.score("ap_area") or 0 for method in methods}
    lowered = [method.title for method in methods if areas[method.title] - (method.score("ap") or 0) > _AP_GAP]
    listed = " and ".join(f"{title} has {areas[title]:.3f}" for title in lowered[:MOST_SHORT_CURVES])
    return f"{_AP_SPAN} By area from recall 0, {listed}." if listed else ""


def _remarks(methods: Sequence[Method], reference: Method, left_out: int, on_ap: str) -> list[Text]:
    remarks = []
    if len(methods) > 1:
        remarks.append(f"Δ is the difference from {reference.title}.")
        if len(reference.representative.images) >= LEAST_IMAGES:
            remarks.append("A * marks one whose 95% interval excludes 0.")
    remarks += ["± gives the standard deviation."] if any(method.std("ods") is not None for method in methods) else []
    remarks += [f"The appendix has {count_text(left_out, 'more method')}."] if left_out else []
    described: dict[str, list[str]] = {}
    for method in filter(lambda method: method.description, methods):
        described.setdefault(method.description, []).append(method.name)
    lines = [
        " ".join(remarks),
        on_ap,
        *(f"{', '.join(names)}: {description}." for description, names in described.items()),
    ]
    return [Text("\n".join(filter(None, lines)), "aside")] if any(lines) else []


def _terms(evaluation: EdgeEvaluation) -> list[tuple[str, str]]:
    shown = SCORE_NAMES | (OVERLAP_NAMES if evaluation.project.has_masks else {})
    terms = _TERMS | {title: MEASURES[key].meaning for key, title in shown.items()}
    if evaluation.protocol.ap_form == "bsds":
        terms["AP"] += f" {_AP_SPAN}"
    if any(result.withheld for result in evaluation.ranked):
        terms["CEval"] = "The protocol that scores raw edge maps with no NMS and no thinning, to reward crisp ones."
    if evaluation.classes:
        terms["Classes"] = "Each is scored by itself, at its own threshold. A run's scores are the means over them."
    return list(terms.items())


def _results(paper: EdgePaper, compared: Sequence[Method]) -> list[Block]:
    evaluation, titles = paper.evaluation, _titles(paper.evaluation)
    summary = retitled(scores.summary_table(evaluation), titles)
    blocks: list[Block] = [Text("Brackets hold 95% intervals.", "aside"), summary]
    if "table" in evaluation.project.figures or evaluation.project.other_results:
        blocks += [Heading("The paper's table", 3), plain_table(set_up := paper.table()), Text(set_up.caption, "aside")]
    if (protocols := protocols_table(evaluation)).rows:
        blocks += [Heading("Protocols side by side", 3), protocols]
    if lines := protocol_lines(evaluation)[0 if protocols.rows else 1 :]:
        blocks.append(Text("\n".join(lines), "aside"))
    if (differences := _differences(evaluation, _reference(evaluation, compared))).rows:
        blocks += [Heading("Differences", 3), Text(experiments.differences_legend(evaluation), "aside"), differences]
    further = {
        "Classes": scores.classes_table(evaluation),
        "Overlap of the masks": scores.overlap_table(evaluation),
        "Means over seeds": experiments.groups_table(evaluation),
        "Other scores": scores.other_scores_table(evaluation),
        "Operating points": scores.points_table(evaluation),
    }
    for title, table in further.items():
        blocks += [Heading(title, 3), retitled(table, titles)] if table.rows else []
    return blocks


def _differences(evaluation: EdgeEvaluation, reference: Method) -> Table:
    found = (method.minus(reference) for method in evaluation.ranked_methods if method is not reference)
    rows = [[difference.run, *map(difference.text, HEADLINE)] for difference in filter(None, found)]
    return Table((f"Against {reference.title}", "ΔODS", "ΔOIS", "ΔAP"), rows, range(4))


def _training(paper: EdgePaper) -> list[Block]:
    return [wide_plot(paper.chart("series"), paper.setups.series, 2.6), experiments.series_table(paper.evaluation)]


def _strip(paper: EdgePaper) -> list[Block]:
    return [replace(paper.strip().plot, font="sans")]


def _review(evaluation: EdgeEvaluation, stop: Stop) -> list[Block]:
    def pictures(image: str, verdicts: Sequence[Verdict]) -> Iterator[list[Picture]]:
        opened = ImagePictures(evaluation, image, stop)
        for verdict in verdicts:
            result = evaluation.result(verdict.run) or (None if verdict.about else evaluation.ranked[0])
            region, shape = verdict.region, opened.shape
            box = surroundings(inside(region, shape), shape, CARD_CONTEXT) if region else None
            shown = [("Photo", "photo")] * (opened.photo is not None)
            shown.append(
                (evaluation.run_title(result), "errors") if result and result.scores else ("Ground truth", "truth")
            )
            crops = {
                name: opened.pixels(shows, result if shows == "errors" else None, CARD_SIDE, box)
                for name, shows in shown
            }
            yield [Picture(name, framed(crop, region, box, opened.orientation)) for name, crop in crops.items()]

    return [Text(ERROR_LEGEND, "aside"), *verdict_cards(evaluation, pictures)]


def _all_images(evaluation: EdgeEvaluation) -> list[Block]:
    legend = Text("F of each image at the run's ODS threshold.", "aside")
    return [legend, retitled(scores.images_table(evaluation, evaluation.detailed), _titles(evaluation))]


def _how_to_repeat(evaluation: EdgeEvaluation, project_file: Path | None) -> list[Block]:
    titles = _titles(evaluation)
    rows = [
        ("Protocol", evaluation.protocol_text),
        ("Version", f"EdgeStudio {__version__}"),
        *((f"Fingerprint of {titles.get(name, name)}", digest) for name, digest in fingerprints(evaluation)),
    ]
    return [repeat_block(evaluation, project_file), Table(("Item", "Value"), rows, (0, 1))]
