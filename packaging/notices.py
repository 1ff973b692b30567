"""Gathers the licences of all that goes into the frozen application."""

import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from importlib.metadata import Distribution, distributions
from pathlib import Path

_LICENCE_FILE = re.compile(r"licen[cs]e|copying|copyright|notice", re.IGNORECASE)
_CODE = (".py", ".pyc", ".pyi")
_FORMATTED = (".rtf", ".docx")  # these stand beside the same licence as plain text
_INTRODUCTION = """EdgeStudio comes with the software below, each part under its own licence.

Qt, PySide6 and Shiboken6 are used unchanged under version 3 of the GNU Lesser General Public License. They are
separate libraries in this application's folder, and you may replace them. The Qt Project publishes their source and
the licences of Qt's own third-party code at qt.io. The text of that licence stands under fpdf2, and that of the GNU
General Public License, which it extends, under numpy.
"""


def notices(sources: Iterable[str]) -> str:
    """One text, with a section for each package that one of these files comes from."""
    files = {os.path.normpath(source) for source in sources}
    packages = [package for package in distributions() if _is_used(package, files)]
    sections = {f"Python {sys.version.split()[0]}": _python_licence()}
    for package in sorted(packages, key=lambda package: package.name.lower()):
        sections[f"{package.name} {package.version}"] = "\n\n".join(_texts_of(package))
    sections |= _conda_licences(files) | _debian_licences(files)
    rule = "=" * 100
    return _INTRODUCTION + "".join(f"\n{rule}\n{title}\n{rule}\n\n{text}\n" for title, text in sections.items())


def _is_used(package: Distribution, files: set[str]) -> bool:
    return package.name != "edgestudio" and any(os.path.normpath(file.locate()) in files for file in package.files)


def _texts_of(package: Distribution) -> Iterator[str]:
    """What the package says of itself, which for a few is all that there is, and then its licence files."""
    keys = "License-Expression", "License", "Author", "Home-page"
    yield "\n".join(f"{key}: {package.metadata[key]}" for key in keys if key in package.metadata)
    for file in package.files:
        if _LICENCE_FILE.search(str(file)) and file.suffix not in _CODE:
            yield f"--- {file} ---\n\n{_read(file.locate())}"


def _python_licence() -> str:
    folders = Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix)
    return _read(next(file for folder in folders for file in folder.glob("LICENSE*.txt")))


def _conda_licences(files: set[str]) -> dict[str, str]:
    """A Python from conda has OpenSSL, SQLite and the like as packages, whose licences stay in conda's cache."""
    sections = {}
    for path in sorted(Path(sys.base_prefix).glob("conda-meta/*.json")):
        package = json.loads(_read(path))
        if any(os.path.normpath(Path(sys.base_prefix, file)) in files for file in package["files"]):
            found = Path(package["extracted_package_dir"], "info/licenses").rglob("*")
            texts = [_read(file) for file in sorted(found) if file.is_file() and file.suffix.lower() not in _FORMATTED]
            sections[f"{package['name']} {package['version']}"] = "\n\n".join([package["license"], *texts])
    return sections


def _debian_licences(files: set[str]) -> dict[str, str]:
    """On Linux, the application takes some of the system's libraries along."""
    libraries = [f"*/{Path(file).name}" for file in files if file.startswith(("/lib", "/usr/lib")) and ".so" in file]
    if not libraries or not shutil.which("dpkg-query"):
        return {}
    owners = subprocess.run(["dpkg-query", "--search", *libraries], capture_output=True, text=True).stdout
    names = sorted(set(re.findall(r"^([\w.+-]+):", owners, re.MULTILINE)))
    texts = {name: _read(Path("/usr/share/doc", name, "copyright")) for name in names}
    common = Path("/usr/share/common-licenses")  # to which those texts refer
    return texts | {str(file): _read(file) for file in sorted(common.iterdir()) if str(file) in "".join(texts.values())}


def _read(path: Path) -> str:
    return path.read_text("utf-8", errors="replace")
