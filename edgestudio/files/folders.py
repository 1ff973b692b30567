"""Where EdgeStudio's own files lie: those that come with it, and those that it keeps for the user."""

import os
from pathlib import Path

import platformdirs


def user_folder(kind: str) -> Path:
    """`cache`, `data` or `log`. EDGESTUDIO_HOME moves them all."""
    if home := os.environ.get("EDGESTUDIO_HOME"):
        return Path(home) / kind
    return getattr(platformdirs, f"user_{kind}_path")("edgestudio", appauthor=False)


_PACKAGE = Path(__file__).parents[1]


def resource(name: str) -> Path:
    """A wheel and the frozen application hold resources inside the package; a checkout holds them beside it."""
    if not (_PACKAGE.parent / "pyproject.toml").exists():
        return _PACKAGE / "_resources" / name
    return _PACKAGE.parent / (name if name in ("docs", "README.md") else f"resources/{name}")
