"""The tables of scores: of the runs, their classes and images, the annotators and a search."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from edgestudio.core.metrics.bootstrap import HEADLINE
from edgestudio.core.metrics.error_kinds import KINDS, KindCost
from edgestudio.core.metrics.scores import Point, Scores, point_of
from edgestudio.detectors.pipeline import Pipeline
from edgestudio.evaluation.edges import sensitivity
from edgestudio.evaluation.edges.evaluation import EdgeEvaluation
from edgestudio.evaluation.edges.imported import imported_of
from edgestudio.evaluation.edges.results import Agreement, RunResult, Variation
from edgestudio.evaluation.measures import OVERLAP_NAMES, SCORE_NAMES
from edgestudio.evaluation.results import Evaluation
from edgestudio.evaluation.tuning import Axis, Cell, Trial
from edgestudio.project.work.image_work import Verdict, verdict_title
from edgestudio.report.tables.table import Table, score_text


def recall_range(scores: Scores) -> str:
    return "–" if scores.recall_min is None else f"{scores.recall_min:.2f}–{scores.recall_max:.2f}"


def threshold_gap(scores: Scores) -> str:
    return f"A threshold for each image would change F by {scores.ois - scores.ods:+.3f} (OIS − ODS)."


def summary_table(evaluation: EdgeEvaluation) -> Table:
    rows = []
    for result in evaluation.ranked:
        assert result.scores is not None
        spans = {key: f" [{span.low:.3f}, {span.high:.3f}]" for key, span in (result.intervals or {}).items()}
        scores = [score_text(result.score(key)) + spans.get(key, "") for key in HEADLINE]
        threshold = "by class" if result.is_mean else f"{result.scores.ods_on_grid_threshold:.3g}"
        nms = "already thin" if result.run.is_thin else result.run.nms
        name, recall = evaluation.listed_name(result), recall_range(result.scores)
        rows.append([name, *scores, recall, threshold, nms, str(len(result.images))])
    for imported in imported_of(evaluation.project):
        rows.append([f"{imported.name} (imported)", *(score_text(imported.score(key)) for key in HEADLINE), *"––––"])
    return Table(("Run", "ODS", "OIS", "AP", "Recall", "Threshold", "NMS", "Images"), rows)


def nms_text(result: RunResult) -> str:
    """Says why there was no NMS, where that was found and not asked for."""
    if result.run.nms != "none":
        return f"NMS {result.run.nms}"
    return "already thin" if result.run.is_thin else "no NMS"


def other_scores_table(evaluation: EdgeEvaluation) -> Table:
    keys = [key for key in SCORE_NAMES if key not in HEADLINE]
    rows = [
        [evaluation.listed_name(result), *(score_text(result.score(key)) for key in keys)]
        for result in evaluation.ranked
    ]
    return Table(("Run", *(SCORE_NAMES[key] for key in keys)), rows)


def points_table(evaluation: EdgeEvaluation) -> Table:
    rows = []
    for result in (result for result in evaluation.ranked if not result.is_out_of_contest):
        setting = f"its own threshold {result.taught_threshold}" if result.taught_threshold else "its own low and high"
        points = [(f"threshold {evaluation.at}", result.at), (setting, result.setting)]
        if result.run.binary and result.totals is not None and not result.is_mean:
            counts = result.totals[result.best_index]
            points.append(("binary: one point, not a curve", point_of(counts, result.protocol.beta)))
        rows += [
            [evaluation.listed_name(result), where, *map(score_text, (p.precision, p.recall, p.f))]
            for where, p in points
            if p
        ]
    return Table(("Run", "Operating point", "P", "R", "F"), rows, (0, 1))


def kinds_table(costs: dict[str, KindCost], advice: dict[str, str]) -> Table:
    ranked = sorted(costs.items(), key=lambda item: -item[1].gain)
    rows = [[kind, f"{cost.false:,}", f"{cost.missed:,}", f"{cost.gain:+.3f}", advice[kind]] for kind, cost in ranked]
    return Table(("Kind", "FP", "FN", "Gain", "What to try"), rows, (0, 4))


def sensitivity_table(variations: Iterable[Variation]) -> Table:
    rows, base = [], None
    for varied in variations:
        change = "" if base is None else f"{varied.scores.ods - base:+.3f}"
        base = varied.scores.ods if base is None else base
        rows.append([varied.label, change, *(score_text(getattr(varied.scores, key)) for key in sensitivity.COLUMNS)])
    return Table(("Setting", "ΔODS", *(SCORE_NAMES[key] for key in sensitivity.COLUMNS)), rows)


def agreement_table(evaluation: EdgeEvaluation, agreement: Agreement) -> Table:
    return _f_table("Against the others", [("All", agreement.overall), *_named(evaluation, agreement.annotators)])


def against_each_table(evaluation: EdgeEvaluation, result: RunResult) -> Table:
    return _f_table(f"{evaluation.listed_name(result)} against", _named(evaluation, result.against or {}))


def images_table(evaluation: EdgeEvaluation, results: Sequence[RunResult]) -> Table:
    """Each image's F at each run's ODS threshold."""
    rows = []
    for image in dict.fromkeys(image for result in results for image in result.images):
        scores = [evaluation.image_f(result, image) for result in results]
        whole = [given for given in evaluation.work.on(image).verdicts if given.verdict and given.region is None]
        verdicts = [verdict_text(evaluation, replace(given, comment="")) for given in whole]
        rows.append([image, *map(score_text, scores), "; ".join(verdicts)])
    header = "Image", *(f"F, {evaluation.listed_name(result)}" for result in results)
    if any(row[-1] for row in rows):
        return Table((*header, "Verdict"), rows, (0, len(header)))
    return Table(header, [row[:-1] for row in rows])


def _f_table(title: str, points: list[tuple[str, Point]]) -> Table:
    rows = [[name, *map(score_text, (point.f, point.precision, point.recall))] for name, point in points]
    return Table((title, "F", "P", "R"), rows)


def verdict_text(evaluation: Evaluation, verdict: Verdict) -> str:
    """Words a verdict with its comment, the run that it is about and who gave it."""
    text = ": ".join(filter(None, (verdict_title(verdict.verdict), verdict.comment)))
    text += f" ({verdict.reviewer})" if verdict.reviewer else ""
    return f"{evaluation.run_name(verdict.about)}, {text}" if verdict.about else text


def _named(evaluation: EdgeEvaluation, by_annotator: dict[str, Point]) -> list[tuple[str, Point]]:
    names = evaluation.project.annotator_names(by_annotator)
    return [(names[annotator], point) for annotator, point in by_annotator.items()]


def trials_table(pipeline: Pipeline, axes: list[Axis], trials: dict[Cell, Trial]) -> Table:
    """Lists the trials of a parameter search, with the best F first."""
    keys = [axis.key for axis in axes]
    header = [
        f"{pipeline.steps[axis.place].keyword} {axis.key}" if keys.count(axis.key) > 1 else axis.key for axis in axes
    ]
    rows = [
        [*(f"{axis.values[index]:g}" for axis, index in zip(axes, cell, strict=True)), score_text(trial.f)]
        for cell, trial in sorted(trials.items(), key=lambda item: -item[1].f)
    ]
    return Table((*header, "F"), rows, ())


def classes_table(evaluation: EdgeEvaluation) -> Table:
    """Lists each class with every run's ODS, or with ODS, OIS and AP where there is only one run."""
    results = evaluation.detailed if evaluation.classes else []
    measures = HEADLINE if len(results) == 1 else ("ods",)
    columns = [(result.name, measure) for result in results for measure in measures]
    rows = [
        [part.class_name or "Mean", *(score_text(_class_score(part.named(name), key)) for name, key in columns)]
        for part in (*evaluation.classes.values(), evaluation)
    ]
    titles = [f"ODS, {evaluation.listed_name(result)}" for result in results]
    header = [measure.upper() for measure in measures] if len(results) == 1 else titles
    return Table(("Class", *header), rows if results else [])


def _class_score(result: RunResult, measure: str) -> float | None:
    return result.score(measure) if result.has_truth else None


def overlap_table(evaluation: EdgeEvaluation) -> Table:
    """Lists each run's overlap scores. Where there is only one run, each class has a row too."""
    named = [(evaluation.listed_name(result), result) for result in evaluation.ranked]
    if len(named) == 1:
        named += [(f"  {part.class_name}", part.named(named[0][1].name)) for part in evaluation.classes.values()]
    overlaps = [(name, result.overlap.means) for name, result in named if result.overlap]
    rows = [[name, *(score_text(means[key]) for key in OVERLAP_NAMES)] for name, means in overlaps]
    return Table(("Overlap", *OVERLAP_NAMES.values()), rows)


def class_kinds_table(evaluation: EdgeEvaluation, result: RunResult) -> Table:
    rows = [
        [part.class_name, *(f"{of_class.diagnosis.costs[kind].gain:+.3f}" for kind in KINDS)]
        for part in evaluation.classes.values()
        if (of_class := part.named(result.name)).diagnosis and of_class.has_truth
    ]
    return Table(("Class", *KINDS), rows)
