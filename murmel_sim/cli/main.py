"""The commands. Each imports its work only when it runs, so that `--help` is quick."""

from typer import Context

from murmel_sim.cli import options as own
from murmel_sim.cli import studio as page
from murmel_sim.common.files.problems import InputError
from murmel_sim.common.terminal import options as o
from murmel_sim.common.terminal.program import Version, new_app, run, stop_at_once
from murmel_sim.common.terminal.shared_commands import add_board_commands, add_replay_command

app = new_app()


@app.callback()
def _murmel(_: Version = False) -> None:
    """Simulate marble boards: watch flights, plot where marbles stop, and play the game.

    Start with `murmel demo`. The bundled murmel7 board is a reconstruction: the real board's
    measurements are not published.
    """


@app.command()
def demo(
    board: own.BoardName = "murmel7",
    settings: o.Settings = None,
    seed: o.Seed = None,
    flights: own.Flights = 2000,
    jobs: o.Jobs = None,
    output: own.FolderOutput = None,
    as_json: o.AsJson = False,
) -> None:
    """Make an animation, a player page and a stop plot."""
    from murmel_sim.cli.demo import run_demo

    run_demo(board, settings, seed, flights, jobs, output, as_json)


@app.command()
def new(
    board: own.BoardName = "murmel7",
    size: own.WoodSize = None,
    drawing: own.Drawing = None,
    width: own.DrawingWidth = None,
    photo: own.PhotoFile = None,
    materials: own.MaterialsFrom = None,
    output: own.NewBoard = None,
    force: o.Force = False,
    as_json: o.AsJson = False,
) -> None:
    """Make a whole game for a piece of wood, or a board from a drawing, a photo or a board."""
    given = {"a track": board != "murmel7", "--size": size, "--from": drawing}
    if len(sources := [source for source in given if given[source]]) > 1:
        raise InputError(
            f"give {sources[0]} or {sources[1]}, not both; to name the new file, use -o"
        )
    if drawing and materials:
        raise InputError("--materials goes with a board; make that with --from first")
    if width and not drawing:
        raise InputError("--width goes with --from DRAWING")
    if photo:
        if materials or not size:
            raise InputError("--photo goes with just the board's size, as in --size 300x450")
        from murmel_sim.cli.new import new_over_photo

        new_over_photo(photo, size, output, force, as_json)
    elif size:
        from murmel_sim.cli.new import new_game

        new_game(size, materials, output, force, as_json)
    elif drawing:
        from murmel_sim.cli.new import new_from_drawing

        new_from_drawing(drawing, width, output, force, as_json)
    elif materials:
        from murmel_sim.cli.new import new_with_materials

        new_with_materials(board, materials, output, force, as_json)
    else:
        from murmel_sim.cli.boards import BOARDS

        BOARDS.copy(board, output, force, as_json)


add_board_commands(app, "murmel_sim.cli.boards:BOARDS", "murmel7", own.BOARD_HELP)


@app.command()
def fly(
    board: own.BoardName = "murmel7",
    settings: o.Settings = None,
    start: own.Start = None,
    resting: own.Resting = None,
    journey: own.Journey = False,
    marbles: own.Marbles = 1,
    every: own.Every = own.EVERY,
    seed: o.Seed = None,
    flight: own.FlightNumber = 0,
    duration: own.Duration = None,
    why: own.Why = False,
    output: own.FlightOutput = None,
    as_json: o.AsJson = False,
) -> None:
    """Launch one marble or pour many, and tell what happens."""
    from murmel_sim.cli.flights import FlightOptions, tell_flight

    options = FlightOptions(board, settings, start, resting, journey, seed, marbles, every)
    tell_flight(options, flight, duration, why, output, as_json)


@app.command()
def watch(
    board: own.BoardName = "murmel7",
    settings: o.Settings = None,
    start: own.Start = None,
    resting: own.Resting = None,
    journey: own.Journey = False,
    marbles: own.Marbles = 1,
    every: own.Every = own.EVERY,
    seed: o.Seed = None,
    flight: own.FlightNumber = 0,
    duration: own.Duration = None,
    output: o.FilmOutput = None,
    as_json: o.AsJson = False,
) -> None:
    """Watch a flight in the browser, or save it as a film."""
    from murmel_sim.cli.flights import FlightOptions, watch_flight

    options = FlightOptions(board, settings, start, resting, journey, seed, marbles, every)
    watch_flight(options, flight, duration, output, as_json)


