"""The features of a photo come from the first half of ResNet-18, after the photo's light has been evened out."""

from dataclasses import dataclass

import numpy as np
from onnx import TensorProto

from edgestudio.detectors.taught.network.graph import Graph
from edgestudio.detectors.taught.network.running import INPUT
from edgestudio.detectors.taught.network.weights import Weights

_BLACK_FLOOR = 2  # keeps the noise of black regions from being magnified without bound
_CONTRAST_GAIN = 1.5  # brings a photo near the spread that the network was trained on
_BATCH_NORM_EPSILON = 1e-5


@dataclass(frozen=True)
class Stage:
    """Feature (i, j) of a stage lies on pixel (stride·i, stride·j)."""

    name: str
    stride: int
    channels: int


STAGES = (Stage("stem", 2, 64), Stage("layer1", 4, 64), Stage("layer2", 8, 128), Stage("layer3", 16, 256))
FEATURE_COUNT = sum(stage.channels for stage in STAGES)


def add_backbone(graph: Graph, weights: Weights) -> None:
    """Adds the nodes whose results are named after the `STAGES`."""
    stem = _convolution(graph, weights, _relative_to_local_mean(graph), "conv1", "bn1", 2)
    planes = graph.add("Relu", stem, name="stem")
    planes = graph.add("MaxPool", planes, kernel_shape=[3, 3], strides=[2, 2], pads=[1] * 4)
    # The second block of layer3 would nearly double the file, and scored no better.
    for layer, block_count, stride in (("layer1", 2, 1), ("layer2", 2, 2), ("layer3", 1, 2)):
        for block in range(block_count):
            total = _residual_sum(graph, weights, planes, f"{layer}.{block}", stride if block == 0 else 1)
            planes = graph.add("Relu", total, name=layer if block == block_count - 1 else "")


def backbone_bytes(weights: Weights) -> bytes:
    """Gives a graph whose outputs are the `STAGES`."""
    graph = Graph()
    add_backbone(graph, weights)
    return graph.serialized({stage.name: [1, stage.channels, None, None] for stage in STAGES})


def _relative_to_local_mean(graph: Graph) -> str:
    """Dividing each channel by its mean cancels exposure and colour casts. The mean is local so that tiles agree."""
    levels = graph.add("Add", INPUT, np.array([_BLACK_FLOOR], np.float32))
    coarse = graph.add("AveragePool", levels, kernel_shape=[15, 15], strides=[8, 8], pads=[7] * 4)
    mean = graph.enlarged(graph.add("AveragePool", coarse, kernel_shape=[11, 11], pads=[5] * 4), 8, INPUT)
    contrast = graph.add("Div", graph.add("Sub", levels, mean), mean)
    return graph.add("Mul", contrast, np.array([_CONTRAST_GAIN], np.float32))


def _residual_sum(graph: Graph, weights: Weights, planes: str, block: str, stride: int) -> str:
    first = graph.add("Relu", _convolution(graph, weights, planes, f"{block}.conv1", f"{block}.bn1", stride))
    second = _convolution(graph, weights, first, f"{block}.conv2", f"{block}.bn2", 1)
    if stride > 1:
        planes = _convolution(graph, weights, planes, f"{block}.downsample.0", f"{block}.downsample.1", stride)
    return graph.add("Add", second, planes)


def _convolution(graph: Graph, weights: Weights, planes: str, name: str, batch_norm: str, stride: int) -> str:
    """The batch norm is folded in, and the kernel is stored in 8 bits, which makes the file a quarter as large."""
    gain = weights[f"{batch_norm}.weight"] / np.sqrt(weights[f"{batch_norm}.running_var"] + _BATCH_NORM_EPSILON)
    bias = weights[f"{batch_norm}.bias"] - gain * weights[f"{batch_norm}.running_mean"]
    kernel = weights[f"{name}.weight"] * gain[:, None, None, None]
    step = np.maximum(np.abs(kernel).max(axis=(1, 2, 3), keepdims=True) / 127, np.float32(1e-12))
    stored = graph.add("Cast", np.rint(kernel / step).astype(np.int8), to=TensorProto.FLOAT)
    side = kernel.shape[2]
    return graph.add(
        "Conv",
        planes,
        graph.add("Mul", stored, step),
        bias,
        kernel_shape=[side, side],
        strides=[stride, stride],
        pads=[side // 2] * 4,
    )
