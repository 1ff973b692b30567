"""What the counts say about a run's values, as opposed to its ranking."""

import numpy as np

from edgestudio.core.messages import Note, Remedy
from edgestudio.core.metrics.scores import Scores
from edgestudio.core.protocol import Protocol

_WORTH_NAMING = 0.01  # the least that another form of AP must add
SHORT_CURVE = 0.5  # of recall
FEW_THRESHOLDS = 0.15  # of all
GREY_LEVELS = 255  # an 8-bit map cannot change more often


def precision_by_value(totals: np.ndarray, thresholds: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The middle of each tenth of the values, and the share of the pixels it adds that add a match."""
    cuts = np.unique(np.searchsorted(thresholds, np.arange(10) / 10 - 1e-9).clip(max=len(thresholds) - 1))
    added = -np.diff(totals[cuts, 2:], axis=0, append=[[0, 0]])
    edges = np.append(thresholds[cuts], 1)
    some = added[:, 1] > 0
    return ((edges[:-1] + edges[1:]) / 2)[some], (added[some, 0] / added[some, 1]).clip(0, 1)


def curve_flags(totals: np.ndarray, scores: Scores, protocol: Protocol) -> list[Note]:
    """Warnings about the shape of the curve, which can lower AP or ODS with no fault in the edges."""
    if scores.ap is None or scores.recall_min is None or scores.recall_max is None:
        return []
    flags = []
    if protocol.ap_form == "bsds" and scores.recall_max - scores.recall_min < SHORT_CURVE:
        message = (
            f"The curve is short: it covers recall {scores.recall_min:.2f} to {scores.recall_max:.2f} only. AP counts "
            f"precision as 0 outside that range, which is why it is low ({scores.ap:.3f})."
        )
        if scores.ap_area is not None and scores.ap_area - scores.ap >= _WORTH_NAMING:
            message += f" The area AP, which starts at recall 0, is {scores.ap_area:.3f}."
            flags.append(Note("short-curve", message, remedies=(Remedy("Use that form of AP", "ap_form", "area"),)))
        else:
            flags.append(Note("short-curve", message))
    active = int(np.count_nonzero(np.diff(totals[:, 3], append=0)))
    if active < FEW_THRESHOLDS * min(len(totals), GREY_LEVELS):
        message = (
            f"The curve is squeezed: the edge map changes at only {active} of the {len(totals)} thresholds, so "
            "the best one may lie between them. More thresholds may help."
        )
        flags.append(Note("squeezed-curve", message, remedies=(Remedy("Normalize the edge maps", "normalize", "max"),)))
    return flags
