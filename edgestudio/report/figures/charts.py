"""What the plots for the paper show: PR curves, series and slices, before the user's set-up is applied."""

import statistics
from collections.abc import Callable, Sequence
from dataclasses import astuple, dataclass, replace
from typing import cast

import numpy as np

from edgestudio.core.messages import InputError, Remedy
from edgestudio.core.metrics.scores import Point
from edgestudio.evaluation.boxes.results import BoxEvaluation
from edgestudio.evaluation.edges.results import FEW_RUNS, EdgeEvaluation, RunResult, Slice, SliceScore
from edgestudio.project.ids import unused_name
from edgestudio.project.setups import LineStyle, Look, PlotSetup, curve_key, in_order, run_key
from edgestudio.render.colours import class_colour, run_colour
from edgestudio.report.boxes.tables import class_ap

_NO_AP = "Binary runs have no AP. Choose ODS or OIS."


@dataclass(frozen=True, eq=False)
class Curve:
    key: str
    name: str
    colour: str
    x: np.ndarray
    y: np.ndarray
    score: float
    style: LineStyle = "solid"
    shown: bool = True
    has_markers: bool = False
    spread: np.ndarray | None = None  # the lower and the upper end at each point
    best: int | None = None  # the point that is marked


@dataclass(frozen=True)
class Chart:
    curves: list[Curve]  # the best first
    x_title: str
    y_title: str
    footer: str
    score_name: str = "F"
    beta: float | None = None  # of a PR plot
    human: tuple[str, Point] | None = None
    categories: tuple[str, ...] = ()  # what the whole numbers of y stand for

    @property
    def of_classes(self) -> bool:
        return any(curve.key.startswith("class:") for curve in self.curves)

    def arranged(self, setup: PlotSetup) -> list[Curve]:
        """All curves, hidden ones too, in the order and with the looks that the set-up gives them."""
        curves = {curve.key: curve for curve in self.curves}
        return [_with_look(curves[key], setup.looks.get(key, Look())) for key in in_order(list(curves), setup.order)]


def pr_chart(evaluation: EdgeEvaluation, edge_class: int | None = None) -> Chart:
    if edge_class in evaluation.classes:
        part = evaluation.classes[edge_class or 0]
        chart = pr_chart(part)
        return replace(chart, footer=f"Class {part.class_name}. {chart.footer}")
    if evaluation.classes and evaluation.ranked:
        return _classes_chart(evaluation)
    curves = []
    for position, result in enumerate(evaluation.results):
        if result.scores:
            curve = _of_run(evaluation, position, *result.curve(), result.scores.ods)
            curves.append(replace(curve, name=curve.name + " *" * bool(result.notes), has_markers=result.run.binary))
    for position, imported in enumerate(evaluation.project.curves, len(evaluation.results)):
        name, style = (f"{imported.name} (imported)", "dashed") if evaluation.ranked else (imported.name, "solid")
        curve = Curve(curve_key(imported.name), name, run_colour(position), *imported.points(), imported.ods)
        curves.append(replace(curve, style=cast(LineStyle, style)))
    human = None
    if agreement := evaluation.agreement:
        human = "Simulated annotators" if agreement.is_simulated else "Human", agreement.overall
    beta = evaluation.protocol.beta
    return Chart(_best_first(curves), "Recall", "Precision", _footer(evaluation), "F", beta, human)


def _classes_chart(evaluation: EdgeEvaluation) -> Chart:
    best, curves = evaluation.ranked[0], []
    for number, part in evaluation.classes.items():
        if (result := part.named(best.name)).scores and result.has_truth:
            curve = Curve(f"class:{number}", part.class_name, class_colour(number), *result.curve(), result.scores.ods)
            curves.append(replace(curve, has_markers=result.run.binary))
    footer = f"{best.name}. {_footer(evaluation)}"
    return Chart(_best_first(curves), "Recall", "Precision", footer, "F", evaluation.protocol.beta)


