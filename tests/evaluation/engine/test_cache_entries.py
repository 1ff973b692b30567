import json
import math
import zlib

import numpy as np
import pytest

from edgestudio.evaluation.engine.cache import Cache, key_of
from edgestudio.evaluation.engine.tasks import ImageCounts

KEY, COUNTS = key_of("task"), ImageCounts(ImageCounts.pack(np.array([[1, 2, 3, 255]])), ("Ada",), 1.5)


def stored(result):
    Cache().write(KEY, result)
    (path,) = Cache().folder.glob("*/*")
    return path, json.loads(zlib.decompress(path.read_bytes()))


def test_an_entry_is_the_same_text_in_every_installation():
    _, entry = stored(COUNTS)
    assert entry["result"]["packed"] == {"$base64": "AQAAAAIAAAADAAAA/wAAAA=="}
    assert Cache().read(KEY, ImageCounts) == COUNTS


def test_numpys_numbers_and_those_that_are_not_finite_come_back():
    stored((np.float32(0.5), math.inf, math.nan))
    half, infinite, undefined = Cache().read(KEY, tuple[float, ...])
    assert (half, infinite) == (0.5, math.inf) and math.isnan(undefined)


@pytest.mark.parametrize(
    "change",
    [
        lambda entry: entry["result"].update(packed="AQAAAAIAAAADAAAA_wAAAA=="),
        lambda entry: entry["result"].update(packed={"$base64": 7}),
        lambda entry: entry["result"].update(radius="1.5"),
        lambda entry: entry["result"].update(later=1),
        lambda entry: entry["result"].pop("findings"),
        lambda entry: entry.update(result=[1, 2]),
        lambda entry: entry.update(key=key_of("another task")),
        lambda entry: entry.update(entry.pop("result")),
    ],
)
def test_an_entry_that_does_not_fit_is_a_miss(change):
    path, entry = stored(COUNTS)
    change(entry)
    path.write_bytes(zlib.compress(json.dumps(entry).encode()))
    assert Cache().read(KEY, ImageCounts) is None
