"""Results as CSV, unrounded."""

import csv
import io
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import astuple, fields

from edgestudio.core.metrics.scores import Scores, point_of, precision_recall_f
from edgestudio.evaluation.edges.evaluation import EdgeEvaluation
from edgestudio.evaluation.edges.results import Agreement, RunResult
from edgestudio.evaluation.measures import OVERLAP_NAMES
from edgestudio.project.work.verdicts import holds_for

_COUNTS = ("matched_truth", "truth", "matched_predicted", "predicted")
_POINT = ("precision", "recall", "f")
_Row = tuple[RunResult, Sequence[object], Mapping[str, object] | None]  # the run, its cells, and its last columns


def summary_csv(evaluation: EdgeEvaluation) -> bytes:
    # A score that came later than the first release stands last, so that no column moves.
    keys = [field.name for field in fields(Scores) if field.name != "ods_mean"]
    last = [*_overlap_keys(evaluation), "ods_mean"]
    rows: list[_Row] = []
    for result in dict.fromkeys([*evaluation.ranked, *_by_class(evaluation)]):
        if result.scores:
            scores = vars(result.scores) | {key: result.score(key) for key in last}
            scores |= dict.fromkeys(scores if result.is_out_of_contest else result.withheld)
            rows.append((result, (*map(scores.get, keys), len(result.images)), scores))
    return _csv(evaluation, ("run", *keys, "images"), rows, last)


def images_csv(evaluation: EdgeEvaluation) -> bytes:
    """Lists each image's scores at the run's ODS threshold, and at the image's own best threshold."""
    grid, beta, rows = evaluation.protocol.grid.tolist(), evaluation.protocol.beta, []
    for result in _by_class(evaluation):
        for image, counts in zip(result.images, result.counts, strict=True):
            f, row = precision_recall_f(counts, beta)[2], counts[result.best_index].tolist()
            verdicts = [verdict for verdict in evaluation.work.on(image).verdicts if holds_for(verdict, result.run)]
            given = [verdict for verdict in verdicts if not verdict.region]
            on_regions = ", ".join(verdict.verdict for verdict in verdicts if verdict.region and verdict.verdict)
            words = ", ".join(verdict.verdict for verdict in given if verdict.verdict)
            comments = ", ".join(verdict.comment for verdict in given if verdict.comment)
            best = grid[f.argmax()], float(f.max())
            cells = image, grid[result.best_index], *astuple(point_of(row, beta)), *row, *best, words, comments
            overlap = result.overlap.images[image] if result.overlap else {}
            rows.append((result, cells, {**overlap, "region_verdicts": on_regions}))
    header = ("run", "image", "threshold", *_POINT, *_COUNTS, "best_threshold", "best_f", "verdict", "comment")
    return _csv(evaluation, header, rows, [*_overlap_keys(evaluation), "region_verdicts"])


def thresholds_csv(evaluation: EdgeEvaluation) -> bytes:
    rows = (
        (result, (threshold, *astuple(point_of(row, result.protocol.beta)), *row), None)
        for result in _by_class(evaluation)
        if result.totals is not None
        for threshold, row in zip(result.protocol.grid.tolist(), result.totals.tolist(), strict=True)
    )
    return _csv(evaluation, ("run", "threshold", *_POINT, *_COUNTS), rows)


def _csv(evaluation: EdgeEvaluation, header: Sequence[str], rows: Iterable[_Row], last: Sequence[str] = ()) -> bytes:
    """Every row has its protocol and its notes, so that they survive filtering and pasting."""
    protocol, lines = evaluation.protocol_text, []
    classes = {result: [part.class_name] for part in evaluation.classes.values() for result in part.results}
    classes |= {result: ["mean"] for result in evaluation.results if result.is_mean}
    for result, cells, scores in rows:
        ending = result.run.nms, protocol, " ".join(note.code for note in result.warnings), *classes.get(result, ())
        lines.append((result.name, *cells, *ending, *map((scores or {}).get, last)))
    return csv_bytes((*header, "nms", "protocol", "notes", *["class"] * bool(classes), *last), lines)


def _overlap_keys(evaluation: EdgeEvaluation) -> list[str]:
    return list(OVERLAP_NAMES) if evaluation.project.has_masks else []


def _by_class(evaluation: EdgeEvaluation) -> list[RunResult]:
    if not evaluation.classes:
        return evaluation.ranked
    return [of_class for result in evaluation.ranked for of_class in evaluation.class_results(result.name)]


def agreement_csv(evaluation: EdgeEvaluation, agreement: Agreement) -> bytes:
    """Scores each annotator against the others. An empty image or annotator stands for all of them."""
    names, beta = evaluation.project.annotator_names(agreement.annotators), evaluation.protocol.beta
    points = [("", "", agreement.overall)]
    points += [("", names[annotator], point) for annotator, point in agreement.annotators.items()]
    for image, counts in agreement.by_image.items():
        points.append((image, "", agreement.images[image]))
        for annotator, row in zip(counts.annotators, counts.counts, strict=True):
            points.append((image, names[annotator], point_of(row, beta)))
    ending = evaluation.protocol_text, " ".join(note.code for note in agreement.notes)
    rows = ((image, annotator, *astuple(point), *ending) for image, annotator, point in points)
    return csv_bytes(("image", "annotator", *_POINT, "protocol", "notes"), rows)


def csv_bytes(header: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(map(_inert, row) for row in (header, *rows))
    # Excel needs the byte order mark to read anything but ASCII.
    return text.getvalue().encode("ascii" if text.getvalue().isascii() else "utf-8-sig", "replace")


def _inert(cell: object) -> object:
    """A spreadsheet would run text that starts like a formula."""
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@")) else cell