def series_chart(evaluation: EdgeEvaluation, measure: str) -> Chart:
    """The seeds of a series are one curve, with a band of one standard deviation."""
    values: dict[str, dict[float, list[float]]] = {}
    for result in evaluation.results:
        spec, run = result.run.spec, result.run
        if spec.training_step is not None and (value := result.score(measure)) is not None:
            name = " ".join(filter(None, (spec.family, run.variant if run.has_siblings else "")))
            values.setdefault(name, {}).setdefault(spec.training_step, []).append(value)
    if not values and any(result.run.spec.training_step is not None for result in evaluation.ranked):
        raise InputError(_NO_AP)
    if not values:
        raise InputError(
            "No run has a step, so there is no series. Its pattern needs one, as in 'epoch_{step}'.",
            Remedy("Add checkpoints", "runs"),
        )
    curves = []
    for position, (name, by_step) in enumerate(values.items()):
        steps = sorted(by_step)
        samples = [by_step[training_step] for training_step in steps]
        mean = np.array([statistics.fmean(scores) for scores in samples])
        std = np.array([statistics.stdev(scores) if len(scores) > 1 else 0 for scores in samples])
        curve = Curve(f"series:{name}", name, run_colour(position), np.array(steps), mean, float(mean.max()))
        spread = np.array([mean - std, mean + std]) if std.any() else None
        curves.append(replace(curve, has_markers=len(steps) < 30, spread=spread, best=int(mean.argmax())))
    return Chart(_best_first(curves), "Step", measure.upper(), _footer(evaluation), measure.upper())


def slices_chart(
    evaluation: EdgeEvaluation,
    setup: PlotSetup,
    slices: Sequence[Slice],
    scored: Callable[[RunResult], list[SliceScore]],
) -> Chart:
    """Only the runs that are shown are `scored`, since each slice takes a bootstrap."""
    if not slices:
        raise InputError("These images make no slices. Tag them, or import tags from a CSV.")
    if all(result.score(setup.measure) is None for result in evaluation.ranked):
        raise InputError(_NO_AP)
    curves, indices, best = [], np.arange(len(slices)), evaluation.ranked[:FEW_RUNS]
    for position, result in enumerate(evaluation.results):
        if (whole := result.score(setup.measure)) is not None:
            curve = _of_run(evaluation, position, indices * np.nan, indices, whole)
            curve = replace(curve, shown=curve.shown and result in best)
            if _with_look(curve, setup.looks.get(curve.key, Look())).shown:
                spans = np.array([astuple(score.intervals[setup.measure]) for score in scored(result)]).T
                curve = replace(curve, x=spans[0], spread=spans[1:])
            curves.append(curve)
    names = tuple(f"{subset.value if setup.attribute else subset.title} ({len(subset.images):,})" for subset in slices)
    title, footer = setup.measure.upper(), f"{_footer(evaluation)} Bars are 95% intervals."
    return Chart(_best_first(curves), title, setup.attribute or "", footer, title, categories=names)


def box_chart(evaluation: BoxEvaluation, number: int | None) -> Chart:
    """Charts every run on the class `number`, or, with no such class, every class of the best run."""
    names, ranked = evaluation.paired.class_names, evaluation.ranked
    if number is not None and number < len(names):
        runs = enumerate(evaluation.results)
        shown = [(run_key(result.run.spec.id), result.name, index, result, number) for index, result in runs]
        footer = f"VOC AP of {names[number]} at IoU {evaluation.iou:g}."
    else:
        shown = [(f"class:{name}", name, index, ranked[0], index) for index, name in enumerate(names)]
        footer = f"{ranked[0].name}: VOC mAP {ranked[0].scores.map_area:.3f} at IoU {evaluation.iou:g}."
    curves = [
        Curve(key, name, run_colour(index), *result.curve(class_number).outline(), ap)
        for key, name, index, result, class_number in shown
        if (ap := class_ap(result, class_number)) is not None
    ]
    return Chart(_best_first(curves), "Recall", "Precision", footer, "AP", 1)


def _of_run(evaluation: EdgeEvaluation, position: int, x: np.ndarray, y: np.ndarray, score: float) -> Curve:
    run = evaluation.results[position].run
    is_shown = run.variant_id not in evaluation.project.hidden_runs
    return Curve(run_key(run.variant_id), run.name, run_colour(position), x, y, score, shown=is_shown)


def _with_look(curve: Curve, look: Look) -> Curve:
    changes = {key: value for key in ("name", "shown", "colour", "style") if (value := getattr(look, key)) is not None}
    return replace(curve, **changes)


def _best_first(curves: list[Curve]) -> list[Curve]:
    """Sorts curves by score and makes their keys unique, since two imported curves may have one name."""
    keyed: dict[str, Curve] = {}
    for curve in curves:
        key = unused_name(curve.key, keyed)
        keyed[key] = replace(curve, key=key)
    return sorted(keyed.values(), key=lambda curve: -curve.score)


def _footer(evaluation: EdgeEvaluation) -> str:
    if not evaluation.ranked:
        return "Imported curves, as published."
    codes = dict.fromkeys(note.code for result in evaluation.ranked for note in result.notes)
    return f"{evaluation.data_text}. {evaluation.protocol_text}." + (f" * Notes: {', '.join(codes)}." if codes else "")
