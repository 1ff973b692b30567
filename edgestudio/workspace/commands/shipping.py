"""Takes the detector on screen out of the application: a taught one as a file, and a pipeline as code."""

from dataclasses import dataclass
from pathlib import Path

from edgestudio.core.messages import InputError
from edgestudio.detectors import code as pipeline_code
from edgestudio.detectors.pipeline import Pipeline
from edgestudio.detectors.taught import code as network_code
from edgestudio.detectors.taught import trees
from edgestudio.detectors.taught.model import TaughtModel
from edgestudio.evaluation.engine.batch import Batch
from edgestudio.files.exported import ExportFile, FolderExport
from edgestudio.files.inputs import Inputs
from edgestudio.files.writing import file_name, write_file
from edgestudio.project.runs.detector import DetectorSource
from edgestudio.project.runs.maps import taught_model_of
from edgestudio.workspace.commands.exports import in_background
from edgestudio.workspace.workspace import Workspace

PYTHON, CPP = "Python", "C++"
_NO_CODE_FOR_TREES = (
    "This detector was taught without the pretrained network, so it runs only in EdgeStudio, whose command "
    "edgestudio detect applies it to a folder of photos. For ONNX and code, teach it with the network."
)
_NO_CPP_FOR_NETWORKS = (
    "No C++ is offered, because the ONNX file holds the whole detector. ONNX Runtime runs it from C++, and so does "
    "OpenCV 5, with cv::dnn::readNetFromONNX. Give it 1×3×H×W float RGB, from 0 to 255."
)


@dataclass(frozen=True)
class Listing:
    text: str
    is_code: bool = True  # or else the reason that there is none


@dataclass(frozen=True)
class Shipment:
    name: str
    about: str
    listings: dict[str, Listing]  # by language
    model: TaughtModel | None = None


def shipment_of(workspace: Workspace) -> Shipment:
    """Describes the detector on screen, at the threshold on screen."""
    shown, result = workspace.shown, workspace.shown.result
    if shown.mode.tunes_detector or result is None:
        return _of_pipeline(workspace, shown.project.pipeline)
    if isinstance(source := result.run.spec.source, DetectorSource):
        level = source.pipeline.detector.level if shown.view.threshold is None else None
        return _of_pipeline(workspace, source.pipeline if level else source.pipeline.at_level(shown.threshold))
    if result.run.error:
        raise result.run.error
    if (model := taught_model_of(result.run.maps)) is None:
        advice = "Tune one in the Detector mode, or teach one in Annotate, and export it from there."
        raise InputError(f"{result.name} was not made in EdgeStudio, so there is no detector to export. {advice}")
    model = model.with_threshold(shown.threshold or 0.5)
    about = f"{result.name}, at threshold {model.record.threshold:.3g}"
    if model.suffix == trees.SUFFIX:
        return Shipment(result.name, about, dict.fromkeys((PYTHON, CPP), Listing(_NO_CODE_FOR_TREES, False)), model)
    code = Listing(network_code.python_code(file_name(result.name) + model.suffix))
    return Shipment(result.name, about, {PYTHON: code, CPP: Listing(_NO_CPP_FOR_NETWORKS, False)}, model)


def export_model(workspace: Workspace, shipment: Shipment, path: Path) -> None:
    """Writes the detector's file, and beside a network the program that runs it."""
    assert shipment.model is not None
    content, script = shipment.model.content, path.with_name(f"run_{path.stem}.py")
    code = {script: ExportFile(network_code.python_code(path.name).encode())}

    def write(inputs: Inputs, batch: Batch) -> str:
        beside = FolderExport(path.parent, code, "code", inputs) if shipment.listings[PYTHON].is_code else None
        write_file(path, content, inputs)
        if beside:
            beside.write()
        return f"Wrote {shipment.about}, to {path}" + (f", and {script.name} beside it." if beside else "")

    in_background(workspace, path.parent, write)


def export_code(workspace: Workspace, shipment: Shipment, language: str, path: Path) -> None:
    def write(inputs: Inputs, batch: Batch) -> str:
        write_file(path, shipment.listings[language].text.encode(), inputs)
        return f"Wrote the code of {shipment.about} to {path}"

    in_background(workspace, path.parent, write)


def _of_pipeline(workspace: Workspace, pipeline: Pipeline) -> Shipment:
    """The code has the white level of the photo on screen, if that has more than 8 bits."""
    exposure = workspace.inspection and workspace.inspection.opened.exposure
    if exposure and exposure.values.itemsize > 1:
        pipeline = pipeline.for_white(exposure.white)
    reason = pipeline_code.why_no_cpp_code(pipeline)
    cpp = (
        Listing(pipeline_code.cpp_code(pipeline.canny))
        if pipeline.canny and not reason
        else Listing(reason or "", False)
    )
    return Shipment("detect_edges", pipeline.name, {PYTHON: Listing(pipeline_code.python_code(pipeline)), CPP: cpp})
