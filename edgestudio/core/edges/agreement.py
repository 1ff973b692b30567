"""How well the annotators of one image agree."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from edgestudio.core.edges.sweep import sweep_binary
from edgestudio.core.protocol import Protocol
from edgestudio.core.stop import Stop


def agreement_counts(
    annotators: Sequence[np.ndarray], protocol: Protocol, ignore: np.ndarray | None, stop: Stop
) -> list[np.ndarray]:
    """The counts of each annotator, as a thinned prediction, against the others. Empty with one annotator."""
    if len(annotators) < 2:
        return []
    thinned = replace(protocol, thin=True)
    return [
        sweep_binary(own, [*annotators[:i], *annotators[i + 1 :]], thinned, ignore, stop).counts()[0]
        for i, own in enumerate(annotators)
    ]
