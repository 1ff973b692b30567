"""The one way to the files under `resources/`, and to the manual."""

from pathlib import Path

_PACKAGE = Path(__file__).parents[1]


def resource(name: str) -> Path:
    """A wheel and the frozen application hold them inside the package; a checkout holds them beside it."""
    if not (_PACKAGE.parent / "pyproject.toml").exists():
        return _PACKAGE / "_resources" / name
    return _PACKAGE.parent / (name if name in ("docs", "README.md") else f"resources/{name}")
