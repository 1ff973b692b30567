"""What a report is made of. The HTML and the PDF both set these."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import date

from edgestudio.project.setups import ReportSetup
from edgestudio.report.figures.pictures import Picture
from edgestudio.report.figures.plot import Plot
from edgestudio.report.tables.table import Table


@dataclass(frozen=True)
class Heading:
    text: str
    level: int = 2


@dataclass(frozen=True)
class Text:
    text: str
    style: str = "body"  # or aside, note, code


@dataclass(frozen=True)
class Gallery:
    title: str
    pictures: list[Picture]

    @property
    def columns(self) -> int:
        height, width = self.pictures[0].pixels.shape[:2]
        return 6 if height > width else 3 if len(self.pictures) in (3, 5, 6) else 4


@dataclass(frozen=True)
class Card:
    """A verdict beside its pictures."""

    title: str
    text: str
    pictures: list[Picture]


@dataclass(frozen=True)
class Contents:
    """Marks where the table of contents goes."""


Block = Heading | Text | Table | Plot | Gallery | Card | Contents


@dataclass(frozen=True)
class Report:
    title: str
    blocks: list[Block]

    @property
    def sections(self) -> list[Heading]:
        """The headings of the sections that follow the table of contents."""
        after = self.blocks[self.blocks.index(Contents()) :] if Contents() in self.blocks else []
        return [block for block in after if isinstance(block, Heading) and block.level == 2]


def opening(setup: ReportSetup, subject: str, conclusions: list[str]) -> list[Block]:
    about = [Text(setup.about)] if setup.about.strip() else []
    day = date.today()
    return [
        Text(f"{day.day} {day:%B %Y}. {subject}", "aside"),
        *about,
        Heading("Findings"),
        Text(" ".join(conclusions)),
        Heading("Contents"),
        Contents(),
    ]


def sectioned(
    sections: Mapping[str, Callable[[], list[Block]] | None], setup: ReportSetup, is_sketch: bool
) -> list[Block]:
    """Builds the sections, except those that are empty or that the user left out. A sketch has only headings."""
    blocks: list[Block] = []
    for title, make in sections.items():
        if make and title not in setup.left_out and (content := [Text("…", "aside")] if is_sketch else make()):
            blocks += [Heading(title), *content]
    return blocks
