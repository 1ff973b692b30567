"""What a model costs: its number of parameters, and the time that it takes for one photo on this computer."""

import statistics
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, ClassVar

from edgestudio.core.sampling import spread
from edgestudio.core.stop import Stop
from edgestudio.detectors.detection import detect
from edgestudio.detectors.onnx_model import OnnxModel
from edgestudio.detectors.pipeline import Pipeline
from edgestudio.evaluation.edges.evaluation import EdgeEvaluation
from edgestudio.evaluation.engine.batch import Batch
from edgestudio.evaluation.results import Evaluation
from edgestudio.files.formats.onnx_files import parameter_count
from edgestudio.files.origins import Origin
from edgestudio.project.runs.maps import DetectedMap

PARAMETERS, TIME = "Params", "Time"
TIMED = 5  # photos, evenly spread


@dataclass(frozen=True)
class TimeTask:
    """The seconds from a decoded photo to its map, on the second try, when the model is loaded."""

    result: ClassVar[Any] = float
    source: DetectedMap

    @property
    def origins(self) -> tuple[Origin, ...]:
        return self.source.origins

    def run(self, stop: Stop) -> float:
        detector, photo = self.source.detector, self.source.photo
        once = (
            partial(detect, detector, photo.read())
            if isinstance(detector, Pipeline)
            else partial(detector.apply, photo.load())
        )
        once()
        stop.check()
        start = time.perf_counter()
        once()
        return time.perf_counter() - start


def costs_of(evaluation: Evaluation, wanted: Sequence[str], batch: Batch) -> dict[str, dict[str, str]]:
    """The wanted costs as text, by the key of each method that is run here, and then by heading."""
    costs: dict[str, dict[str, str]] = {}
    for method in evaluation.ranked_methods if wanted and isinstance(evaluation, EdgeEvaluation) else ():
        maps = method.representative.run.maps
        sources = {
            image: source for image in spread(list(maps), TIMED) if isinstance(source := maps[image], DetectedMap)
        }
        detector = next((source.detector for source in sources.values()), None)
        found = costs[method.key] = {}
        if PARAMETERS in wanted and isinstance(detector, OnnxModel):
            found[PARAMETERS] = parameters_text(parameter_count(detector.file))
        if TIME in wanted and sources:
            tasks = {image: TimeTask(source) for image, source in sources.items()}
            seconds = replace(batch, workers=1).all(f"Timing {method.name}", tasks).values()
            found[TIME] = f"{float(f'{1000 * statistics.median(seconds):.2g}'):g} ms"
    return costs


def parameters_text(count: int) -> str:
    """Three figures, as papers give them: 674K or 14.7M."""
    rounded = float(f"{count:.3g}")
    for unit, letter in ((10**9, "B"), (10**6, "M"), (1000, "K")):
        if rounded >= unit:
            return f"{rounded / unit:g}{letter}"
    return str(count)
