"""Printing, progress and the browser. Results go to standard output, all else to standard error."""

import json
import os
import sys
import time
import webbrowser
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path
from typing import Any, TypeVar

from murmel_sim.common.files.problems import printable
from murmel_sim.common.stats.tables import Table

_BAR_LENGTH = 24
_SECONDS_TO_FIRST_LINE = 2.0
_SECONDS_BETWEEN_LINES = 5.0

_Result = TypeVar("_Result")

farewells: list[str] = []  # said after Ctrl-C


def say(text: str = "") -> None:
    print(printable(text), flush=True)


def remark(text: str) -> None:
    print(printable(text), file=sys.stderr, flush=True)


def print_json(data: dict[str, Any]) -> None:
    print(json.dumps(data, indent=2), flush=True)


def print_table(table: Table) -> None:
    from rich import table as rich_table
    from rich.console import Console
    from rich.text import Text

    console, grid = Console(highlight=False), rich_table.Table(box=None, pad_edge=False)
    # As Text, or rich would read brackets and colons in them as styles and emoji.
    (title, *headings), *rows = (
        [Text(printable(cell)) for cell in row] for row in (table.headings, *table.rows)
    )
    grid.add_column(title, overflow="fold")
    for heading in headings:
        grid.add_column(heading, justify="right", no_wrap=True)
    block = "#" if console.options.ascii_only else "■"
    for index, row in enumerate(rows):
        bar = [Text(block * round(_BAR_LENGTH * table.bars[index]), "cyan")] if table.bars else []
        grid.add_row(*row, *bar)
    console.print()
    console.print(grid)


@contextmanager
def progress(label: str) -> Iterator[Callable[[int, int], None]]:
    """Yields a function to call with the work done and in all: a bar, or lines for a log."""
    if not sys.stderr.isatty():
        yield _progress_lines(label)
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    bar = Progress(*columns, console=Console(stderr=True), transient=True)
    task = bar.add_task(label)

    def report(done: int, total: int) -> None:
        bar.update(task, completed=done, total=total)
        bar.start()  # Not sooner, as the loop may have to be compiled first.

    try:
        yield report
    finally:
        bar.stop()


def _progress_lines(label: str) -> Callable[[int, int], None]:
    due, began, first = None, 0.0, 0

    def report(done: int, total: int) -> None:
        nonlocal due, began, first
        now = time.monotonic()
        if due is None:
            due, began, first = now + _SECONDS_TO_FIRST_LINE, now, done
        elif now >= due and first < done < total:
            due = now + _SECONDS_BETWEEN_LINES
            left = timedelta(seconds=round((now - began) * (total - done) / (done - first)))
            remark(f"{label}: {done:,} of {total:,} ({done / total:.0%}), about {left} left")

    return report


@contextmanager
def farewell(text: str) -> Iterator[None]:
    farewells.append(printable(text))
    try:
        yield
    finally:
        farewells.pop()


@dataclass(frozen=True)
class Report:
    """A result as people read it. ``page`` is a name to suggest for `-o`."""

    heading: str
    tables: Sequence[Table]
    notes: Sequence[str] = ()
    page: str = ""
    lead: Sequence[str] = ()  # lines before the tables


def tell(
    result: _Result,
    told: Report | dict[str, Any],
    save: Callable[[_Result, Path], None],
    output: Path | None,
) -> None:
    """Print a result as a report or as JSON, and save it."""
    try:
        if isinstance(told, Report):
            for line in (told.heading, *told.lead):
                say(line)
            for table in told.tables:
                print_table(table)
            for line in ["", *told.notes] if told.notes else []:
                say(line)
    finally:  # Neither a closed pipe nor an unwritable file may lose a long run.
        if output:
            save(result, output)
    if not isinstance(told, Report):
        print_json(told | written(output))
    elif told.page:
        say()
        say(f"Wrote {output}" if output else f"For a page with plots, add: -o {told.page}")
    elif output:
        say(f"Wrote {output}")


def written(output: Path | None) -> dict[str, str]:
    return {"output": str(output)} if output else {}


def show_page(path: Path, open_it: bool) -> None:
    say(f"Wrote {path.resolve()}")
    if open_it and not open_in_browser(path.resolve().as_uri()):
        say("No browser could be opened here. Open that file in one; it works offline.")


def open_in_browser(address: str) -> bool:
    """Open a page, and return whether that worked. Without a screen, no text browser is started."""
    has_screen = sys.platform in ("win32", "darwin") or any(
        os.environ.get(name) for name in ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER")
    )
    try:
        return has_screen and webbrowser.open(address)
    except webbrowser.Error:
        return False
