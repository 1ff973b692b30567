"""What a report is made of. The HTML and the PDF both set these."""

from dataclasses import dataclass, field

from edgestudio.report.figures.pictures import Picture
from edgestudio.report.figures.plot import Plot
from edgestudio.report.tables.table import Table


@dataclass(frozen=True)
class Heading:
    text: str
    level: int = 2  # 1 is a part of the report, and 2 a section


@dataclass(frozen=True)
class Text:
    text: str
    style: str = "body"  # or lead, aside, note, code


@dataclass(frozen=True)
class Example:
    """One image, with each method's errors drawn over it."""

    title: str
    photo: Picture | None
    truth: Picture
    overlays: list[Picture]


@dataclass(frozen=True)
class Examples:
    """In the HTML, the reader flips between the pictures of each example. In print they stand side by side."""

    methods: list[str]
    examples: list[Example]
    is_brief: bool = False  # print shows only the first method's


@dataclass(frozen=True)
class Card:
    """A verdict beside its pictures."""

    title: str
    text: str
    pictures: list[Picture]


@dataclass(frozen=True)
class Contents:
    """Marks where the table of contents goes."""


@dataclass(frozen=True)
class PageBreak:
    """In print, a plot shrinks so that all before the first break fits on one page."""


Block = Heading | Text | Table | Plot | Examples | Card | Contents | PageBreak


@dataclass(frozen=True)
class Report:
    title: str
    blocks: list[Block]
    absent: dict[str, str] = field(default_factory=dict)  # why each section with nothing to show is missing

    @property
    def parts(self) -> list[list[Heading]]:
        """The table of contents: the heading of each part, followed by those of its sections."""
        parts: list[list[Heading]] = []
        for heading in (block for block in self.blocks if isinstance(block, Heading)):
            if heading.level == 1:
                parts.append([heading])
            elif heading.level == 2 and parts:
                parts[-1].append(heading)
        return parts
