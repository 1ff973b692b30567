"""What the user has done on one image."""

import hashlib
from dataclasses import dataclass, field
from functools import cached_property

from edgestudio.core.metrics.regions import Box
from edgestudio.core.options import require_choice
from edgestudio.project.ids import RunKey
from edgestudio.project.work.drawing import Drawing

RUN_VERDICTS, IMAGE_VERDICTS = ("fine", "model wrong"), ("truth wrong", "ambiguous")
VERDICTS = (*RUN_VERDICTS, *IMAGE_VERDICTS)


def verdict_title(verdict: str | None) -> str:
    """What the user reads for a stored verdict."""
    return "ground truth wrong" if verdict == "truth wrong" else verdict or ""


@dataclass(frozen=True)
class Verdict:
    """A judgement of a whole image, or of one region of it. Without a verdict, it is only a comment."""

    verdict: str | None
    comment: str = ""
    run: RunKey | None = None  # the run that was on screen
    region: Box | None = None
    reviewer: str | None = None
    id: str = field(default="", compare=False)  # the same in every copy of the project

    def __post_init__(self) -> None:
        if not self.id:
            said = self.verdict, self.comment, self.run and self.run.id, self.region, self.reviewer
            object.__setattr__(self, "id", hashlib.sha256(ascii(said).encode()).hexdigest()[:12])
        require_choice("verdict", self.verdict or VERDICTS[0], VERDICTS)

    @property
    def about(self) -> RunKey | None:
        """The run that it judges. None where it holds for the image, whatever the run."""
        return None if self.verdict in IMAGE_VERDICTS else self.run


@dataclass(frozen=True)
class ImageWork:
    verdicts: tuple[Verdict, ...] = ()  # the latest last
    drawings: dict[str, Drawing] = field(default_factory=dict)  # by annotator
    ignored: Drawing | None = None
    tags: dict[str, str] = field(default_factory=dict)
    roi: Box | None = None  # its region of interest, in place of the one that all images share

    @property
    def shapes(self) -> set[tuple[int, int]]:
        return {drawing.shape for drawing in (*self.drawings.values(), self.ignored) if drawing}

    @cached_property
    def has_untouched_proposals(self) -> bool:
        return any(drawing.is_untouched and not drawing.is_blank for drawing in self.drawings.values())

    @property
    def runs(self) -> set[RunKey]:
        adopted = {adoption.run for drawing in self.drawings.values() for adoption in drawing.adopted}
        return adopted | {verdict.run for verdict in self.verdicts if verdict.run}

    def conflicts_with(self, other: "ImageWork") -> bool:
        return (
            len(self.shapes | other.shapes) > 1
            or any(self.drawings.get(annotator, drawing) != drawing for annotator, drawing in other.drawings.items())
            or any(self.tags.get(column, value) != value for column, value in other.tags.items())
        )

    def joined(self, other: "ImageWork") -> "ImageWork":
        """Joins two pieces of work on an image. Where both speak of the same subject, this one wins."""
        ignored = self.ignored or other.ignored
        if self.ignored and other.ignored:
            ignored = self.ignored.with_pixels(other.ignored.pixel_array)
        verdicts = tuple(dict.fromkeys((*other.verdicts, *self.verdicts)))
        return ImageWork(
            verdicts, other.drawings | self.drawings, ignored, other.tags | self.tags, self.roi or other.roi
        )


NO_WORK = ImageWork()
