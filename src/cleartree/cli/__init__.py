"""The command line. A command imports what is heavy only once it runs, so `--help` is quick."""

import atexit
import gc
import os
import signal
import sys
from collections.abc import Sequence
from typing import Annotated, NoReturn

import typer

from cleartree.cli import check, draw, export, fit, options, predict, show, steps
from cleartree.cli.terminal import set_encodings
from cleartree.errors import InputError

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
for command in (
    fit.fit,
    predict.predict,
    check.check,
    show.show,
    draw.draw,
    export.export,
    steps.steps,
):
    app.command()(command)


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"cleartree {version('cleartree')}")
        raise typer.Exit


@app.callback()
def _before_any_command(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Learn one decision tree from a spreadsheet, read it, and predict with it."""


def main(arguments: Sequence[str] | None = None) -> None:
    """Run a command and exit.

    The code is 0 if done, 2 for bad input, 3 if a check fails, 130 on Ctrl-C, 1 on a closed pipe.
    """
    if arguments is None:
        _tune_own_process()
    set_encodings()
    try:
        try:
            # Windows doesn't tell which arguments were quoted, and the commands expand patterns.
            app(arguments, prog_name="cleartree", windows_expand_args=False)
        finally:
            sys.stdout.flush()
    except InputError as error:
        _fail(error.message(options.as_option))
    except MemoryError:
        _fail("There is not enough memory for this table.")
    except KeyboardInterrupt:
        sys.exit(130)
    except OSError as error:
        if error.filename is None:
            # Output that could not be written would otherwise fail again as Python exits.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):
            sys.exit(1)
        _fail(f"{error.filename or 'Input or output failed'}: {error.strerror or error}.")


def _tune_own_process() -> None:
    # Imports make a great many objects that live to the end. Searching them for garbage, on the
    # way and again at exit, would take a sixth of a short run.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    # No large matrices are multiplied here, and idle BLAS threads spin on the cores.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Leaving in order removes drafts and temporary copies of the table.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))


def _fail(message: str) -> NoReturn:
    from cleartree.text import plain

    print(f"Error: {plain(message)}", file=sys.stderr)
    sys.exit(2)
