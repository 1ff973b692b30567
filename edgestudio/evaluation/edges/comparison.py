"""Why a run is better or worse than its baseline."""

from dataclasses import replace

from edgestudio.core.metrics.difference import difference_parts
from edgestudio.core.metrics.regions import Region
from edgestudio.evaluation.edges.analysis import diagnose_task
from edgestudio.evaluation.edges.evaluation import EdgeEvaluation
from edgestudio.evaluation.edges.results import Changes, RunResult
from edgestudio.evaluation.engine.batch import Batch
from edgestudio.evaluation.engine.tasks import ChangesTask
from edgestudio.project.data.dataset import Dataset

REGIONS_LISTED = 24


def parts_between(result: RunResult, baseline: RunResult) -> dict[str, float] | None:
    """Splits the difference in F by kind of error, each run at its ODS threshold. None until both are diagnosed."""
    diagnosis, other = result.diagnosis, baseline.diagnosis
    if diagnosis is None or other is None or result.totals is None or baseline.totals is None:
        return None
    if result.images != baseline.images:
        return None
    return difference_parts(
        result.totals[diagnosis.index], diagnosis.tally, baseline.totals[other.index], other.tally, result.protocol.beta
    )


def changes_between(dataset: Dataset, result: RunResult, baseline: RunResult, batch: Batch) -> Changes:
    tasks = {
        image: ChangesTask(diagnose_task(dataset, result, image), diagnose_task(dataset, baseline, image))
        for image in result.images
        if image in baseline.by_image
    }
    found = batch.all(f"Comparing {result.name} with {baseline.name}", tasks)
    worse = [(image, region) for image, changes in found.items() for region in changes.worse]
    better = [(image, region) for image, changes in found.items() for region in changes.better]
    return Changes(_largest(worse), _largest(better))


def with_changes(evaluation: EdgeEvaluation, batch: Batch) -> EdgeEvaluation:
    if evaluation.classes:
        classes = {number: with_changes(part, batch) for number, part in evaluation.classes.items()}
        return replace(evaluation, classes=classes)
    changes = {
        (result.name, baseline.name): changes_between(evaluation.dataset, result, baseline, batch)
        for result, baseline in evaluation.main_pairs
    }
    return replace(evaluation, changes=changes)


def _largest(regions: list[tuple[str, Region]]) -> list[tuple[str, Region]]:
    return sorted(regions, key=lambda item: -item[1].size)[:REGIONS_LISTED]
