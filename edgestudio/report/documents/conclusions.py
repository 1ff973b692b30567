"""The three sentences that open the report on edges: who is best, by how much, and what holds it back."""

from collections.abc import Sequence
from dataclasses import replace

from edgestudio.core.metrics.bootstrap import LEAST_IMAGES
from edgestudio.core.metrics.outcome import outcome_text
from edgestudio.evaluation.edges.costs import kind_gains
from edgestudio.evaluation.edges.evaluation import EdgeEvaluation
from edgestudio.evaluation.edges.imported import Imported, imported_of
from edgestudio.evaluation.edges.methods import Method
from edgestudio.evaluation.edges.results import SliceScore
from edgestudio.evaluation.edges.short_curves import shorter_of
from edgestudio.evaluation.edges.slices import weakest_slice
from edgestudio.project.model import Project
from edgestudio.project.setups import curve_key
from edgestudio.report.tables.scores import recall_range

LEAST_GAIN = 0.0005  # less is printed as nothing
_KIND_MEANINGS = {
    "doubled": "surplus pixels along a true edge",
    "displaced": "edges just outside the tolerance",
    "spurious": "edges where the ground truth has none",
    "weak": "true edges that stay under the threshold",
    "crowded": "ground truth that shares one predicted line",
    "absent": "true edges that get no response",
}


def conclusions(evaluation: EdgeEvaluation, compared: Sequence[Method], slices: Sequence[SliceScore]) -> list[str]:
    """`compared` holds the best method and perhaps its rival, and `slices` are those of the best."""
    best, *rivals = compared
    if best.is_out_of_contest:
        return [f"The edge maps of {best.title} are already thinned, so they have no score under this protocol."]
    second = _comparison_sentence(evaluation, best, rivals[0]) if rivals else _alone(evaluation, best)
    return [_score_sentence(evaluation, best, rivals), second, _weakness_sentence(evaluation, best, slices)]


def imported_rows(project: Project) -> list[Imported]:
    """Other people's figures for this data and protocol, under the names that the user gave them, the best first."""
    rows = [replace(row, name=project.method(curve_key(row.name)).name or row.name) for row in imported_of(project)]
    return sorted(rows, key=lambda row: -(row.score("ods") or 0))


def _score_sentence(evaluation: EdgeEvaluation, best: Method, rivals: Sequence[Method]) -> str:
    rivals = [rival for rival in rivals if rival.has_images_of(best)]
    verb = "has the best ODS," if rivals else "scores an ODS of"
    imported = imported_rows(evaluation.project)[:1]
    ahead = [row for row in imported if (row.score("ods") or 0) > (best.score("ods") or 0)]
    if rivals and (top := evaluation.ranked_methods[0]) is not best:
        verb = f"has the best ODS {'without an oracle' if top.is_oracle else 'of the methods shown'},"
    elif rivals and ahead:
        verb = "has the best ODS of the methods scored here,"
    span = best.intervals["ods"] if best.intervals and len(best.representative.images) >= LEAST_IMAGES else None
    details = [f"95% interval {span.low:.3f} to {span.high:.3f}" if span else "", best.description]
    details += [f"mean of {count} classes"] if (count := len(_class_scores(evaluation, best))) > 1 else []
    remark = "; ".join(filter(None, details))
    sentence = f"{best.title} {verb} {best.score('ods'):.3f}" + f" ({remark})" * bool(remark)
    others = (method for method in evaluation.ranked_methods if method is not best and not evaluation.is_hidden(method))
    second = next((method for method in others if not (method.is_oracle or method.is_out_of_contest)), None)
    if second and second not in rivals and (lead := best.minus(second)) and not lead.is_significant():
        sentence += f", with no clear lead over {second.title}"
    return sentence + "".join(f"; the imported {row.name} has {row.score('ods'):.3f}" for row in ahead) + "."


def _comparison_sentence(evaluation: EdgeEvaluation, best: Method, rival: Method) -> str:
    if rival.score("ods") is None:
        return f"The edge maps of {rival.title} are already thinned, so they have no score under this protocol."
    if (difference := best.minus(rival)) is None:
        return f"{rival.title} has {rival.score('ods'):.3f} on other images, so the two cannot be ranked."
    return f"It is {outcome_text(difference, with_gaps=True)}{_cause_of_ap(evaluation, best, rival)}."


def _cause_of_ap(evaluation: EdgeEvaluation, best: Method, rival: Method) -> str:
    if (found := shorter_of(evaluation, best, rival)) is None:
        return ""
    shorter, longer = (best, rival) if found[0] is best else (rival, best)
    whose = "its shorter curve" if shorter is best else f"the shorter curve of {shorter.title}"
    if evaluation.classes:
        return f"; the gap in AP is mostly due to {whose}"
    ranges = " against ".join(recall_range(method.scores) for method in (shorter, longer) if method.scores)
    return f"; the gap in AP is mostly due to {whose} (recall {ranges})"


def _alone(evaluation: EdgeEvaluation, method: Method) -> str:
    """With nothing to compare it with, a method is set against its classes, the annotators or its own threshold."""
    assert method.scores is not None
    if len(classes := _class_scores(evaluation, method)) > 1:
        low, high = min(classes, key=classes.__getitem__), max(classes, key=classes.__getitem__)
        return f"Its classes range from {low} ({classes[low]:.3f}) to {high} ({classes[high]:.3f})."
    scores = method.scores
    sentence = f"At its best threshold, precision is {scores.ods_precision:.3f} and recall {scores.ods_recall:.3f}"
    if (agreement := evaluation.agreement) and not agreement.is_provisional:
        who = "simulated annotators" if agreement.is_simulated else "annotators"
        return f"{sentence}; the {who} reach an F of {agreement.overall.f:.3f} against each other."
    return f"{sentence}."


def _weakness_sentence(evaluation: EdgeEvaluation, best: Method, slices: Sequence[SliceScore]) -> str:
    if not best.score("ods"):
        return "It matches no edge of the ground truth, at any threshold."
    gains = kind_gains(evaluation, best.representative)
    kind = max(gains, key=gains.__getitem__, default=None)
    if kind is None or gains[kind] < LEAST_GAIN:
        return "No kind of error costs it as much as 0.001 in F."
    subject = f"Its run “{evaluation.run_title(best.representative)}”" if len(best.chosen) > 1 else "It"
    sentence = f"{subject} loses most to {kind} pixels ({_KIND_MEANINGS[kind]}), which cost {gains[kind]:.3f} in F"
    if weakest := weakest_slice(slices, best.representative.score("ods") or 0):
        return f"{sentence}, and it is weakest on the slice “{weakest.slice.title}” (ODS {weakest.scores.ods:.3f})."
    return f"{sentence}."


def _class_scores(evaluation: EdgeEvaluation, method: Method) -> dict[str, float]:
    found = ((part, part.named(method.representative.name)) for part in evaluation.classes.values())
    return {
        part.class_name: ods
        for part, result in found
        if result.has_truth and (ods := part.same_method(method).score("ods")) is not None
    }
