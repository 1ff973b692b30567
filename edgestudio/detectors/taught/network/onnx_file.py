"""A taught network's file is an ONNX graph. Its metadata holds each key of a `Record` as JSON."""

import json
import zlib
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from edgestudio.detectors.taught.network.running import edge_map, session_of
from edgestudio.detectors.taught.record import APPLICATION, Record

SUFFIX, FORMAT = ".onnx", 1
_PLAIN_TEXT = {
    "application": APPLICATION,
    "input": "bytes",
    "input_form": "1x3xHxW, float32, RGB, 0 to 255",
    "backbone": "The first layers of timm/resnet18.a1_in1k, by Ross Wightman, in 8 bits. Licence: Apache-2.0.",
}
_PRODUCER = bytes([0x12, len(APPLICATION)]) + APPLICATION.encode()


def is_taught(start: bytes) -> bool:
    """ONNX stores its producer's name after two bytes of version, so a large foreign model need not be read."""
    return start[2:].startswith(_PRODUCER)


def parts_of(content: bytes) -> tuple[bytes, dict[str, Any]]:
    import onnx

    model = onnx.load_model_from_string(content)
    keys = ("format", "crc32", *Record.__dataclass_fields__)
    document = {entry.key: json.loads(entry.value) for entry in model.metadata_props if entry.key in keys}
    return model.graph.SerializeToString(), document


def verify(graph: bytes, document: dict[str, Any]) -> None:
    """Damaged weights would still run, and give wrong maps."""
    if _crc_of(graph, document) != document["crc32"]:
        raise ValueError("The checksum does not fit.")


def with_record(content: bytes, record: Record) -> bytes:
    import onnx

    model, document = onnx.load_model_from_string(content), record.as_json()
    document |= {"format": FORMAT, "crc32": _crc_of(model.graph.SerializeToString(), document)}
    onnx.helper.set_model_props(model, _PLAIN_TEXT | {key: json.dumps(value) for key, value in document.items()})
    return model.SerializeToString()


def runner(content: bytes, stand_in: str | None) -> Callable[[np.ndarray], np.ndarray]:
    if stand_in:
        from edgestudio.detectors.taught.network.export import with_head
        from edgestudio.detectors.taught.network.head import Head

        content = with_head(content, Head.from_text(stand_in))
    return partial(edge_map, session_of(content))


def _crc_of(graph: bytes, document: dict[str, Any]) -> int:
    return zlib.crc32(graph + "".join(fold["parameters"] for fold in document["folds"]).encode())
