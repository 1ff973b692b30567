"""The Python API. docs/python.md documents it, and every name here keeps working in later releases."""

import os
from collections.abc import Mapping
from concurrent.futures import Executor
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from edgestudio.core.messages import InputError, Note, size_text
from edgestudio.core.metrics.calibration import curve_flags
from edgestudio.core.metrics.scores import Point, Scores
from edgestudio.core.protocol import Protocol, preset
from edgestudio.evaluation.aggregation import aggregate
from edgestudio.evaluation.batch import Batch
from edgestudio.evaluation.cache import Cache
from edgestudio.evaluation.scoring import evaluate_strictly
from edgestudio.evaluation.stream import Stream
from edgestudio.files.arrays import annotator_planes, is_one_picture, picture_array
from edgestudio.files.discovery.truth_layout import TruthFile
from edgestudio.files.origins import NamedArray
from edgestudio.files.predictions import read_prediction
from edgestudio.project.dataset import Dataset, open_dataset, truth_reading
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
    curve_flags: tuple[Note, ...] = ()  # warnings about the curve's shape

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
    keep: PathLike | None = None,
    gt_void: int | str | None = None,
    gt_level: float | None = None,
    gt_shapes: str = "outline",
    gt_width: int = 1,
    pred_channel: int | None = None,
    pred_label: int | None = None,
    score_no_data: bool = False,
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
    )
    project = Project(data, (spec,), preset(protocol).with_settings(**settings))
    arrays = {
        str(image): NamedArray(f"pred[{image!r}]", picture_array(f"pred[{image!r}]", one))
        for image, one in _items(pred)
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
    return Result(
        result.scores, result.protocol, result.protocol.grid, images, result.notes, result.at, tuple(result.flags)
    )


class Evaluator:
    """Scores maps one at a time, as in a validation loop. It keeps only their counts.

    It never inverts or rescales. It cannot see a whole run first, so `auto` NMS means `hed`: pass `nms="none"` for
    maps that are already thin. Truth of the value `gt_void` is ignored. `settings` are those of `evaluate`.
    """

    def __init__(self, protocol: str = "bsds", *, gt_void: int | None = None, **settings: Any) -> None:
        self._void, self._asked = gt_void, preset(protocol).with_settings(**settings)
        self.reset()

    def reset(self) -> None:
        """Forgets every image, for the next epoch."""
        self._stream = Stream(self._asked, self._void)
        self.protocol = self._stream.protocol

    def update(self, probabilities: ArrayLike, annotators: ArrayLike, *, ignore: ArrayLike | None = None) -> None:
        """Adds one H×W map in [0, 1], with truth of H×W or A×H×W in which any value but 0 is an edge."""
        edge_map, truth = _probabilities(probabilities), annotator_planes("annotators", annotators)
        ignored = None if ignore is None else np.ascontiguousarray(annotator_planes("ignore", ignore).any(axis=0))
        for name, plane in (("annotators", truth[0]), ("ignore", ignored)):
            if plane is not None and plane.shape != edge_map.shape:
                raise InputError(
                    f"probabilities is {size_text(edge_map.shape)}, but {name} is {size_text(plane.shape)}."
                )
        self._stream.add(str(len(self._stream.by_image)), edge_map, truth, ignored)

    def compute(self) -> Result:
        """The scores of all images so far, whose ids are their numbers from 0."""
        by_image, protocol = self._stream.by_image, self.protocol
        if not by_image:
            raise InputError("There is nothing to score yet. Call update first.")
        totals, scores = aggregate(by_image, list(by_image), protocol)
        images = {image: one.counts.astype(np.int64) for image, one in by_image.items()}
        notes = self._stream.notes()
        flags = [] if any(note.code == "binary" for note in notes) else curve_flags(totals, scores)
        return Result(scores, protocol, protocol.grid, images, notes, curve_flags=tuple(flags))


def _is_unnamed(side: object) -> bool:
    return not isinstance(side, str | os.PathLike | Mapping)


def _items(side: Any) -> list[tuple[Any, Any]]:
    return list(side.items()) if isinstance(side, Mapping) else []


def _numbered(gt: Any, pred: Any) -> tuple[dict[str, Any], dict[str, Any]]:
    if is_one_picture(pred):
        gt, pred = [gt], [pred]
    elif len(pred) == 1 and len(gt) > 1 and is_one_picture(gt):
        gt = [gt]
    if len(gt) != len(pred):
        raise InputError(f"gt has {len(gt)} images and pred has {len(pred)}. Give one of each for every image.")
    return {str(i): one for i, one in enumerate(gt)}, {str(i): one for i, one in enumerate(pred)}


def _array_dataset(gt: Any, data: DataSpec) -> Dataset:
    arrays = {
        str(image): NamedArray(f"gt[{image!r}]", annotator_planes(f"gt[{image!r}]", one)) for image, one in _items(gt)
    }
    files = {image: (TruthFile(arrays[image]),) for image in sorted(arrays)}
    reading = truth_reading(data, files)
    return Dataset({image: TruthSource(image, own, reading, data.thin_gt) for image, own in files.items()})


def _probabilities(values: ArrayLike) -> np.ndarray:
    edge_map = picture_array("probabilities", values)
    if edge_map.ndim == 3 and edge_map.shape[2] > 2 and is_one_picture(edge_map):
        edge_map = read_prediction(NamedArray("probabilities", edge_map)).values
    if edge_map.ndim != 2:
        raise InputError(f"probabilities has the shape {edge_map.shape}. Give one H×W map at a time.")
    if not 0 <= edge_map.min() <= edge_map.max() <= 1:
        raise InputError(
            f"probabilities runs from {edge_map.min():g} to {edge_map.max():g}, not within [0, 1]. Apply a sigmoid "
            "to logits, and divide 8-bit maps by 255."
        )
    return np.ascontiguousarray(edge_map, np.float32 if edge_map.dtype == np.float32 else np.float64)
