"""The pages of a PDF, one under the other. Only those in view are rendered."""

from cachetools import LRUCache
from PySide6.QtCore import QRect
from PySide6.QtGui import QImage, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractScrollArea

from edgestudio.gui.widgets.painting import to_qimage

_GAP = 10
_A4 = 297 / 210


class PreviewPages(QAbstractScrollArea):
    def __init__(self) -> None:
        super().__init__()
        self.pdf, self.page_count = b"", 0
        self._rendered: LRUCache[tuple[int, int], QImage] = LRUCache(6)  # by page and width
        self.verticalScrollBar().setSingleStep(30)

    def present(self, pdf: bytes) -> None:
        import pypdfium2

        if pdf is not self.pdf:
            with pypdfium2.PdfDocument(pdf) as document:
                self.pdf, self.page_count = pdf, len(document)
            self._rendered.clear()
            self._set_range()
            self.viewport().update()

    def page_area(self, number: int) -> QRect:
        width = self.viewport().width() - 2 * _GAP
        height = round(width * _A4)
        return QRect(_GAP, _GAP + number * (height + _GAP) - self.verticalScrollBar().value(), width, height)

    def _set_range(self) -> None:
        bar, room = self.verticalScrollBar(), self.viewport().height()
        bar.setRange(0, max(self.page_area(self.page_count).top() + bar.value() - room, 0))
        bar.setPageStep(room)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._set_range()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            painter.fillRect(self.viewport().rect(), "#80868d")
            for number in range(self.page_count):
                if (area := self.page_area(number)).intersects(event.rect()):
                    painter.drawImage(area, self._page(number, round(area.width() * self.devicePixelRatioF())))

    def _page(self, number: int, width: int) -> QImage:
        """PDFium is not safe for threads, so it is used only here, in the main thread."""
        import pypdfium2

        if (number, width) not in self._rendered:
            with pypdfium2.PdfDocument(self.pdf) as document:
                page = document[number]
                bitmap = page.render((width - 0.01) / page.get_width())
                self._rendered[number, width] = to_qimage(bitmap.to_numpy()).copy()
        return self._rendered[number, width]
