"""A figure at its size in print, and the files that it is written as."""

import io
import threading
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import matplotlib
import numpy as np
from matplotlib.figure import Figure
from matplotlib.ft2font import FT2Font
from matplotlib.lines import Line2D
from numpy.typing import ArrayLike
from PIL import Image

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
    "axes.titley": 1.0,  # or matplotlib would measure every tick to find the title's place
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


class Trace(Line2D):
    """Points that are not drawn, each with what a reader sees on hovering there."""

    def __init__(self, name: str, colour: str, xs: ArrayLike, ys: ArrayLike, readouts: Sequence[str]) -> None:
        super().__init__(xs, ys, color=colour, visible=False)
        self.name, self.readouts = name, readouts

    def in_view(self) -> list[tuple[float, float, str]]:
        """The points inside the axes, as shares of the figure from its top left, each with its readout."""
        assert self.axes is not None
        pixels, area = self.get_transform().transform(self.get_xydata()), self.axes.bbox.padded(0.5)
        shares = self.axes.figure.transFigure.inverted().transform(pixels).tolist()
        return [
            (round(x, 4), round(1 - y, 4), readout)
            for (x, y), pixel, readout in zip(shares, pixels, self.readouts, strict=True)
            if area.contains(*pixel)
        ]


@dataclass(frozen=True)
class Plot:
    inches: tuple[float, float]
    draw: Callable[[Figure], None]
    text: str  # the user's words in it, for which fonts are needed
    font: Font = "sans"
    font_size: float = 9

    @cached_property
    def for_print(self) -> Image.Image:
        return Image.fromarray(self.pixels(240)[0]).convert("RGB")

    def drawn(self, form: str, dpi: float = 200) -> tuple[bytes, Figure]:
        """Renders the figure as svg, pdf, png or rgba. `draw` can read that form from the figure's label."""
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
            return content.getvalue().replace(b"image-rendering:crisp-edges;image-rendering:pixelated", b""), figure
        return content.getvalue(), figure

    def file(self, suffix: str) -> bytes:
        """Renders the figure as a file's content, with its fonts embedded."""
        content = self.drawn(suffix[1:], 300)[0]
        return with_fonts(content, fonts_for(self.text, self.font)) if suffix == ".svg" else content

    def pixels(self, dpi: float) -> tuple[np.ndarray, tuple[float, float, float, float] | None]:
        """Renders the figure as an RGBA array, and gives its inset's box as shares of it, from the top left."""
        content, figure = self.drawn("rgba", dpi)
        frames = [inset.get_position() for axes in figure.axes for inset in axes.child_axes]
        inset = next(((frame.x0, 1 - frame.y1, frame.width, frame.height) for frame in frames), None)
        width, height = figure.canvas.get_width_height()
        return np.frombuffer(content, np.uint8).reshape(height, width, 4), inset


def short(name: str, most: int = 44) -> str:
    name = "".join(character if character.isprintable() else " " for character in name)
    return name if len(name) <= most else f"{name[: most // 2]}…{name[-most // 2 + 1 :]}"


def text_inches(text: str, size: float) -> float:
    """Estimates a text's width, which spares drawing it once only to measure it."""
    return 0.6 * size * display_width(text) / 72
