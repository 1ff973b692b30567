"""The report on A4 pages."""

import io
import logging
from collections.abc import Sequence
from textwrap import wrap

from fpdf import FPDF, Align, FontFace

from edgestudio.report.documents.blocks import Block, Card, Contents, Examples, Heading, PageBreak, Report, Text
from edgestudio.report.documents.table_fitting import fitted
from edgestudio.report.figures.fonts import bundled_font, fallback_fonts
from edgestudio.report.figures.pictures import Picture
from edgestudio.report.figures.plot import Plot, short
from edgestudio.report.tables.table import Table

MARGIN = 16  # lengths are in millimetres
_INK, _GREY = (29, 35, 43), (91, 102, 115)
_SMALLEST = 0.75  # a plot shrinks this far to fill a page
_CARD_HEIGHT, _CONTENTS_LINE = 30, 4.4
_PICTURE_HEIGHT, _BRIEF_HEIGHT = 44, 46  # at most
_LEAST_ROOM, _LOW_BRIEF_HEIGHT = 65, 28  # where the first page leaves its plot less, its pictures give way
_LONGEST_CELL = 900  # characters; a row cannot be split across pages
logging.getLogger("fontTools").setLevel(logging.ERROR)
logging.getLogger("fpdf").setLevel(logging.ERROR)


def pdf_report(report: Report) -> bytes:
    blocks = report.blocks
    text = "".join(map(_words, blocks))
    first_page = blocks[: blocks.index(PageBreak())] if PageBreak() in blocks else []
    pages = _Pages(report, text)
    if first_page:
        room = _room_for_plot(report, text, first_page, _BRIEF_HEIGHT)
        if room < _LEAST_ROOM:
            pages.brief_height = _LOW_BRIEF_HEIGHT
            room = _room_for_plot(report, text, first_page, _LOW_BRIEF_HEIGHT)
        pages.write_blocks(first_page, room)
    pages.write_blocks(blocks[len(first_page) :])
    pages.fill_contents()
    return bytes(pages.output())


def _room_for_plot(report: Report, text: str, first_page: list[Block], brief_height: float) -> float:
    """The height that the rest of the first page leaves, found by setting that on a page without end."""
    trial = _Pages(report, text)
    trial.brief_height = brief_height
    trial.set_auto_page_break(False)
    trial.write_blocks([block for block in first_page if not isinstance(block, Plot)])
    return trial.h - MARGIN - 4 - trial.get_y()


def _words(block: Block) -> str:
    if isinstance(block, Table):
        return "".join(cell for row in (block.header, *block.rows) for cell in row)
    if isinstance(block, Examples):
        return "".join([*block.methods, *(shown.title + shown.truth.caption for shown in block.examples)])
    captions = (picture.caption for picture in getattr(block, "pictures", ()))
    return "".join([getattr(block, "title", ""), getattr(block, "text", ""), *captions])


