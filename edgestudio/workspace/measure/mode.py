"""Measure: each object with its size on the canvas, and each image's figures and verdict in the table."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from edgestudio.core.messages import InputError
from edgestudio.evaluation.engine.batch import run_task
from edgestudio.evaluation.measuring.results import Measurements, Outcome, judged
from edgestudio.evaluation.measuring.tasks import MeasureTask
from edgestudio.project.data.dataset import revised_truth
from edgestudio.project.measuring import unit_of
from edgestudio.project.model import Project
from edgestudio.project.runs.run import Run
from edgestudio.workspace.measure.layers import object_layers
from edgestudio.workspace.measure.view import MeasureView, Sizes
from edgestudio.workspace.mode import Mode
from edgestudio.workspace.scenes.builder import SceneBuilder
from edgestudio.workspace.scenes.scene import Inspection, Scene
from edgestudio.workspace.scenes.truth_layers import ignored_layers
from edgestudio.workspace.screen import Screen
from edgestudio.workspace.table.columns import Column, Columns
from edgestudio.workspace.table.image_rows import MARK

_TITLES = {"count": "Count", "length": "Length", "width_mean": "Width", "width_max": "Widest", "diameter": "Diam."}
_SIZE_COLUMNS = 2  # as many as fit beside the count


class Measure(Mode):
    name, title, view_type, measures, first_sort = "measure", "Measure", MeasureView, True, MARK

    def views(self, project: Project) -> dict[str, str]:
        return {"objects": "Objects", "photo": "Photo"}

    def runs_on_screen(self, screen: Screen) -> tuple[Run | None, Run | None]:
        measurements = screen.measured.measurements
        return measurements.subject.run if measurements else None, None

    def request(self, screen: Screen, image: str) -> MeasureTask | Outcome | None:
        """The image's result or, while the data set is being measured, the task that gives it sooner."""
        measurements, spec = screen.measured.measurements, screen.project.measuring
        if measurements is None or image not in measurements.subject.dataset.truth:
            return None
        if not screen.measured.is_stale:
            return measurements.outcomes[image]
        subject = measurements.subject
        if spec.at is not None and subject.threshold is not None:
            subject = replace(subject, threshold=spec.at)
        truth = revised_truth(subject.dataset.truth[image], screen.work.on(image), screen.project)
        return subject.task(image, spec, truth)

    def scenes(self, builder: SceneBuilder) -> Iterator[Inspection]:
        opened, outcome = builder.opened, builder.request.of_mode
        scene = Scene(opened.picture, tuple(ignored_layers(opened)), dimmed=1.0)
        inspection = replace(builder.bare(), scene=scene)
        if isinstance(task := outcome, MeasureTask):
            if builder.memo.get("first request", None, lambda: task) is task:  # later ones keep the old lines meanwhile
                yield inspection
            builder.job.wait_for_kernels()
            key = task, builder.request.files_version
            outcome = builder.memo.get("objects", key, lambda: run_task(task, None, builder.stop))
        if outcome is None:
            yield replace(inspection, is_complete=True)
            return
        measured = judged(outcome, builder.project)
        if builder.options.shows == "objects":
            scene = replace(scene, shapes=object_layers(measured, unit_of(builder.project.mm_per_pixel)))
        verdict = "Failed" if measured.reasons else "Passed" if measured.passed else ""
        title = "  ·  ".join(filter(None, (verdict, "" if measured.lines or measured.error else "Nothing was found")))
        problem = opened.problem or " ".join(measured.reasons)
        scene, sizes = replace(scene, title=title), Sizes(measured, builder.project.mm_per_pixel)
        yield replace(inspection, scene=scene, problem=problem, of_mode=sizes, is_complete=True)

    def columns(self, screen: Screen, columns: Columns) -> list[Column]:
        if (measurements := screen.measured.measurements) is None:
            return []
        key = measurements, list(columns.index_of)
        return columns.memo.get("sizes", key, lambda: _columns(measurements, columns))

    def marks(self, screen: Screen) -> dict[str, str]:
        if (measurements := screen.measured.measurements) is None:
            return {}
        passed = dict.fromkeys(measurements.images if measurements.limits else (), "passed")
        return passed | dict.fromkeys(measurements.failed, "failed")

    def failure(self, screen: Screen, image: str) -> str:
        outcome = screen.measured.measurements.outcomes.get(image) if screen.measured.measurements else None
        return str(outcome) if isinstance(outcome, InputError) else ""

    def progress(self, screen: Screen, marks: dict[str, str]) -> str:
        sizes, failed = f"sizes in {unit_of(screen.project.mm_per_pixel)}", list(marks.values()).count("failed")
        return f"{failed:,} failed · {sizes}" if marks else sizes


def _columns(measurements: Measurements, columns: Columns) -> list[Column]:
    """Sizes with a limit are shown before the others. All figures of a column have the same decimals."""
    usual = ["diameter", "length"] if measurements.are_outlines else ["length", "width_max"]
    sizes = list(dict.fromkeys([*(limit.figure for limit in measurements.limits if limit.figure != "count"), *usual]))
    made = []
    for figure in (name for name in _TITLES if name in ("count", *sizes[:_SIZE_COLUMNS])):
        by_image = {image: getattr(measured, figure) for image, measured in measurements.images.items()}
        values = columns.as_column({image: value for image, value in by_image.items() if value is not None})
        digits = 3 + (figure == "diameter") - int(np.ceil(np.log10(np.nanmax(values, initial=0) or 100)))
        made.append(Column(_TITLES[figure], values, f",.{0 if figure == 'count' else np.clip(digits, 0, 4)}f"))
    return made
