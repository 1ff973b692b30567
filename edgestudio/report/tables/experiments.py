"""The tables of many runs: groups, series, differences and slices."""

from collections.abc import Mapping, Sequence

from edgestudio.core.metrics.bootstrap import HEADLINE, LEAST_IMAGES
from edgestudio.core.metrics.difference import HITS
from edgestudio.evaluation.edges.evaluation import FEW_RUNS, EdgeEvaluation
from edgestudio.evaluation.edges.results import Changes, SliceScore
from edgestudio.evaluation.edges.slices import weakest_slice
from edgestudio.render.colours import layer_title
from edgestudio.report.tables.table import Table, box_text, score_text

CHANGES_LISTED = 5


def groups_table(evaluation: EdgeEvaluation) -> Table:
    rows = []
    for group in (group for method in evaluation.methods for group in method.groups.values()):
        name = f"{group.name} {group.checkpoint_text}".strip() + group.title.removeprefix(group.name)
        rows.append([name, str(len(group.samples)), *map(group.text, HEADLINE)])
    has_splits = any(result.run.spec.split for result in evaluation.results)
    return Table(("Group", "Splits and seeds" if has_splits else "Seeds", "ODS", "OIS", "AP"), rows)


def methods_table(evaluation: EdgeEvaluation) -> Table:
    """A row for each method. There is none where every method is a single run."""
    baseline, rows = evaluation.baseline_method, []
    for method in evaluation.ranked_methods if len(evaluation.methods) < len(evaluation.results) else ():
        difference = method.minus(baseline) if baseline and method is not baseline else None
        gap = ["baseline" if method is baseline else difference.text("ods") if difference else "–"] if baseline else []
        rows.append([method.title, *map(method.text, HEADLINE), *gap, method.description])
    header = "Method", "ODS", "OIS", "AP", *["ΔODS"] * bool(baseline), "Made of"
    return Table(header, rows, (0, len(header) - 1))


def series_table(evaluation: EdgeEvaluation) -> Table:
    rows = [
        [method.name, str(len(method.series)), best.checkpoint_text.removeprefix("step "), best.text("ods")]
        for method in evaluation.methods
        if method.series and (best := method.best()).scores
    ]
    return Table(("Series", "Steps", "Best step on these images", "ODS"), rows)


def differences_table(evaluation: EdgeEvaluation) -> Table:
    rows = [
        [" − ".join(map(evaluation.listed_name, (result, baseline))), *map(change.text, HEADLINE)]
        for result, baseline in evaluation.main_pairs
        if (change := result.minus(baseline))
    ]
    return Table(("Difference", "ΔODS", "ΔOIS", "ΔAP"), rows, range(4))


def differences_legend(evaluation: EdgeEvaluation) -> str:
    method = "Brackets hold 95% intervals from a paired bootstrap over images"
    if len(evaluation.ranked[0].images) < LEAST_IMAGES:
        return f"{method}. With fewer than {LEAST_IMAGES} images, no difference is called significant."
    return f"{method}; * marks one that excludes 0."


def parts_table(parts: dict[str, float]) -> Table:
    ranked = [*sorted(parts.items(), key=lambda item: -abs(item[1])), ("in all", sum(parts.values()))]
    rows = [["true positives" if name == HITS else name, f"{value:+z.4f}"] for name, value in ranked]
    return Table(("Part", "ΔF"), rows)


def changes_table(changes: Changes) -> Table:
    rows = [
        [change, image, box_text(region.box), f"{layer_title(region.side)}, {region.kind}", f"{region.size:,.0f}"]
        for change, regions in (("worse", changes.worse), ("better", changes.better))
        for image, region in regions[:CHANGES_LISTED]
    ]
    return Table(("Change", "Image", "Where", "Error", "Pixels"), rows, range(4))


def slices_table(by_run: Mapping[str, Sequence[SliceScore]]) -> Table:
    """Lists each slice's ODS and interval, with a column for each run, or a row for each where runs are many."""
    order = dict.fromkeys(score.slice.title for scores in by_run.values() for score in scores)
    are_alike = len({tuple(score.slice for score in scores) for scores in by_run.values()}) == 1
    if len(by_run) > FEW_RUNS or not are_alike:
        rows = [
            [title, name, f"{len(score.slice.images):,}", slice_text(score)]
            for title in order
            for name, scores in by_run.items()
            for score in scores
            if score.slice.title == title
        ]
        return Table(("Slice", "Run", "Images", "ODS"), rows, (0, 1))
    rows = [
        [scored[0].slice.title, f"{len(scored[0].slice.images):,}", *map(slice_text, scored)]
        for scored in zip(*by_run.values(), strict=True)
    ]
    return Table(("Slice", "Images", *(f"ODS, {name}" for name in by_run)), rows)


def slice_text(scored: SliceScore, measure: str = "ods") -> str:
    span = scored.intervals.get(measure)
    return f"{span.value:.3f} [{span.low:.3f}, {span.high:.3f}]" if span else score_text(None)


def weakest_sentence(name: str, scores: Sequence[SliceScore], whole: float, measure: str = "ods") -> str:
    if weakest := weakest_slice(scores, whole, measure):
        figures = f"{measure.upper()} {weakest.intervals[measure].value:.3f}, against {whole:.3f} on all images"
        return f"{name} is weakest on the slice “{weakest.slice.title}” ({figures})."
    if all(len(scored.slice.images) < LEAST_IMAGES for scored in scores):
        return f"Every slice has under {LEAST_IMAGES} images, which is too few to call one weak."
    which = f" of {LEAST_IMAGES} or more images" * any(len(scored.slice.images) < LEAST_IMAGES for scored in scores)
    return f"No slice{which} is clearly harder for {name} than the whole set."
