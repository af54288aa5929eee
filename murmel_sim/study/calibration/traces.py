"""Find a filmed marble's path in a sheet, as Tracker or Kinovea exports it."""

import math
import re
from dataclasses import dataclass
from itertools import pairwise, takewhile
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from murmel_sim.board.board import Board
from murmel_sim.board.geometry import geometry_of
from murmel_sim.common.files.problems import InputError, quote
from murmel_sim.study.calibration.sheets import UNITS, Row, Sheet, read_rows

_FEWEST_ROWS, _MOST_ROWS, _LONGEST = 20, 20_000, 20.0  # the last in seconds
_AXIS = re.compile(  # Kinovea heads a column "Trajectory 1/0/X", and Tracker "x" or "x_{mass A}".
    r"(?:.*/|pos\w*[ _.-]?)?(?:([xy])|t|time|zeit|tid|temps|tie?mpo)(?:[ _.-]?pos\w*|_\{.*\})?"
)
_UNIT_OF = {"t": "s", "x": "mm", "y": "mm"}
_HOW_TO_HEAD = "they may be frames or pixels; head the columns as in t (s), x (mm) and y (mm)"
_ONE_EACH = "give each track and roll its own file"


@dataclass(frozen=True, eq=False)
class Trace:
    """``times`` are seconds from its first point. ``points`` are x + iy in mm, in any axes."""

    name: str
    times: NDArray[np.float64]
    points: NDArray[np.complex128]


class TraceSheet(Sheet):
    """It holds one ``trace``, and the ``values`` that its titles and columns give the board."""

    def __init__(self, path: Path, board: Board, has_tilt: bool) -> None:
        super().__init__(board, has_tilt)
        rows = read_rows(path, lambda r: sum(r.number(k) is not None for k in r.cells), ";\t, ")
        head, body = _split(rows)
        self.take_heading(head)
        for row in (row for row in body if max(row.cells) > max(head.cells)):
            raise row.fault(max(row.cells), "this cell has no heading; decimal commas need ';'")
        columns = [self._column(axis) for axis in _UNIT_OF]
        filled = [row for row in body if None not in [_cell(row, k) for k in columns]]
        self.notes += ["gaps are passed over"] * (len(filled) < len(body))
        if not _FEWEST_ROWS <= (size := len(filled)) <= _MOST_ROWS:
            raise InputError(f"a trace needs {_FEWEST_ROWS} to {_MOST_ROWS:,} points, not {size:,}")
        labels = [k for k, x in self.words.items() if k in self.paths or x in ("id", "roll", "run")]
        t, x, y = np.array([[_cell(row, k) for k in columns] for row in filled], float).T
        for (above, row), step in zip(pairwise(filled), np.diff(t), strict=True):
            if step <= 0 or any(row.key(k) != above.key(k) for k in labels):
                raise row.fault(columns[0], f"the time does not go on in one roll; {_ONE_EACH}")
        titles = takewhile(lambda row: row is not body[0] and not _axes(row), rows)
        self.values = {k: v for r in titles for k, v in self.values_in(r, r.text())[0].items()}
        self.values |= self.values_of(filled[0])
        of_t, of_x, of_y = map(self.units.get, columns)
        step, size = np.median(np.diff(t)), np.hypot(x - x[0], y - y[0]).max()
        of_t = of_t or self._only({"s": step <= 0.1, "ms": 2 < step <= 100}, "times")
        if (times := (t - t[0]) * UNITS["s"][of_t])[-1] > _LONGEST:
            raise InputError(f"it lasts {times[-1]:.0f} s, more than the limit of {_LONGEST:g} s")
        left, top, right, bottom = geometry_of(board).floor.bounds
        least, room = 2 * board.marble.diameter, math.hypot(right - left, bottom - top)
        suits = {unit: least <= size * UNITS["mm"][unit] <= room for unit in ("m", "cm", "mm")}
        of_x = of_x or of_y or self._only(suits, "lengths")
        points = x * UNITS["mm"][of_x] + 1j * y * UNITS["mm"][of_y or of_x]
        if (reach := abs(points - points[0]).max()) > room:
            raise InputError(f"a path {reach:.0f} mm long does not fit on this board")
        self.trace = Trace(path.name, times, points)

    def _column(self, axis: str) -> int:
        if not (found := [k for k, own in _axes(self.head).items() if own == axis]):
            raise self.head.fault(0, f"no column is headed {axis}")
        if len(found) > 1:
            raise self.head.fault(found[1], f"this is a second track; {_ONE_EACH}")
        if (unit := self.units[found[0]]) and unit not in UNITS[_UNIT_OF[axis]]:
            raise self.head.fault(found[0], f"cannot use {quote(unit)}; calibrate the video")
        return found[0]

    def _only(self, suits: dict[str, object], what: str) -> str:
        """Return the one unit in which the numbers suit a marble on this board."""
        if len(units := list(filter(suits.get, suits))) != 1:
            raise InputError(f"cannot tell the unit of the {what}; {_HOW_TO_HEAD}")
        self.notes += [f"{what} are read as {unit}" for unit in units if unit != "s"]
        return units[0]


def _axes(row: Row) -> dict[int, str]:
    return {k: m[1] or "t" for k in row.cells if (m := _AXIS.fullmatch(row.heading(k)[0]))}


def _split(rows: list[Row]) -> tuple[Row, list[Row]]:
    """Return the heading and the rows below it. Kinovea's table of markers has their names."""
    if heads := [n for n, row in enumerate(rows) if len(_axes(row)) > 1]:
        n = min(heads, key=lambda n: "name" in map(rows[n].key, rows[n].cells))
        return rows[n], [row for row in rows[n + 1 :] if not row.is_comment]
    n = next((n for n, row in enumerate(rows) if row.number(min(row.cells)) is not None), 0)
    head = rows[n - 1] if n and len(rows[n - 1].cells) == 3 else Row(1, {1: "t", 2: "x", 3: "y"})
    return head, [row for row in rows[n:] if not row.is_comment]


def _cell(row: Row, k: int) -> float | None:
    if (value := row.number(k)) is None and row.key(k) not in ("", "nan", "-"):
        raise row.fault(k, f"expected a number, found {quote(row.cells[k])}")
    return value
