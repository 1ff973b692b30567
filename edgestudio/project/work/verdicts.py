"""One reviewer's verdicts on one place of an image: that on the run on screen, and that on the image itself."""

import secrets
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
        run = self.run.key if self.run else None
        return Verdict(verdict, comment, run, self.region, self.reviewer, secrets.token_hex(6))


def holds_for(verdict: Verdict, run: Run | None) -> bool:
    return verdict.about is None or (run is not None and run.answers_to(verdict.about))


def verdicts_on(work: ImageWork, subject: Subject) -> list[Verdict]:
    """The verdicts on a subject, with the latest last. A comment that is typed goes to the latest."""
    here = [given for given in work.verdicts if given.region == subject.region and holds_for(given, subject.run)]
    return [given for given in here if given.reviewer in (None, subject.reviewer)]


def with_verdict(work: ImageWork, subject: Subject, verdict: str) -> ImageWork:
    """It replaces only a verdict about the same thing, and keeps that one's comment or a comment that has none."""
    given = verdicts_on(work, subject)
    is_about_image = subject.run is None or verdict in IMAGE_VERDICTS
    alike = [earlier for earlier in given if (earlier.about is None) == is_about_image]
    old = next(reversed(alike or [earlier for earlier in given if earlier.verdict is None and earlier.about]), None)
    return _replacing(work, old, subject.verdict(verdict, old.comment if old else ""))


def without_verdict(work: ImageWork, subject: Subject, verdict: str | None) -> ImageWork:
    """Takes back that verdict on the subject, or all of them if it is None. Comments stay."""
    for old in verdicts_on(work, subject):
        if old.verdict and verdict in (None, old.verdict):
            work = _replacing(work, old, replace(old, verdict=None, run=old.about))
    return work


def with_comment(work: ImageWork, subject: Subject, text: str) -> ImageWork:
    old = next(reversed(verdicts_on(work, subject)), None)
    return _replacing(work, old, replace(old, comment=text) if old else subject.verdict(None, text))


def disagreements(work: ImageWork) -> list[tuple[Verdict, Verdict]]:
    """Two reviewers who looked at the same place, and did not share a verdict on it."""
    given = [verdict for verdict in work.verdicts if verdict.verdict]
    said = {(verdict.reviewer, verdict.region, verdict.about, verdict.verdict) for verdict in given}
    return [
        (first, second)
        for first, second in combinations(given, 2)
        if first.reviewer != second.reviewer
        and first.region == second.region
        and (first.about == second.about or None in (first.about, second.about))
        and (first.reviewer, second.region, second.about, second.verdict) not in said
        and (second.reviewer, first.region, first.about, first.verdict) not in said
    ]


def _replacing(work: ImageWork, old: Verdict | None, new: Verdict) -> ImageWork:
    kept = tuple(verdict for verdict in work.verdicts if verdict is not old)
    return replace(work, verdicts=(*kept, new) if new.verdict or new.comment else kept)
