"""A taught detector that stands on a pretrained ResNet-18, and whose file is one ONNX graph."""
