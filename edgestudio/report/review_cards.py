"""Every verdict, with its picture."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np

from edgestudio.core.messages import InputError
from edgestudio.evaluation.results import Evaluation
from edgestudio.project.model import Project
from edgestudio.project.work import Verdict
from edgestudio.report.blocks import Card
from edgestudio.report.pictures import Picture
from edgestudio.report.tables import box_text

Pictures = Callable[[str, Sequence[Verdict]], Iterable[list[Picture]]]  # for each verdict on an image
LEAST_SIDE = 240


def has_verdicts(project: Project) -> bool:
    return any(work.verdicts for work in project.work.values())


def verdict_cards(evaluation: Evaluation, pictures: Pictures) -> list[Card]:
    """A verdict whose image is gone, or cannot be read, stands without one."""
    cards = []
    for image, work in sorted(evaluation.work.by_image.items()):
        try:
            shown = list(pictures(image, work.verdicts)) if work.verdicts else []
        except InputError:
            shown = [[] for _ in work.verdicts]
        cards += [_card(evaluation, image, one, own) for one, own in zip(work.verdicts, shown, strict=True)]
    for key in evaluation.work.unmatched:
        cards += [
            _card(evaluation, f"{key.names[0]} (not found)", one, []) for one in evaluation.project.work[key].verdicts
        ]
    return cards


def enlarged(pixels: np.ndarray) -> np.ndarray:
    """Pixels stay square, where a viewer would blur them."""
    times = -(-LEAST_SIDE // max(pixels.shape[:2]))
    return pixels.repeat(times, 0).repeat(times, 1)


def _card(evaluation: Evaluation, image: str, verdict: Verdict, pictures: list[Picture]) -> Card:
    details = [
        box_text(verdict.region) if verdict.region else "whole image",
        f"about {evaluation.run_name(verdict.about)}" if verdict.about else "",
        f"by {verdict.reviewer}" if verdict.reviewer else "",
    ]
    title = f"{image}: {verdict.verdict or 'comment'} ({', '.join(filter(None, details))})"
    return Card(title, verdict.comment, pictures)
