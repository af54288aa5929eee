"""Find a filmed marble's path in a sheet, as Tracker or Kinovea exports it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise, takewhile
from pathlib import Path

import numpy as np
import shapely
from numpy.typing import NDArray

from murmel_sim.board.board import Board
from murmel_sim.board.geometry import free_space
from murmel_sim.common.files.problems import InputError, quote
from murmel_sim.study.calibration.rows import UNITS, Row, read_rows
from murmel_sim.study.calibration.sheets import Sheet, lone_units, spoken_of

_FEWEST_ROWS, _MOST_ROWS, _LONGEST = 20, 20_000, 20.0  # the last in seconds
_AXIS = re.compile(  # Kinovea heads a column "Trajectory 1/0/X", and Tracker "x" or "x_{mass A}".
    r"(?:.*/|pos\w*[ _.-]?)?(?:([xy])|t|time|zeit|tid|temps|tie?mpo)(?:[ _.-]?pos\w*|_\{.*\})?"
)
_UNIT_OF = {"t": "s", "x": "mm", "y": "mm"}
_HOW_TO_HEAD = "they may be frames or pixels; head the columns as in t (s), x (mm) and y (mm)"
_ONE_EACH = "give each track and roll its own file"
_SCALE = "calibrate the video"
_ROLL_WORDS = ("id", "roll", "run")

_Floats = NDArray[np.float64]


@dataclass(frozen=True, eq=False)
class Trace:
    """``times`` are seconds from its first point. ``points`` are x + iy in mm, in any axes."""

    name: str
    times: _Floats
    points: NDArray[np.complex128]


class TraceSheet(Sheet):
    """It holds one ``trace``, and the ``values`` that its titles and columns give the board."""

    def __init__(
        self,
        path: Path,
        board: Board,
        given: Iterable[str],
        seconds: tuple[float, float] | None = None,
    ) -> None:
        """``seconds`` are the first and the last time to use, as the sheet counts them."""
        super().__init__(board, [*given, "hand.speed"])  # The fit finds each roll's own speed.
        rows = read_rows(path, _count_numbers, ";\t, ")
        head, body = _split(rows)
        self.take_heading(head)
        self.refuse_lone_units(rows)
        t, x, y = columns = [self._column(axis) for axis in _UNIT_OF]
        points = self._points(body, columns)
        times, xs, ys = np.array([[_cell(row, n) for n in columns] for row in points], float).T
        titles = list(takewhile(lambda row: row is not body[0] and not _axes(row), rows))
        comments = [row for row in rows[len(titles) :] if row.is_comment and row is not head]
        self.values = self._values(titles + comments, points)

        times = times * UNITS["s"][self.units[t] or self._time_unit(times)]
        if seconds:
            is_used = (times >= seconds[0] - 1e-9) & (times <= seconds[1] + 1e-9)
            if is_used.sum() < _FEWEST_ROWS:
                raise InputError(
                    f"only {is_used.sum()} of its points lie between {seconds[0]:g} and "
                    f"{seconds[1]:g} s, and {_FEWEST_ROWS} are needed; its times run from "
                    f"{times[0]:g} to {times[-1]:g} s"
                )
            times, xs, ys = times[is_used], xs[is_used], ys[is_used]
        if (times := times - times[0])[-1] > _LONGEST:
            raise InputError(f"it lasts {times[-1]:.0f} s, more than the limit of {_LONGEST:g} s")
        room = _span(free_space(board))
        unit = self.units[x] or self.units[y] or self._length_unit(titles, xs, ys, room)
        xs, ys = xs * UNITS["mm"][unit], ys * UNITS["mm"][self.units[y] or unit]
        span = _span(shapely.MultiPoint(np.column_stack([xs, ys])))
        if not board.marble.diameter / 2 <= span <= room:
            raise InputError(f"a path that spans {span:.1f} mm does not fit this board; {_SCALE}")
        self.trace = Trace(path.name, times, xs + 1j * ys)

    def _column(self, axis: str) -> int:
        found = [column for column, own in _axes(self.head).items() if own == axis]
        if not found:
            raise self.head.fault(f"no column is headed {axis}")
        if len(found) > 1:
            raise self.head.fault(f"this is a second track; {_ONE_EACH}", found[1])
        unit = self.units[found[0]]
        if unit and unit not in UNITS[_UNIT_OF[axis]]:
            raise self.head.fault(f"cannot use {quote(unit)}; {_SCALE}", found[0])
        return found[0]

    def _points(self, body: list[Row], columns: list[int]) -> list[Row]:
        """Return the rows that are no gaps. They must be of one roll."""
        for row in body:
            if max(row.cells) > max(self.head.cells):
                raise row.fault("this cell has no heading; decimal commas need ';'", max(row.cells))
        points = [row for row in body if None not in [_cell(row, column) for column in columns]]
        if len(points) < len(body):
            self.notes.append("gaps are passed over")
        if not _FEWEST_ROWS <= (size := len(points)) <= _MOST_ROWS:
            raise InputError(f"a trace needs {_FEWEST_ROWS} to {_MOST_ROWS:,} points, not {size:,}")
        labels = [*self.paths, *(n for n, name in self.names.items() if name in _ROLL_WORDS)]
        steps = np.diff(np.array([row.number(columns[0]) for row in points], float))
        for (above, row), step in zip(pairwise(points), steps, strict=True):
            if step <= 0 or any(row.key(column) != above.key(column) for column in labels):
                raise row.fault(f"the time does not go on in one roll; {_ONE_EACH}", columns[0])
        return points

    def _values(self, titles: list[Row], points: list[Row]) -> dict[str, float]:
        values = self.values_of(points[0])
        for row in titles:
            for path, value in self.title_values(row, row.text())[0].items():
                if values.setdefault(path, value) != value or row.line > points[0].line:
                    raise row.fault(f"cannot tell which rows have this {path}; {_ONE_EACH}")
        for column in self.head.cells:  # An angle that changes is one of the tracker's own.
            is_fixed = len({row.number(column) for row in points} - {None}) == 1
            if is_fixed and spoken_of(self.head.key(column)) - self.given - values.keys():
                raise self.head.fault("if this is the tilt, head it 'tilt'; or remove it", column)
        return values

    def _time_unit(self, times: _Floats) -> str:
        step = np.median(np.diff(times))
        if step <= 0.1:
            return "s"
        if not 2 < step <= 100:
            raise InputError(f"cannot tell the unit of the times; {_HOW_TO_HEAD}")
        self.notes.append("times are read as ms")
        return "ms"

    def _length_unit(self, titles: list[Row], xs: _Floats, ys: _Floats, room: float) -> str:
        """Return the unit that a title gives, or else the only one in which the path suits."""
        for row in titles:
            if re.search(r"pixel|(?<![a-z])px\b", row.text()):
                raise row.fault(f"the lengths may be pixels; {_SCALE}, or head them as in x (mm)")
        units = {unit for row in titles for unit in lone_units(row).values() if unit in UNITS["mm"]}
        are_whole = not np.any(np.append(xs, ys) % 1)  # as pixels are
        if not (units or are_whole):
            span = _span(shapely.MultiPoint(np.column_stack([xs, ys])))
            least = 2 * self.board.marble.diameter
            units = {x for x in ("m", "cm", "mm") if least <= span * UNITS["mm"][x] <= room}
        if len(units) != 1:
            raise InputError(f"cannot tell the unit of the lengths; {_HOW_TO_HEAD}")
        self.notes.append(f"lengths are read as {min(units)}")
        return min(units)


def _span(shape: shapely.Geometry) -> float:
    """Return the diameter of the smallest circle around it, which no turn of the camera changes."""
    return 2 * float(shapely.minimum_bounding_radius(shape))


def _count_numbers(row: Row) -> int:
    return sum(row.number(column) is not None for column in row.cells)


def _axes(row: Row) -> dict[int, str]:
    matches = {column: _AXIS.fullmatch(row.heading(column)[0]) for column in row.cells}
    return {column: match[1] or "t" for column, match in matches.items() if match}


def _split(rows: list[Row]) -> tuple[Row, list[Row]]:
    """Return the heading and the rows below it. Kinovea's table of markers has their names."""
    if heads := [n for n, row in enumerate(rows) if len(_axes(row)) > 1]:
        n = min(heads, key=lambda n: "name" in map(rows[n].key, rows[n].cells))
        return rows[n], [row for row in rows[n + 1 :] if not row.is_comment]
    n = next((n for n, row in enumerate(rows) if row.number(min(row.cells)) is not None), 0)
    head = rows[n - 1] if n and len(rows[n - 1].cells) == 3 else Row(1, {1: "t", 2: "x", 3: "y"})
    return head, [row for row in rows[n:] if not row.is_comment]


def _cell(row: Row, column: int) -> float | None:
    number = row.number(column)
    if number is None and row.key(column) not in ("", "nan", "-"):
        raise row.fault(f"expected a number, found {quote(row.cells[column])}", column)
    return number
