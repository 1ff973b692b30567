"""The Python API. docs/python.md documents it, and every name here keeps working in later releases."""

from edgestudio.api.evaluating import evaluate
from edgestudio.api.measuring import Measurements, measure
from edgestudio.api.methods import MethodResult, evaluate_methods
from edgestudio.api.result import Result, compare
from edgestudio.api.training import Evaluator, overlay
from edgestudio.core.messages import InputError, Note
from edgestudio.core.metrics.bootstrap import Difference, Interval
from edgestudio.core.metrics.scores import Point, Scores
from edgestudio.core.protocol import Protocol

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
