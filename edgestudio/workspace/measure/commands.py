"""Choosing what is measured, the scale, the limits and the region of interest."""

import math
from dataclasses import replace

import numpy as np

from edgestudio.core.metrics.regions import Box
from edgestudio.evaluation.measuring.results import MeasuredLine
from edgestudio.evaluation.measuring.subject import STUDIO
from edgestudio.project.ids import ImageKey, RunKey
from edgestudio.project.measuring import Limit, unit_of
from edgestudio.project.work.image_work import NO_WORK
from edgestudio.workspace.commands.settings import set_measuring
from edgestudio.workspace.commands.viewing import enter_mode
from edgestudio.workspace.measure.layers import place_of
from edgestudio.workspace.measure.mode import Measure
from edgestudio.workspace.measure.view import MeasureView, Place
from edgestudio.workspace.workspace import Workspace

Source = RunKey | str  # a run, the studio's detector, or an annotator's id


def sources(workspace: Workspace) -> dict[Source, str]:
    project, opened = workspace.project, workspace.inspection.opened if workspace.inspection else None
    names: dict[Source, str] = {result.run.key: result.name for result in workspace.shown.results}
    if workspace.dataset.photos:
        names[STUDIO] = f"{project.pipeline.name}, as tuned"
    chosen = source(workspace)
    annotators = [*(opened.originals if opened else ()), *project.annotators]
    drawn = project.annotator_names([*annotators, chosen] if isinstance(chosen, str) else annotators)
    return names | {annotator: f"Drawn by {name}" for annotator, name in drawn.items()}


def source(workspace: Workspace) -> Source | None:
    spec, state = workspace.project.measuring, workspace.measurer.state
    if state.measurements is None or (state.is_stale and (spec.run or spec.annotator)):
        return spec.run or spec.annotator
    subject = state.measurements.subject
    return subject.run.key if subject.run else subject.annotator


def use_source(workspace: Workspace, chosen: Source) -> None:
    if chosen != source(workspace):
        run, annotator = (None, chosen) if isinstance(chosen, str) else (chosen, None)
        set_measuring(workspace, "What is measured", run=run, annotator=annotator, at=None)


def measure_detector(workspace: Workspace) -> None:
    """Enters Measure with the studio's detector. Where there is nothing else to measure, that needs no setting."""
    if workspace.project.runs or workspace.project.annotators or workspace.project.data.gt:
        set_measuring(workspace, "What is measured", run=STUDIO, annotator=None, at=None)
    enter_mode(workspace, Measure.name)


def set_threshold(workspace: Workspace, threshold: float | None) -> None:
    """A threshold belongs to one run, so that run stays chosen when another is added."""
    if run := workspace.shown.run:
        set_measuring(workspace, "Threshold", run=run.key, annotator=None, at=threshold)


def set_scale(workspace: Workspace, mm_per_pixel: float | None) -> None:
    """When the scale is taken away, limits in millimetres become the same sizes in pixels."""
    project, spec, old = workspace.project, workspace.project.measuring, workspace.project.mm_per_pixel
    if old and not mm_per_pixel:
        limits = (
            replace(each, value=each.value / old, unit="px") if each.unit == "mm" else each for each in spec.limits
        )
        spec = replace(spec, limits=tuple(limits))
    workspace.edit(replace(project, mm_per_pixel=mm_per_pixel or None, measuring=spec), "Scale", merge=True)
    workspace.sort_again()


def add_limit(workspace: Workspace) -> None:
    """Adds the likeliest limit that the project does not have yet."""
    measurements, limits = workspace.measurer.state.measurements, workspace.project.measuring.limits
    likely = [("width_max", True), ("length", True), ("count", True)]
    if measurements and measurements.are_outlines:
        likely = [("diameter", True), ("diameter", False), ("count", True)]
    taken = {(limit.figure, limit.is_upper) for limit in limits}
    figure, is_upper = next((kind for kind in likely if kind not in taken), likely[0])
    change_limit(workspace, len(limits), loose_limit(workspace, figure, is_upper))


def loose_limit(workspace: Workspace, figure: str, is_upper: bool) -> Limit:
    """A round limit that the values so far keep to, for the user to tighten."""
    measurements = workspace.measurer.state.measurements
    values = measurements.values(figure) if measurements else np.zeros(0)
    value = float(values.max() if is_upper else values.min()) if len(values) else 0.0
    if value and figure != "count":
        step = 10.0 ** (math.floor(math.log10(value)) - (2 if figure == "diameter" else 1))
        value = round((math.ceil if is_upper else math.floor)(value / step) * step, 9)
    return Limit(figure, is_upper, value, "" if figure == "count" else unit_of(workspace.project.mm_per_pixel))


def change_limit(workspace: Workspace, index: int, limit: Limit | None) -> None:
    """Replaces the limit at that index, or removes it. The failures then come first, and one of them is opened."""
    project, limits = workspace.project, workspace.project.measuring.limits
    spec = replace(project.measuring, limits=(*limits[:index], *filter(None, [limit]), *limits[index + 1 :]))
    workspace.choose(MeasureView, figure=limit.figure if limit else None)
    workspace.edit(replace(project, measuring=spec), "Limits", merge=len(spec.limits) == len(limits))
    workspace.sort_again()
    rows = workspace.rows
    first = rows.image(0) if len(rows.order) else ""
    if rows.marks.get(first) == "failed" and rows.marks.get(workspace.view.image or "") != "failed":
        workspace.show_image(first)


def set_shared_roi(workspace: Workspace, box: Box | None) -> None:
    """A region for all images replaces those of single images."""
    project = workspace.project
    if box:
        cleared = {key: replace(work, roi=None) if work.roi else work for key, work in project.work.items()}
        project = replace(project, work={key: work for key, work in cleared.items() if work != NO_WORK})
    workspace.edit(replace(project, data=replace(project.data, roi=box or ())), "Region of interest")


def set_image_roi(workspace: Workspace, key: ImageKey, box: Box | None) -> None:
    workspace.edit(workspace.with_work(key, replace(workspace.work_at(key), roi=box)), "Region of interest", key)


def clear_roi(workspace: Workspace) -> None:
    """Removes the region that holds for the image on screen."""
    key = workspace.inspection.opened.key if workspace.inspection else None
    if key and workspace.work_at(key).roi:
        set_image_roi(workspace, key, None)
    else:
        set_shared_roi(workspace, None)


def show_object(workspace: Workspace, line: MeasuredLine) -> None:
    """Zooms to the widest place of a line, or to the whole of an outline."""
    points = np.array([place_of(line)]) if line.widest else line.points
    (left, top), (right, bottom) = np.floor(points.min(axis=0)).tolist(), np.ceil(points.max(axis=0)).tolist()
    workspace.choose(MeasureView, place=Place((int(left), int(top), int(right - left) + 1, int(bottom - top) + 1)))
