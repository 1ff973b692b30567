"""A pipeline as code that gives the same pixels, on photos of 8 or 16 bits."""

import inspect
import re
from textwrap import indent

from edgestudio.detectors import operations
from edgestudio.detectors.canny import Canny
from edgestudio.detectors.detection import after_filters
from edgestudio.detectors.filters import Resize
from edgestudio.detectors.pipeline import Pipeline

_READ = "imread(path, IMREAD_ANYCOLOR | IMREAD_ANYDEPTH | IMREAD_IGNORE_ORIENTATION)"
_PYTHON_HEAD = """import cv2
import numpy as np

# To use it:
#   photo = cv2.imread("photo.jpg", cv2.IMREAD_ANYCOLOR | cv2.IMREAD_ANYDEPTH | cv2.IMREAD_IGNORE_ORIENTATION)
#   cv2.imwrite("edges.png", detect_edges(photo))


def detect_edges(photo):
"""


def python_code(pipeline: Pipeline) -> str:
    detector, source, lines = after_filters(pipeline).detector, "photo", []
    if pipeline.filters:
        source, lines = "image", [f"image = full_range(photo, {pipeline.detector.white_level!r})"]
    for step in pipeline.filters:
        lines += step.code("image", "image")
    lines += detector.code("edges", source)
    if any(isinstance(step, Resize) for step in pipeline.filters):
        lines.append(f"edges = at_size(edges, photo, {detector.is_thin})")
    if pipeline.canny is None:
        lines.append(f"edges = binary(edges, {detector.level})")
    for cleaning in pipeline.clean_up:
        lines += cleaning.code("edges", "edges")
    body = "\n".join([*lines, "return edges"])
    about = '"""Gives 0 and 255. The steps and their settings are at the end."""'
    return _PYTHON_HEAD + indent("\n".join([about, "", *_needed_by(body), body, ""]), "    ")


def _needed_by(code: str) -> list[str]:
    """The source of each operation that the code calls, and of those that they call."""
    sources = {name: inspect.getsource(value) for name, value in vars(operations).items() if inspect.isfunction(value)}
    needed, waiting = set[str](), [code]
    while waiting:
        called = (set(re.findall(r"(?<![.\w])(\w+)\(", waiting.pop())) & sources.keys()) - needed
        needed |= called
        waiting += [sources[name] for name in called]
    return [source for name, source in sources.items() if name in needed]


def why_no_cpp_code(pipeline: Pipeline) -> str | None:
    canny = pipeline.canny
    if canny is None or len(pipeline.active.steps) > 1:
        return "C++ is offered for Canny alone, which is a few calls of OpenCV. The other steps are written in Python."
    if canny.auto != "off":
        return "C++ is not offered for automatic thresholds, which are found with NumPy. Set auto to off."
    if canny.channel == "lab":
        return "C++ is not offered for the channel lab, whose planes are combined with NumPy. Choose another channel."
    return None


def cpp_code(canny: Canny) -> str:
    grey = "cv::cvtColor(image, gray, cv::COLOR_BGR2GRAY)"
    if canny.channel != "grey":
        grey = f"cv::extractChannel(image, gray, {('blue', 'green', 'red').index(canny.channel)})"
    rounded = [
        "if (gray.depth() == CV_8U) {",
        f"    cv::GaussianBlur(gray, smoothed, cv::Size(), {canny.sigma});",
        f"    cv::Canny(smoothed, edges, {canny.low}, {canny.high}, 3, true);",
        "    return edges;",
        "}",
    ]
    body = [
        "cv::Mat gray, smoothed, dx, dy, edges;",
        "if (image.channels() == 1) gray = image;",
        f"else {grey};",
        *(rounded if canny.precision == "rounded" else ()),
        f"const double white = gray.depth() == CV_8U ? 255 : {65535 if canny.white == 'auto' else canny.white};",
        "cv::Mat(cv::min(gray, white)).convertTo(smoothed, CV_32F, 255 / white);",
        f"cv::GaussianBlur(smoothed, smoothed, cv::Size(), {canny.sigma});",
        "const double gain = 16;  // keeps fine steps in the int16 gradients that Canny takes",
        "cv::Sobel(smoothed, dx, CV_32F, 1, 0, 3, gain, 0, cv::BORDER_REPLICATE);",
        "cv::Sobel(smoothed, dy, CV_32F, 0, 1, 3, gain, 0, cv::BORDER_REPLICATE);",
        "dx.convertTo(dx, CV_16S);",
        "dy.convertTo(dy, CV_16S);",
        f"cv::Canny(dx, dy, edges, {canny.low} * gain, {canny.high} * gain, true);",
        "return edges;",
    ]
    head = f"#include <opencv2/imgproc.hpp>\n\n// The image is from cv::{_READ}."
    return "\n".join([head, "cv::Mat detectEdges(const cv::Mat& image) {", indent("\n".join(body), "    "), "}", ""])
