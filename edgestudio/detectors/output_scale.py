"""How a network's numbers become a map from 0 to 1. It is decided once for a run, from a few photos."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

Span = tuple[float, float]
_STRAY_SHARE = 1e-4


@dataclass(frozen=True)
class OutputScale:
    is_logits: bool = False
    top: float = 1  # the value that becomes 1

    def apply(self, values: np.ndarray) -> np.ndarray:
        if self.is_logits:
            return 1 / (1 + np.exp(-values.clip(-80, 80)))
        return (values / self.top).clip(0, 1)


def span_of(values: np.ndarray) -> Span:
    """The lowest and the highest value, without a few strays."""
    lowest, highest = np.quantile(values, (_STRAY_SHARE, 1 - _STRAY_SHARE))
    return float(lowest), float(highest)


def scale_for(spans: Sequence[Span]) -> OutputScale:
    """Logits reach below −0.25. Values above 1.5 are bytes, or else strengths without a bound."""
    lowest, highest = np.median(spans, axis=0).tolist()
    if lowest < -0.25:
        return OutputScale(is_logits=True)
    if highest <= 1.5:
        return OutputScale()
    return OutputScale(top=255 if 64 < highest <= 1.1 * 255 else 2 ** math.ceil(math.log2(highest)))
