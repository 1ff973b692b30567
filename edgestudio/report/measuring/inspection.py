"""The inspection report: how many images passed, which failed and why, and how they were measured."""

from contextlib import suppress
from datetime import date
from pathlib import Path
from typing import Any, cast

from edgestudio import __version__
from edgestudio.core.maps import shape_of
from edgestudio.core.messages import InputError, count_text
from edgestudio.core.metrics.regions import Box
from edgestudio.core.options import absolute, options_of
from edgestudio.evaluation.engine.batch import Batch
from edgestudio.evaluation.measuring.results import MeasuredImage, Measurements, limit_text, size_text
from edgestudio.files.fingerprints import content_digest
from edgestudio.project.flags import command_text, flags_of
from edgestudio.project.measuring import FIGURES
from edgestudio.project.options import DataSpec
from edgestudio.project.runs.stored_model import StoredModel
from edgestudio.project.storage.bundle import is_bundle
from edgestudio.report.documents.blocks import Block, Card, Heading, Report, Text
from edgestudio.report.documents.provenance import changed_options
from edgestudio.report.figures.pictures import Picture
from edgestudio.report.measuring.data import images_table
from edgestudio.report.measuring.figures import accuracy_figure, histogram_figure, pictures_of
from edgestudio.report.tables.table import Table, box_text

MOST_PICTURED, EXAMPLES = 60, 6  # failures with a picture; and images that are shown where there is no limit
_THINNEST = 3  # pixels


def inspection_report(measurements: Measurements, batch: Batch, project_file: Path | None) -> Report:
    day, limits = date.today(), "; ".join(map(limit_text, measurements.project.measuring.limits))
    blocks: list[Block] = [
        Text(f"{day.day} {day:%B %Y}. Measured with {measurements.subject.name}.", "aside"),
        Heading(measurements.summary),
        Text(f"Limits: {limits}." if limits else "No limit was set."),
        histogram_figure(measurements, measurements.main_figures),
        *(Text(note.message, "note") for note in measurements.notes),
        *_pictured(measurements, batch),
    ]
    if accuracy := measurements.accuracy:
        plot = accuracy_figure(accuracy, measurements.unit)
        blocks += [Heading("Against the ground truth"), Text(f"{accuracy.text} Widths are not compared."), plot]
    blocks += [Heading("All images"), images_table(measurements), Heading("How it was measured")]
    return Report("Inspection report", [*blocks, *_method(measurements), _repeat_block(measurements, project_file)])


def _pictured(measurements: Measurements, batch: Batch) -> list[Block]:
    """The failures, the furthest from their limits first. With no limit, the largest objects stand in for them."""
    images, figure = measurements.images, measurements.main_figures[0]
    if measurements.failed:
        title, shown = "Failures", sorted(measurements.failed, key=lambda image: -_excess(images[image]))
    elif measurements.limits:
        return []
    else:
        title = f"The images with the largest {FIGURES[figure].lower()}"
        shown = sorted(images, key=lambda image: -(getattr(images[image], figure) or 0))[:EXAMPLES]
    blocks: list[Block] = [Heading(title)]
    for image in batch.in_order("Drawing the pictures", shown[:MOST_PICTURED]):
        text = " ".join([*images[image].reasons, _figures_text(images[image], measurements.unit)])
        blocks.append(Card(image, text.strip(), _pictures(measurements, image)))
    if rest := len(shown[MOST_PICTURED:]):
        blocks.append(Text(f"The table below lists {count_text(rest, 'more failure')}.", "aside"))
    return blocks


def _excess(measured: MeasuredImage) -> float:
    """The largest share by which the image misses a limit. Lacking a figure is worse than any."""
    shares = [
        (value - limit.value) * (1 if limit.is_upper else -1) / (limit.value or 1)
        for limit in measured.limits
        for value in measured.values(limit.figure) or [float("inf") * (1 if limit.is_upper else -1)]
    ]
    if any(measured.doubt(line, limit) for limit in measured.limits for line in measured.lines):
        return float("inf")
    return max(shares, default=float("inf"))


def _figures_text(measured: MeasuredImage, unit: str) -> str:
    if not measured.lines:
        return "" if measured.error else "Nothing was found."
    discs = [line for line in measured.lines if line.diameter is not None]
    others = MeasuredImage(tuple(line for line in measured.lines if line.diameter is None))
    sentences = []
    if discs:
        which = "Its round object" if len(discs) == 1 else f"The largest of its {len(discs):,} round objects"
        sentences.append(f"{which} has a mean diameter of {size_text(measured.diameter, unit)}.")
    if others.lines:
        count = count_text(len(others.lines), "other object" if discs else "object")
        length = f"{size_text(others.length, unit)} long{' in all' * (len(others.lines) > 1)}"
        width = "" if others.width_mean is None else f" and {size_text(others.width_mean, unit)} wide on average"
        sentences.append(f"It has {count}, {length}{width}.")
    return " ".join(sentences)


