"""A figure at its size in print, and the files that it is written as."""

import io
import threading
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import matplotlib
import numpy as np
from matplotlib.figure import Figure
from matplotlib.ft2font import FT2Font

from edgestudio.project.setups import Font
from edgestudio.report.figures.fonts import fonts_for, with_fonts
from edgestudio.report.tables.table import display_width

_STYLE: dict[Any, Any] = {
    "text.parse_math": False,
    "text.usetex": False,
    "text.hinting": "no_hinting",  # which would make small text wider in the preview than in print
    "svg.fonttype": "none",
    "svg.hashsalt": "edgestudio",
    "pdf.fonttype": 42,
    "axes.edgecolor": "#666666",
    "axes.linewidth": 0.6,
    "axes.titlesize": "medium",
    "axes.axisbelow": True,
    "axes.formatter.useoffset": False,
    "grid.color": "#e8e8e8",
    "grid.linewidth": 0.6,
    "xtick.major.size": 2,
    "ytick.major.size": 2,
    "xtick.major.pad": 2,
    "ytick.major.pad": 2,
}
_NO_DATE: dict[str, dict[str, None]] = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}
RASTER_FORMS = ("png", "rgba")
_drawing = threading.Lock()  # matplotlib's settings are global


@dataclass(frozen=True)
class Plot:
    inches: tuple[float, float]
    draw: Callable[[Figure], None]
    text: str  # the user's words in it, for which fonts are needed
    font: Font = "sans"
    font_size: float = 9

    def rendered(self, form: str, dpi: float = 200) -> bytes:
        """`form` is svg, pdf, png or rgba. It is the figure's label, for drawing that depends on it."""
        content = io.BytesIO()
        families = [FT2Font(str(path)).family_name for path in fonts_for(self.text, self.font)]
        style: Any = _STYLE | {"font.family": [*families, "sans-serif"], "font.size": self.font_size}
        with _drawing, matplotlib.rc_context(style), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph")  # no font here has it; SVG keeps the character even so
            figure = Figure(self.inches, dpi)
            figure.set_label(form)
            self.draw(figure)
            figure.savefig(content, format=form, dpi=dpi, metadata=_NO_DATE.get(form))
        if form == "svg":  # a browser would drop thin lines from a picture that it reduces
            return content.getvalue().replace(b"image-rendering:crisp-edges;image-rendering:pixelated", b"")
        return content.getvalue()

    def file(self, suffix: str) -> bytes:
        """Renders the figure as a file's content, with its fonts embedded."""
        content = self.rendered(suffix[1:], 300)
        return with_fonts(content, fonts_for(self.text, self.font)) if suffix == ".svg" else content

    def pixels(self, dpi: float) -> np.ndarray:
        """Renders the figure as an RGBA array."""
        content = np.frombuffer(self.rendered("rgba", dpi), np.uint8)
        return content.reshape(-1, int(self.inches[0] * dpi), 4)


def short(name: str, most: int = 44) -> str:
    name = "".join(character if character.isprintable() else " " for character in name)
    return name if len(name) <= most else f"{name[: most // 2]}…{name[-most // 2 + 1 :]}"


def text_inches(text: str, size: float) -> float:
    """Estimates a text's width, which spares drawing it once only to measure it."""
    return 0.6 * size * display_width(text) / 72
