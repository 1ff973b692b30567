"""A detector that is taught from a few annotated photos: boosted trees, by LightGBM, on features of each pixel.

Its file is JSON, with `application`, `format`, the `photos` that taught it, and the `trees` as LightGBM's text.
"""

import json
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from edgestudio.core.geometry.shapes import widened
from edgestudio.core.maps import mask_of, pixels_of, shape_of
from edgestudio.core.messages import InputError
from edgestudio.detectors import features
from edgestudio.detectors.operations import full_range
from edgestudio.detectors.tiling import tiled, tiles
from edgestudio.files.decoding import decoding, read_json
from edgestudio.files.fingerprints import signature

EXTENSION, FORMAT = ".edgemodel", 1
_EDGE_PIXELS, _OTHER_PIXELS, _CLEARANCE = 4000, 20_000, 2
_TREES, _TILE = 80, (1024, 1024)
_TRAINING = {
    "objective": "binary",
    "num_leaves": 15,
    "max_bin": 63,
    "seed": 0,
    "deterministic": True,
    "force_col_wise": True,
}
Examples = tuple[np.ndarray, np.ndarray]  # features, and whether each is of an edge


@dataclass(frozen=True)
class TaughtModel:
    file: Path

    @property
    def photos(self) -> Mapping[str, str]:
        """The fingerprint of each photo that the model was taught from, by name."""
        return _load(self.file, signature(self.file))[1]

    def check(self) -> None:
        _load(self.file, signature(self.file))

    def apply(self, photo: np.ndarray) -> np.ndarray:
        trees = _load(self.file, signature(self.file))[0]

        def predict(tile: np.ndarray) -> np.ndarray:
            rows = features.features_of(tile).reshape(-1, features.COUNT)
            return trees.predict(rows, num_threads=1).reshape(shape_of(tile))

        return tiled(predict, full_range(photo, "auto"), _TILE, features.REACH)


def examples_of(photo: np.ndarray, edges: np.ndarray, ignore: np.ndarray | None) -> Examples:
    chance, shape, photo = np.random.default_rng(0), shape_of(edges), full_range(photo, "auto")
    kinds = (edges, _EDGE_PIXELS), (~widened(edges, 2 * _CLEARANCE + 1), _OTHER_PIXELS)
    pools = [(pixels_of(mask if ignore is None else mask & ~ignore), most) for mask, most in kinds]
    samples = [chance.choice(pool, min(most, len(pool)), replace=False) for pool, most in pools]
    chosen = mask_of(np.concatenate(samples), shape)
    rows, answers = [], []
    for tile, inner in tiles(shape, _TILE, features.REACH):
        rows.append(features.features_of(photo[tile])[inner][chosen[tile][inner]])
        answers.append(edges[tile][inner][chosen[tile][inner]])
    return np.vstack(rows), np.concatenate(answers)


def taught_bytes(examples: Sequence[Examples], photos: Mapping[str, str]) -> bytes:
    rows, answers = np.vstack([pair[0] for pair in examples]), np.concatenate([pair[1] for pair in examples])
    if answers.all() or not answers.any():
        raise InputError("There is nothing to learn: these images need pixels that are edges, and pixels that are not.")
    lightgbm, settings = _lightgbm(), _TRAINING | {"verbosity": -1, "num_threads": 1}
    trees = lightgbm.train(settings, lightgbm.Dataset(rows, answers.astype(np.float32)), _TREES).model_to_string()
    document = {"application": "EdgeStudio", "format": FORMAT, "photos": dict(photos), "trees": trees}
    return json.dumps(document | {"crc32": zlib.crc32(trees.encode())}).encode()


@lru_cache(maxsize=4)
def _load(path: Path, _signature: object) -> tuple[Any, dict[str, str]]:
    document, lightgbm = read_json(path), _lightgbm()
    with decoding(path, "a taught detector"):
        if document["format"] > FORMAT:
            raise InputError(f"{path} was taught by a newer EdgeStudio. Update this one, or teach it again.")
        if zlib.crc32(document["trees"].encode()) != document["crc32"]:  # LightGBM may abort on damaged trees
            raise ValueError
        return lightgbm.Booster(model_str=document["trees"]), dict(document["photos"])


def _lightgbm() -> Any:
    try:
        import lightgbm
    except OSError as error:
        raise InputError(f"LightGBM needs OpenMP: libgomp1 on Debian and Ubuntu, libomp on macOS. {error}") from None
    return lightgbm
