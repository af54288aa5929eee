"""Write a board, a flight or stops to a file, whose ending picks the format."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path

from murmel_sim.board.board import Board
from murmel_sim.common.problems import InputError, Problem, quote
from murmel_sim.common.safe_write import check_writable, replacing
from murmel_sim.physics.flight import Flight
from murmel_sim.render import tables
from murmel_sim.study.stops import Stops

_PICTURES = ("png", "svg", "pdf")
_FORMATS: dict[type, Sequence[str]] = {
    Board: _PICTURES,
    Flight: ("html", "gif", "mp4", "csv", *_PICTURES),
    Stops: (*_PICTURES, "csv"),
}


def check_output(kind: type, path: Path) -> str:
    """The format that the path asks for. Refuses now what would fail after the work is done."""
    ending, formats = path.suffix.lower().removeprefix("."), _FORMATS[kind]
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
    result: Board | Flight | Stops,
    path: str | os.PathLike[str],
    *,
    progress: Callable[[int, int], object] | None = None,
) -> None:
    """Write a picture (.png, .svg, .pdf) of any of them, a .csv of a flight or stops, or a flight's
    player page (.html) or film (.gif, .mp4). ``progress`` hears of a film's frames done and in all.
    """
    if type(result) not in _FORMATS:
        raise TypeError(f"expected a board, a flight or stops, not {type(result).__name__}")
    path = Path(path)
    ending = check_output(type(result), path)
    with replacing(path) as temporary:
        if ending in _PICTURES:
            _write_picture(result, temporary, ending)
        elif isinstance(result, Stops):
            tables.write_stops_csv(result, temporary)
        elif isinstance(result, Flight):
            _write_flight(result, temporary, ending, progress)


# matplotlib takes a second to import, so only the formats that need it do.
def _write_picture(result: Board | Flight | Stops, path: Path, ending: str) -> None:
    from matplotlib.figure import Figure

    from murmel_sim.render import figures

    if isinstance(result, Stops):
        ax = figures.plot_stops(result, new_figure=Figure)
    elif isinstance(result, Flight):
        ax = figures.plot_flight(result, figures.board_axes(result.board))
    else:
        ax = figures.plot_board(result, figures.board_axes(result))
    figures.write_picture(ax, path, ending)


def _write_flight(
    flight: Flight, path: Path, ending: str, progress: Callable[[int, int], object] | None
) -> None:
    if ending == "csv":
        tables.write_flight_csv(flight, path)
        return
    from murmel_sim.render import film, player

    if ending == "html":
        path.write_text(player.flight_page(flight), encoding="utf-8")
    else:
        (film.write_gif if ending == "gif" else film.write_mp4)(flight, path, progress)
