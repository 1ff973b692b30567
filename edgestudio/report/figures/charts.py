"""What the plots for the paper show: PR curves, series and slices, before the user's set-up is applied."""

from collections.abc import Callable, Sequence
from dataclasses import astuple, dataclass, replace
from typing import cast

import numpy as np

from edgestudio.core.messages import InputError, Remedy
from edgestudio.core.metrics.scores import Point
from edgestudio.evaluation.boxes.results import BoxEvaluation
from edgestudio.evaluation.edges.evaluation import FEW_RUNS, EdgeEvaluation
from edgestudio.evaluation.edges.methods import Method
from edgestudio.evaluation.edges.results import RunResult, Slice, SliceScore
from edgestudio.project.ids import unused_name
from edgestudio.project.methods import MethodSpec
from edgestudio.project.setups import LineStyle, Look, PlotSetup, curve_key, in_order, run_key
from edgestudio.render.colours import class_colour, imported_colour, method_colour, run_colour
from edgestudio.report.boxes.tables import class_ap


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
    is_ours: bool = False
    suffix: str = ""  # the end of `name`, where that is a mark which the user cannot rename away

    @property
    def is_of_class(self) -> bool:
        return self.key.startswith("class:")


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
        return any(curve.is_of_class for curve in self.curves)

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
    for method, is_shown in _offered(evaluation):
        curve = _of_method(method, *method.curve(), method.score("ods") or 0, is_shown)
        curve = _marked(curve, " *" * any(result.notes for result in method.chosen))
        curves.append(replace(curve, has_markers=method.representative.run.binary))
    for imported in evaluation.project.shown_curves:
        name, style = (f"{imported.name} (imported)", "dashed") if evaluation.ranked else (imported.name, "solid")
        key, colour = curve_key(imported.name), imported_colour(evaluation, imported.name)
        curve = Curve(key, name, colour, *imported.points(), imported.ods, cast(LineStyle, style))
        curves.append(_with_spec(curve, evaluation.project.method(key)))
    human = None
    if agreement := evaluation.agreement:
        human = "Simulated annotators" if agreement.is_simulated else "Human", agreement.overall
    beta = evaluation.protocol.beta
    return Chart(_best_first(curves), "Recall", "Precision", _footer(evaluation), "F", beta, human)


def _classes_chart(evaluation: EdgeEvaluation) -> Chart:
    best, curves = evaluation.ranked_methods[0], []
    for number, part in evaluation.classes.items():
        of_class = part.same_method(best)
        if (ods := of_class.score("ods")) is not None and of_class.representative.has_truth:
            curve = Curve(f"class:{number}", part.class_name, class_colour(number), *of_class.curve(), ods)
            curves.append(replace(curve, has_markers=best.representative.run.binary))
    footer = f"{best.title}. {_footer(evaluation)}"
    return Chart(_best_first(curves), "Recall", "Precision", footer, "F", evaluation.protocol.beta)


def series_chart(evaluation: EdgeEvaluation, measure: str) -> Chart:
    """Each method is one curve, with a band of one standard deviation over its seeds. The baseline is a level line."""
    curves = [curve for method in evaluation.methods if (curve := _series_curve(evaluation, method, measure))]
    if not curves and any(result.run.spec.training_step is not None for result in evaluation.ranked):
        raise InputError(_why_no_score(evaluation))
    if not curves:
        raise InputError(
            "No run has a step, so there is no series. Its pattern needs one, as in 'epoch_{step}'.",
            Remedy("Add checkpoints", "runs"),
        )
    baseline, keys = evaluation.baseline_method, {curve.key for curve in curves}
    if baseline and baseline.key not in keys and (level := baseline.score(measure)) is not None:
        steps = np.concatenate([curve.x for curve in curves])
        line = _of_method(baseline, np.array([steps.min(), steps.max()]), np.full(2, level), level, True)
        curves.append(replace(line, style="dashed"))
    footer = f"{_footer(evaluation)} A star marks the step that is best on these same images."
    return Chart(_best_first(curves), "Step", measure.upper(), footer, measure.upper())


