"""What `edgestudio evaluate` prints."""

from collections.abc import Collection

from edgestudio.core.metrics.difference import difference_sentence
from edgestudio.evaluation.edges.comparison import parts_between
from edgestudio.evaluation.edges.results import EdgeEvaluation
from edgestudio.report.tables import experiments, scores


def evaluation_text(evaluation: EdgeEvaluation, wanted: Collection[str]) -> str:
    if not evaluation.ranked:
        return str(scores.summary_table(evaluation))
    parts: list[object] = [scores.summary_table(evaluation), scores.other_scores_table(evaluation)]
    further = [scores.points_table(evaluation), scores.classes_table(evaluation), scores.overlap_table(evaluation)]
    further += [experiments.groups_table(evaluation), experiments.series_table(evaluation)]
    parts += [table for table in further if table.rows]
    if (differences := experiments.differences_table(evaluation)).rows:
        parts.append(f"{differences}\n{experiments.differences_legend(evaluation)}")
    for result, baseline in evaluation.main_pairs:
        if split := parts_between(result, baseline):
            parts.append(f"{difference_sentence(result.name, baseline.name, split)}\n{experiments.parts_table(split)}")
            parts.append(experiments.changes_table(evaluation.changes[result.name, baseline.name]))
    if evaluation.slices:
        parts.append(experiments.slices_table(evaluation.slices))
    for result in evaluation.ranked:
        if (kinds := scores.class_kinds_table(evaluation, result)).rows:
            parts.append(f"Errors of {result.name}: the gain in F if a kind were mended\n{kinds}")
        if result.diagnosis and "diagnosis" in wanted:
            title = f"Errors of {result.name}, at threshold {result.protocol.grid[result.diagnosis.index]:.3g}"
            parts.append(f"{title}\n{scores.kinds_table(result.diagnosis.costs)}")
        if result.variations:
            title = f"{result.name}, with one setting changed at a time"
            parts.append(f"{title}\n{scores.sensitivity_table(result.variations)}")
    footer = [f"Data: {evaluation.data_text}", f"Protocol {evaluation.protocol_text}"]
    for result in evaluation.ranked:
        if result.notes:
            footer.append(f"Notes on {result.name}: {', '.join(note.code for note in result.notes)}")
    return "\n\n".join(map(str, [*parts, "\n".join(footer)]))
