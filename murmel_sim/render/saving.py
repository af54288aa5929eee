"""Write a result to a file, whose ending picks the format."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path

from murmel_sim.board.board import Board
from murmel_sim.common.problems import InputError, Problem, quote
from murmel_sim.common.safe_write import check_writable, replacing
from murmel_sim.game.record import Game
from murmel_sim.game.saves import write_game
from murmel_sim.physics.flight import Flight
from murmel_sim.render import game_tables, tables
from murmel_sim.study.balance import Balance
from murmel_sim.study.stops import Stops

Result = Board | Flight | Stops | Game | Balance

ANIMATIONS = ("html", "gif", "mp4")
_PICTURES = ("png", "svg", "pdf")
FORMATS: dict[type, Sequence[str]] = {
    Board: _PICTURES,
    Flight: (*ANIMATIONS, "csv", *_PICTURES),
    Stops: (*_PICTURES, "csv"),
    Game: ("json", *ANIMATIONS),
    Balance: ("html", "csv", *_PICTURES),
}


def check_output(formats: Sequence[str], path: Path) -> str:
    """The format that the path asks for. Refuses now what would fail after the work is done."""
    ending = path.suffix.lower().removeprefix(".")
    if ending not in formats:
        found = f"the ending {quote(path.suffix)}" if ending else "a name without an ending"
        message = f"cannot write {found}; use {', '.join(f'.{name}' for name in formats)}"
        raise InputError(Problem(message, source=str(path)))
    check_writable(path)
    if ending == "mp4":
        from murmel_sim.render.film import find_ffmpeg

        find_ffmpeg()
    return ending


def save(
    result: Result,
    path: str | os.PathLike[str],
    *,
    turns: tuple[int, int] | None = None,
    progress: Callable[[int, int], object] | None = None,
) -> None:
    """Write a board, flight, stops, game or balance, in any format that its command offers.

    ``turns`` are the first and last of a game to show in a page or a film. ``progress`` hears of
    a film's frames done and in all.
    """
    if type(result) not in FORMATS:
        found = type(result).__name__
        raise TypeError(f"expected a board, a flight, stops, a game or a balance, not {found}")
    path = Path(path)
    ending = check_output(FORMATS[type(result)], path)
    if turns is not None and not (isinstance(result, Game) and ending in ANIMATIONS):
        raise InputError("turns can be chosen only for a game's page or film")
    if isinstance(result, Game) and ending == "json":
        write_game(result, path)
        return
    # matplotlib takes a second to import, so only the formats that need it do.
    with replacing(path) as temporary:
        match result:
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
            case Board() | Flight() | Stops() | Balance():
                _write_picture(result, temporary, ending)


def _write_picture(result: Board | Flight | Stops | Balance, path: Path, ending: str) -> None:
    from matplotlib.figure import Figure

    from murmel_sim.render import balance_plot, figures

    match result:
        case Stops():
            ax = figures.plot_stops(result, new_figure=Figure)
        case Flight():
            ax = figures.plot_flight(result, figures.board_axes(result.board))
        case Balance():
            ax = balance_plot.plot_balance(result, new_figure=Figure)
        case Board():
            ax = figures.plot_board(result, figures.board_axes(result))
    figures.write_picture(ax, path, ending)


def _write_animation(
    result: Flight | Game,
    turns: tuple[int, int] | None,
    path: Path,
    ending: str,
    progress: Callable[[int, int], object] | None,
) -> None:
    from murmel_sim.render import film, player
    from murmel_sim.render.game_scene import game_scene
    from murmel_sim.render.scene import flight_scene

    scene = flight_scene(result) if isinstance(result, Flight) else game_scene(result, turns)
    if ending == "html":
        path.write_text(player.scene_page(scene), encoding="utf-8")
    else:
        (film.write_gif if ending == "gif" else film.write_mp4)(scene, path, progress)
