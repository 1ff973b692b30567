"""The backbone and a head are joined here into one ONNX graph."""

import numpy as np
import onnx

from edgestudio.detectors.taught.network.backbone import STAGES, add_backbone
from edgestudio.detectors.taught.network.graph import Graph
from edgestudio.detectors.taught.network.head import Head
from edgestudio.detectors.taught.network.running import INPUT, OUTPUT
from edgestudio.detectors.taught.network.weights import Weights

_LOGIT_GAIN = 0.5  # spreads the scores over the thresholds


def detector_bytes(weights: Weights, head: Head) -> bytes:
    """Gives a graph from 1×3×H×W RGB, from 0 to 255, to a 1×1×H×W map from 0 to 1."""
    graph = Graph()
    add_backbone(graph, weights)
    for name, values in _constants_of(head).items():
        graph.constant(values, name)
    # The first layer is linear, so each stage takes its part at its own size, and only the sums are enlarged.
    planes = _dense(graph, STAGES[-1].name, f"head_{STAGES[-1].name}", "head_bias_0")
    for stage in reversed(STAGES[:-1]):
        part = _dense(graph, stage.name, f"head_{stage.name}")
        planes = graph.add("Add", part, graph.enlarged(planes, 2, part))
    planes = graph.enlarged(planes, 2, INPUT)
    for layer in range(1, len(head.matrices)):
        planes = _dense(graph, graph.add("Relu", planes), f"head_matrix_{layer}", f"head_bias_{layer}")
    graph.add("Sigmoid", graph.add("Mul", planes, np.array([_LOGIT_GAIN], np.float32)), name=OUTPUT)
    return graph.serialized({OUTPUT: [1, 1, "height", "width"]})


def with_head(content: bytes, head: Head) -> bytes:
    """Gives a detector's graph with another head on the same backbone."""
    model, constants = onnx.load_model_from_string(content), _constants_of(head)
    for tensor in model.graph.initializer:
        if tensor.name in constants:
            tensor.CopyFrom(onnx.numpy_helper.from_array(constants[tensor.name], tensor.name))
    return model.SerializeToString()


def _constants_of(head: Head) -> dict[str, np.ndarray]:
    parts = np.split(head.matrices[0], np.cumsum([stage.channels for stage in STAGES[:-1]]))
    matrices = {f"head_{stage.name}": part for stage, part in zip(STAGES, parts, strict=True)}
    matrices |= {f"head_matrix_{layer}": matrix for layer, matrix in enumerate(head.matrices) if layer}
    kernels = {name: np.ascontiguousarray(matrix.T)[:, :, None, None] for name, matrix in matrices.items()}
    return kernels | {f"head_bias_{layer}": bias for layer, bias in enumerate(head.biases)}


def _dense(graph: Graph, planes: str, *constants: str) -> str:
    return graph.add("Conv", planes, *constants, kernel_shape=[1, 1])
