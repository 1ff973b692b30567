"""Scoring one run, from files or from arrays."""

import os
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from edgestudio.api.result import Result, result_of
from edgestudio.api.wording import Keywords
from edgestudio.core.messages import InputError
from edgestudio.core.options import absolute, options_of
from edgestudio.core.protocol import Protocol
from edgestudio.evaluation.engine.batch import Batch
from edgestudio.evaluation.engine.cache import Cache
from edgestudio.evaluation.plan import SIDE_BY_SIDE, evaluate_edges
from edgestudio.files.arrays import annotator_planes, is_one_picture, picture_array
from edgestudio.files.discovery.truth_layout import TruthFile
from edgestudio.files.origins import NamedArray
from edgestudio.project.arguments import with_options
from edgestudio.project.data.classes import chosen_classes
from edgestudio.project.data.dataset import Dataset, class_reading, open_dataset
from edgestudio.project.data.truth import TruthSource
from edgestudio.project.given_paths import default_name
from edgestudio.project.model import Project
from edgestudio.project.options import DataSpec, MapOptions, ModelOptions
from edgestudio.project.runs.classes import run_of_planes
from edgestudio.project.runs.map_files import stored_maps
from edgestudio.project.runs.model_file import source_at
from edgestudio.project.runs.run import Run, RunSource, RunSpec, checked_for_missing, pair_runs

PathLike = str | os.PathLike[str]
_DECLARED = options_of(DataSpec) | options_of(MapOptions) | options_of(ModelOptions) | options_of(Protocol)
KEYWORDS = {*_DECLARED, "allow_missing", "as_is", "overlap"} - {"gt", "tags"}


_WORDING = Keywords({*KEYWORDS, "gt", "protocol"})


@_WORDING.in_errors()
def evaluate(
    gt: PathLike | ArrayLike | Mapping[str, ArrayLike],
    pred: PathLike | ArrayLike | Mapping[str, ArrayLike],
    protocol: str | Sequence[str] | None = None,
    *,
    at: float | None = None,
    workers: int | None = None,
    cache: bool = True,
    executor: Executor | None = None,
    **options: Any,
) -> Result:
    """Scores one run, with the checks and the notes of `edgestudio evaluate`.

    `gt` and `pred` are each a path or a mapping from image id to array; or both are sequences of arrays, or one
    image's arrays. `pred` may be a model's file, which runs on the photos in `images=`.
    `options` are the command's options for the protocol and for reading files, as in `gt_label=2` or
    `tolerance="2px"`. The protocol is `bsds` unless another is given. With a list of protocols or of tolerances,
    the result is that of the last, and its `protocols` holds one for each. Raises `InputError` on input that cannot be
    used, and where the files have several readings: its message names the keyword for each.
    """
    if unknown := options.keys() - KEYWORDS:
        raise TypeError(f"evaluate() got an unexpected keyword argument {min(unknown)!r}")
    gt_path, pred_path = (absolute(side) if isinstance(side, str | os.PathLike) else None for side in (gt, pred))
    if _is_unnamed(gt) != _is_unnamed(pred):
        raise InputError("Images are paired by name, never by position. Give the arrays as a mapping from image id.")
    if _is_unnamed(pred):
        gt, pred = _numbered(gt, pred, options.get("classes") is not None)
    if gt_path is None and any(options.get(name) is not None for name in ("mask", "keep", "roi")):
        raise InputError(
            "mask=, keep= and roi= go with ground truth files. For arrays, use Evaluator.update(..., ignore=)."
        )
    if gt_path is None and options.get("images") is not None:
        raise InputError("images= goes with ground truth in files. For arrays, run the model and give its edge maps.")
    arrays = _named_arrays("pred", pred, picture_array)
    source = source_at(pred_path) if pred_path else _MapArrays(arrays)
    project = Project(DataSpec(gt_path), (RunSpec(default_name(pred_path) if pred_path else "pred", source),))
    project = with_options(project, options | {"protocol": protocol})
    if (benchmark := project.protocol.benchmark) and gt_path is None:
        raise InputError(f"The protocol {benchmark} reads its data set's own files. For label arrays, give classes=.")

    def pair(project: Project) -> tuple[Dataset, list[Run]]:
        dataset = open_dataset(project, list(arrays)) if gt_path else _array_dataset(gt, project)
        if len(runs := pair_runs(project, dataset)) > 1:
            raise InputError(
                f"{pred_path} holds {len(runs)} variants of each image. Pick one with a pattern, as in '*_fuse.png'."
            )
        return dataset, runs

    batch = Batch(workers, Cache() if cache and gt_path and pred_path else None, executor)
    return result_of(evaluate_edges(project, batch, [SIDE_BY_SIDE], at, pair=pair), _WORDING)


@dataclass(frozen=True)
class _MapArrays(RunSource):
    """A run whose maps are in memory."""

    arrays: dict[str, NamedArray]
    options: MapOptions = field(default=MapOptions(), kw_only=True)

    @property
    def text(self) -> str:
        return "pred"

    def paired(self, spec: RunSpec, dataset: Dataset, project: Project) -> list[Run]:
        origins = {image: array for image, array in self.arrays.items() if image in dataset.truth}
        run = Run(spec.name, spec, stored_maps(origins, self.options, dataset))
        run = checked_for_missing(run, dataset, "prediction", spec.name, list(self.arrays))
        return [run_of_planes(run, self.options, dataset) if dataset.classes else run]


def _is_unnamed(side: object) -> bool:
    return not isinstance(side, str | os.PathLike | Mapping)


def _named_arrays(keyword: str, side: Any, checked: Callable[[str, Any], np.ndarray]) -> dict[str, NamedArray]:
    names = {image: f"{keyword}[{image!r}]" for image in side} if isinstance(side, Mapping) else {}
    return {str(image): NamedArray(name, checked(name, side[image])) for image, name in names.items()}


def _numbered(gt: Any, pred: Any, has_classes: bool) -> tuple[dict[str, Any], dict[str, Any]]:
    if is_one_picture(pred) or (has_classes and is_one_picture(gt) and len(pred) > 1):
        gt, pred = [gt], [pred]
    elif len(pred) == 1 and len(gt) > 1 and is_one_picture(gt):
        gt = [gt]
    if len(gt) != len(pred):
        raise InputError(f"gt has {len(gt)} images and pred has {len(pred)}. Give one of each for every image.")
    return {str(i): truth for i, truth in enumerate(gt)}, {str(i): edge_map for i, edge_map in enumerate(pred)}


def _array_dataset(gt: Any, project: Project) -> Dataset:
    arrays = _named_arrays("gt", gt, annotator_planes)
    files = {image: (TruthFile(arrays[image]),) for image in sorted(arrays)}
    reading, classes = class_reading(project, files)
    truth = {image: TruthSource(image, planes, reading, project.data.thin_gt) for image, planes in files.items()}
    chosen = chosen_classes(project, classes) if project.has_classes else ()
    return Dataset(truth, classes=chosen, known_classes=classes)