def _pictures(measurements: Measurements, image: str) -> list[Picture]:
    dataset = measurements.subject.dataset
    source = dataset.truth[image]
    with suppress(InputError):  # the card says why
        if image in dataset.photos:
            shape = source.load().shape if source.files or source.drawings else source.ignored and source.ignored.shape
            photo, orientation = dataset.photos[image].oriented(shape or None)
            return pictures_of(measurements.images[image], photo, orientation, source.ignore_mask(shape_of(photo)))
    return []


def _method(measurements: Measurements) -> list[Block]:
    project, subject, unit = measurements.project, measurements.subject, measurements.unit
    scale, spec = project.mm_per_pixel or 1, project.measuring
    rows = [["Images", project.data.images or project.data.gt or ""]]
    if subject.run:
        source = subject.run.spec.source
        threshold = "None is needed, since the edges are binary."
        if subject.threshold is not None:
            threshold = f"{subject.threshold:.4g}"
        rows += [
            ["Detector", f"{subject.name}: {source.text}"],
            *(["File's fingerprint", (content_digest(Path(file)) or "")[:16]] for file in source.files[:1]),
            ["Threshold", threshold],
            ["Widest gap closed", size_text(spec.bridge * scale, unit)],
            ["Shortest object", size_text(spec.min_length * scale, unit)],
        ]
    else:
        rows.append(["Drawn by", subject.name])
    rows.append(["Scale", f"{scale:.6g} mm per pixel" if project.mm_per_pixel else "None; sizes are in pixels."])
    if regions := [truth.roi for truth in subject.dataset.truth.values() if truth.roi]:
        which = box_text(cast(Box, regions[0])) if len(set(regions)) == 1 else "Drawn for each image"
        rows.append(["Region of interest", f"{which}, on {count_text(len(regions), 'image')}"])
    rows.append(["Software", f"EdgeStudio {__version__}"])
    text = (
        "A length runs along the middle of a line, or around an outline. A width is taken where the photo is half way "
        f"between the line and its background; a line under {size_text(_THINNEST * scale, unit)} reads too wide. A "
        "diameter is that of the circle that fits a round outline, or the outside of a ring, best. A limit on it holds "
        "for the narrowest and the widest across."
    )
    return [Table(("Setting", "Value"), rows, (0, 1)), Text(text)]


def _repeat_block(measurements: Measurements, project_file: Path | None) -> Text:
    if command := command_line(measurements, project_file):
        return Text(command, "code")
    return Text("No options can say what was drawn. Save the project, and measure that.")


def command_line(measurements: Measurements, project_file: Path | None) -> str | None:
    """Spells out every setting, and names the project only if something in it has no option."""
    project, subject, run = measurements.project, measurements.subject, measurements.subject.run
    spec, scale = project.measuring, project.mm_per_pixel or 1
    is_stored = run is not None and isinstance(run.spec.source, StoredModel)
    has_drawings = any(work.shapes or work.roi for work in project.work.values())
    is_bundled = project_file is not None and is_bundle(project_file)
    needs_project = is_stored or has_drawings or is_bundled or project.protocol.benchmark is not None
    if needs_project and project_file is None:
        return None
    options: dict[str, Any] = changed_options(project.data, DataSpec())
    if is_bundled:  # its files have no lasting place
        options = {name: value for name, value in options.items() if options_of(DataSpec)[name].read is not absolute}
    if edge_class := next(iter(subject.dataset.truth.values())).edge_class:
        options["classes"] = edge_class.name
    if run is None:
        options["annotator"] = project.annotator_names([subject.annotator or ""])[subject.annotator or ""]
    else:
        source = run.spec.source
        is_named = run.has_siblings or is_stored or (is_bundled and bool(source.files or source.listed_path))
        if not (is_named and needs_project):
            options[source.argument] = f"{run.spec.name}={source.text}" if run.has_siblings else source.text
        options |= changed_options(source.options, type(source.options)())
        options |= {"run": run.name if is_named else None, "at": subject.threshold}
        options |= {name: f"{getattr(spec, name) * scale:.15g}" for name in ("bridge", "min_length")}
    options |= {
        "as_is": sorted({*project.answered, *(run.spec.answered if run else ())}),
        "original_truth": needs_project and not project.use_revisions,
        "mm_per_pixel": project.mm_per_pixel,
        "limit": [limit.text for limit in spec.limits],
    }
    start = [str(project_file.absolute())] if needs_project and project_file else []
    return command_text(["edgestudio", "measure", *start, *flags_of(options)])
