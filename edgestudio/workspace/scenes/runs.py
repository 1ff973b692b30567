"""The scenes of a run on one image, alone or against another run."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

import numpy as np

from edgestudio.core.edges.sweep import prepare
from edgestudio.core.edges.thinning import thin
from edgestudio.core.maps import Shape, as_bytes, as_unit, full_scale, pixels_of
from edgestudio.core.messages import InputError
from edgestudio.core.metrics.error_kinds import Errors
from edgestudio.core.metrics.regions import error_regions
from edgestudio.core.stop import Stop
from edgestudio.evaluation.edges.inspection import RunInspection, inspect_run
from edgestudio.evaluation.edges.overlap import masks_as_read
from edgestudio.files.fingerprints import signature
from edgestudio.project.data.truth import Truth, load_truth
from edgestudio.project.runs.maps import LoadedMap
from edgestudio.render.colours import OVERLAY_PALETTES, layer_title
from edgestudio.render.errors import difference_layers
from edgestudio.render.layers import PixelLayer, dashed_layer, layer
from edgestudio.workspace.scenes.builder import SceneBuilder
from edgestudio.workspace.scenes.scene import ClassRequest, Inspection, RunRequest, Scene

REGIONS = 60
_FILL = 0.55  # the opacity of a filled mask
_OF_A_RUN = ("raw", "prepared", "errors", "masks")


def run_scenes(builder: SceneBuilder) -> Iterator[Inspection]:
    """Yields inspections of the selected run, each fuller than the one before. The last is complete."""
    run, other = builder.request.run, builder.request.other
    if builder.is_large:  # each matching is as large as the image
        shown = {("run", pane.name) for pane in (run, other, *builder.request.panes) if isinstance(pane, RunRequest)}
        builder.memo.drop(lambda name: isinstance(name, tuple) and name[0] == "run" and name not in shown)
    inspection = replace(builder.bare(), panes=tuple(_pane(builder, pane) for pane in builder.request.panes))
    if builder.request.classes:
        yield replace(inspection, scene=_classes_scene(builder, run), is_complete=True)
        return
    if run is None:
        yield replace(inspection, scene=builder.truth_scene(), is_complete=True)
        return
    if builder.is_large and not builder.memo.holds(("run", run.name), _key(builder, run)):
        yield replace(inspection, scene=replace(builder.truth_scene(), title=f"{run.name}: matching…"))
    inspected = inspected_run(builder, run)
    scene, errors = _scene(builder, run)
    inspection = replace(inspection, scene=scene, counts=inspected.counts if run.has_figures else None)
    if other and (builder.request.other_at_once or builder.options.shows == "difference"):
        inspection = _with_other(builder, inspection, other)
    yield inspection
    if scene.frame:
        errors = errors or inspected.errors(scene.frame, run.index)
        regions = error_regions(scene.frame, errors.of_kind(builder.options.kind), REGIONS)
        inspection = replace(inspection, errors=errors, regions=tuple(regions))
    yield replace(inspection, is_complete=True)
    if other and inspection.other is None and not builder.is_large:
        with suppress(InputError):
            inspected_run(builder, other)  # so that flipping to it is instant


def _pane(builder: SceneBuilder, pane: RunRequest | str) -> Scene:
    if pane == "truth" and builder.request.classes:
        return _classes_scene(builder, None)
    if pane in ("photo", "truth"):
        return replace(builder.truth_scene(str(pane)), title=layer_title(str(pane)).capitalize())
    if isinstance(pane, str):
        return Scene(builder.opened.picture, title=pane)
    try:
        return _scene(builder, pane, builder.options.shows if builder.options.shows in _OF_A_RUN else "errors")[0]
    except InputError as error:
        return Scene(builder.opened.picture, title=f"{pane.name}: {error}")


def _classes_scene(builder: SceneBuilder, run: RunRequest | None) -> Scene:
    of_truth = run is None or builder.options.shows == "class truth"
    layers = class_layers(builder.request.classes, builder.opened.shape, of_truth, builder.stop)
    title = "Ground truth, all classes" if of_truth or not run else f"{run.name}, all classes"
    return Scene(builder.opened.picture, layers, title)


def _with_other(builder: SceneBuilder, inspection: Inspection, request: RunRequest) -> Inspection:
    scene, other = inspection.scene, _scene(builder, request)[0]
    if builder.options.shows == "difference" and scene.frame and other.frame:
        names = builder.request.run.name if builder.request.run else "", request.name
        predicted = layer("predicted", scene.frame.judgements[0].predicted, scene.frame.shape, 0.3)
        scene = replace(scene, layers=(predicted, *difference_layers(scene.frame, other.frame, names)))
    return replace(inspection, scene=scene, other=other)


def _scene(builder: SceneBuilder, run: RunRequest, shows: str | None = None) -> tuple[Scene, Errors | None]:
    inspected, shows, kind = inspected_run(builder, run), shows or builder.options.shows, builder.options.kind
    frame = inspected.sweep.frame(run.index) if inspected.sweep else None
    errors = inspected.errors(frame, run.index) if frame and kind else None
    if shows in ("raw", "prepared"):
        values = inspected.raw if shows == "raw" else inspected.prepared
        scene = Scene(builder.memo.get((shows, run.name), inspected, lambda: as_bytes(values)))
    elif shows == "masks" and builder.truth:
        layers = mask_layers(builder.truth, inspected.loaded, run.protocol.grid[run.index], builder.options.palette)
        scene = Scene(builder.opened.picture, layers)
    elif shows not in ("errors", "difference"):
        scene = builder.truth_scene()
    elif frame:
        scene = builder.error_scene(frame, errors and errors.of_kind(kind))
    else:
        on = pixels_of(thin(as_unit(inspected.prepared) >= run.protocol.grid[run.index]))
        if builder.options.editing:
            edges = dashed_layer("to adopt", on, inspected.shape)
        else:
            edges = layer("edges", on, inspected.shape)
        scene = Scene(builder.opened.picture, (edges, *builder.active_layers()))
    if inspected.loaded.no_data is not None and shows == "errors":
        no_data = layer("no data", pixels_of(inspected.loaded.no_data), inspected.shape, 0.35)
        scene = replace(scene, layers=(no_data, *scene.layers))
    if inspected.truth and inspected.truth.ignore is not None and run.protocol.benchmark == "sbd" and shows == "errors":
        inside = layer("ignored", pixels_of(inspected.truth.ignore), inspected.shape, 0.2)
        scene = replace(scene, layers=(inside, *(kept for kept in scene.layers if kept.name != "ignored")))
    title = f"{run.name} at {run.protocol.grid[run.index]:.3g}"
    if frame is None and shows == "errors" and (strongest := _strongest(inspected)) < run.protocol.grid[run.index]:
        title += f": no edge is that strong here; the strongest is {strongest:.2g}"
    if edge_class := builder.request.truth.edge_class:
        title = f"{builder.project.label_name(edge_class.name)}  ·  {title}"
    scene = replace(scene, title=title, raw=inspected.raw, prepared=inspected.prepared)
    scene = builder.with_matching(scene, frame)
    return scene if run.has_figures else replace(scene, point=None), errors


def _strongest(inspected: RunInspection) -> float:
    return float(inspected.prepared.max()) / full_scale(inspected.prepared)


def _key(builder: SceneBuilder, run: RunRequest) -> object:
    return builder.opened, run.source, run.protocol, list(map(signature, run.source.origins))


def inspected_run(builder: SceneBuilder, run: RunRequest) -> RunInspection:
    opened = builder.opened
    shape = opened.shape if opened.truth or opened.photo is not None else None
    inspect = partial(inspect_run, run.source, opened.truth, run.protocol, builder.stop, shape)
    return builder.memo.get(("run", run.name), _key(builder, run), inspect)


def mask_layers(truth: Truth, loaded: LoadedMap, threshold: float, palette: str) -> tuple[PixelLayer, ...]:
    wanted, found = masks_as_read(truth, loaded, threshold)
    colours, is_scored = OVERLAY_PALETTES[palette], True if truth.ignore is None else ~truth.ignore
    width = truth.shape[1]
    return (
        PixelLayer("both", colours["hit"], pixels_of(wanted & found & is_scored), width, _FILL / 2),
        PixelLayer("only the run", colours["false"], pixels_of(found & ~wanted & is_scored), width, _FILL),
        PixelLayer("only the ground truth", colours["missed"], pixels_of(wanted & ~found & is_scored), width, _FILL),
    )


def class_layers(classes: Sequence[ClassRequest], shape: Shape, of_truth: bool, stop: Stop) -> tuple[PixelLayer, ...]:
    """A layer for each class that the image has. The others are left out, so that the legend is short."""
    layers = []
    for request in classes:
        stop.check()
        if request.run and not of_truth:
            run, protocol = request.run, request.run.protocol
            edges = as_unit(prepare(run.source.load(shape).values, protocol)) >= protocol.grid[run.index]
            edges = thin(edges) if protocol.thin and edges.any() else edges
        else:
            maps = load_truth(request.truth).maps if request.truth.is_annotated else ()
            edges = np.logical_or.reduce([np.zeros(shape, bool), *maps])
        if edges.any():
            layers.append(PixelLayer(request.name, request.colour, pixels_of(edges), shape[1]))
    return tuple(layers)
