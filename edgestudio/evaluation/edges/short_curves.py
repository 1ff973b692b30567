"""The methods that lose in AP mostly because their curves reach less recall than another's."""

from collections.abc import Iterable
from dataclasses import dataclass

from edgestudio.core.metrics.outcome import shorter_curve
from edgestudio.evaluation.edges.evaluation import EdgeEvaluation
from edgestudio.evaluation.edges.methods import Method


@dataclass(frozen=True)
class ShortCurve:
    recall_min: float
    recall_max: float
    rival: str
    areas: tuple[float, float] | None  # its AP by area and the rival's; None where the protocol's AP is that already

    def __str__(self) -> str:
        reach = f"recall {self.recall_min:.2f}–{self.recall_max:.2f}"
        if self.areas is None:
            return reach
        return f"{reach}; by area from recall 0 it has {self.areas[0]:.3f}, and {self.rival} {self.areas[1]:.3f}"


def shorter_of(evaluation: EdgeEvaluation, method: Method, other: Method) -> tuple[Method, ShortCurve] | None:
    """Which of the two loses in AP mostly by the length of its curve, if either does."""
    if (difference := method.minus(other)) is None:
        return None
    curves = [(method.curve(), other.curve())]
    if evaluation.classes:
        by_class = (evaluation.class_results(side.representative.name) for side in (method, other))
        curves = [(first.curve(), second.curve()) for first, second in zip(*by_class, strict=False)]
    if shorter_curve(difference, curves, evaluation.protocol.ap_form) is None:
        return None
    loser, winner = (method, other) if difference.intervals["ap"].value < 0 else (other, method)
    scores, area, rival_area = loser.scores, loser.score("ap_area"), winner.score("ap_area")
    if scores is None or scores.recall_min is None or scores.recall_max is None or area is None or rival_area is None:
        return None
    areas = None if evaluation.protocol.ap_form == "area" else (area, rival_area)
    return loser, ShortCurve(scores.recall_min, scores.recall_max, winner.title, areas)


def short_curves(evaluation: EdgeEvaluation, reference: Method | None = None) -> dict[Method, ShortCurve]:
    """Sets each method against the reference, which is otherwise the baseline or else the best."""
    methods, found = evaluation.ranked_methods, dict[Method, ShortCurve]()
    for method in methods:
        other = reference or evaluation.baseline_method or methods[0]
        if method is not other and (shorter := shorter_of(evaluation, method, other)):
            found.setdefault(*shorter)
    return found


def short_curves_sentence(named: Iterable[tuple[str, ShortCurve]]) -> str:
    """Says whose AP a short curve lowers. It is empty where there is no such curve."""
    listed = " and of ".join(f"{name} ({curve})" for name, curve in named)
    return f"A short curve lowers the AP of {listed}." if listed else ""
