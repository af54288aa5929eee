"""The commands. Each imports its work only when it runs, so that `--help` is quick."""

import io
import os
import signal
import sys
import warnings
from typing import Annotated, Any

import typer

from murmel_sim.cli import options as o
from murmel_sim.cli.terminal import farewells
from murmel_sim.common.problems import InputError, printable
from murmel_sim.common.safe_write import discard_unfinished

BAD_INPUT = 2
INTERRUPTED = 130

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"murmel-sim {version('murmel-sim')}")
        raise typer.Exit


@app.callback()
def _murmel(
    _: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version.")
    ] = False,
) -> None:
    """Simulate marble boards: watch flights, plot where marbles stop, and play the game.

    Start with `murmel demo`. The bundled murmel7 board is a reconstruction: the real board's
    measurements are not published.
    """


@app.command()
def demo(
    board: o.BoardName = "murmel7",
    settings: o.Settings = None,
    seed: o.Seed = None,
    flights: o.Flights = 2000,
    jobs: o.Jobs = None,
    output: o.FolderOutput = None,
    as_json: o.AsJson = False,
) -> None:
    """Make an animation, a player page and a stop plot."""
    from murmel_sim.cli.demo import run_demo

    run_demo(board, settings, seed, flights, jobs, output, as_json)


@app.command()
def new(
    board: o.BoardName = "murmel7",
    output: o.BoardOutput = None,
    force: o.Force = False,
    as_json: o.AsJson = False,
) -> None:
    """Copy a bundled track, to edit it."""
    from murmel_sim.cli.boards import copy_track

    copy_track(board, output, force, as_json)


@app.command()
def check(
    board: o.BoardName = "murmel7", settings: o.Settings = None, as_json: o.AsJson = False
) -> None:
    """List a board's errors and warnings."""
    from murmel_sim.cli.boards import check_board

    if not check_board(board, settings, as_json):
        raise typer.Exit(BAD_INPUT)


@app.command()
def draw(
    board: o.BoardName = "murmel7",
    settings: o.Settings = None,
    output: o.PictureOutput = None,
    as_json: o.AsJson = False,
) -> None:
    """Draw a board."""
    from murmel_sim.cli.boards import draw_board

    draw_board(board, settings, output, as_json)


@app.command()
def fly(
    board: o.BoardName = "murmel7",
    settings: o.Settings = None,
    start: o.Start = None,
    resting: o.Resting = None,
    journey: o.Journey = False,
    seed: o.Seed = None,
    flight: o.FlightNumber = 0,
    duration: o.Duration = None,
    output: o.FlightOutput = None,
    as_json: o.AsJson = False,
) -> None:
    """Launch one marble, and tell what happens."""
    from murmel_sim.cli.flights import Launch, tell_flight

    launch = Launch(board, settings, start, resting, journey, seed)
    tell_flight(launch, flight, duration, output, as_json)


@app.command()
def watch(
    board: o.BoardName = "murmel7",
    settings: o.Settings = None,
    start: o.Start = None,
    resting: o.Resting = None,
    journey: o.Journey = False,
    seed: o.Seed = None,
    flight: o.FlightNumber = 0,
    duration: o.Duration = None,
    output: o.FilmOutput = None,
    as_json: o.AsJson = False,
) -> None:
    """Watch a flight in the browser, or save it as a film."""
    from murmel_sim.cli.flights import Launch, watch_flight

    launch = Launch(board, settings, start, resting, journey, seed)
    watch_flight(launch, flight, duration, output, as_json)


@app.command()
def stops(
    board: o.BoardName = "murmel7",
    settings: o.Settings = None,
    start: o.Start = None,
    resting: o.Resting = None,
    journey: o.Journey = False,
    seed: o.Seed = None,
    flights: o.Flights = 10_000,
    jobs: o.Jobs = None,
    output: o.StopsOutput = None,
    as_json: o.AsJson = False,
) -> None:
    """Fly many times, and count where the marble stops."""
    from murmel_sim.cli.flights import Launch, count_stops

    launch = Launch(board, settings, start, resting, journey, seed)
    count_stops(launch, flights, jobs, output, as_json)


@app.command()
def play(
    board: o.BoardName = "murmel7",
    settings: o.Settings = None,
    players: o.Players = None,
    bots: o.SeatedBots = None,
    colors: o.Colors = None,
    seed: o.Seed = None,
    resume: o.Resume = None,
    output: o.SaveOutput = None,
    force: o.Force = False,
    as_json: o.AsJson = False,
) -> None:
    """Play Murmel7 in the terminal; by default, you against the planner."""
    from murmel_sim.cli.games import Seating, play_game

    play_game(Seating(board, settings, players, bots, seed), colors, resume, output, force, as_json)


@app.command()
def replay(
    save: o.SavedGame, turns: o.Turns = None, output: o.FilmOutput = None, as_json: o.AsJson = False
) -> None:
    """Watch a saved game in the browser, or save it as a film."""
    from murmel_sim.cli.games import replay_game

    replay_game(save, turns, output, as_json)


@app.command()
def balance(
    board: o.BoardName = "murmel7",
    settings: o.Settings = None,
    players: o.Players = None,
    bots: o.RepeatedBots = None,
    seed: o.Seed = None,
    games: o.Games = 1000,
    skill_games: o.SkillGames = None,
    jobs: o.Jobs = None,
    output: o.ReportOutput = None,
    as_json: o.AsJson = False,
) -> None:
    """Let bots play many games, and report how fair and lively they are."""
    from murmel_sim.cli.games import Seating, report_balance

    seating = Seating(board, settings, players, bots, seed)
    report_balance(seating, games, skill_games, jobs, output, as_json)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # for a terminal that lacks a letter
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="replace")
    warnings.showwarning = _show_warning
    signal.signal(signal.SIGINT, _stop_now)
    try:
        app(prog_name="murmel")
    except InputError as error:
        print(error, file=sys.stderr)
        sys.exit(BAD_INPUT)


def _stop_now(*_: object) -> None:
    """Leave at once: numba's compiler can swallow a KeyboardInterrupt, and threads would run on."""
    discard_unfinished()
    show_cursor = "\x1b[?25h" if sys.stderr.isatty() else ""
    words = " ".join(["Interrupted.", *farewells])
    os.write(2, f"{show_cursor}\n{words}\n".encode())
    os._exit(INTERRUPTED)


def _show_warning(message: Warning | str, *_: Any, **__: Any) -> None:
    """A library's warning, such as a letter that the font lacks, without its source line."""
    print(f"warning: {printable(str(message))}", file=sys.stderr)
