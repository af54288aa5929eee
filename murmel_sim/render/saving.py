"""Write a result to a file, whose ending picks the format."""

import os
from pathlib import Path

from murmel_sim.board.board import Board, board_file
from murmel_sim.common.files.arguments import Progress
from murmel_sim.common.files.outputs import BOARD_FILES, check_output
from murmel_sim.common.tabletop.results import Writers, formats_of, save_result
from murmel_sim.game.record import Game
from murmel_sim.physics.flight import Flight
from murmel_sim.study.balance import Balance
from murmel_sim.study.comparison import Comparison
from murmel_sim.study.game_stops import GameStops
from murmel_sim.study.ramp_sample import RampSample
from murmel_sim.study.stops import Stops
from murmel_sim.study.sweep import Sweep
from murmel_sim.study.tolerance import Tolerance
from murmel_sim.study.tuning.tune import Tuning


def _write_board(result: Board | Tuning, path: Path) -> None:
    path.write_bytes(board_file(result if isinstance(result, Board) else result.board).to_bytes())


_Study = Stops | Comparison[Stops] | RampSample | Balance | Sweep | Tuning | Tolerance

WRITERS: Writers = {
    Board: dict.fromkeys(BOARD_FILES, _write_board),
    Tuning: dict.fromkeys(BOARD_FILES, _write_board),
    **{kind: {} for kind in (Flight, Stops, GameStops, Comparison, RampSample)},
    **{kind: {} for kind in (Game, Balance, Sweep, Tolerance)},
}


def check_ending(kind: type, path: Path | None) -> None:
    """Refuse now a path that `save` would refuse once the result is there."""
    if path:
        check_output(formats_of(kind, WRITERS), path)


def save(
    result: Board | Flight | Game | _Study,
    path: str | os.PathLike[str],
    *,
    turns: tuple[int, int] | None = None,
    progress: Progress | None = None,
) -> None:
    """Write a board or any result, in a format that its command offers.

    A board's or a tuning's .yaml is the file that was read, with only the changed values rewritten.

    ``turns`` are the first and last of a game to show in a page or a film. ``progress`` hears of
    a film's frames done and in all.
    """
    save_result(result, path, WRITERS, turns, progress)
