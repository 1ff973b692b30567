"""The head is a small perceptron that turns a pixel's features into the logit of its being an edge."""

import base64
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import ceil

import numpy as np
import safetensors.numpy
from scipy.special import expit

from edgestudio.core.stop import Stop
from edgestudio.detectors.taught.examples import Samples
from edgestudio.detectors.taught.network.samples import unpacked

_HIDDEN_UNITS = (32, 16)
_STEPS, _WARM_UP_STEPS, _BATCH = 800, 30, 256
_LEARNING_RATE, _WEIGHT_DECAY, _DROPOUT = 0.004, 0.1, 0.5
_MOMENTUM, _SQUARE_MOMENTUM = 0.9, 0.99
_MOST_ROWS, _MEASURED_ROWS = 100_000, 10_000


@dataclass(frozen=True, eq=False)
class Head:
    """Each layer has a matrix of inputs × outputs and a bias. A ReLU follows every layer but the last."""

    matrices: list[np.ndarray]
    biases: list[np.ndarray]

    def activations(self, features: np.ndarray) -> list[np.ndarray]:
        """Gives the input of each layer, and then the logits."""
        values = [features]
        for matrix, bias in zip(self.matrices[:-1], self.biases, strict=False):
            values.append(np.maximum(values[-1] @ matrix + bias, 0))
        return [*values, values[-1] @ self.matrices[-1] + self.biases[-1]]

    def as_text(self) -> str:
        arrays = {f"matrix_{layer}": matrix for layer, matrix in enumerate(self.matrices)}
        arrays |= {f"bias_{layer}": bias for layer, bias in enumerate(self.biases)}
        return base64.b64encode(safetensors.numpy.save(arrays)).decode()

    @staticmethod
    def from_text(text: str) -> "Head":
        arrays = safetensors.numpy.load(base64.b64decode(text))
        layers = range(len(arrays) // 2)
        return Head([arrays[f"matrix_{layer}"] for layer in layers], [arrays[f"bias_{layer}"] for layer in layers])


def train_head(samples: Sequence[Samples], stop: Stop) -> Head:
    """Learns on standardised features, and then folds the standardisation into the first layer."""
    step = ceil(sum(len(part.is_edge) for part in samples) / _MOST_ROWS)
    features = np.concatenate([part.features[::step] for part in samples])
    answers = np.concatenate([part.is_edge[::step] for part in samples], dtype=np.float32)[:, None]
    measured = unpacked(features[:: ceil(len(features) / _MEASURED_ROWS)])
    mean, spread = measured.mean(axis=0), measured.std(axis=0)
    spread += 0.05 * np.median(spread) + 1e-4  # a feature that is silent here may speak on another photo
    head = _descend(features, answers, mean, spread, stop)
    first = head.matrices[0] / spread[:, None]
    return Head([first, *head.matrices[1:]], [head.biases[0] - mean @ first, *head.biases[1:]])


def _descend(features: np.ndarray, answers: np.ndarray, centre: np.ndarray, spread: np.ndarray, stop: Stop) -> Head:
    """Minimises the cross-entropy by AdamW, at a rate that rises briefly and then falls to nothing."""
    random, sizes = np.random.default_rng(0), (features.shape[1], *_HIDDEN_UNITS, 1)
    head = Head(
        [random.standard_normal(shape, np.float32) / shape[0] ** 0.5 for shape in pairwise(sizes)],
        [np.zeros(size, np.float32) for size in sizes[1:]],
    )
    parameters = head.matrices + head.biases
    means, squares = ([np.zeros_like(parameter) for parameter in parameters] for _ in range(2))
    for step in range(1, _STEPS + 1):
        stop.check()
        rows = random.integers(len(features), size=_BATCH)
        kept = (random.random(sizes[0]) > _DROPOUT) / np.float32(1 - _DROPOUT)
        batch = unpacked(features[rows])
        batch -= centre
        batch *= kept / spread
        gradients = _gradients(head, batch, answers[rows])
        rate = _LEARNING_RATE * min(step / _WARM_UP_STEPS, 1 - step / (_STEPS + 1))
        unbiased_rate = rate * (1 - _SQUARE_MOMENTUM**step) ** 0.5 / (1 - _MOMENTUM**step)
        for matrix in head.matrices:
            matrix *= 1 - rate * _WEIGHT_DECAY
        for parameter, gradient, mean, square in zip(parameters, gradients, means, squares, strict=True):
            mean += (1 - _MOMENTUM) * (gradient - mean)
            square += (1 - _SQUARE_MOMENTUM) * (gradient * gradient - square)
            parameter -= unbiased_rate * mean / (np.sqrt(square) + 1e-8)
    return head


def _gradients(head: Head, features: np.ndarray, answers: np.ndarray) -> list[np.ndarray]:
    """Gives the gradient of each matrix, and then that of each bias."""
    *inputs, logits = head.activations(features)
    errors = [(expit(logits) - answers) / len(answers)]
    for layer in range(len(inputs) - 1, 0, -1):
        errors.insert(0, (errors[0] @ head.matrices[layer].T) * (inputs[layer] > 0))
    of_matrices = [values.T @ error for values, error in zip(inputs, errors, strict=True)]
    return of_matrices + [error.sum(axis=0) for error in errors]
