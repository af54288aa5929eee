"""Write a result to a file, whose ending picks the format."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path

from murmel_sim.board.board import Board, board_file
from murmel_sim.common.arguments import expect, path_of
from murmel_sim.common.outputs import (
    ANIMATIONS,
    GAME_FORMATS,
    PICTURES,
    REPORT_FORMATS,
    check_output,
    check_turns,
)
from murmel_sim.common.safe_write import replacing
from murmel_sim.game.record import Game
from murmel_sim.game.saves import write_game
from murmel_sim.physics.flight import Flight
from murmel_sim.render import game_tables, study_tables, tables
from murmel_sim.study.balance import Balance
from murmel_sim.study.stops import Stops
from murmel_sim.study.sweep import Sweep
from murmel_sim.study.tolerance import Tolerance
from murmel_sim.study.tuning.tune import Tuning

Result = Board | Flight | Stops | Game | Balance | Sweep | Tuning | Tolerance

BOARD_FILES = ("yaml", "yml")
FORMATS: dict[type, Sequence[str]] = {
    Board: (*PICTURES, *BOARD_FILES),
    Flight: (*ANIMATIONS, "csv", *PICTURES),
    Stops: (*PICTURES, "csv"),
    Game: GAME_FORMATS,
    Balance: REPORT_FORMATS,
    Sweep: (*PICTURES, "csv"),
    Tuning: (*BOARD_FILES, *PICTURES, "csv"),
    Tolerance: (*PICTURES, "csv"),
}


def save(
    result: Result,
    path: str | os.PathLike[str],
    *,
    turns: tuple[int, int] | None = None,
    progress: Callable[[int, int], object] | None = None,
) -> None:
    """Write a board or any result, in a format that its command offers.

    A board's or a tuning's .yaml is the file that was read, with only the changed values rewritten.

    ``turns`` are the first and last of a game to show in a page or a film. ``progress`` hears of
    a film's frames done and in all.
    """
    expect(result, tuple(FORMATS), "a board, or a result such as a flight")
    path = path_of(path)
    ending = check_output(FORMATS[type(result)], path)
    check_turns(turns, isinstance(result, Game) and ending in ANIMATIONS)
    if isinstance(result, Game) and ending == "json":
        write_game(result, path)
        return
    # matplotlib takes a second to import, so only the formats that need it do.
    with replacing(path) as temporary:
        match result:
            case Board() if ending in BOARD_FILES:
                temporary.write_bytes(board_file(result).to_bytes())
            case Tuning() if ending in BOARD_FILES:
                temporary.write_bytes(board_file(result.board).to_bytes())
            case Sweep() | Tuning() | Tolerance() if ending == "csv":
                study_tables.write_study_csv(result, temporary)
            case Flight() | Game() if ending in ANIMATIONS:
                _write_animation(result, turns, temporary, ending, progress)
            case Balance() if ending == "html":
                from murmel_sim.render.balance_report import balance_page

                temporary.write_text(balance_page(result), encoding="utf-8")
            case Flight() if ending == "csv":
                tables.write_flight_csv(result, temporary)
            case Stops() if ending == "csv":
                tables.write_stops_csv(result, temporary)
            case Balance() if ending == "csv":
                game_tables.write_balance_csv(result, temporary)
            case _:
                _write_picture(result, temporary, ending)


def _write_picture(result: Result, path: Path, ending: str) -> None:
    from matplotlib.figure import Figure

    from murmel_sim.common.drawing.figures import write_picture
    from murmel_sim.render import balance_plot, figures, sweep_plot, tolerance_plot, tuning_plot

    match result:
        case Stops():
            ax = figures.plot_stops(result, new_figure=Figure)
        case Flight():
            ax = figures.plot_flight(result, new_figure=Figure)
        case Balance():
            ax = balance_plot.plot_balance(result, new_figure=Figure)
        case Sweep():
            ax = sweep_plot.plot_sweep(result, new_figure=Figure)
        case Tuning():
            ax = tuning_plot.plot_tuning(result, new_figure=Figure)
        case Tolerance():
            ax = tolerance_plot.plot_tolerance(result, new_figure=Figure)
        case Board():
            ax = figures.plot_board(result, new_figure=Figure)
    write_picture(ax, path, ending)


def _write_animation(
    result: Flight | Game,
    turns: tuple[int, int] | None,
    path: Path,
    ending: str,
    progress: Callable[[int, int], object] | None,
) -> None:
    from murmel_sim.common.drawing.film import write_scene
    from murmel_sim.render.flight_scene import flight_scene
    from murmel_sim.render.game_scene import game_scene

    scene = flight_scene(result) if isinstance(result, Flight) else game_scene(result, turns)
    write_scene(scene, path, ending, progress)
