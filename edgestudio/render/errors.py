"""The layers that show a matching: hits, errors, and the lines between mates."""

import numpy as np

from edgestudio.core.edges.sweep import Frame
from edgestudio.core.maps import mask_of, within
from edgestudio.core.metrics.error_kinds import Errors
from edgestudio.render.colours import LAYER_COLOURS, OVERLAY_PALETTES
from edgestudio.render.layers import PathLayer, PixelLayer, layer

_WEAKEST = 0.22
MATCH_LINES_FROM_SCALE = 3


def vote_strength(votes: np.ndarray, annotators: int) -> np.ndarray:
    return _WEAKEST + (1 - _WEAKEST) * votes / annotators


def error_layers(
    frame: Frame, votes: np.ndarray, annotators: int, palette: str, only: Errors | None = None
) -> list[PixelLayer]:
    """True positives come first, so that errors are drawn over them. `votes` fades what few annotators drew."""
    colours, width = OVERLAY_PALETTES[palette], frame.shape[1]
    predicted, truth = frame.judgements[0].predicted, np.concatenate([judged.truth for judged in frame.judgements])
    found = np.concatenate([judged.mates >= 0 for judged in frame.judgements])
    refusals = np.sum([~judged.hit for judged in frame.judgements], axis=0)
    shown = refusals > 0 if only is None else mask_of(only.false, frame.shape).ravel()[predicted]
    missed = truth[~found] if only is None else only.missed
    false_strength = vote_strength(refusals[shown], len(frame.judgements))
    return [
        layer("matched truth", truth[found], frame.shape, 0.55),
        PixelLayer("hit", colours["hit"], predicted[refusals == 0], width, 1.0 if only is None else 0.3),
        PixelLayer("missed", colours["missed"], missed, width, vote_strength(votes.ravel()[missed], annotators)),
        PixelLayer("false", colours["false"], predicted[shown], width, false_strength),
    ]


def difference_layers(frame: Frame, other: Frame, names: tuple[str, str]) -> list[PixelLayer]:
    """What only one run got right: truth that it alone found, and false edges that the other alone drew."""

    def only_right(right: Frame, wrong: Frame) -> np.ndarray:
        parts = []
        for good, bad in zip(right.judgements, wrong.judgements, strict=True):
            false = bad.predicted[~bad.hit]
            shared = within(false, mask_of(good.predicted[~good.hit], right.shape), right.radius)
            parts += [good.truth[(good.mates >= 0) & (bad.mates < 0)], false[~shared]]
        return np.concatenate(parts)

    colours, width = OVERLAY_PALETTES["safe"], frame.shape[1]
    return [
        PixelLayer(f"only {names[1]} right", colours["false"], only_right(other, frame), width),
        PixelLayer(f"only {names[0]} right", colours["missed"], only_right(frame, other), width),
    ]


def match_lines(frame: Frame) -> PathLayer:
    matched = [np.column_stack((judged.truth, judged.mates))[judged.mates >= 0] for judged in frame.judgements]
    pairs = np.concatenate(matched)
    ys, xs = np.divmod(pairs[pairs[:, 0] != pairs[:, 1]], frame.shape[1])
    return PathLayer(LAYER_COLOURS["matched truth"], np.dstack((xs, ys)), MATCH_LINES_FROM_SCALE)
