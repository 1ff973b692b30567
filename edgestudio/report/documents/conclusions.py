"""What an evaluation found, in a few plain sentences."""

from collections import Counter

from edgestudio.core.messages import count_text
from edgestudio.core.metrics.bootstrap import LEAST_IMAGES
from edgestudio.core.metrics.difference import largest_part_sentence
from edgestudio.evaluation.edges.comparison import parts_between
from edgestudio.evaluation.edges.results import EdgeEvaluation
from edgestudio.project.model import Project
from edgestudio.report.tables.experiments import weakest_sentence


def conclusions(evaluation: EdgeEvaluation) -> list[str]:
    best = evaluation.ranked[0]
    assert best.scores is not None
    span = best.intervals["ods"] if best.intervals else None
    verb = "scores best, with" if len(evaluation.ranked) > 1 else "scores"
    interval = f" (95% interval {span.low:.3f} to {span.high:.3f})" if span else ""
    sentences = [f"{best.name} {verb} ODS {best.scores.ods:.3f}{interval}.", *_against_the_next(evaluation)]
    classes = {
        part.class_name: result.scores.ods
        for part in evaluation.classes.values()
        if (result := part.named(best.name)).scores and result.has_truth
    }
    if len(classes) > 1:
        low, high = min(classes, key=classes.__getitem__), max(classes, key=classes.__getitem__)
        extremes = f"from {low} ({classes[low]:.3f}) to {high} ({classes[high]:.3f})"
        sentences.append(f"That is the mean of {len(classes)} classes, {extremes}.")
    if curve := max(evaluation.project.curves, key=lambda imported: imported.ods, default=None):
        sentences.append(
            f"The best imported curve, {curve.name}, has {curve.ods:.3f}, under a protocol that is not known."
        )
    if agreement := evaluation.agreement:
        who = "simulated annotators" if agreement.is_simulated else "annotators"
        sentences.append(f"The {who} reach F {agreement.overall.f:.3f} against each other.")
    if best.diagnosis:
        kind, cost = max(best.diagnosis.costs.items(), key=lambda item: item[1].gain)
        if cost.gain >= 0.0005:
            sentences.append(f"{best.name} loses most to {kind} pixels: mending them would add {cost.gain:.3f} to F.")
    if slices := evaluation.slices.get(best.name):
        sentences.append(weakest_sentence(best.name, slices, best.scores.ods))
    sentences += review_conclusions(evaluation.project)
    if notes := evaluation.notes:
        sentences.append(f"Read the {count_text(len(notes), 'note')} under Results before you quote these figures.")
    return sentences


def review_conclusions(project: Project) -> list[str]:
    tally = Counter(given.verdict for work in project.work.values() for given in work.verdicts if given.verdict)
    listed = ", ".join(f"{count} {verdict}" for verdict, count in tally.most_common())
    return [f"The review gave {count_text(tally.total(), 'verdict')}: {listed}."] if tally else []


def _against_the_next(evaluation: EdgeEvaluation) -> list[str]:
    """Compares the best run with the baseline, or with the second best where no other run is the baseline."""
    best, *others = evaluation.ranked
    other = evaluation.baseline if evaluation.baseline in others else next(iter(others), None)
    if other is None or (difference := best.minus(other)) is None:
        return []
    if difference.image_count < LEAST_IMAGES:
        meaning = "on too few images to tell that from chance"
    else:
        meaning = "more than" if difference.is_significant() else "no more than"
        meaning = f"which is {meaning} the choice of images can explain"
    sentences = [f"It leads {other.name} by {difference.ods.value:.3f}, {meaning}."]
    if (parts := parts_between(best, other)) and sum(parts.values()) >= 0.0005:
        sentences.append(largest_part_sentence(parts))
    return sentences
