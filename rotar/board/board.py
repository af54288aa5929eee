"""A checked Rotar board, and how to get one."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from murmel_sim.common.drawing.showing import ShownAsPicture
from murmel_sim.common.files.arguments import expect
from murmel_sim.common.files.board_base import BoardSource, CheckedBoard
from murmel_sim.common.files.fields import Fault
from rotar.board.checks import errors_of, read_file
from rotar.board.schema import ROTAR, Blue, BoardFile, Brown, Rules
from rotar.board.track import Track, track_for

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class Board(CheckedBoard[BoardFile], ShownAsPicture):
    """A board that passed its checks. It never changes: `with_values` makes a new one.

    >>> board = load_board("rotar").with_values({"blue.horseshoe": 10})
    >>> board.blue.horseshoe, board.value("brown.fields"), len(board.fields)
    (10, 10, 80)
    """

    _game = ROTAR
    _read = staticmethod(read_file)

    sectors: int
    pieces: int
    goal_fields: int
    brown: Brown
    blue: Blue
    rules: Rules

    @property
    def fields(self) -> tuple[str, ...]:
        """Those that all colours share, sector by sector."""
        return track_of(self).fields

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw the board."""
        from rotar.render.board_drawing import plot_board

        return plot_board(self, ax)

    def __repr__(self) -> str:
        return f"<Rotar board {self.name!r}: {self.sectors} sectors, {len(self.fields)} fields>"

    def _errors(self) -> Iterable[Fault]:
        return errors_of(self._file)


def load_board(board: BoardSource = "rotar") -> Board:
    """Read a board file, the bundled one by its name, or a mapping like a file.

    Raises InputError with every fault.
    """
    return Board._load(board)


def track_of(board: Board) -> Track:
    expect(board, Board, "a Rotar board from rotar.load_board()")
    return track_for(board._file)
