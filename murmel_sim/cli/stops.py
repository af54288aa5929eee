"""`stops`."""

import shlex
from pathlib import Path

from murmel_sim.board.board import Board
from murmel_sim.cli.flights import FlightOptions, board_for, remark_on_settling
from murmel_sim.common.files.wording import counted
from murmel_sim.common.stats.intervals import Share, interval_text, percent
from murmel_sim.common.stats.tables import Table
from murmel_sim.common.terminal.console import Report, progress, tell
from murmel_sim.render.saving import save
from murmel_sim.render.tables.flights import ramp_data, stops_data
from murmel_sim.render.wording import ending_label, headline_shares, ramp_title, sample_title
from murmel_sim.study.ramp_sample import RampSample, ramp_to_explain
from murmel_sim.study.stops import Stops, sample_stops


def count_stops(
    options: FlightOptions, flights: int, jobs: int | None, output: Path | None, as_json: bool
) -> None:
    board = board_for(options, Stops, output)
    stops = sample(board, options, flights, jobs)
    remark_on_settling(board, options, stops.resting)
    if output and output.suffix.lower() == ".csv":
        with progress("Finding where they come to rest") as report:
            stops._details.outcomes_at_rest(report)
    tell(stops, stops_data(stops) if as_json else _report(stops, options), save, output)


def explain_ramp(
    options: FlightOptions,
    ramp: str,
    flights: int,
    jobs: int | None,
    output: Path | None,
    as_json: bool,
) -> None:
    board = board_for(options, RampSample, output)
    ramp_to_explain(board, ramp, options.marbles)
    stops = sample(board, options, flights, jobs)
    remark_on_settling(board, options, stops.resting)
    with progress("Looking at each") as report:
        result = stops.why(ramp, progress=report)
    rows = [(ending_label(*ending), share) for ending, share in result.shares.items()]
    tables = [_table(f"At {result.place}", rows, bars=True)] if rows else []
    notes = [] if rows else ["To send marbles there, try --journey, --start or more flights."]
    told = Report(ramp_title(result), tables, notes)
    tell(result, stops_data(stops) | {"why": ramp_data(result)} if as_json else told, save, output)


def sample(board: Board, options: FlightOptions, flights: int, jobs: int | None) -> Stops:
    with progress("Flying") as report:
        return sample_stops(
            board, flights, **options.arguments, **options.pour, jobs=jobs, progress=report
        )


def _report(stops: Stops, options: FlightOptions) -> Report:
    board = stops.board
    kinds = {name: f"{ramp.color} ramp" for name, ramp in board.ramps.items()}
    kinds |= {name: counted(part.points, "point") for name, part in board.milky_way.items()}
    reached = [(f"{name} ({kinds[name]})", s) for name, s in stops.shares.items() if s.count]
    carried = [(counted(n, "ramp"), share) for n, share in stops.carried_over.items()]
    tables = [
        _table("Stops at", reached, bars=True),
        *[_table("Carried over", carried, bars=True)] * bool(board.ramps),
        _table("In all", headline_shares(stops), bars=False),
    ]
    caveat = "The intervals cover chance only. For materials and build errors, run: "
    return Report(f"{board.name}: {sample_title(stops)}", tables, [caveat + _tolerance(options)])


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


def _table(heading: str, rows: list[tuple[str, Share]], bars: bool) -> Table:
    most = max((share.count for _, share in rows), default=0) or 1
    cells = [
        (label, f"{share.count:,}", f"{percent(share.value)}%", f"{interval_text(share)}%")
        for label, share in rows
    ]
    lengths = [share.count / most for _, share in rows] if bars else []
    return Table((heading, "count", "share", "95% interval"), cells, lengths)
