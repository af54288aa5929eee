"""Write a result to a file, whose ending picks the format."""

import os

from murmel_sim.common.files.arguments import Progress
from murmel_sim.common.tabletop.results import Writers, save_result
from rotar.board.board import Board
from rotar.game.record import Game
from rotar.study.balance import Balance
from rotar.study.solution import Solution

WRITERS: Writers = {kind: {} for kind in (Board, Game, Balance, Solution)}


def save(
    result: Board | Game | Balance | Solution,
    path: str | os.PathLike[str],
    *,
    turns: tuple[int, int] | None = None,
    progress: Progress | None = None,
) -> None:
    """Write a board, game, balance or solution, in a format that its command offers.

    ``turns`` are the first and last of a game to show in a page or a film. ``progress`` hears of
    a film's frames done and in all.
    """
    save_result(result, path, WRITERS, turns, progress)
