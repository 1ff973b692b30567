"""Scoring one run, from files or from arrays."""

import os
from collections.abc import Iterable, Mapping
from concurrent.futures import Executor
from typing import Any

from numpy.typing import ArrayLike

from edgestudio.api.result import Result, result_of
from edgestudio.core.messages import InputError
from edgestudio.core.protocol import preset
from edgestudio.evaluation.edges.scoring import evaluate_strictly
from edgestudio.evaluation.engine.batch import Batch
from edgestudio.evaluation.engine.cache import Cache
from edgestudio.files.arrays import annotator_planes, is_one_picture, picture_array
from edgestudio.files.discovery.truth_layout import TruthFile
from edgestudio.files.origins import NamedArray
from edgestudio.project.data.classes import chosen_classes
from edgestudio.project.data.dataset import Dataset, class_reading, open_dataset
from edgestudio.project.data.truth import TruthSource
from edgestudio.project.given_paths import absolute, default_name
from edgestudio.project.model import DataSpec, Project, RunSpec
from edgestudio.project.runs.classes import run_of_planes
from edgestudio.project.runs.pairing import pair_runs, stored_run

PathLike = str | os.PathLike[str]


def evaluate(
    gt: PathLike | ArrayLike | Mapping[str, ArrayLike],
    pred: PathLike | ArrayLike | Mapping[str, ArrayLike],
    protocol: str = "bsds",
    *,
    at: float | None = None,
    mask: PathLike | None = None,
    polarity: str = "auto",
    resize: bool = False,
    transpose: bool = False,
    allow_missing: bool = False,
    pred_key: str | None = None,
    gt_label: int | None = None,
    gt_layout: str | None = None,
    thin_gt: bool = False,
    keep: PathLike | None = None,
    gt_void: int | str | None = None,
    gt_level: float | None = None,
    gt_shapes: str = "outline",
    gt_width: int = 1,
    pred_channel: int | None = None,
    pred_label: int | None = None,
    score_no_data: bool = False,
    gt_regions: bool = False,
    pred_regions: bool = False,
    classes: str | int | Iterable[int | str] | None = None,
    overlap: bool = False,
    workers: int | None = None,
    cache: bool = True,
    executor: Executor | None = None,
    **settings: Any,
) -> Result:
    """Scores one run, with the checks and the notes of `edgestudio evaluate`.

    `gt` and `pred` are each a path or a mapping from image id to array; or both are sequences of arrays, or one
    image's arrays. `settings` override the protocol: `nms`, `tolerance`, `tolerance_base`, `matcher`, `annotators`,
    `thresholds`, `thin`, `beta` and `normalize`. Raises `InputError` on input that cannot be used.
    """
    gt_path, pred_path = (absolute(side) if isinstance(side, str | os.PathLike) else None for side in (gt, pred))
    if _is_unnamed(gt) != _is_unnamed(pred):
        raise InputError("Images are paired by name, never by position. Give the arrays as a mapping from image id.")
    if _is_unnamed(pred):
        gt, pred = _numbered(gt, pred, classes is not None)
    if (mask is not None or keep is not None) and gt_path is None:
        raise InputError("mask= and keep= are paired with truth files. For arrays, use Evaluator.update(..., ignore=).")
    name = default_name(pred_path) if pred_path else "pred"
    spec = RunSpec(
        name,
        pred_path,
        polarity=polarity,
        resize=resize,
        transpose=transpose,
        allow_missing=allow_missing,
        pred_key=pred_key,
        pred_channel=pred_channel,
        pred_label=pred_label,
        score_no_data=score_no_data,
        pred_regions=pred_regions,
    )
    data = DataSpec(
        gt_path,
        mask=None if mask is None else absolute(mask),
        gt_label=gt_label,
        gt_layout=gt_layout,
        thin_gt=thin_gt,
        keep=None if keep is None else absolute(keep),
        gt_void=gt_void,
        gt_level=gt_level,
        gt_shapes=gt_shapes,
        gt_width=gt_width,
        gt_regions=gt_regions,
        classes=None
        if classes is None
        else str(classes)
        if isinstance(classes, str | int)
        else ",".join(map(str, classes)),
    )
    project = Project(data, (spec,), preset(protocol).with_settings(**settings), overlap=overlap)
    if project.protocol.benchmark and gt_path is None:
        raise InputError(f"The protocol {protocol} reads its data set's own files. For label arrays, give classes=.")
    arrays = {
        str(image): NamedArray(f"pred[{image!r}]", picture_array(f"pred[{image!r}]", one))
        for image, one in _items(pred)
    }
    dataset = open_dataset(project, list(arrays)) if gt_path else _array_dataset(gt, project)
    if pred_path:
        runs = pair_runs(project, dataset)
    else:
        runs = [
            stored_run(name, spec, {i: one for i, one in arrays.items() if i in dataset.truth}, dataset, list(arrays))
        ]
        runs = [run_of_planes(runs[0], dataset)] if dataset.classes else runs
    if len(runs) > 1:
        raise InputError(
            f"{pred_path} holds {len(runs)} variants of each image. Pick one with a pattern, as in '*_fuse.png'."
        )
    batch = Batch(workers, Cache() if cache and gt_path and pred_path else None, executor)
    return result_of(evaluate_strictly(project, dataset, runs, batch, at))


def _is_unnamed(side: object) -> bool:
    return not isinstance(side, str | os.PathLike | Mapping)


def _items(side: Any) -> list[tuple[Any, Any]]:
    return list(side.items()) if isinstance(side, Mapping) else []


def _numbered(gt: Any, pred: Any, has_classes: bool) -> tuple[dict[str, Any], dict[str, Any]]:
    if is_one_picture(pred) or (has_classes and is_one_picture(gt) and len(pred) > 1):
        gt, pred = [gt], [pred]
    elif len(pred) == 1 and len(gt) > 1 and is_one_picture(gt):
        gt = [gt]
    if len(gt) != len(pred):
        raise InputError(f"gt has {len(gt)} images and pred has {len(pred)}. Give one of each for every image.")
    return {str(i): one for i, one in enumerate(gt)}, {str(i): one for i, one in enumerate(pred)}


def _array_dataset(gt: Any, project: Project) -> Dataset:
    arrays = {
        str(image): NamedArray(f"gt[{image!r}]", annotator_planes(f"gt[{image!r}]", one)) for image, one in _items(gt)
    }
    files = {image: (TruthFile(arrays[image]),) for image in sorted(arrays)}
    reading, classes = class_reading(project, files)
    truth = {image: TruthSource(image, own, reading, project.data.thin_gt) for image, own in files.items()}
    return Dataset(
        truth, classes=chosen_classes(project, classes) if project.has_classes else (), known_classes=classes
    )
