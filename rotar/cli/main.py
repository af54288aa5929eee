"""The commands. Each imports its work only when it runs, so that `--help` is quick."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from murmel_sim.common.commands import options as o
from murmel_sim.common.commands.program import Version, new_app, run, stop_in_order
from murmel_sim.common.problems import InputError

BoardName = Annotated[str, Argument(metavar="[BOARD]", help="A board file, or the bundled rotar.")]
First = Annotated[
    str | None, Option("--first", metavar="COLOUR", help="Who begins; by default, lots decide.")
]
Policy = Annotated[
    str,
    Option(
        "--policy",
        metavar="NAME",
        help="Whether a 3 from C goes to the clover, for the details: never, always or best.",
    ),
]
SolutionOutput = Annotated[
    Path | None,
    o.output("The report (.html), its pictures (.png, .svg, .pdf), or a row a field (.csv)."),
]

app = new_app()


@app.callback()
def _rotar(_: Version = False) -> None:
    """Rotar, a dice race: play it, solve it for one piece, and test its balance.

    The bundled board is a reconstruction from the text of the rules; the real one may differ.
    """


@app.command()
def new(
    board: BoardName = "rotar",
    output: o.BoardOutput = None,
    force: o.Force = False,
    as_json: o.AsJson = False,
) -> None:
    """Copy the bundled board, to edit it."""
    from rotar.cli.boards import BOARDS

    BOARDS.copy(board, output, force, as_json)


@app.command()
def check(
    board: BoardName = "rotar", settings: o.Settings = None, as_json: o.AsJson = False
) -> None:
    """List a board's errors."""
    from rotar.cli.boards import BOARDS

    BOARDS.check(board, settings, as_json)


@app.command()
def draw(
    board: BoardName = "rotar",
    settings: o.Settings = None,
    output: o.PictureOutput = None,
    as_json: o.AsJson = False,
) -> None:
    """Draw a board. For heat maps on it, use `balance -o` or `solve -o`."""
    from rotar.cli.boards import BOARDS

    BOARDS.draw(board, settings, output, as_json)


@app.command()
def solve(
    board: BoardName = "rotar",
    settings: o.Settings = None,
    policy: Policy = "best",
    output: SolutionOutput = None,
    as_json: o.AsJson = False,
) -> None:
    """Work out exactly how one piece gets home."""
    from rotar.cli.solving import report_solution

    report_solution(board, settings, policy, output, as_json)


@app.command()
def play(
    board: BoardName = "rotar",
    settings: o.Settings = None,
    players: o.Players = None,
    bots: o.SeatedBots = None,
    colors: o.Colors = None,
    first: First = None,
    seed: o.Seed = None,
    resume: o.Resume = None,
    output: o.SaveOutput = None,
    force: o.Force = False,
    as_json: o.AsJson = False,
) -> None:
    """Play in the terminal; by default, you against the planner."""
    from rotar.cli.games import game_commands

    if resume and first is not None:
        raise InputError("--resume takes the game as it was saved; leave out --first")
    seating = o.Seating(board, settings, players, bots, colors, seed)
    game_commands(first).play(seating, resume, output, force, as_json)


@app.command()
def replay(
    save: o.SavedGame, turns: o.Turns = None, output: o.FilmOutput = None, as_json: o.AsJson = False
) -> None:
    """Watch a saved game in the browser, or save it as a film."""
    from rotar.cli.games import game_commands

    game_commands().replay(save, turns, output, as_json)


@app.command()
def balance(
    board: BoardName = "rotar",
    settings: o.Settings = None,
    players: o.Players = None,
    bots: o.RepeatedBots = None,
    colors: o.Colors = None,
    seed: o.Seed = None,
    games: o.Games = 1000,
    skill_games: o.SkillGames = None,
    jobs: o.Jobs = None,
    output: o.ReportOutput = None,
    as_json: o.AsJson = False,
) -> None:
    """Let bots play many games; report who wins, and where pieces stop and are captured."""
    from rotar.cli.games import game_commands

    seating = o.Seating(board, settings, players, bots, colors, seed)
    game_commands().balance(seating, games, skill_games, jobs, output, as_json)


def main() -> None:
    run(app, "rotar", stop_in_order)
