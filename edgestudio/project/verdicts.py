"""The verdicts on one place of an image: that on the run on screen, and that on the image itself."""

from dataclasses import replace

from edgestudio.core.metrics.regions import Box
from edgestudio.project.runs import Run
from edgestudio.project.work import IMAGE_VERDICTS, ImageWork, Verdict


def holds_for(verdict: Verdict, run: Run | None) -> bool:
    return verdict.about is None or (run is not None and run.answers_to(verdict.about))


def verdicts_on(work: ImageWork, run: Run | None, region: Box | None) -> list[Verdict]:
    """The latest last. A comment that is typed goes to that one."""
    return [one for one in work.verdicts if one.region == region and holds_for(one, run)]


def with_verdict(work: ImageWork, run: Run | None, region: Box | None, verdict: str) -> ImageWork:
    """It replaces only a verdict about the same thing, and keeps that one's comment or a comment that has none."""
    given = verdicts_on(work, run, region)
    is_about_image = run is None or verdict in IMAGE_VERDICTS
    alike = [one for one in given if (one.about is None) == is_about_image]
    old = next(reversed(alike or [one for one in given if one.verdict is None and one.about]), None)
    return _replacing(work, old, Verdict(verdict, old.comment if old else "", run.key if run else None, region))


def without_verdict(work: ImageWork, run: Run | None, region: Box | None, verdict: str | None) -> ImageWork:
    """None takes back all. Comments stay."""
    for old in verdicts_on(work, run, region):
        if old.verdict and verdict in (None, old.verdict):
            work = _replacing(work, old, replace(old, verdict=None, run=old.about))
    return work


def with_comment(work: ImageWork, run: Run | None, region: Box | None, text: str) -> ImageWork:
    old = next(reversed(verdicts_on(work, run, region)), None)
    return _replacing(
        work, old, replace(old, comment=text) if old else Verdict(None, text, run.key if run else None, region)
    )


def _replacing(work: ImageWork, old: Verdict | None, new: Verdict) -> ImageWork:
    kept = tuple(one for one in work.verdicts if one is not old)
    return replace(work, verdicts=(*kept, new) if new.verdict or new.comment else kept)
