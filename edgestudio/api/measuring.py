"""Measuring the lines on a folder of photos."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from edgestudio.api.wording import Keywords
from edgestudio.core.messages import Note
from edgestudio.core.options import absolute, options_of
from edgestudio.evaluation.engine.batch import Batch
from edgestudio.evaluation.engine.cache import Cache
from edgestudio.evaluation.measuring import results
from edgestudio.evaluation.measuring.plan import measure_project
from edgestudio.project.inputs import inputs_of
from edgestudio.project.measure_arguments import with_measure_options
from edgestudio.project.measuring import MeasureSpec
from edgestudio.project.model import Project
from edgestudio.project.options import DataSpec, MapOptions, ModelOptions
from edgestudio.project.storage.bundle import read_with_data

PathLike = str | os.PathLike[str]
_DECLARED = options_of(DataSpec) | options_of(MapOptions) | options_of(ModelOptions) | options_of(MeasureSpec)
_KEYWORDS = {*_DECLARED, "run", "annotator", "mm_per_pixel", "as_is", "confirm_work"}
_WORDING = Keywords({*_KEYWORDS, "detector", "model", "pred"})


@dataclass(frozen=True, eq=False)
class Measurements:
    unit: str  # "mm" or "px"
    images: dict[str, results.MeasuredImage] = field(repr=False)  # by id
    failed: list[str]
    bias: float | None  # of the total length, as a share of the true one; None without ground truth
    notes: tuple[Note, ...]
    _whole: results.Measurements = field(repr=False)
    _project_file: Path | None = field(repr=False)

    @property
    def passed(self) -> bool | None:
        """Whether every image has passed, or None where there is no limit and no image has failed."""
        return self._whole.passed

    @_WORDING.in_errors()
    def save(self, path: PathLike) -> None:
        """Writes what `--report` would: x.html, x.pdf, x.json, x.csv or lines:x.csv."""
        from edgestudio.report.measuring.export import export, parse_target

        inputs = inputs_of(self._whole.project, self._project_file)
        export(self._whole, parse_target(os.fspath(path)), inputs, Batch(), self._project_file)


@_WORDING.in_errors()
def measure(
    images: PathLike | None = None,
    *,
    detector: str | None = None,
    model: PathLike | None = None,
    pred: PathLike | None = None,
    project: PathLike | None = None,
    limits: str | Sequence[str] = (),
    workers: int | None = None,
    cache: bool = True,
    **options: Any,
) -> Measurements:
    """Measures the photos in `images` with one of `detector`, `model` and `pred`, or measures a saved project.

    `limits` are texts such as `"width_max<=0.3"`. `options` are those of `edgestudio measure`, as in
    `mm_per_pixel=0.05` or `at=0.6`. Raises `InputError` on settings that cannot be used. A photo that cannot be read
    fails, and has an `error`.
    """
    if unknown := options.keys() - _KEYWORDS:
        raise TypeError(f"measure() got an unexpected keyword argument {min(unknown)!r}")
    project_file = Path(absolute(project)) if project is not None else None
    sources = {"detector": detector, "model": model, "pred": pred}
    options |= {name: [os.fspath(source)] for name, source in sources.items() if source is not None}
    options |= {"images": images, "limit": [limits] if isinstance(limits, str) else limits}
    start = read_with_data(project_file) if project_file else Project()
    found = measure_project(with_measure_options(start, options), Batch(workers, Cache() if cache else None))
    bias, notes = found.accuracy.bias if found.accuracy else None, tuple(note.worded(_WORDING) for note in found.notes)
    return Measurements(found.unit, found.images, found.failed, bias, notes, found, project_file)