@app.command()
def stops(
    context: Context,
    board: own.BoardName = "murmel7",
    settings: o.Settings = None,
    start: own.Start = None,
    resting: own.Resting = None,
    journey: own.Journey = False,
    marbles: own.Marbles = 1,
    every: own.Every = own.EVERY,
    seed: o.Seed = None,
    flights: own.FlightsOrPours = 10_000,
    jobs: o.Jobs = None,
    why: own.WhyRamp = None,
    games: own.InGames = None,
    players: o.Players = None,
    bots: o.RepeatedBots = None,
    against: own.Against = None,
    output: own.StopsOutput = None,
    as_json: o.AsJson = False,
) -> None:
    """Count where marbles stop in many flights or games, or compare two boards."""
    from murmel_sim.cli.flights import FlightOptions
    from murmel_sim.cli.stops import SampleSize, compare_stops, count_stops, explain_ramp

    def given(*names: str) -> list[str]:
        sources = {name: context.get_parameter_source(name) for name in names}
        return [f"--{name}" for name, s in sources.items() if s and s.name != "DEFAULT"]

    alone = given("flights", "start", "resting", "journey", "marbles", "every", "why")
    if games is not None and alone:
        raise InputError(
            f"{alone[0]} does not go with --games, in which the bots choose each flight"
        )
    if games is None and (seating := given("players", "bots")):
        raise InputError(f"{seating[0]} goes with --games N")
    if why is not None and against is not None:
        raise InputError("give --why or --against, not both")
    options = FlightOptions(board, settings, start, resting, journey, seed, marbles, every)
    if marbles > 1 and not given("flights"):
        flights = max(flights // marbles, 1)
    size = SampleSize(flights, jobs, games, players, "greedy" if bots is None else bots)
    if against is not None:
        compare_stops(options, against, size, output, as_json)
    elif why is not None:
        explain_ramp(options, why, size, output, as_json)
    else:
        count_stops(options, size, output, as_json)


@app.command()
def sweep(
    board: own.BoardName = "murmel7",
    vary: own.Swept = None,
    measures: own.Measures = None,
    settings: o.Settings = None,
    start: own.Start = None,
    resting: own.Resting = None,
    journey: own.Journey = False,
    seed: o.Seed = None,
    flights: own.Flights = 2000,
    games: own.Games = 200,
    jobs: o.Jobs = None,
    output: own.StudyOutput = None,
    as_json: o.AsJson = False,
) -> None:
    """See how measures change with one or two values."""
    from murmel_sim.cli.flights import FlightOptions
    from murmel_sim.cli.studies import Effort, run_sweep

    options = FlightOptions(board, settings, start, resting, journey, seed)
    run_sweep(options, vary or [], measures or [], Effort(flights, games, jobs), output, as_json)


@app.command()
def tune(
    board: own.BoardName = "murmel7",
    goals: own.Goals = None,
    vary: own.Tuned = None,
    settings: o.Settings = None,
    generations: own.Generations = 24,
    seed: o.Seed = None,
    flights: own.Flights = 6000,
    games: own.Games = 1000,
    jobs: o.Jobs = None,
    output: own.TunedOutput = None,
    plot: own.TuningPlot = None,
    force: own.InPlace = False,
    as_json: o.AsJson = False,
) -> None:
    """Find values that meet your goals in most builds, or that fit a real board's stops.

    -n and --games are the verdict's; candidates get far fewer. The exit status is 1 if a goal
    is unmet as drawn. An interrupted run goes on where it was.
    """
    from murmel_sim.cli.flights import FlightOptions
    from murmel_sim.cli.studies import Effort, run_tune

    options, effort = (
        FlightOptions(board, settings, None, None, False, seed),
        Effort(flights, games, jobs),
    )
    run_tune(options, goals, vary or [], generations, effort, output, plot, force, as_json)


@app.command()
def tolerance(
    board: own.BoardName = "murmel7",
    goals: own.Goals = None,
    measures: own.Measures = None,
    errors: own.Errors = None,
    materials: own.Materials = True,
    boards: own.Boards = 40,
    settings: o.Settings = None,
    start: own.Start = None,
    resting: own.Resting = None,
    journey: own.Journey = False,
    seed: o.Seed = None,
    flights: own.Flights = 2000,
    games: own.Games = 200,
    jobs: o.Jobs = None,
    output: own.StudyOutput = None,
    as_json: o.AsJson = False,
) -> None:
    """See how exactly a board has to be built, and what rests on its materials."""
    from murmel_sim.cli.flights import FlightOptions
    from murmel_sim.cli.studies import Effort, run_tolerance

    options, effort = (
        FlightOptions(board, settings, start, resting, journey, seed),
        Effort(flights, games, jobs),
    )
    run_tolerance(
        options, goals, measures or [], errors or [], materials, boards, effort, output, as_json
    )


@app.command()
def studio(
    board: own.BoardName = "murmel7",
    settings: o.Settings = None,
    seed: o.Seed = None,
    jobs: o.Jobs = None,
    output: page.Output = None,
    murmel_save: page.MurmelSave = None,
    rotar_save: page.RotarSave = None,
    rotar_board: page.RotarBoard = "rotar",
    port: page.Port = 0,
    no_browser: page.NoBrowser = False,
) -> None:
    """Design a board, watch flights and play both games, on a local page."""
    opening = page.Opening(
        board, settings, seed, jobs, output, murmel_save, rotar_save, rotar_board
    )
    page.run_studio(opening, port, no_browser)


@app.command()
def play(
    board: own.BoardName = "murmel7",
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
    from murmel_sim.cli.games import PLAY

    PLAY.play(
        o.Seating(board, settings, players, bots, colors, seed), resume, output, force, as_json
    )


add_replay_command(app, "murmel_sim.cli.games:PLAY")


@app.command()
def balance(
    board: own.BoardName = "murmel7",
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
    from murmel_sim.cli.games import BALANCE

    seating = o.Seating(board, settings, players, bots, None, seed)
    BALANCE.run(seating, games, skill_games, jobs, output, as_json)


@app.command()
def export(
    board: own.BoardName = "murmel7",
    settings: o.Settings = None,
    seed: o.Seed = None,
    kit: own.Kit = None,
    paper: own.Paper = None,
    flights: own.HopFlights = 1000,
    jobs: o.Jobs = None,
    output: own.WorkshopOutput = None,
    as_json: o.AsJson = False,
) -> None:
    """Write a 1:1 template, a DXF or an STL of the board, or a kit for the whole game."""
    from murmel_sim.cli.export import export_board
    from murmel_sim.workshop.exporting import Order

    export_board(board, settings, Order(kit, paper, flights, seed, jobs), output, as_json)


def main() -> None:
    run(app, "murmel", stop_at_once)
