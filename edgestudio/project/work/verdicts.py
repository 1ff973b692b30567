"""One reviewer's verdicts on one place of an image: that on the run on screen, and that on the image itself."""

from dataclasses import dataclass, replace
from itertools import combinations

from edgestudio.core.metrics.regions import Box
from edgestudio.project.runs.run import Run
from edgestudio.project.work.image_work import IMAGE_VERDICTS, ImageWork, Verdict


@dataclass(frozen=True)
class Subject:
    run: Run | None
    region: Box | None
    reviewer: str | None = None  # verdicts without a name are theirs too

    def verdict(self, verdict: str | None, comment: str) -> Verdict:
        return Verdict(verdict, comment, self.run.key if self.run else None, self.region, self.reviewer)


def holds_for(verdict: Verdict, run: Run | None) -> bool:
    return verdict.about is None or (run is not None and run.answers_to(verdict.about))


def verdicts_on(work: ImageWork, subject: Subject) -> list[Verdict]:
    """The latest last. A comment that is typed goes to that one."""
    return [
        one
        for one in work.verdicts
        if one.region == subject.region and holds_for(one, subject.run) and one.reviewer in (None, subject.reviewer)
    ]


def with_verdict(work: ImageWork, subject: Subject, verdict: str) -> ImageWork:
    """It replaces only a verdict about the same thing, and keeps that one's comment or a comment that has none."""
    given = verdicts_on(work, subject)
    is_about_image = subject.run is None or verdict in IMAGE_VERDICTS
    alike = [one for one in given if (one.about is None) == is_about_image]
    old = next(reversed(alike or [one for one in given if one.verdict is None and one.about]), None)
    return _replacing(work, old, subject.verdict(verdict, old.comment if old else ""))


def without_verdict(work: ImageWork, subject: Subject, verdict: str | None) -> ImageWork:
    """None takes back all. Comments stay."""
    for old in verdicts_on(work, subject):
        if old.verdict and verdict in (None, old.verdict):
            work = _replacing(work, old, replace(old, verdict=None, run=old.about))
    return work


def with_comment(work: ImageWork, subject: Subject, text: str) -> ImageWork:
    old = next(reversed(verdicts_on(work, subject)), None)
    return _replacing(work, old, replace(old, comment=text) if old else subject.verdict(None, text))


def disagreements(work: ImageWork) -> list[tuple[Verdict, Verdict]]:
    """Two reviewers who looked at the same place, and did not share a verdict on it."""
    given = [one for one in work.verdicts if one.verdict]
    said = {(one.reviewer, one.region, one.about, one.verdict) for one in given}
    return [
        (one, other)
        for one, other in combinations(given, 2)
        if one.reviewer != other.reviewer
        and one.region == other.region
        and (one.about == other.about or None in (one.about, other.about))
        and (one.reviewer, other.region, other.about, other.verdict) not in said
        and (other.reviewer, one.region, one.about, one.verdict) not in said
    ]


def _replacing(work: ImageWork, old: Verdict | None, new: Verdict) -> ImageWork:
    kept = tuple(one for one in work.verdicts if one is not old)
    return replace(work, verdicts=(*kept, new) if new.verdict or new.comment else kept)
