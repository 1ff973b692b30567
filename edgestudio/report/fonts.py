"""Fonts for whatever script the names and comments are in."""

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


def font_families(text: str) -> list[str]:
    families = ["DejaVu Sans"]
    for path in fallback_fonts(text):
        font_manager.fontManager.addfont(path)
        families.append(FT2Font(str(path)).family_name)
    return families


@cache
def _installed() -> list[Path]:
    """Large fonts first, because they cover whole scripts; and plain weights before bold."""
    paths = [path for path in map(Path, font_manager.findSystemFonts()) if path.is_file()]
    return sorted(paths, key=lambda path: ("bold" in path.name.lower(), -path.stat().st_size))


@cache
def _characters(path: Path) -> frozenset[int]:
    with suppress(OSError, RuntimeError):
        if (font := FT2Font(str(path))).scalable and "emoji" not in path.name.lower():
            return frozenset(font.get_charmap())
    return frozenset()
