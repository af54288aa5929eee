"""`demo`: the main job at once."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from threading import Thread

from murmel_sim.board.board import Board
from murmel_sim.board.settings import MAX_MARBLES
from murmel_sim.cli.boards import BOARDS
from murmel_sim.cli.flights import FlightOptions, save_animation
from murmel_sim.cli.stops import SampleSize, sample
from murmel_sim.common.drawing.player import waiting_page
from murmel_sim.common.files.arguments import job_count, seed_or_new, whole_number
from murmel_sim.common.files.problems import InputError, Problem
from murmel_sim.common.files.safe_write import make_folder, standing_in, unused_path
from murmel_sim.common.tabletop.players import PLAYER_COLORS
from murmel_sim.common.terminal.console import open_in_browser, print_json, remark, say
from murmel_sim.physics.flight import MAX_FLIGHTS, Flight
from murmel_sim.physics.flying import fly
from murmel_sim.physics.record.events import Launched
from murmel_sim.render.board.drawing import backdrop_of
from murmel_sim.render.saving import save
from murmel_sim.render.wording import headline_shares, sample_title

_WAITING = (
    "A marble's journey will begin here by itself. The first run takes longer, "
    "as it compiles the physics."
)
_CANDIDATES = 24
_SECONDS_PER_KIND_OF_EVENT = 6


def run_demo(
    name: str,
    settings: list[str] | None,
    seed: int | None,
    flights: int,
    jobs: int | None,
    folder: Path | None,
    as_json: bool,
) -> None:
    board = BOARDS.for_work(name, settings)
    folder = folder or unused_path(Path("murmel-demo"))
    page, film, plot = (folder / file for file in ("flight.html", "flight.gif", "stops.png"))
    if taken := [path.name for path in (page, film, plot) if os.path.lexists(path)]:
        message = f"already holds {', '.join(taken)}; choose another folder"
        raise InputError(Problem(message, source=str(folder)))
    # Sampling would refuse bad numbers too, but only after a page has been opened.
    seed, jobs = seed_or_new(seed), job_count(jobs)
    whole_number("the number of flights", flights, 1, MAX_FLIGHTS)
    make_folder(folder)
    with nullcontext() if as_json else _board_shown_in(page, board):
        flight = eventful_journey(board, seed)
        save(flight, page)
    options = FlightOptions(name, settings, None, None, False, seed)
    stops = sample(board, options, SampleSize(flights, jobs))
    save(stops, plot)
    save_animation(flight, film)
    if as_json:
        print_json({"seed": stops.seed, "files": [str(path) for path in (page, film, plot)]})
        return
    say(f"{board.name}: {sample_title(stops)}")
    for label, share in headline_shares(stops):
        say(f"  {label}: {share}")
    say(f"Wrote to {folder.resolve()}")
    say(f"  {page.name}  a journey in the player, for a browser")
    say(f"  {film.name}   the same journey as an animation")
    say(f"  {plot.name}    where the marbles stop")
    say("Next, make a board of your own: murmel new --size 300x450")


@contextmanager
def _board_shown_in(page: Path, board: Board) -> Iterator[None]:
    """Show the board, which needs no compiled loop, until the block has put a flight there."""
    with standing_in(page, waiting_page(backdrop_of(board), _WAITING)):
        remark(f"The board is in {page.resolve()}, and a journey will follow there.")
        # Some browsers return only when they are closed.
        Thread(target=open_in_browser, args=(page.resolve().as_uri(),)).start()
        yield


def eventful_journey(board: Board, seed: int) -> Flight:
    """Of a few journeys among resting marbles, the one that shows the most in the least time."""
    colored = [name for name, ramp in board.ramps.items() if ramp.color in PLAYER_COLORS]
    resting = colored[1::3][: MAX_MARBLES // 4]

    def appeal(flight: Flight) -> float:
        kinds = {type(event) for event in flight.events}
        opens_a_ramp = sum(isinstance(event, Launched) for event in flight.events) > 1
        return len(kinds) + opens_a_ramp - flight.duration / _SECONDS_PER_KIND_OF_EVENT

    journeys = (
        fly(board, resting=resting, seed=seed, flight=k, journey=True) for k in range(_CANDIDATES)
    )
    return max(journeys, key=appeal)
