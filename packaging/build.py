"""Builds the desktop application into dist/: `uv run --group freeze python packaging/build.py`."""

import os
import shutil
import sys
from pathlib import Path

import PyInstaller.__main__
from PIL import Image

from edgestudio import __version__
from edgestudio.gui.theme import icon

ROOT = Path(__file__).resolve().parents[1]


def draw_icon(path: Path) -> None:
    from PySide6.QtGui import QGuiApplication

    application = QGuiApplication(["build", "-platform", "offscreen"])
    path.parent.mkdir(exist_ok=True)
    icon("application", side=512).pixmap(512).save(str(path))
    application.shutdown()


def draw_banner(picture: Path, path: Path) -> None:
    """The strip beside the installer's last page, in the size that NSIS wants."""
    banner, logo = Image.new("RGB", (164, 314), "#e8ecf2"), Image.open(picture).convert("RGBA").resize((112, 112))
    banner.paste(logo, (26, 40), logo)
    banner.save(path)


def main() -> None:
    picture = ROOT / "build" / "edgestudio.png"
    draw_icon(picture)
    os.environ["EDGESTUDIO_ICON"] = str(picture)  # PyInstaller converts it for Windows and macOS
    places = ["--distpath", str(ROOT / "dist"), "--workpath", str(ROOT / "build")]
    PyInstaller.__main__.run([str(ROOT / "packaging/edgestudio.spec"), "--noconfirm", "--log-level", "WARN", *places])
    if sys.platform == "linux":
        for path in (picture, ROOT / "packaging/edgestudio.desktop"):
            shutil.copy(path, ROOT / "dist/edgestudio")
    if sys.platform == "win32":  # for installer.nsi
        Image.open(picture).save(picture.with_suffix(".ico"))
        draw_banner(picture, ROOT / "build/banner.bmp")
        (ROOT / "build/version.nsh").write_text(f'!define VERSION "{__version__}"\n')


if __name__ == "__main__":
    main()
