"""A result as columns, and those as a CSV file."""

import csv
from collections.abc import Iterable, Sequence
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

# Arrays of one length. Text is held as objects, and a missing number is NaN.
Columns = dict[str, NDArray[Any]]

_ROWS_AT_A_TIME = 10_000


def columns_of(header: Sequence[str], rows: Iterable[Sequence[object]]) -> Columns:
    """A name that comes again gets a number, so that no column is lost."""
    columns: Columns = {}
    for name, *cells in zip(header, *rows, strict=True):
        names = (f"{name} {k}" if k > 1 else name for k in count(1))
        is_text = any(isinstance(cell, str) for cell in cells)
        columns[next(n for n in names if n not in columns)] = np.array(
            cells, object if is_text else None
        )
    return columns


def write_csv(columns: Columns, path: Path) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(map(_cell, columns))
        for first in range(0, max(map(len, columns.values())), _ROWS_AT_A_TIME):
            parts = (column[first : first + _ROWS_AT_A_TIME] for column in columns.values())
            writer.writerows(zip(*(map(_cell, part.tolist()) for part in parts), strict=True))


def _cell(value: object) -> object:
    """Text gets a ' before it if a spreadsheet would run it as a formula, and NaN is empty."""
    if isinstance(value, str):
        return f"'{value}" if value.startswith(("=", "+", "-", "@")) else value
    return value if value == value else ""