class _Pages(FPDF):
    def __init__(self, report: Report, text: str) -> None:
        super().__init__(format="A4")
        title, self._parts = report.title, report.parts
        self.set_margins(MARGIN, MARGIN)
        self.set_auto_page_break(True, MARGIN + 2)
        self.set_title(title)
        self._title = title
        self._places: dict[Heading, tuple[int, float]] = {}  # the page and the height of each
        self._contents = 1, 0.0
        self.brief_height: float = _BRIEF_HEIGHT
        self.alias_nb_pages("")  # it would replace "{nb}" in a user's comment too
        self.add_font("text", "", bundled_font())
        self.add_font("text", "B", bundled_font("DejaVuSans-Bold"))
        self.add_font("code", "", bundled_font("DejaVuSansMono"))
        fallbacks = {f"fallback{number}": path for number, path in enumerate(fallback_fonts(title + text))}
        for family, path in fallbacks.items():
            self.add_font(family, "", path)
        self.set_fallback_fonts(list(fallbacks), exact_match=False)
        self.add_page()
        self._bold_line(title, 18)

    def footer(self) -> None:
        self.set_y(-12)
        self.set_font("text", "", 7)
        self.set_text_color(_GREY)
        self.cell(0, 5, f"{short(self._title, 90)} · {self.page_no()}", align="C")

    def write_blocks(self, blocks: list[Block], plot_height: float | None = None) -> None:
        for position, block in enumerate(blocks):
            match block:
                case Heading():
                    self.keep_together(blocks[position:])
                    self.heading(block)
                case Text():
                    self.paragraph(block)
                case Table():
                    self.figures_table(block)
                case Plot():
                    self.plot(block, plot_height)
                case Examples():
                    self.examples(block)
                case Card():
                    self.card(block)
                case PageBreak():
                    self.add_page()
                case Contents():
                    self._bold_line("Contents", 12)
                    self._contents = self.page, self.get_y()
                    self.ln(max(map(len, self._parts)) * _CONTENTS_LINE)

    def keep_together(self, blocks: list[Block]) -> None:
        """Starts a page if a heading would be parted from the first table or picture under it."""
        needed = 0.0
        for block in blocks:
            if isinstance(block, Plot):
                needed += _SMALLEST * self._plot_size(block)[1]
            elif isinstance(block, Examples):
                needed += _LOW_BRIEF_HEIGHT if block.is_brief else _PICTURE_HEIGHT + 6
            elif isinstance(block, Table | Card):
                needed += _CARD_HEIGHT + 8
            else:
                needed += 10
                continue
            break
        if self.will_page_break(needed):
            self.add_page()

    def heading(self, heading: Heading) -> None:
        if any(heading in part for part in self._parts):
            self._places[heading] = self.page, self.get_y()
            self.start_section(heading.text, heading.level - 1)
        self.ln(2 if heading.level == 3 else 4)
        self._bold_line(heading.text, (16, 12, 9.5)[heading.level - 1])
        self.ln(1)

    def paragraph(self, text: Text) -> None:
        fill = {"note": (255, 246, 224), "code": (240, 243, 247)}.get(text.style)
        self.set_font("code" if text.style == "code" else "text", "", {"lead": 9.5, "aside": 7.5}.get(text.style, 8))
        self.set_text_color(_GREY if text.style == "aside" else _INK)
        self.set_fill_color(fill or 255)
        line = self.font_size * 1.42
        self.multi_cell(0, line, text.text, align="L", fill=bool(fill), padding=2 if fill else 0, new_x="LMARGIN")
        self.set_fill_color(255)
        self.ln(1.5)

    def figures_table(self, table: Table) -> None:
        self.set_text_color(_INK)
        self.set_draw_color(205)
        whole = Table(table.header, [row for long in table.rows for row in _split(long)], table.text_columns)
        for part, widths in fitted(whole, self.epw, self._cell_width):
            self._table(part, widths)

    def _cell_width(self, text: str, is_bold: bool) -> float:
        self.set_font("text", "B" if is_bold else "", 7)
        return self.get_string_width(text) + 2 * self.c_margin + 0.5

    def _table(self, table: Table, widths: list[float]) -> None:
        self.set_font("text", "", 7)
        if self.will_page_break(min(len(table.rows) + 1, 6) * 4.5):
            self.add_page()
        with self.table(
            [table.header, *table.rows],
            width=min(self.epw, 2.2 * sum(widths)),
            align="LEFT",
            col_widths=widths,
            text_align=["LEFT" if column in table.text_columns else "RIGHT" for column in range(len(widths))],
            borders_layout="HORIZONTAL_LINES",
            headings_style=FontFace(emphasis="B", fill_color=(240, 243, 247)),
            line_height=3.5,
            padding=(0.5, 0),
            v_align="TOP",
        ):
            pass
        self.ln(2.5)

    def plot(self, plot: Plot, room: float | None) -> None:
        width, height = self._plot_size(plot)
        left = self.page_break_trigger - self.get_y() - 1
        share = min(left / height, 1 if room is None else max(room / height, _SMALLEST), 1)
        if share < _SMALLEST - 0.03:
            self.add_page()
            share = 1
        self.image(plot.for_print, Align.C, w=width * share)
        self.ln(1)

    def card(self, card: Card) -> None:
        if self.will_page_break(_CARD_HEIGHT + 6):
            self.add_page()
        page, top, width = self.page, self.get_y() + 1, 1.5 * _CARD_HEIGHT
        self.set_font("text", "", 6.5)
        self.set_text_color(_GREY)
        for index, picture in enumerate(card.pictures):
            left = MARGIN + index * (width + 2)
            self.image(io.BytesIO(picture.jpeg()), left, top, width, _CARD_HEIGHT, keep_aspect_ratio=True)
            self.set_xy(left, top + _CARD_HEIGHT + 0.5)
            self.cell(width, 3, short(picture.caption, 34), align="C")
        self.set_left_margin(MARGIN + len(card.pictures) * (width + 2))
        self.set_y(top)
        self._bold_line(card.title, 8)
        self.paragraph(Text(card.text))
        self.set_left_margin(MARGIN)
        self.set_y(max(self.get_y(), top + _CARD_HEIGHT + 4 if card.pictures and self.page == page else 0))

    def fill_contents(self) -> None:
        """Writes the table of contents, a column for each part, once the page numbers are known."""
        last, (self.page, top) = self.page, self._contents
        width = self.epw / 2 - 8
        for column, part in enumerate(self._parts):
            for line, heading in enumerate(part):
                (page, height), style = self._places[heading], "" if line else "B"
                with self.local_context(font_family="text", font_style=style, font_size_pt=8.01, text_color=_INK):
                    self.set_xy(MARGIN + column * self.epw / 2, top + line * _CONTENTS_LINE)
                    link = self.add_link(page=page, y=height)
                    self.cell(width - 10, _CONTENTS_LINE, heading.text, link=link)
                    self.cell(10, _CONTENTS_LINE, str(page), align="R", link=link)
        self.page = last

    def _plot_size(self, plot: Plot) -> tuple[float, float]:
        scale = min(self.epw / plot.inches[0], 25.4, 0.85 * self.eph / plot.inches[1])
        return plot.inches[0] * scale, plot.inches[1] * scale

    def examples(self, block: Examples) -> None:
        if block.is_brief:
            pictures = [Picture(shown.title, shown.overlays[0].pixels) for shown in block.examples]
            self._picture_row(pictures, 3, self.brief_height)
            return
        for shown in block.examples:
            pictures = [*filter(None, [shown.photo]), shown.truth, *shown.overlays]
            self._picture_row(pictures, 4, _PICTURE_HEIGHT, shown.title)

    def _picture_row(self, pictures: list[Picture], columns: int, tallest: float, title: str = "") -> None:
        width = self.epw / columns - 2
        shapes = [picture.pixels.shape[0] / picture.pixels.shape[1] for picture in pictures]
        height = min(width * max(shapes), tallest)
        if self.will_page_break(height + (10 if title else 4)):
            self.add_page()
        if title:
            self._bold_line(title, 8)
        self.set_font("text", "", 6.5)
        self.set_text_color(_GREY)
        self.set_draw_color(205)
        top = bottom = self.get_y() + 0.5
        for column, (picture, shape) in enumerate(zip(pictures, shapes, strict=True)):
            left, across = MARGIN + 1 + column * self.epw / columns, min(width, height / shape)
            self.image(io.BytesIO(picture.jpeg()), left, top + height - across * shape, across)
            self.rect(left, top + height - across * shape, across, across * shape)
            self.set_xy(left - 1, top + height + 0.5)
            words = (short(word, int(width / 1.4)) for word in picture.caption.split())
            self.multi_cell(width + 2, 3, short(" ".join(words), 110), align="L")
            bottom = max(bottom, self.get_y())
        self.set_y(bottom + 1.5)

    def _bold_line(self, text: str, size: float) -> None:
        self.set_font("text", "B", size)
        self.set_text_color(_INK)
        self.multi_cell(0, size * 0.5, text, align="L", new_x="LMARGIN")


def _split(row: Sequence[str]) -> list[list[str]]:
    """A long comment, which is a row's last cell, continues in further rows."""
    *first, last = row
    if len(last) <= _LONGEST_CELL and last.count("\n") < 20:
        return [list(row)]
    return [[*(first if not i else [""] * len(first)), part] for i, part in enumerate(wrap(last, _LONGEST_CELL))]
