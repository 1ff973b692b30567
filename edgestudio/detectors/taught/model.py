"""A taught detector is the content of one file: an ONNX graph, or JSON that holds boosted trees."""

import hashlib
import json
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from types import ModuleType
from typing import Self

import numpy as np

from edgestudio.core.messages import InputError
from edgestudio.detectors.taught import trees
from edgestudio.detectors.taught.network import onnx_file
from edgestudio.detectors.taught.record import Record
from edgestudio.files.decoding import decoding
from edgestudio.files.fingerprints import signature


@dataclass(frozen=True)
class TaughtModel:
    """Two models are equal if they give the same maps, whatever else their files record."""

    content: bytes = field(compare=False, repr=False)
    name: str = field(default="The taught detector", compare=False)
    fold: int | None = None  # the fold whose parameters stand in for those of the whole detector
    digest: str = field(init=False)
    record: Record = field(init=False, compare=False, repr=False)

    def __post_init__(self) -> None:
        digest, record = _opened(self.content, self.name)
        object.__setattr__(self, "digest", digest)
        object.__setattr__(self, "record", record)

    @property
    def suffix(self) -> str:
        return _form_of(self.content).SUFFIX

    def check(self) -> None:
        _runner(self)

    def apply(self, photo: np.ndarray) -> np.ndarray:
        return _runner(self)(photo)

    def without(self, fingerprint: str | None) -> Self:
        """Gives the fold that did not learn from the photo, or else the whole detector."""
        folds = enumerate(self.record.folds)
        return replace(self, fold=next((index for index, fold in folds if fingerprint in fold.held_out), None))

    def with_threshold(self, threshold: float) -> Self:
        record = replace(self.record, threshold=round(threshold, 6))
        return replace(self, content=_form_of(self.content).with_record(self.content, record))


def read_taught(path: Path) -> TaughtModel | None:
    """Reads a taught detector, or gives None for an ONNX model that was made elsewhere."""
    return _read(path, signature(path))


@lru_cache(maxsize=8)
def _read(path: Path, _signature: object) -> TaughtModel | None:
    with decoding(path, "a model"), path.open("rb") as file:
        start = file.read(100)
        if path.suffix.lower() != trees.SUFFIX and not onnx_file.is_taught(start):
            return None
        return TaughtModel(start + file.read(), str(path))


def _form_of(content: bytes) -> ModuleType:
    return onnx_file if onnx_file.is_taught(content) else trees


@lru_cache(maxsize=8)
def _opened(content: bytes, name: str) -> tuple[str, Record]:
    form = _form_of(content)
    try:
        parameters, document = form.parts_of(content)
        if document["format"] > form.FORMAT:
            raise InputError(f"{name} was taught by a newer EdgeStudio. Update this one, or teach it again.")
        form.verify(parameters, document)
        record = Record.from_json(document)
    except InputError:
        raise
    except Exception as error:  # a damaged file raises many types
        raise InputError(f"{name} is damaged, or was changed after it was taught. Save or copy it again.") from error
    folds = json.dumps([fold.parameters for fold in record.folds]).encode()
    return hashlib.sha256(parameters + folds).hexdigest(), record


@lru_cache(maxsize=8)
def _runner(model: TaughtModel) -> Callable[[np.ndarray], np.ndarray]:
    stand_in = None if model.fold is None else model.record.folds[model.fold].parameters
    return _form_of(model.content).runner(model.content, stand_in)
