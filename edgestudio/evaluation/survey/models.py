"""Settles how an ONNX model is run, by trying it on a few photos: its input, its output, and that output's range."""

from dataclasses import dataclass, field, replace
from typing import Any, ClassVar

import numpy as np

from edgestudio.core.messages import InputError, Note, Remedy, count_text
from edgestudio.core.metrics.scores import precision_recall_f
from edgestudio.core.protocol import Protocol
from edgestudio.core.sampling import spread
from edgestudio.core.stop import Stop
from edgestudio.detectors.onnx_model import OnnxModel
from edgestudio.detectors.output_scale import OutputScale, Span, scale_for, span_of
from edgestudio.evaluation.engine.batch import Batch
from edgestudio.evaluation.engine.tasks import ScoreTask
from edgestudio.files.origins import Origin
from edgestudio.project.data.dataset import Dataset
from edgestudio.project.data.truth import TruthSource, load_truth
from edgestudio.project.options import MODEL_INPUTS
from edgestudio.project.runs.maps import DetectedMap
from edgestudio.project.runs.run import Run

TRIED, MOST_OUTPUTS = 3, 12
CLEARLY_BETTER = 0.05  # in F. On three photos, a side output beats the fused one by less through chance.
INPUT_REMEDIES = tuple(Remedy(title, "model_input", name) for name, title in MODEL_INPUTS.items())


@dataclass(frozen=True)
class SpanTask:
    """The range of a model's output on one photo."""

    result: ClassVar[Any] = Span
    source: DetectedMap
    truth: TruthSource

    @property
    def origins(self) -> tuple[Origin, ...]:
        return (*self.source.origins, *self.truth.origins)

    def run(self, stop: Stop) -> Span:
        shape = load_truth(self.truth).shape if self.truth.is_annotated else None
        return span_of(self.source.model_output(shape)[0])


@dataclass
class _Trials:
    activity: str
    sources: dict[str, DetectedMap]
    dataset: Dataset
    protocol: Protocol
    batch: Batch
    _scores: dict[OnnxModel, float] = field(default_factory=dict)

    def scaled(self, model: OnnxModel) -> OnnxModel:
        tasks = {
            image: SpanTask(replace(source, detector=model), self.dataset.truth[image])
            for image, source in self.sources.items()
        }
        spans = [span for span in self.batch.outcomes(self.activity, tasks).values() if isinstance(span, tuple)]
        return replace(model, scale=scale_for(spans) if spans else OutputScale())

    def score(self, model: OnnxModel) -> float:
        if model not in self._scores:
            scaled, totals = self.scaled(model), np.zeros((self.protocol.thresholds, 4), np.int64)
            tasks = {
                image: ScoreTask(replace(source, detector=scaled), self.dataset.truth[image], self.protocol)
                for image, source in self.sources.items()
            }
            for _, result in self.batch.each(self.activity, tasks):
                if not isinstance(result, InputError) and result.packed:  # a bad file is reported when it is scored
                    totals += result.counts
            self._scores[model] = float(precision_recall_f(totals, self.protocol.beta)[2].max())
        return self._scores[model]

    def of_inputs(self, model: OnnxModel) -> dict[str, float]:
        return {name: self.score(replace(model, input=name)) for name in MODEL_INPUTS}

    def with_best_input(self, model: OnnxModel) -> OnnxModel:
        scores = self.of_inputs(model)
        return replace(model, input=max(scores, key=scores.__getitem__))


def survey_model(
    run: Run, sources: dict[str, DetectedMap], given: OnnxModel, dataset: Dataset, protocol: Protocol, batch: Batch
) -> Run:
    scored = [image for image in dataset.scored if image in sources]
    if given.input == "auto" and not scored:
        raise InputError(
            f"There is no ground truth to tell how {given.file.name} wants its input, and a wrong scale ruins "
            f"the edge map.",
            *INPUT_REMEDIES,
        )
    tried = {image: sources[image] for image in spread(scored or list(sources), TRIED)}
    trials, notes = _Trials(f"Trying {run.name}", tried, dataset, protocol, batch), []
    outputs = [given.output] if given.output else given.map_outputs()[:MOST_OUTPUTS]
    model = replace(given, output=outputs[0])
    if given.input == "auto":
        model = trials.with_best_input(model)
    if len(outputs) > 1:
        scores = {name: trials.score(replace(model, output=name)) for name in outputs} if scored else {}
        if scores and max(scores.values()) > scores[outputs[0]] + CLEARLY_BETTER:
            model = replace(model, output=max(scores, key=scores.__getitem__))
        notes.append(_output_note(model, outputs, scores, len(tried)))
    if given.input == "auto":
        model = trials.with_best_input(model)
        notes.insert(0, _input_note(model, trials.of_inputs(model), len(tried)))
    model = trials.scaled(model)
    if model.scale and model.scale.top != 1:
        message = f"The model's output reaches beyond 1, and was divided by {model.scale.top:g} for every photo."
        notes.append(Note("model-range", message))
    chosen = {image: replace(source, detector=model) for image, source in sources.items()}
    return replace(run, maps=dict(chosen), notes=(*run.notes, *notes))


def _input_note(model: OnnxModel, scores: dict[str, float], images: int) -> Note:
    message = (
        f"The model's input was scaled as {model.input} ({MODEL_INPUTS[model.input]}), which scored best on "
        f"{count_text(images, 'image')}: {_figures(scores)}. If it was trained on another, choose that."
    )
    return Note("model-input", message, remedies=INPUT_REMEDIES)


def _output_note(model: OnnxModel, outputs: list[str], scores: dict[str, float], images: int) -> Note:
    message = f"Of the model's {len(outputs)} outputs, {model.output} was taken."
    if scores:
        message += f" On {count_text(images, 'image')} they scored: {_figures(scores)}."
    others = (Remedy(f"Take {name}", "model_output", name) for name in outputs if name != model.output)
    return Note("model-output", message, remedies=tuple(others))


def _figures(scores: dict[str, float]) -> str:
    return ", ".join(f"{name} {f:.2f}" for name, f in scores.items())
