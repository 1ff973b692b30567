"""The report on A4 pages."""

import io
import logging
from collections.abc import Sequence
from textwrap import wrap

from fpdf import FPDF, Align, FontFace

from edgestudio.report.documents.blocks import Block, Card, Contents, Gallery, Heading, Report, Text
from edgestudio.report.figures.fonts import bundled_font, fallback_fonts
from edgestudio.report.figures.plot import Plot, short
from edgestudio.report.tables.table import Table

MARGIN = 16  # lengths are in millimetres
_INK, _GREY = (29, 35, 43), (91, 102, 115)
_SMALLEST = 0.62  # a plot shrinks this far to fill a page
_CARD_HEIGHT, _CONTENTS_LINE = 30, 4.4
_LONGEST_CELL = 900  # characters; a row cannot be split across pages
logging.getLogger("fontTools").setLevel(logging.ERROR)
logging.getLogger("fpdf").setLevel(logging.ERROR)


def pdf_report(report: Report) -> bytes:
    blocks = report.blocks
    pages = _Pages(report.title, "".join(map(_words, blocks)))
    for position, block in enumerate(blocks):
        if isinstance(block, Heading):
            pages.keep_together(blocks[position:])
            pages.heading(block, block in report.sections)
        elif isinstance(block, Text):
            pages.paragraph(block)
        elif isinstance(block, Table):
            pages.figures_table(block)
        elif isinstance(block, Plot):
            pages.plot(block)
        elif isinstance(block, Gallery):
            pages.gallery(block)
        elif isinstance(block, Card):
            pages.card(block)
        else:
            pages.leave_room_for_contents(len(report.sections))
    pages.fill_contents()
    return bytes(pages.output())


def _words(block: Block) -> str:
    if isinstance(block, Table):
        return "".join(cell for row in (block.header, *block.rows) for cell in row)
    captions = (picture.caption for picture in getattr(block, "pictures", ()))
    return "".join([getattr(block, "title", ""), getattr(block, "text", ""), *captions])


class _Pages(FPDF):
    def __init__(self, title: str, text: str) -> None:
        super().__init__(format="A4")
        self.set_margins(MARGIN, MARGIN)
        self.set_auto_page_break(True, MARGIN + 2)
        self.set_title(title)
        self._title = title
        self._sections: list[tuple[str, int, float]] = []  # with the page and the height of each
        self._contents = 1, 0.0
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

    def keep_together(self, blocks: list[Block]) -> None:
        """Starts a page if a heading would be parted from the first table or picture under it."""
        needed = 0.0
        for block in blocks:
            if isinstance(block, Plot):
                needed += _SMALLEST * self._plot_size(block)[1]
            elif isinstance(block, Gallery):
                needed += self._gallery_layout(block)[2] + 16
            elif isinstance(block, Table | Card | Contents):
                needed += _CARD_HEIGHT + 8
            else:
                needed += 10
                continue
            break
        if self.will_page_break(needed):
            self.add_page()

    def heading(self, heading: Heading, is_in_contents: bool = False) -> None:
        if is_in_contents:
            self._sections.append((heading.text, self.page, self.get_y()))
            self.start_section(heading.text)
        self.ln(5 if heading.level == 2 else 2)
        self._bold_line(heading.text, 13 if heading.level == 2 else 9.5)
        self.ln(1)

    def paragraph(self, text: Text) -> None:
        fill = {"note": (255, 246, 224), "code": (240, 243, 247)}.get(text.style)
        self.set_font("code" if text.style == "code" else "text", "", 8)
        self.set_text_color(_GREY if text.style == "aside" else _INK)
        self.set_fill_color(fill or 255)
        self.multi_cell(0, 4.2, text.text, align="L", fill=bool(fill), padding=2 if fill else 0, new_x="LMARGIN")
        self.set_fill_color(255)
        self.ln(1.5)

    def figures_table(self, table: Table) -> None:
        rows = [row for whole in table.rows for row in _split(whole)]
        self.set_font("text", "B", 7)
        self.set_text_color(_INK)
        self.set_draw_color(205)
        widths = [self.get_string_width(head) + 2.5 for head in table.header]
        self.set_font("text", "", 7)
        for column in range(len(widths)):
            longest = max((row[column] for row in rows), key=len, default="")
            widths[column] = min(max(widths[column], self.get_string_width(longest) + 3), 150)
        while sum(widths) > self.epw:  # the widest columns give way, and wrap
            widths[widths.index(max(widths))] *= 0.97
        if self.will_page_break(min(len(rows) + 1, 6) * 5):
            self.add_page()
        with self.table(
            [table.header, *rows],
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

    def plot(self, plot: Plot) -> None:
        width, height = self._plot_size(plot)
        share = min((self.page_break_trigger - self.get_y() - 1) / height, 1)
        if share < _SMALLEST - 0.03:
            self.add_page()
            share = 1
        self.image(io.BytesIO(plot.rendered("png", 240)), Align.C, w=width * share)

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

    def leave_room_for_contents(self, count: int) -> None:
        self._contents = self.page, self.get_y()
        self.ln(-(-count // 2) * _CONTENTS_LINE)

    def fill_contents(self) -> None:
        """Writes the table of contents in two columns, once the page numbers are known."""
        last, (self.page, top) = self.page, self._contents
        lines, width = -(-len(self._sections) // 2), self.epw / 2 - 8
        with self.local_context(font_family="text", font_style="", font_size_pt=8.01, text_color=_INK):
            for index, (title, page, height) in enumerate(self._sections):
                self.set_xy(MARGIN + index // lines * self.epw / 2, top + index % lines * _CONTENTS_LINE)
                link = self.add_link(page=page, y=height)
                self.cell(width - 10, _CONTENTS_LINE, title, link=link)
                self.cell(10, _CONTENTS_LINE, str(page), align="R", link=link)
        self.page = last

    def _plot_size(self, plot: Plot) -> tuple[float, float]:
        scale = min(self.epw / plot.inches[0], 25.4, 0.85 * self.eph / plot.inches[1])
        return plot.inches[0] * scale, plot.inches[1] * scale

    def gallery(self, gallery: Gallery) -> None:
        columns, width, height = self._gallery_layout(gallery)
        if self.will_page_break(height + 16):
            self.add_page()
        self.heading(Heading(gallery.title, 3))
        self.set_font("text", "", 6.5)
        self.set_text_color(_GREY)
        for start in range(0, len(gallery.pictures), columns):
            if self.will_page_break(height + 7):
                self.add_page()
            top = bottom = self.get_y()
            for column, picture in enumerate(gallery.pictures[start : start + columns]):
                left = MARGIN + column * self.epw / columns
                self.image(io.BytesIO(picture.jpeg()), left, top, width, height, keep_aspect_ratio=True)
                self.set_xy(left - 1, top + height + 0.5)
                self.multi_cell(width + 2, 3, picture.caption, align="L")
                bottom = max(bottom, self.get_y())
            self.set_y(bottom + 1)

    def _gallery_layout(self, gallery: Gallery) -> tuple[int, float, float]:
        columns = gallery.columns
        rows, across = gallery.pictures[0].pixels.shape[:2]
        width = self.epw / columns - 2
        return columns, width, min(width * rows / across, 70)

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
