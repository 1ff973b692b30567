"""The Python API. docs/python.md documents it, and every name here keeps working in later releases."""

import os
from collections.abc import Mapping
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from edgestudio.core.edges.nms import crispness
from edgestudio.core.edges.sweep import prepare, sweep
from edgestudio.core.messages import InputError, Note, size_text
from edgestudio.core.metrics.scores import Point, Scores, score
from edgestudio.core.protocol import Protocol, preset
from edgestudio.evaluation.batch import Batch
from edgestudio.evaluation.cache import Cache
from edgestudio.evaluation.scoring import evaluate_strictly
from edgestudio.files.discovery.truth_layout import TruthFile
from edgestudio.files.formats.containers import as_image
from edgestudio.files.limits import check_annotators
from edgestudio.files.origins import NamedArray
from edgestudio.project.dataset import Dataset, open_dataset
from edgestudio.project.model import DataSpec, Project, RunSpec, absolute, default_name
from edgestudio.project.runs import pair_runs, stored_run
from edgestudio.project.sources import TruthSource

PathLike = str | os.PathLike[str]


@dataclass(frozen=True, eq=False)
class Result:
    """One run's scores. A row of `images` is matched truth, truth, matched predicted, predicted."""

    scores: Scores
    protocol: Protocol
    thresholds: np.ndarray
    images: dict[str, np.ndarray]
    notes: tuple[Note, ...] = ()
    at: Point | None = None

    @property
    def ods(self) -> float:
        return self.scores.ods

    @property
    def ois(self) -> float:
        return self.scores.ois

    @property
    def ap(self) -> float:
        return self.scores.ap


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
        gt, pred = _numbered(gt, pred)
    if mask is not None and gt_path is None:
        raise InputError("mask= is paired with truth files. For arrays, use Evaluator.update(..., ignore=).")
    name = default_name(pred_path) if pred_path else "pred"
    spec = RunSpec(name, pred_path, None, None, polarity, resize, transpose, allow_missing, pred_key)
    data = DataSpec(gt_path, None, None if mask is None else absolute(mask), gt_label, gt_layout, thin_gt)
    project = Project(data, (spec,), preset(protocol).with_settings(**settings))
    arrays = {
        str(image): NamedArray(f"pred[{image!r}]", _plane(f"pred[{image!r}]", one)) for image, one in _items(pred)
    }
    dataset = open_dataset(project, list(arrays)) if gt_path else _array_dataset(gt, data)
    if pred_path:
        runs = pair_runs(project, dataset)
    else:
        runs = [
            stored_run(name, spec, {i: one for i, one in arrays.items() if i in dataset.truth}, dataset, list(arrays))
        ]
    if len(runs) > 1:
        raise InputError(
            f"{pred_path} holds {len(runs)} variants of each image. Pick one with a pattern, as in '*_fuse.png'."
        )
    batch = Batch(workers, Cache() if cache and gt_path and pred_path else None, executor)
    (result,) = evaluate_strictly(project, dataset, runs, batch, at).results
    assert result.scores is not None
    images = dict(zip(result.images, result.counts.astype(np.int64), strict=True))
    return Result(result.scores, result.protocol, result.protocol.grid, images, result.notes, result.at)


class Evaluator:
    """Scores maps one at a time, as in a validation loop. It keeps only their counts.

    It never inverts or rescales. It cannot see a whole run first, so `auto` NMS means `hed`: pass `nms="none"` for
    maps that are already thin. `settings` are those of `evaluate`.
    """

    def __init__(self, protocol: str = "bsds", **settings: Any) -> None:
        chosen = preset(protocol).with_settings(**settings)
        self.protocol = replace(chosen, nms=chosen.nms.replace("auto", "hed"))
        self.reset()

    def reset(self) -> None:
        """Forgets every image, for the next epoch."""
        self._counts: list[np.ndarray] = []
        self._crispness: list[float | None] = []

    def update(self, probabilities: ArrayLike, annotators: ArrayLike, *, ignore: ArrayLike | None = None) -> None:
        """Adds one H×W map in [0, 1], with truth of H×W or A×H×W in which any value but 0 is an edge."""
        edge_map, truth = _plane("probabilities", probabilities), _stack("annotators", annotators)
        ignored = None if ignore is None else np.ascontiguousarray(_plane("ignore", ignore) != 0)
        if edge_map.ndim != 2:
            raise InputError(f"probabilities has the shape {edge_map.shape}. Give one H×W map at a time.")
        for name, shape in (
            ("annotators", truth.shape[1:]),
            ("ignore", np.shape(edge_map if ignored is None else ignored)),
        ):
            if shape != edge_map.shape:
                raise InputError(f"probabilities is {size_text(edge_map.shape)}, but {name} is {size_text(shape)}.")
        if not 0 <= edge_map.min() <= edge_map.max() <= 1:
            raise InputError(
                f"probabilities runs from {edge_map.min():g} to {edge_map.max():g}, not within [0, 1]. Apply a sigmoid "
                "to logits, and divide 8-bit maps by 255."
            )
        edge_map = np.ascontiguousarray(edge_map, np.float32 if edge_map.dtype == np.float32 else np.float64)
        swept = sweep(prepare(edge_map, self.protocol), list(truth != 0), self.protocol, ignore=ignored)
        self._crispness.append(crispness(edge_map))
        self._counts.append(swept.counts())

    def compute(self) -> Result:
        """The scores of all images so far, whose ids are their numbers from 0."""
        if not self._counts:
            raise InputError("There is nothing to score yet. Call update first.")
        scores = score(np.array(self._counts), self.protocol.grid, self.protocol.beta, self._crispness)
        return Result(scores, self.protocol, self.protocol.grid, {str(i): one for i, one in enumerate(self._counts)})


def _is_unnamed(side: object) -> bool:
    return not isinstance(side, str | os.PathLike | Mapping)


def _items(side: Any) -> list[tuple[Any, Any]]:
    return list(side.items()) if isinstance(side, Mapping) else []


def _numbered(gt: Any, pred: Any) -> tuple[dict[str, Any], dict[str, Any]]:
    if len(pred) and np.ndim(pred[0]) == 1:
        gt, pred = [gt], [pred]
    if len(gt) != len(pred):
        raise InputError(f"gt has {len(gt)} images and pred has {len(pred)}. Give one of each for every image.")
    return {str(i): one for i, one in enumerate(gt)}, {str(i): one for i, one in enumerate(pred)}


def _array_dataset(gt: Any, data: DataSpec) -> Dataset:
    truth = {}
    for image, annotators in sorted((str(image), annotators) for image, annotators in _items(gt)):
        file = TruthFile(NamedArray(f"gt[{image!r}]", _stack(f"gt[{image!r}]", annotators)))
        truth[image] = TruthSource(image, (file,), data.gt_label, data.thin_gt)
    return Dataset(truth)


def _plane(name: str, values: Any) -> np.ndarray:
    try:
        array = as_image(np.asarray(values))
    except ValueError:  # ragged
        array = None
    if array is None:
        raise InputError(f"{name} is not an array of numbers with at least two axes.")
    return array


def _stack(name: str, annotators: Any) -> np.ndarray:
    array = _plane(name, annotators)
    if array.ndim > 3 or not np.isfinite(array).all():
        raise InputError(f"{name} must be finite, and of the shape H×W or A×H×W, not {array.shape}.")
    stack = array.reshape(-1, *array.shape[-2:])
    check_annotators(name, len(stack))
    return stack
