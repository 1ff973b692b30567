"""Score edge detectors exactly and in seconds. This is the whole public API."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from edgestudio.api import (
        Difference,
        Evaluator,
        InputError,
        Interval,
        Measurements,
        MethodResult,
        Note,
        Point,
        Protocol,
        Result,
        Scores,
        compare,
        evaluate,
        evaluate_methods,
        measure,
        overlay,
    )

__all__ = [
    "Difference",
    "Evaluator",
    "InputError",
    "Interval",
    "Measurements",
    "MethodResult",
    "Note",
    "Point",
    "Protocol",
    "Result",
    "Scores",
    "compare",
    "evaluate",
    "evaluate_methods",
    "measure",
    "overlay",
]
__version__ = "0.2.0"


def __getattr__(name: str) -> Any:
    """Imports on first use, so that `edgestudio --help` does not wait for NumPy and OpenCV."""
    if name in __all__:
        return getattr(import_module("edgestudio.api"), name)
    raise AttributeError(f"module 'edgestudio' has no attribute {name!r}")
