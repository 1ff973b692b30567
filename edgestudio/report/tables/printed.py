"""What `edgestudio evaluate` prints."""

from collections.abc import Collection

from edgestudio.core.metrics.difference import difference_sentence
from edgestudio.evaluation.edges.comparison import parts_between
from edgestudio.evaluation.edges.evaluation import EdgeEvaluation
from edgestudio.evaluation.edges.results import SliceScore
from edgestudio.evaluation.edges.short_curves import short_curves, short_curves_sentence
from edgestudio.project.ids import unused_name
from edgestudio.report.tables import experiments, scores
from edgestudio.report.tables.protocols import protocol_lines, protocols_table


def evaluation_text(evaluation: EdgeEvaluation, wanted: Collection[str]) -> str:
    if not evaluation.ranked:
        return str(scores.summary_table(evaluation))
    name_of = evaluation.listed_name
    parts: list[object] = [scores.summary_table(evaluation)]
    parts += [scores.other_scores_table(evaluation)] if "all scores" in wanted else []
    further = [protocols_table(evaluation)]
    further += [scores.points_table(evaluation), scores.classes_table(evaluation), scores.overlap_table(evaluation)]
    further += [experiments.groups_table(evaluation), experiments.methods_table(evaluation)]
    parts += [table for table in further if table.rows]
    if (differences := experiments.differences_table(evaluation)).rows:
        parts.append(f"{differences}\n{experiments.differences_legend(evaluation)}")
    if on_ap := short_curves_sentence((method.title, curve) for method, curve in short_curves(evaluation).items()):
        parts.append(on_ap)
    for result, baseline in evaluation.main_pairs:
        if split := parts_between(result, baseline):
            parts.append(
                f"{difference_sentence(name_of(result), name_of(baseline), split)}\n{experiments.parts_table(split)}"
            )
            parts.append(experiments.changes_table(evaluation.changes[result.name, baseline.name]))
    competing = [result for result in evaluation.ranked if not result.is_out_of_contest]
    if evaluation.slices and competing:
        by_run: dict[str, list[SliceScore]] = {}
        for result in competing:
            by_run[unused_name(name_of(result), by_run)] = evaluation.slices[result.name]
        parts.append(experiments.slices_table(by_run))
    for result in competing:
        if (kinds := scores.class_kinds_table(evaluation, result)).rows:
            parts.append(f"Errors of {name_of(result)}: the gain in F if a kind were fixed\n{kinds}")
        if result.diagnosis and "diagnosis" in wanted:
            title = f"Errors of {name_of(result)}, at threshold {result.protocol.grid[result.diagnosis.index]:.3g}"
            parts.append(f"{title}\n{scores.kinds_table(result.diagnosis.costs, evaluation.advice)}")
        if result.variations:
            title = f"{name_of(result)}, with one setting changed at a time"
            parts.append(f"{title}\n{scores.sensitivity_table(result.variations)}")
    footer = [f"Data: {evaluation.data_text}", *protocol_lines(evaluation)]
    for result in evaluation.ranked:
        if result.notes:
            footer.append(f"Notes on {name_of(result)}: {', '.join(note.code for note in result.notes)}")
    return "\n\n".join(map(str, [*parts, "\n".join(footer)]))
