"""The learner that needs no download: boosted trees, by LightGBM, on filters of each pixel.

Its file is JSON, with `application`, `format`, the `trees` as LightGBM's text, and the keys of a `Record`.
"""

import json
import zlib
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from edgestudio.core.geometry.shapes import widened
from edgestudio.core.maps import mask_of, pixels_of, shape_of
from edgestudio.core.messages import InputError
from edgestudio.core.stop import Stop
from edgestudio.detectors.taught import features
from edgestudio.detectors.taught.examples import Example, Samples
from edgestudio.detectors.taught.record import APPLICATION, Record
from edgestudio.detectors.tiling import tiled, tiles

SUFFIX, FORMAT = ".edgemodel", 1
_EDGE_PIXELS, _OTHER_PIXELS, _CLEARANCE = 4000, 20_000, 2
_TREES, _TILE = 80, (1024, 1024)
_TRAINING = {
    "objective": "binary",
    "num_leaves": 15,
    "max_bin": 63,
    "seed": 0,
    "deterministic": True,
    "force_col_wise": True,
    "verbosity": -1,
    "num_threads": 1,
}


class TreeLearner:
    def samples_of(self, example: Example, photo_count: int, stop: Stop) -> list[Samples]:
        edges, ignore = np.logical_or.reduce(example.edges), example.ignore
        random, shape = np.random.default_rng(0), shape_of(edges)
        kinds = (edges, _EDGE_PIXELS), (~widened(edges, 2 * _CLEARANCE + 1), _OTHER_PIXELS)
        pools = [(pixels_of(mask if ignore is None else mask & ~ignore), most) for mask, most in kinds]
        pixels = [random.choice(pool, min(most, len(pool)), replace=False) for pool, most in pools]
        chosen, samples = mask_of(np.concatenate(pixels), shape), []
        for tile, inner in tiles(shape, _TILE, features.REACH):
            stop.check()
            here = chosen[tile][inner]
            samples.append(Samples(features.features_of(example.photo[tile])[inner][here], edges[tile][inner][here]))
        return samples

    def train(self, samples: Sequence[Samples], stop: Stop) -> str:
        lightgbm, joined = _lightgbm(), Samples.joined(samples)
        data = lightgbm.Dataset(joined.features, joined.is_edge.astype(np.float32))
        return lightgbm.train(dict(_TRAINING), data, _TREES, callbacks=[lambda _: stop.check()]).model_to_string()

    def file_of(self, parameters: str, record: Record) -> bytes:
        return _file_of(parameters, record)


def parts_of(content: bytes) -> tuple[bytes, dict[str, Any]]:
    document = json.loads(content)
    return document.get("trees", "").encode(), document


def verify(trees: bytes, document: dict[str, Any]) -> None:
    """LightGBM may abort on damaged trees."""
    folds = [fold["parameters"] for fold in document.get("folds", ())]
    if (zlib.crc32(trees), _crc_of(folds)) != (document["crc32"], document.get("folds_crc32", 0)):
        raise ValueError("The checksum does not fit.")


def with_record(content: bytes, record: Record) -> bytes:
    return _file_of(json.loads(content)["trees"], record)


def runner(content: bytes, stand_in: str | None) -> Callable[[np.ndarray], np.ndarray]:
    booster = _lightgbm().Booster(model_str=stand_in or json.loads(content)["trees"])

    def predict(tile: np.ndarray) -> np.ndarray:
        rows = features.features_of(tile).reshape(-1, features.COUNT)
        return booster.predict(rows, num_threads=1).reshape(shape_of(tile))

    return lambda photo: tiled(predict, photo, _TILE, features.REACH)


def _file_of(trees: str, record: Record) -> bytes:
    sums = {"crc32": _crc_of([trees]), "folds_crc32": _crc_of([fold.parameters for fold in record.folds])}
    return json.dumps(
        {"application": APPLICATION, "format": FORMAT, **record.as_json(), "trees": trees} | sums
    ).encode()


def _crc_of(texts: Sequence[str]) -> int:
    return zlib.crc32("".join(texts).encode())


def _lightgbm() -> Any:
    try:
        import lightgbm
    except OSError as error:
        raise InputError(f"LightGBM needs OpenMP: libgomp1 on Debian and Ubuntu, libomp on macOS. {error}") from None
    return lightgbm
