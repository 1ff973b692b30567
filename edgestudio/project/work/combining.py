"""One place in two copies of a project, such as an image's work, and what the two give together."""

from dataclasses import dataclass, replace
from enum import Enum

from edgestudio.project.work.drawing import Drawing
from edgestudio.project.work.image_work import Verdict
from edgestudio.project.work.past import Past, Subject, Values, change_values, digest_of

_OF_DRAWINGS = ("drawing", "stroke", "replaced", "done")  # the kinds in the past that tell of an annotator's drawing


class Choice(Enum):
    THEIRS = "Take theirs"
    MINE = "Keep mine"
    BOTH = "Keep both"


@dataclass(frozen=True)
class Copy:
    values: Values
    past: Past

    def has_left(self, subject: Subject, other: "Copy") -> bool:
        """Whether this copy has moved on from the value that the other has."""
        value = other.values.get(subject)
        left_here = self.past.times_left(subject, value, self.values.get(subject))
        return left_here > other.past.times_left(subject, value, value)


@dataclass(frozen=True)
class Offer:
    """What the other copy brings for one subject."""

    subject: Subject
    mine: object
    theirs: object
    is_conflict: bool = False  # both copies changed it
    displaces: Subject | None = None  # the same reviewer's other verdict on that place
    is_combined: bool = False  # `theirs` is a drawing with the edits of both

    @property
    def can_keep_both(self) -> bool:
        return self.is_conflict and isinstance(self.mine, Drawing) and isinstance(self.theirs, Drawing)

    @property
    def usual_choice(self) -> Choice:
        if not self.is_conflict:
            return Choice.THEIRS
        return Choice.BOTH if self.can_keep_both and self.subject.kind == "drawing" else Choice.MINE


def offers_of(mine: Copy, theirs: Copy, who: str | None) -> tuple[list[Offer], set[Subject]]:
    """What the other copy has changed, and the subjects on which it has no say."""
    offers, spared = [], set()
    for subject in {**mine.values, **theirs.values}:
        old, new = mine.values.get(subject), theirs.values.get(subject)
        if old == new or digest_of(old) == digest_of(new):
            continue
        mine_is_newer, theirs_is_newer = mine.has_left(subject, theirs), theirs.has_left(subject, mine)
        if mine_is_newer and not theirs_is_newer:
            continue
        offer = Offer(subject, old, new, is_conflict=mine_is_newer == theirs_is_newer)
        if isinstance(new, Verdict):
            offer = _signed(offer, mine, theirs, who)
        elif isinstance(old, Verdict) and _was_overruled(old, mine, theirs, who):
            spared.add(subject)
            continue
        elif offer.is_conflict and subject.kind == "drawing" and (both := _with_both_edits(subject, mine, theirs)):
            offer = Offer(subject, old, both, is_combined=True)
        offers.append(offer)
    return offers, spared


def past_of(result: Values, mine: Copy, theirs: Copy, unsettled: set[Subject]) -> Past:
    """The past of the merged values. Both copies lead to them, apart from the subjects that were left unsettled."""

    def settled(subject: Subject) -> Subject | None:
        return None if whole_of(subject) in unsettled else subject

    my_past, their_past = Past(dict(mine.past.counts)), theirs.past.renamed(settled)
    change_values(my_past, mine.values, result)
    their_values, settled_result = (
        {key: value for key, value in values.items() if settled(key)} for values in (theirs.values, result)
    )
    change_values(their_past, their_values, settled_result)
    return my_past.joined(their_past)


def whole_of(subject: Subject) -> Subject:
    """The drawing that a subject is a part of, or else the subject itself."""
    return Subject("drawing", subject.name) if subject.kind in _OF_DRAWINGS else subject


def _signed(offer: Offer, mine: Copy, theirs: Copy, who: str | None) -> Offer:
    """A verdict that is known here keeps its reviewer, and a new one without a reviewer is the colleague's."""
    assert isinstance(offer.theirs, Verdict)
    verdict = replace(offer.theirs, reviewer=_reviewer_of(offer.theirs, mine, who))
    for subject, rival in mine.values.items():
        is_rival = isinstance(rival, Verdict) and subject != offer.subject and _is_on_same_place(rival, verdict)
        is_new_here = subject not in theirs.values and not theirs.has_left(subject, mine)
        if is_rival and rival.reviewer == verdict.reviewer and is_new_here and offer.mine is None:
            return Offer(offer.subject, rival, verdict, is_conflict=True, displaces=subject)
    return replace(offer, theirs=verdict)


def _was_overruled(verdict: Verdict, mine: Copy, theirs: Copy, who: str | None) -> bool:
    """Anybody's verdict replaces one without a name in their copy. Here it is the user's, and stays beside theirs."""
    given = (value for value in theirs.values.values() if isinstance(value, Verdict))
    return verdict.reviewer is None and any(
        _is_on_same_place(verdict, other) and _reviewer_of(other, mine, who) for other in given
    )


def _reviewer_of(verdict: Verdict, mine: Copy, who: str | None) -> str | None:
    known = mine.values.get(Subject("verdict", verdict.id))
    return known.reviewer if known else verdict.reviewer or who


def _is_on_same_place(first: Verdict, second: Verdict) -> bool:
    return (first.region, first.about) == (second.region, second.about)


def _with_both_edits(subject: Subject, mine: Copy, theirs: Copy) -> Drawing | None:
    """The drawing with both copies' edits. There is none if they began apart, or both changed one stroke."""
    old, new = mine.values.get(subject), theirs.values.get(subject)
    my_versions, their_versions = (
        {digest_of(copy.values.get(subject)), *copy.past.digests(subject)} for copy in (mine, theirs)
    )
    if not (old and new and my_versions & their_versions):
        return None
    of_strokes, of_replaced = Subject("stroke", subject.name), Subject("replaced", subject.name)
    my_strokes, their_strokes = (
        {digest_of(stroke): stroke for stroke in drawing.traced().strokes} for drawing in (old, new)
    )
    for entry in mine.past.digests(of_replaced) ^ theirs.past.digests(of_replaced):
        digest = entry.partition(".")[0]
        is_gone = digest not in my_strokes and digest not in their_strokes
        if is_gone and mine.past.count_of(of_strokes, digest) and theirs.past.count_of(of_strokes, digest):
            return None

    def is_kept(digest: str) -> bool:
        lead = mine.past.count_of(of_strokes, digest) - theirs.past.count_of(of_strokes, digest)
        return (digest in my_strokes or lead <= 0) and (digest in their_strokes or lead >= 0)

    strokes = [stroke for digest, stroke in (my_strokes | their_strokes).items() if is_kept(digest)]
    of_done = Subject("done", subject.name)
    my_mark, their_mark = (
        Copy({of_done: drawing.done or None}, copy.past) for drawing, copy in ((old, mine), (new, theirs))
    )
    done = old.done if my_mark.has_left(of_done, their_mark) else new.done
    return replace(old, pixels="", strokes=strokes, done=done).with_adoptions_of(new)
