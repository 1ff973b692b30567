"""An ONNX model, and the files beside it that hold its weights."""

import math
from collections.abc import Iterator
from pathlib import Path, PureWindowsPath
from typing import Any

from edgestudio.core.messages import InputError
from edgestudio.files.decoding import decoding

MOST_INPUT_PIXELS = 4096 * 4096
MOST_BYTES = 2_000_000_000  # what one protobuf message can hold


def weight_files(path: Path) -> list[Path]:
    """The files that hold the model's weights. A damaged model has none, and is reported when it is run."""
    try:
        return sorted({_place(path, tensor)[0] for tensor in _external_tensors(_parsed(path))})
    except InputError:
        return []


def whole_model(path: Path) -> bytes:
    """The model with its weights inside. onnxruntime would map their files, which training may overwrite."""
    model = _parsed(path)
    _check_input_size(path, model)
    tensors = list(_external_tensors(model))
    places = [_place(path, tensor) for tensor in tensors]
    if missing := [file for file, _, _ in places if not file.is_file()]:
        raise InputError(f"{path} keeps its weights in {missing[0]}, which is not there. Copy the files together.")
    if sum(file.stat().st_size for file in {path, *(file for file, _, _ in places)}) > MOST_BYTES:
        raise InputError(f"{path} and its weights are over the limit of {MOST_BYTES // 10**9} GB. Save its edge maps.")
    for tensor, (file, offset, length) in zip(tensors, places, strict=True):
        with decoding(file, f"the weights of {path.name}"), file.open("rb") as weights:
            if offset + max(length, 0) > file.stat().st_size:
                raise EOFError
            weights.seek(offset)
            tensor.raw_data = weights.read(length)
        tensor.ClearField("external_data")
        tensor.ClearField("data_location")
    return bytes(model.SerializeToString())


def parameter_count(path: Path) -> int:
    """The number of weights in the file. Whole numbers there are shapes and indices, unless they are 8 bits wide."""
    tensors = _parsed(path).graph.initializer
    return sum(math.prod(tensor.dims) for tensor in tensors if tensor.data_type not in (tensor.INT32, tensor.INT64))


def _parsed(path: Path) -> Any:
    from onnx import ModelProto

    with decoding(path, "an ONNX model"):
        return ModelProto.FromString(path.read_bytes())


def _external_tensors(message: Any) -> Iterator[Any]:
    """Tensors also lie in the attributes of nodes, and in the graphs of loops and functions."""
    if message.DESCRIPTOR.name == "TensorProto":
        if message.data_location == message.EXTERNAL:
            yield message
        return
    for field, value in message.ListFields():
        if field.message_type:
            for inner in [value] if hasattr(value, "ListFields") else value:
                yield from _external_tensors(inner)


def _place(path: Path, tensor: Any) -> tuple[Path, int, int]:
    """The file, the offset and the length, which is −1 for all the rest."""
    entries = {entry.key: entry.value for entry in tensor.external_data}
    with decoding(path, "an ONNX model"):
        location, offset, length = entries["location"], int(entries.get("offset", 0)), int(entries.get("length", -1))
        name = PureWindowsPath(location)
    if name.anchor or ".." in name.parts:
        raise InputError(f"{path} takes weights from {location}, outside its folder. Export it again.")
    return path.parent.joinpath(*name.parts), offset, length


def _check_input_size(path: Path, model: Any) -> None:
    """Refuses a huge fixed input before onnxruntime sees it, since loading alone may fill arrays of that size."""
    weights = {tensor.name for tensor in model.graph.initializer}
    for given in model.graph.input:
        sides = [side.dim_value for side in given.type.tensor_type.shape.dim]
        shorter, longer = sorted([0, 0, *sides])[-2:]
        if given.name not in weights and shorter * longer > MOST_INPUT_PIXELS:
            raise InputError(
                f"{path} has a fixed input of {longer:,}×{shorter:,}, over the limit of 4,096×4,096 pixels. Export it "
                "with a smaller or a free size: large photos are run in tiles."
            )
