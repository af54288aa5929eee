"""`stops`."""

import shlex
from dataclasses import dataclass, replace
from pathlib import Path

from murmel_sim.board.board import Board
from murmel_sim.cli.flights import FlightOptions, board_for, remark_on_settling
from murmel_sim.common.files.arguments import seed_or_new
from murmel_sim.common.files.problems import InputError
from murmel_sim.common.terminal.console import Report, progress, tell
from murmel_sim.physics.placing import plan_flights
from murmel_sim.render import wording
from murmel_sim.render.saving import save
from murmel_sim.render.tables import stops as tables
from murmel_sim.study.balance import balance, seats_for
from murmel_sim.study.ramp_sample import RampSample, ramp_to_explain
from murmel_sim.study.stops import Stops, sample_stops


@dataclass(frozen=True)
class SampleSize:
    """So many flights, or else so many games."""

    flights: int
    jobs: int | None
    games: int | None = None
    players: int | None = None
    bots: str = "greedy"


def count_stops(
    options: FlightOptions, size: SampleSize, output: Path | None, as_json: bool
) -> None:
    board = board_for(options, Stops, output)
    stops = sample(board, options, size)
    remark_on_settling(board, options, stops.resting)
    if output and output.suffix.lower() == ".csv" and stops._flown:
        with progress("Finding where they come to rest") as report:
            stops._flown.outcomes_at_rest(report)
    caveat = "The intervals cover chance only. For materials and build errors, run: "
    heading = f"{board.name}: {wording.sample_title(stops)}"
    told = Report(heading, tables.stops_tables(stops), [caveat + _tolerance(options)])
    tell(stops, tables.stops_data(stops) if as_json else told, save, output)


def compare_stops(
    options: FlightOptions, against: str, size: SampleSize, output: Path | None, as_json: bool
) -> None:
    """`--set` is for the first board alone, so that a change can be held against its file."""
    options = replace(options, seed=seed_or_new(options.seed))
    board = board_for(options, Stops, output)
    other = board_for(replace(options, board=against, settings=None), Stops, output)
    try:  # now, and not once the first has been flown
        if size.games is None:
            plan_flights(other, **options.arguments, **options.pour)
        else:
            size = replace(size, players=len(seats_for(board, size.bots, size.players)))
            seats_for(other, size.bots, size.players)
    except InputError as error:
        raise InputError(
            *(replace(p, source=p.source or against) for p in error.problems)
        ) from None
    result = sample(board, options, size).against(sample(other, options, size))
    remark_on_settling(board, options, result.stops.resting)
    this, that = wording.compared_boards(result)
    told = Report(
        f"{board.name}: {wording.sample_title(result.stops)}",
        tables.comparison_tables(result),
        [*wording.one_sided_places(result), "The intervals hold for all places at once."],
        lead=[f"This is {this}, and the other is {that}.", wording.comparison_verdict(result)],
    )
    tell(result, tables.comparison_data(result) if as_json else told, save, output)


def explain_ramp(
    options: FlightOptions, ramp: str, size: SampleSize, output: Path | None, as_json: bool
) -> None:
    board = board_for(options, RampSample, output)
    ramp_to_explain(board, ramp, options.marbles)
    stops = sample(board, options, size)
    remark_on_settling(board, options, stops.resting)
    with progress("Looking at each") as report:
        result = stops.why(ramp, progress=report)
    rows = [(wording.ending_label(*ending), share) for ending, share in result.shares.items()]
    found = [tables.bar_table(f"At {result.place}", rows)] if rows else []
    notes = [] if rows else ["To send marbles there, try --journey, --start or more flights."]
    data = tables.stops_data(stops) | {"why": tables.ramp_data(result)}
    tell(
        result, data if as_json else Report(wording.ramp_title(result), found, notes), save, output
    )


def sample(board: Board, options: FlightOptions, size: SampleSize) -> Stops:
    with progress("Flying" if size.games is None else "Playing") as report:
        if size.games is None:
            launches = options.arguments | options.pour
            return sample_stops(board, size.flights, **launches, jobs=size.jobs, progress=report)
        return balance(
            board,
            size.games,
            bots=size.bots,
            players=size.players,
            skill_games=0,
            seed=options.seed,
            jobs=size.jobs,
            progress=report,
        ).stops


def _tolerance(options: FlightOptions) -> str:
    """The command for the same board and launches. It flies no pours."""
    given = {
        "--set": options.settings,
        "--start": [options.start] if options.start else None,
        "--resting": options.resting,
    }
    words = [word for flag, texts in given.items() for text in texts or () for word in (flag, text)]
    journey = ["--journey"] * options.journey
    return shlex.join(["murmel", "tolerance", options.board, *words, *journey])
