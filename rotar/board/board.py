"""A checked Rotar board, and how to get one."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from murmel_sim.common.board_source import Origin, in_file_order, read_board
from murmel_sim.common.problems import InputError, Problem, quote
from murmel_sim.common.value_paths import ValuePaths
from rotar.board.checks import validate
from rotar.board.schema import Blue, BoardFile, Brown, Rules
from rotar.board.track import Track, track_for

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True, eq=False, repr=False)
class Board:
    """A board that passed its checks. It never changes: `with_values` makes a new one.

    >>> board = load_board("rotar").with_values({"blue.horseshoe": 10})
    >>> board.blue.horseshoe, board.value("brown.fields"), len(board.fields)
    (10, 10, 80)
    """

    name: str
    sectors: int
    pieces: int
    goal_fields: int
    brown: Brown
    blue: Blue
    rules: Rules
    _file: BoardFile = field(kw_only=True)
    _origin: Origin = field(kw_only=True)

    @property
    def fields(self) -> tuple[str, ...]:
        """Those that all colours share, sector by sector."""
        return track_of(self).fields

    @property
    def warnings(self) -> tuple[Problem, ...]:
        """As for a Murmel7 board. Here, every fault is an error."""
        return ()

    def value(self, path: str) -> Any:
        """The value at a dotted path, written or inherited."""
        return ValuePaths(self._file, self._file, {}).get(path)

    def with_values(self, values: Mapping[str, object]) -> "Board":
        """A copy with the values at these dotted paths changed, checked again."""
        data, changed, problems = ValuePaths(self._file, self._file, {}).changed(values)
        return _checked(data, self._origin.after(changed), problems)

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw the board."""
        from rotar.render.board_drawing import plot_board

        return plot_board(self, ax)

    def _repr_png_(self) -> bytes:
        from rotar.render.board_drawing import board_png

        return board_png(self)

    def __repr__(self) -> str:
        return f"<Rotar board {self.name!r}: {self.sectors} sectors, {len(self.fields)} fields>"


def load_board(board: str | os.PathLike[str] = "rotar") -> Board:
    """Read a board file, or the bundled one by its name. Raises InputError with every fault."""
    data, origin = read_board(board, "rotar")
    return _checked(data, origin, origin.document.problems)


def track_of(board: Board) -> Track:
    if not isinstance(board, Board):
        raise TypeError(f"expected a Rotar board, not {quote(board)}; see rotar.load_board()")
    return track_for(board._file)


def board_data(board: Board) -> dict[str, Any]:
    return board._file.model_dump(mode="json")


def board_from_data(data: object, source: str) -> Board:
    return _checked(data, Origin.without_file(source), ())


def _checked(data: Any, origin: Origin, earlier: Iterable[Problem]) -> Board:
    file, faults = validate(data)
    if (problems := [*earlier, *origin.located(faults)]) or file is None:
        raise InputError(*in_file_order(problems))
    values = {key: value for key, value in file if key not in ("game", "format")}
    return Board(**values, _file=file, _origin=origin)