def _series_curve(evaluation: EdgeEvaluation, method: Method, measure: str) -> Curve | None:
    checkpoints = [checkpoint for checkpoint in method.series if checkpoint.score(measure) is not None]
    if not checkpoints:
        return None
    steps = [checkpoint.training_step for checkpoint in checkpoints]
    mean = np.array([checkpoint.score(measure) for checkpoint in checkpoints])
    std = np.array([checkpoint.std(measure) or 0 for checkpoint in checkpoints])
    best = method.best(measure)
    curve = _of_method(method, np.array(steps), mean, best.score(measure) or 0, not evaluation.is_hidden(method))
    return replace(
        curve,
        has_markers=len(steps) < 30,
        spread=np.array([mean - std, mean + std]) if std.any() else None,
        best=steps.index(best.training_step) if best.training_step in steps else None,
    )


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
        raise InputError(_why_no_score(evaluation))
    curves, indices, best = [], np.arange(len(slices)), evaluation.ranked_methods[:FEW_RUNS]
    for method, is_shown in _offered(evaluation):
        result = method.representative
        if (whole := result.score(setup.measure)) is not None and result.images == evaluation.leading_run.images:
            curve = _of_method(method, indices * np.nan, indices, whole, is_shown and method in best)
            if len(method.chosen) > 1:
                place = ", ".join(filter(None, result.run.spec.place[1:]))
                curve = _marked(replace(curve, name=method.name, suffix=""), f" ({place})")
            if _with_look(curve, setup.looks.get(curve.key, Look())).shown:
                spans = np.array([astuple(score.intervals[setup.measure]) for score in scored(result)]).T
                curve = replace(curve, x=spans[0], spread=spans[1:])
            curves.append(curve)
    names = tuple(f"{subset.value if setup.attribute else subset.title} ({len(subset.images):,})" for subset in slices)
    title = setup.measure.upper()
    footer = f"{_footer(evaluation)} Bars are 95% intervals. {evaluation.split_remark(evaluation.leading_run)}".strip()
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
    curves = [_with_spec(curve, evaluation.project.method(curve.key)) for curve in curves]
    return Chart(_best_first(curves), "Recall", "Precision", footer, "AP", 1)


def _why_no_score(evaluation: EdgeEvaluation) -> str:
    if all(result.is_out_of_contest for result in evaluation.ranked):
        return "The edge maps are already thinned, so they have no score under this protocol."
    return "Binary runs have no AP. Choose ODS or OIS."


def _offered(evaluation: EdgeEvaluation) -> list[tuple[Method, bool]]:
    """Each method and the baseline, and then the single runs of methods. With each, whether it is shown unasked."""
    methods = {method.key: (method, not evaluation.is_hidden(method)) for method in evaluation.ranked_methods}
    runs = (evaluation.as_method(result) for result in evaluation.ranked)
    offered = [*methods.values(), *((run, False) for run in runs if run.key not in methods)]
    return [(method, is_shown) for method, is_shown in offered if not method.representative.is_out_of_contest]


def _of_method(method: Method, x: np.ndarray, y: np.ndarray, score: float, is_shown: bool) -> Curve:
    curve = Curve(method.key, method.name, method_colour(method), x, y, score, shown=is_shown, is_ours=method.spec.ours)
    return _marked(curve, method.title.removeprefix(method.name))


def _marked(curve: Curve, mark: str) -> Curve:
    return replace(curve, name=curve.name + mark, suffix=curve.suffix + mark)


def _with_spec(curve: Curve, spec: MethodSpec) -> Curve:
    return replace(curve, name=spec.name or curve.name, colour=spec.colour or curve.colour, is_ours=spec.ours)


def _with_look(curve: Curve, look: Look) -> Curve:
    changes = {key: value for key in ("name", "shown", "colour", "style") if (value := getattr(look, key)) is not None}
    return replace(curve, **changes, is_ours=curve.is_ours or look.bold)


def _best_first(curves: list[Curve]) -> list[Curve]:
    """Sorts curves by score, the hidden ones last, and makes their keys unique: two imported may share a name."""
    keyed: dict[str, Curve] = {}
    for curve in curves:
        key = unused_name(curve.key, keyed)
        keyed[key] = replace(curve, key=key)
    return sorted(keyed.values(), key=lambda curve: (not curve.shown, -curve.score))


def _footer(evaluation: EdgeEvaluation) -> str:
    if not evaluation.ranked:
        return "Imported curves, as published."
    codes = dict.fromkeys(note.code for result in evaluation.ranked for note in result.notes)
    return f"{evaluation.data_text}. {evaluation.protocol_text}." + (f" * Notes: {', '.join(codes)}." if codes else "")
