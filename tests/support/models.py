"""Small ONNX models, whose right answers are known."""

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper


def save_model(path, nodes, input_shape, outputs, **weights):
    inputs = [helper.make_tensor_value_info("image", TensorProto.FLOAT, input_shape)]
    outputs = [helper.make_tensor_value_info(name, TensorProto.FLOAT, shape) for name, shape in outputs.items()]
    constants = [numpy_helper.from_array(np.asarray(values, np.float32), name) for name, values in weights.items()]
    graph = helper.make_graph(nodes, "model", inputs, outputs, constants)
    onnx.save(helper.make_model(graph, opset_imports=[helper.make_opsetid("", 13)], ir_version=8), path)
    return path


def save_edge_model(path, size=("height", "width"), bias=-4):
    """Its logits are the green channel's gradient, which suits an input from 0 to 255 and no smaller one."""
    kernels = np.zeros((2, 3, 3, 3))
    kernels[0, 1], kernels[1, 1] = np.outer([1, 2, 1], [-1, 0, 1]), np.outer([-1, 0, 1], [1, 2, 1])
    nodes = [
        helper.make_node("Conv", ["image", "kernels"], ["slopes"], pads=[1] * 4),
        helper.make_node("ReduceL2", ["slopes"], ["side"], axes=[1]),
        helper.make_node("Conv", ["side", "gain", "bias"], ["fused"]),
    ]
    shapes = dict.fromkeys(("side", "fused"), (1, 1, *size))
    return save_model(path, nodes, (1, 3, *size), shapes, kernels=kernels, gain=[[[[0.02]]]], bias=[bias])
