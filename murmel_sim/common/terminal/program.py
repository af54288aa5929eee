"""What a command does around its work: the version, errors, warnings and Ctrl-C."""

import atexit
import gc
import io
import os
import signal
import sys
import warnings
from collections.abc import Callable
from typing import Annotated, Any

import typer

from murmel_sim.common.files.problems import InputError, printable
from murmel_sim.common.files.safe_write import discard_unfinished
from murmel_sim.common.terminal.console import farewells

BAD_INPUT = 2
INTERRUPTED = 130


def new_app() -> typer.Typer:
    return typer.Typer(
        add_completion=False,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"murmel-sim {version('murmel-sim')}")
        raise typer.Exit


Version = Annotated[
    bool, typer.Option("--version", callback=_print_version, help="Show the version.")
]


def run(app: typer.Typer, name: str, on_ctrl_c: Callable[..., None]) -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # for a terminal that lacks a letter
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="replace")
    warnings.showwarning = _show_warning
    signal.signal(signal.SIGINT, on_ctrl_c)
    atexit.register(gc.freeze)  # Or Python takes each library apart before it exits.
    try:
        app(prog_name=name)
    except InputError as error:
        print(error, file=sys.stderr)
        sys.exit(BAD_INPUT)
    except OSError as error:
        place = "standard output" if _drop_unwritable_output() else error.filename or name
        print(printable(f"{place}: {error.strerror or error}"), file=sys.stderr)
        sys.exit(BAD_INPUT)


def _drop_unwritable_output() -> bool:
    """Discard output that cannot be flushed, and return whether there was any."""
    try:
        print(end="", flush=True)
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return True
    return False


def stop_at_once(*_: object) -> None:
    """Exit on Ctrl-C without unwinding, as numba's compiler can swallow an exception."""
    discard_unfinished()
    os.write(2, _last_words())
    os._exit(INTERRUPTED)


def stop_in_order(*_: object) -> None:
    """Exit on Ctrl-C by unwinding, so that worker processes are ended first."""
    signal.signal(signal.SIGINT, stop_at_once)
    warnings.simplefilter("ignore")  # joblib's, on the batches that are dropped
    atexit.register(os.write, 2, _last_words())  # Sooner, the progress bar would erase them.
    sys.exit(INTERRUPTED)


def _last_words() -> bytes:
    show_cursor = "\x1b[?25h" if sys.stderr.isatty() else ""
    words = " ".join(["Interrupted.", *farewells])
    return f"{show_cursor}\n{words}\n".encode()


def _show_warning(message: Warning | str, *_: Any, **__: Any) -> None:
    """A library's warning, such as a letter that the font lacks, without its source line."""
    print(f"warning: {printable(str(message))}", file=sys.stderr)
