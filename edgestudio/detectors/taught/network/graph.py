"""An ONNX graph is written here node by node, in operators that both onnxruntime and OpenCV run at any size."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from onnx import NodeProto, TensorProto, helper, numpy_helper

from edgestudio.detectors.taught.network.running import INPUT
from edgestudio.detectors.taught.record import APPLICATION

_OPSET, _IR_VERSION = 13, 8


class Graph:
    """The methods add nodes, and return the name of their result. The graph's input is 1×3×H×W."""

    def __init__(self) -> None:
        self._nodes: list[NodeProto] = []
        self._constants: list[TensorProto] = []

    def add(self, operator: str, *inputs: str | np.ndarray, name: str = "", **attributes: Any) -> str:
        names = [value if isinstance(value, str) else self.constant(value) for value in inputs]
        name = name or f"{operator.lower()}_{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, names, [name], **attributes))
        return name

    def enlarged(self, planes: str, factor: int, like: str) -> str:
        """Enlarges planes so that value (i, j) lands on (factor·i, factor·j), and crops them to the size of `like`."""
        scales, axes = np.array([1, 1, factor, factor], np.float32), np.array([2, 3], np.int64)
        enlarged = self.add("Resize", planes, "", scales, mode="linear", coordinate_transformation_mode="asymmetric")
        size = self.add("Gather", self.add("Shape", like), axes)
        return self.add("Slice", enlarged, np.zeros(2, np.int64), size, axes)

    def serialized(self, outputs: Mapping[str, Sequence[int | str | None]]) -> bytes:
        """Gives the content of an ONNX file whose outputs have these names and shapes."""
        graph = helper.make_graph(
            self._nodes,
            "taught detector",
            [helper.make_tensor_value_info(INPUT, TensorProto.FLOAT, [1, 3, "height", "width"])],
            [helper.make_tensor_value_info(name, TensorProto.FLOAT, shape) for name, shape in outputs.items()],
            self._constants,
        )
        model = helper.make_model(
            graph, opset_imports=[helper.make_opsetid("", _OPSET)], ir_version=_IR_VERSION, producer_name=APPLICATION
        )
        return model.SerializeToString()

    def constant(self, values: np.ndarray, name: str = "") -> str:
        self._constants.append(numpy_helper.from_array(values, name or f"constant_{len(self._constants)}"))
        return self._constants[-1].name
