"""The order of a report: the answer on one page, then the diagnosis, and all else in an appendix."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date

from edgestudio.core.memo import Memo
from edgestudio.core.messages import count_text
from edgestudio.project.setups import REPORT_SECTIONS, ReportSetup
from edgestudio.report.documents.blocks import Block, Contents, Heading, PageBreak, Report, Text

MOST_ROWS = 20  # of the table on the first page
# In place of its blocks, a section may say why it has none.
Sections = Mapping[str, Callable[[], list[Block] | str] | str]


@dataclass(frozen=True)
class Outline:
    title: str
    subject: str
    answer: Callable[[], Sequence[str]]
    warnings: Sequence[str]
    first_page: Sections
    diagnosis: Sections
    appendix: Sections

    def report(self, setup: ReportSetup, built: Memo | None = None) -> Report:
        """`built` keeps the sections, for as long as nothing changes but the set-up of the report."""
        kept, parts = built or Memo(), (self.first_page, self.diagnosis, self.appendix)
        known = {name for part in parts for name in part}
        absent = {name: "This kind of project has no such section." for name in REPORT_SECTIONS if name not in known}

        has_slices = "Slices" not in setup.left_out
        depends_on = {"Worst images": setup.worst_images, "Results": has_slices}

        def blocks_of(sections: Sections, has_headings: bool = True) -> list[Block]:
            blocks: list[Block] = []
            for name, make in sections.items():
                if callable(make) and name in setup.left_out:
                    continue
                content = kept.get(name, depends_on.get(name), make) if callable(make) else make
                if isinstance(content, str):
                    absent[name] = content
                else:
                    blocks += [Heading(REPORT_SECTIONS.get(name, name))] * has_headings + content
            return blocks

        day = date.today()
        blocks: list[Block] = [Text(f"{day.day} {day:%B %Y}. {self.subject}", "aside")]
        blocks += [Text(setup.about)] if setup.about.strip() else []
        blocks += [Text(sentence, "lead") for sentence in kept.get("answer", has_slices, self.answer)]
        warnings: list[Block] = [Text(warning, "note") for warning in self.warnings]
        if warnings:
            count = count_text(len(warnings), "warning").removeprefix("1 ")
            blocks.append(Text(f"Read the {count} in the diagnosis before you quote these figures.", "note"))
            warnings.insert(0, Heading("Warnings"))
        blocks += blocks_of(self.first_page, has_headings=False)
        diagnosis, appendix = warnings + blocks_of(self.diagnosis), blocks_of(self.appendix)
        blocks += [PageBreak(), Contents()] if diagnosis or appendix else []
        blocks += [Heading("Diagnosis", 1), *diagnosis] if diagnosis else []
        blocks += [PageBreak()] if diagnosis and appendix else []
        blocks += [Heading("Appendix", 1), *appendix] if appendix else []
        return Report(setup.title or self.title, blocks, absent)
