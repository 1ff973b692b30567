"""`--help` lists a command's options under headings."""

import click

from edgestudio.core.options import options_of
from edgestudio.core.protocol import Protocol
from edgestudio.project.options import BoxSpec, DataSpec, MapOptions, ModelOptions, RunOptions

_RUNS = "pred", "runs", "average", "detector", "model", "canny", "sobel", "prewitt", "baseline", "curve", "published"
_OWN = "Options of this command"
_HEADINGS = {
    "Photos and ground truth": ("gt", "images", "mask", "keep", "tags", "roi", "original_truth", "confirm_work"),
    "Runs": _RUNS,
    _OWN: (),
    "Protocol": ("protocol", *options_of(Protocol)),
    "Boxes": ("boxes", "class_offset", "box_layout", *options_of(BoxSpec)),
    "How ground truth and photos are read": ("as_is", *options_of(DataSpec)),
    "How predictions are read": (*options_of(MapOptions), *options_of(ModelOptions), *options_of(RunOptions)),
    "General": ("workers", "no_cache", "help"),
}


class Command(click.Command):
    def format_options(self, context: click.Context, formatter: click.HelpFormatter) -> None:
        rows: dict[str, list[tuple[str, str]]] = {heading: [] for heading in _HEADINGS}
        for option in self.get_params(context):
            if isinstance(option, click.Option) and (row := option.get_help_record(context)):
                rows[next((heading for heading, names in _HEADINGS.items() if option.name in names), _OWN)].append(row)
        for heading in filter(rows.get, rows):
            with formatter.section(heading):
                formatter.write_dl(rows[heading])
