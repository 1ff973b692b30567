"""The one way to the files under `resources/`."""

from pathlib import Path

_PACKAGE = Path(__file__).parents[1]


def resource(name: str) -> Path:
    """A wheel and the frozen application hold them inside the package; a checkout holds them beside it."""
    beside = _PACKAGE.parent / "resources"
    return (beside if (_PACKAGE.parent / "pyproject.toml").exists() else _PACKAGE / "_resources") / name
