"""The entry point. Commands import the engine only when they run, so that `--help` comes up at once."""

import atexit
import gc
import io
import os
import sys
from collections import Counter
from pathlib import Path
from typing import Any

import click

from edgestudio import __version__
from edgestudio.cli import (
    agreement,
    boxes,
    bundle,
    convert,
    demo,
    detect,
    evaluate,
    measure,
    nms,
    open,
    table,
    teach,
    tune,
)
from edgestudio.core.messages import OUT_OF_MEMORY, InputError, error_text
from edgestudio.project.flags import as_flag

BAD_INPUT, INTERRUPTED = 2, 130


def _is_switch(option: click.Option) -> bool:
    """Whether the option can only be turned on, so that a second mention cannot contradict the first."""
    return option.is_flag and not option.secondary_opts


class _Commands(click.Group):
    def resolve_command(self, context: click.Context, arguments: list[str]) -> Any:
        """Refuses an option that is given twice, where click would silently keep the last value."""
        if arguments[0].lower().endswith(".edgestudio"):  # as a file manager gives it
            arguments = [open.double_click.name or "", *arguments]
        name, command, rest = super().resolve_command(context, arguments)
        if command and not context.resilient_parsing:
            given = Counter(command.make_parser(click.Context(command, context, name)).parse_args(list(rest))[2])
            for option, times in given.items():
                if times > 1 and isinstance(option, click.Option) and not (option.multiple or _is_switch(option)):
                    raise InputError(f"{option.opts[0]} takes one value, and was given {times} times. Give it once.")
        return name, command, rest

    def invoke(self, context: click.Context) -> Any:
        try:
            return super().invoke(context)
        except InputError as error:
            click.echo(f"Error: {error_text(error, as_flag)}", err=True)
            context.exit(BAD_INPUT)
        except MemoryError:
            click.echo(f"Error: This {OUT_OF_MEMORY}", err=True)
            context.exit(BAD_INPUT)
        except BrokenPipeError:
            raise  # click ends quietly
        except OSError as error:  # such as a full disk under standard output
            click.echo(f"Error: {error}", err=True)
            context.exit(BAD_INPUT)
        except KeyboardInterrupt:
            click.echo("\nInterrupted.", err=True)
            context.exit(INTERRUPTED)


@click.group(cls=_Commands, invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="EdgeStudio")
@click.pass_context
def commands(context: click.Context) -> None:
    """Score edge detectors, and see the pixels behind the score.

    With no command, opens the window on the last project, or on the demo. A project file alone opens that one.
    """
    if context.invoked_subcommand is None:
        open.open_window(None, None, None, {})


for module in (agreement, boxes, bundle, convert, demo, detect, evaluate, measure, nms, open, table, teach, tune):
    commands.add_command(module.command)
commands.add_command(open.double_click)


@commands.command("cache")
@click.option("--clear", is_flag=True, help="Remove every cached result.")
def show_cache(clear: bool) -> None:
    """Show where results are cached, and how much room they take."""
    from edgestudio.evaluation.engine.cache import Cache

    cache = Cache()
    if clear:
        cache.clear()
    click.echo(f"{cache.folder}: {cache.size() / 2**20:.1f} MB of at most {cache.limit >> 20} MB")


@commands.command("warm-up", hidden=True)
@click.argument("parts", nargs=-1)
def warm_up(parts: tuple[str, ...]) -> None:
    """Compile the kernels, or some parts of them."""
    from edgestudio.evaluation.engine.warm_up import PARTS, load_kernels

    load_kernels([part for part in PARTS if part in parts or not parts])


def main() -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its idle threads spin, and take a core from the workers
    gc.set_threshold(50_000)  # the imports make many objects and no garbage
    atexit.register(gc.freeze)  # spares a last collection, of a quarter of a second
    sys.stderr = sys.stderr or Path(os.devnull).open("w")  # noqa: SIM115 (it was closed, as by 2>&-)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Windows would give a pipe its old code page, which lacks Δ, − and most names.
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")
    commands(prog_name="edgestudio", windows_expand_args=False)
