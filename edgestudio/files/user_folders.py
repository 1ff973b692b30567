"""Where EdgeStudio keeps its own files."""

import os
from pathlib import Path

import platformdirs


def user_folder(kind: str) -> Path:
    """`cache`, `data` or `log`. EDGESTUDIO_HOME moves them all."""
    if home := os.environ.get("EDGESTUDIO_HOME"):
        return Path(home) / kind
    return getattr(platformdirs, f"user_{kind}_path")("edgestudio", appauthor=False)
