"""Fonts for whatever script the names and comments are in."""

import base64
import html
import io
import logging
import re
from contextlib import suppress
from functools import cache
from pathlib import Path

import matplotlib
from matplotlib import font_manager
from matplotlib.ft2font import FT2Font


def bundled_font(name: str = "DejaVuSans") -> Path:
    return Path(matplotlib.get_data_path()) / "fonts" / "ttf" / f"{name}.ttf"


def fallback_fonts(text: str) -> list[Path]:
    """Installed fonts that hold the characters that the bundled one lacks."""
    missing = {ord(character) for character in text if character.isprintable()} - _characters(bundled_font())
    chosen = []
    for path in _installed() if missing else ():
        if missing & _characters(path):
            chosen.append(path)
            missing -= _characters(path)
        if not missing:
            break
    return chosen


def fonts_for(text: str, font: str) -> list[Path]:
    """Lists the fonts that the text needs. Each character is set in the first font that has it."""
    fallbacks = fallback_fonts(text)
    for path in fallbacks:
        _make_known(path)
    return [*([bundled_font("STIXGeneral")] if font == "serif" else []), bundled_font(), *fallbacks]


def with_fonts(svg: bytes, fonts: list[Path]) -> bytes:
    """Embeds the glyphs that an SVG uses, so that its text stays text and looks the same anywhere."""
    from fontTools import subset

    logging.getLogger("fontTools").setLevel(logging.ERROR)
    text = html.unescape("".join(re.findall(r"<text[^>]*>([^<]*)", svg.decode())))
    bold = fonts[0].with_stem("STIXGeneralBol" if fonts[0].stem == "STIXGeneral" else "DejaVuSans-Bold")
    faces = ""
    for path in (*fonts, bold):
        options, content = subset.Options(font_number=0, hinting=False, layout_features=["kern"]), io.BytesIO()
        subsetter = subset.Subsetter(options)
        subsetter.populate(text=text)
        with subset.load_font(str(path), options) as font:
            subsetter.subset(font)
            font.save(content)
        faces += (
            f"@font-face{{font-family:'{html.escape(FT2Font(str(path)).family_name)}';"
            f"font-weight:{700 if path is bold else 400};"
            f"src:url(data:font/ttf;base64,{base64.b64encode(content.getvalue()).decode()})}}"
        )
    return svg.replace(b"</style>", f"{faces}</style>".encode(), 1)


@cache
def _make_known(path: Path) -> None:
    font_manager.fontManager.addfont(path)


@cache
def _installed() -> list[Path]:
    """Lists the system's fonts: plain before bold, and large ones first because they cover whole scripts."""
    paths = [path for path in map(Path, font_manager.findSystemFonts()) if path.is_file()]
    return sorted(paths, key=lambda path: ("bold" in path.name.lower(), -path.stat().st_size))


@cache
def _characters(path: Path) -> frozenset[int]:
    with suppress(OSError, RuntimeError):
        if (font := FT2Font(str(path))).scalable and "emoji" not in path.name.lower():
            return frozenset(font.get_charmap())
    return frozenset()
