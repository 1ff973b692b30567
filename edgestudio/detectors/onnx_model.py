"""A network in an ONNX file, run with onnxruntime."""

import re
import threading
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from edgestudio.core.maps import Shape, full_scale, shape_of
from edgestudio.core.messages import InputError, Remedy
from edgestudio.detectors.output_scale import OutputScale, scale_for, span_of
from edgestudio.detectors.tiling import tiled
from edgestudio.files.fingerprints import model_files, signature
from edgestudio.files.formats.onnx_files import whole_model

_SCALING = {  # what is subtracted from each channel, from 0 to 255, and what it is then divided by
    "bytes": (0, 1),
    "unit": (0, 255),
    "signed": (127.5, 127.5),
    "imagenet": ((123.675, 116.28, 103.53), (58.395, 57.12, 57.375)),
    "caffe": ((103.939, 116.779, 123.68), 1),
}
_TYPES = {
    "tensor(float)": np.float32,
    "tensor(float16)": np.float16,
    "tensor(double)": np.float64,
    "tensor(uint8)": np.uint8,
}
_STRIDE, _TILE, _MARGIN = 32, (1024, 1024), 64
_FUSED = re.compile("fus|final|(?<![a-z])cat", re.IGNORECASE)
_LOADING = threading.Lock()


@dataclass(frozen=True)
class OnnxModel:
    file: Path
    input: str = "auto"
    output: str | None = None  # a name, or a number from 0
    scale: OutputScale | None = None  # settled by the survey; without it, the one photo decides

    def check(self) -> None:
        self._network().output_name(self.output)

    def map_outputs(self) -> list[str]:
        """The outputs that may be maps, the likeliest to be the final one first."""
        return self._network().map_outputs

    def apply(self, photo: np.ndarray) -> np.ndarray:
        return self.as_map(self.raw_output(photo), shape_of(photo))

    def raw_output(self, photo: np.ndarray) -> np.ndarray:
        """The network's numbers, at the photo's size or at its own."""
        network = self._network()
        if network.size and photo.shape[0] <= 2 * network.size[0] and photo.shape[1] <= 2 * network.size[1]:
            return self._run(network, cv2.resize(photo, network.size[::-1], interpolation=cv2.INTER_LINEAR))
        return tiled(lambda tile: self._run_padded(network, tile), photo, network.size or _TILE, _MARGIN)

    def as_map(self, values: np.ndarray, shape: Shape) -> np.ndarray:
        scale = self.scale or scale_for([span_of(values)])
        return cv2.resize(scale.apply(values), shape[::-1], interpolation=cv2.INTER_LINEAR)

    def _network(self) -> "_Network":
        with _LOADING:
            return _load(self.file, tuple(map(signature, model_files(self.file))))

    def _run_padded(self, network: "_Network", tile: np.ndarray) -> np.ndarray:
        height, width = shape_of(tile)
        size = network.size or (height + -height % _STRIDE, width + -width % _STRIDE)
        padded = cv2.copyMakeBorder(tile, 0, size[0] - height, 0, size[1] - width, cv2.BORDER_REFLECT_101)
        return cv2.resize(self._run(network, padded), size[::-1], interpolation=cv2.INTER_LINEAR)[:height, :width]

    def _run(self, network: "_Network", photo: np.ndarray) -> np.ndarray:
        colour = photo if photo.ndim == 3 else cv2.cvtColor(photo, cv2.COLOR_GRAY2BGR)
        if network.channels == 1:
            colour = cv2.cvtColor(colour, cv2.COLOR_BGR2GRAY)[..., None]
        offset, scale = (np.array(numbers, np.float32) for numbers in _SCALING[self.input])
        levels = (colour if self.input == "caffe" else colour[..., ::-1]) * np.float32(255 / full_scale(photo))
        values = (levels - offset.mean()) / scale.mean() if network.channels == 1 else (levels - offset) / scale
        return network.run(values, self.output)


class _Network:
    def __init__(self, path: Path) -> None:
        import onnxruntime

        options, self._path = onnxruntime.SessionOptions(), path
        options.log_severity_level = 4
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")  # the other workers need the cores
        content = whole_model(path)
        try:
            self._session = onnxruntime.InferenceSession(content, options, providers=["CPUExecutionProvider"])
        except Exception as error:  # its errors share no other base
            raise InputError(f"{path} is no ONNX model that onnxruntime can load: {_cause(error)}") from None
        inputs = self._session.get_inputs()
        shape = inputs[0].shape if len(inputs) == 1 and inputs[0].type in _TYPES else []
        if len(shape) != 4 or not {shape[1], shape[3]} & {1, 3}:
            takes = ", ".join(f"{node.name} {node.shape}" for node in inputs) or "nothing"
            raise InputError(f"{path} does not take one image, as 1×3×H×W or 1×H×W×3. It takes {takes}.")
        self._input, self._is_planar = inputs[0], shape[1] in (1, 3)
        self.channels, *size = shape[1:] if self._is_planar else (shape[3], *shape[1:3])
        self.size = (size[0], size[1]) if all(isinstance(side, int) and side > 0 for side in size) else None
        outputs = self._session.get_outputs()
        maps = [node.name for node in reversed(outputs) if _may_be_map(node.shape)] or [outputs[-1].name]
        self.map_outputs = sorted(maps, key=lambda name: not _FUSED.search(name))

    def output_name(self, wanted: str | None) -> str:
        outputs = {node.name: node.shape for node in self._session.get_outputs()}
        names = list(outputs)
        known = {str(index): name for index, name in enumerate(names)} | {name: name for name in names}
        name = known.get(wanted or self.map_outputs[0])
        if name is None:
            raise InputError(f"{self._path} has no output {wanted}. It has, counted from 0: {', '.join(names)}.")
        if not _may_be_map(outputs[name]):
            raise self._no_map(name, outputs[name])
        return name

    def run(self, image: np.ndarray, output: str | None) -> np.ndarray:
        name, batch = self.output_name(output), (image.transpose(2, 0, 1) if self._is_planar else image)[None]
        try:
            feed = {self._input.name: np.ascontiguousarray(batch, _TYPES[self._input.type])}
            (result,) = self._session.run([name], feed)
            values = np.squeeze(np.asarray(result, np.float32))
        except Exception as error:
            raise InputError(
                f"{self._path} fails on an image of {image.shape[1]}×{image.shape[0]}: {_cause(error)}"
            ) from None
        if values.ndim == 3 and 2 in (values.shape[0], values.shape[2]):
            background, edge = values if values.shape[0] == 2 else values.transpose(2, 0, 1)
            values = edge if np.allclose(background + edge, 1, atol=0.01) else edge - background
        if values.ndim != 2 or min(values.shape) < min(image.shape[:2]) / _STRIDE:
            raise self._no_map(name, list(np.shape(result)))
        if not np.isfinite(values).all():
            raise InputError(
                f"{self._path} gives values that are not numbers.", Remedy("Try another input", "model_input")
            )
        return np.ascontiguousarray(values)

    def _no_map(self, name: str, shape: Any) -> InputError:
        return InputError(
            f"{self._path} gives {name} {shape}, which is not one edge map.", Remedy("Choose another", "model_output")
        )


@lru_cache(maxsize=4)
def _load(path: Path, _signature: object) -> _Network:
    return _Network(path)


def _may_be_map(shape: list[Any]) -> bool:
    return not shape or sum(side != 1 for side in shape) >= 2


def _cause(error: Exception) -> str:
    return str(error).strip().rpartition(" : ")[2][:200]
