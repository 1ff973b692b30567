"""A Canny setting as OpenCV code that gives the same pixels."""

from edgestudio.detectors.canny import DEEP_GAIN, Canny

_CHANNEL_INDEX = {"blue": 0, "green": 1, "red": 2}


def python_code(detector: Canny, deep: bool) -> str:
    """`deep` is for 16-bit photos."""
    sigma, low, high = detector.sigma, detector.low, detector.high
    if detector.channel == "grey":
        grey = "cv2.cvtColor(image, cv2.COLOR_BGR2GRAY)"
    else:
        grey = f"cv2.extractChannel(image, {_CHANNEL_INDEX[detector.channel]})"
    lines = [
        "import cv2",
        *(["import numpy as np"] if deep else []),
        "",
        "",
        "def detect_edges(image):",
        "    # image: cv2.imread(path, cv2.IMREAD_ANYCOLOR | cv2.IMREAD_ANYDEPTH | cv2.IMREAD_IGNORE_ORIENTATION)",
        f"    gray = image if image.ndim == 2 else {grey}",
    ]
    if deep:
        lines += [
            f"    gray = np.minimum(gray, {detector.white}).astype(np.float32) * np.float32(255 / {detector.white})",
            f"    smoothed = cv2.GaussianBlur(gray, (0, 0), {sigma})",
            f"    gain = {DEEP_GAIN}  # Canny takes int16 gradients: this keeps the fine steps of 16 bits",
            "    dx = cv2.Sobel(smoothed, cv2.CV_32F, 1, 0, scale=gain, borderType=cv2.BORDER_REPLICATE)",
            "    dy = cv2.Sobel(smoothed, cv2.CV_32F, 0, 1, scale=gain, borderType=cv2.BORDER_REPLICATE)",
            "    dx, dy = np.rint(dx).astype(np.int16), np.rint(dy).astype(np.int16)",
            f"    return cv2.Canny(dx, dy, {low} * gain, {high} * gain, L2gradient=True)",
        ]
    else:
        lines += [f"    return cv2.Canny(cv2.GaussianBlur(gray, (0, 0), {sigma}), {low}, {high}, L2gradient=True)"]
    return "\n".join(lines) + "\n"


def cpp_code(detector: Canny, deep: bool) -> str:
    sigma, low, high = detector.sigma, detector.low, detector.high
    if detector.channel == "grey":
        grey = "cv::cvtColor(image, gray, cv::COLOR_BGR2GRAY)"
    else:
        grey = f"cv::extractChannel(image, gray, {_CHANNEL_INDEX[detector.channel]})"
    lines = [
        "#include <opencv2/imgproc.hpp>",
        "",
        "// image: cv::imread(path, cv::IMREAD_ANYCOLOR | cv::IMREAD_ANYDEPTH | cv::IMREAD_IGNORE_ORIENTATION)",
        "cv::Mat detectEdges(const cv::Mat& image) {",
        f"    cv::Mat gray, smoothed, {'dx, dy, ' if deep else ''}edges;",
        "    if (image.channels() == 1) gray = image;",
        f"    else {grey};",
    ]
    if deep:
        lines += [
            f"    cv::Mat(cv::min(gray, {detector.white})).convertTo(smoothed, CV_32F, 255.0 / {detector.white});",
            f"    cv::GaussianBlur(smoothed, smoothed, cv::Size(), {sigma});",
            f"    const double gain = {DEEP_GAIN};  // keeps the fine steps of 16 bits in int16 gradients",
            "    cv::Sobel(smoothed, dx, CV_32F, 1, 0, 3, gain, 0, cv::BORDER_REPLICATE);",
            "    cv::Sobel(smoothed, dy, CV_32F, 0, 1, 3, gain, 0, cv::BORDER_REPLICATE);",
            "    dx.convertTo(dx, CV_16S);",
            "    dy.convertTo(dy, CV_16S);",
            f"    cv::Canny(dx, dy, edges, {low} * gain, {high} * gain, true);",
        ]
    else:
        lines += [
            f"    cv::GaussianBlur(gray, smoothed, cv::Size(), {sigma});",
            f"    cv::Canny(smoothed, edges, {low}, {high}, 3, true);",
        ]
    return "\n".join([*lines, "    return edges;", "}"]) + "\n"
