"""Write a result to a file, whose ending picks the format."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path

from murmel_sim.common import outputs
from murmel_sim.common.safe_write import replacing
from rotar.board.board import Board
from rotar.game.record import Game
from rotar.game.saves import write_game
from rotar.render import tables
from rotar.study.balance import Balance
from rotar.study.solution import Solution

_FORMATS: dict[type, Sequence[str]] = {
    Board: outputs.PICTURES,
    Game: outputs.GAME_FORMATS,
    Balance: outputs.REPORT_FORMATS,
    Solution: outputs.REPORT_FORMATS,
}


def save(
    result: Board | Game | Balance | Solution,
    path: str | os.PathLike[str],
    *,
    turns: tuple[int, int] | None = None,
    progress: Callable[[int, int], object] | None = None,
) -> None:
    """Write a board, game, balance or solution, in any format that its command offers.

    ``turns`` are the first and last of a game to show in a page or a film. ``progress`` hears of
    a film's frames done and in all.
    """
    if type(result) not in _FORMATS:
        found = type(result).__name__
        raise TypeError(f"expected a Rotar board, game, balance or solution, not {found}")
    ending = outputs.check_output(_FORMATS[type(result)], path := Path(path))
    outputs.check_turns(turns, isinstance(result, Game) and ending != "json")
    if isinstance(result, Game) and ending == "json":
        write_game(result, path)
        return
    with replacing(path) as temporary:
        match result:
            case Balance() if ending == "csv":
                tables.write_balance_csv(result, temporary)
            case Solution() if ending == "csv":
                tables.write_solution_csv(result, temporary)
            case _:
                _draw(result, temporary, ending, turns, progress)


def _draw(
    result: Board | Game | Balance | Solution,
    path: Path,
    ending: str,
    turns: tuple[int, int] | None,
    progress: Callable[[int, int], object] | None,
) -> None:
    # matplotlib takes a second to import, so only the formats that need it do.
    from matplotlib.figure import Figure

    from murmel_sim.common.drawing import figures, film
    from rotar.render import board_drawing, game_scene, reports

    if isinstance(result, Game):
        film.write_scene(game_scene.game_scene(result, turns), path, ending, progress)
    elif isinstance(result, Board):
        canvas = figures.plot_backdrop(board_drawing.backdrop_of(result), new_figure=Figure)
        figures.write_picture(canvas.ax, path, ending)
    elif ending == "html":
        path.write_text(reports.page_of(result), encoding="utf-8")
    else:
        figures.write_picture(reports.report_figure(result, Figure), path, ending)
