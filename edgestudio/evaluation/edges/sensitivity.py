"""Why does my number differ? One run, scored with one setting changed at a time."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from edgestudio.core.metrics.scores import mean_scores
from edgestudio.core.options import options_of
from edgestudio.core.protocol import NMS_CHOICES, PRESETS, Protocol
from edgestudio.evaluation.edges.aggregation import aggregate
from edgestudio.evaluation.edges.evaluation import EdgeEvaluation
from edgestudio.evaluation.edges.results import RunResult, Variation, radius_range
from edgestudio.evaluation.engine.batch import Batch
from edgestudio.evaluation.engine.tasks import ScoreTask
from edgestudio.project.data.dataset import Dataset

COLUMNS = ("ods", "ods_mean", "ois", "ois_mean", "ap", "ap_voc11", "ap_area", "ap_steps")


def changes(result: RunResult) -> list[tuple[str, Protocol]]:
    """The protocols to try, quickest first: thinning a thick map that had no NMS takes longest."""
    base, declared = result.protocol, options_of(Protocol)
    recipes = [] if result.run.spec.source.is_thin else [nms for nms in reversed(NMS_CHOICES) if nms != "auto"]
    options: list[tuple[str, dict[str, Any]]] = [
        *((f"matcher {matcher}", {"matcher": matcher}) for matcher in declared["matcher"].choices),
        *((f"annotators {rule}", {"annotators": rule}) for rule in declared["annotators"].choices),
        ("tolerance 0.0075", {"tolerance": 0.0075, "tolerance_base": "diagonal"}),
        ("tolerance 0.011", {"tolerance": 0.011, "tolerance_base": "diagonal"}),
        ("tolerance 0.0075 of the longer side", {"tolerance": 0.0075, "tolerance_base": "longer-side"}),
        ("tolerance 2px", {"tolerance": "2px"}),
        ("no thinning" if base.thin else "thinning", {"thin": not base.thin}),
        *((f"NMS {recipe}", {"nms": recipe}) for recipe in recipes),
        *([("AP as in BSDS500", {"ap_form": "bsds"})] if base.ap_form != "bsds" and not result.run.binary else []),
    ]
    changed = [(label, base.with_settings(**settings)) for label, settings in options]
    if (result.has_thick_truth or base.scores_areas) and not base.benchmark:
        changed += [(f"protocol {name}", PRESETS[name]) for name in ("crack", "pixel")]
    return [(label, protocol) for label, protocol in changed if protocol != base]


def variations(dataset: Dataset, result: RunResult, batch: Batch) -> Iterator[Variation]:
    """Yields the run's scores as they were, and then under each changed protocol."""
    assert result.scores is not None
    yield Variation("as scored", result.protocol, result.scores)
    options = changes(result)
    for number, (label, protocol) in enumerate(options, 1):
        tasks = {image: ScoreTask(result.run.maps[image], dataset.truth[image], protocol) for image in result.images}
        by_image = batch.all(f"{number}/{len(options)}: {label}", tasks)
        if label.startswith("tolerance") and protocol.tolerance_base != "pixels":
            label += f" ({protocol.pixels_text(radius_range(list(by_image.values())))})"
        _, scores = aggregate(by_image, result.images, protocol, result.run.binary)
        yield Variation(label, protocol, replace(scores, crispness=result.scores.crispness))


def with_variations(evaluation: EdgeEvaluation, batch: Batch) -> EdgeEvaluation:
    """Adds each run's scores under changed protocols. With classes, each row is the mean over them."""
    for result in evaluation.ranked:
        parts = [(part.dataset, scored) for part in evaluation.parts if (scored := part.named(result.name)).has_truth]
        # A class of thick lines has further rows at the end, which the others lack.
        rows = zip(*(variations(*part, batch) for part in parts or [(evaluation.dataset, result)]), strict=False)
        means = (replace(row[0], scores=mean_scores([variation.scores for variation in row])) for row in rows)
        evaluation = evaluation.with_result(replace(result, variations=tuple(means)))
    return evaluation
