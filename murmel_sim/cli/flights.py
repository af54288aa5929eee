"""`fly`, `watch` and `stops`."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from murmel_sim.board.board import Board
from murmel_sim.board.layout import places
from murmel_sim.cli.boards import BOARDS
from murmel_sim.common.commands.terminal import (
    print_json,
    print_table,
    progress,
    remark,
    saved_after,
    say,
    show_page,
    written,
)
from murmel_sim.common.intervals import Share, interval_text, percent
from murmel_sim.common.outputs import check_output
from murmel_sim.common.pages import Table
from murmel_sim.common.safe_write import unused_path
from murmel_sim.common.wording import counted
from murmel_sim.physics.flight import Flight, MarbleState, fly
from murmel_sim.physics.placing import place_or_point
from murmel_sim.render.saving import FORMATS, save
from murmel_sim.render.tables import flight_data, stops_data
from murmel_sim.render.wording import flight_title, headline_shares, sample_title
from murmel_sim.study.stops import Stops, sample_stops


@dataclass(frozen=True)
class Launch:
    """The options that say what is flown."""

    board: str
    settings: list[str] | None
    start: str | None
    resting: list[str] | None
    journey: bool
    seed: int | None


def tell_flight(
    launch: Launch, number: int, duration: float | None, output: Path | None, as_json: bool
) -> None:
    flight = _fly(launch, number, duration, output)
    if as_json:
        print_json(flight_data(flight) | written(output))
        return
    say(f"{flight_title(flight)} on {flight.board.name}")
    for event in flight.events:
        say(f"{event.time:7.2f} s  {event}")
    say(f"After {flight.duration:.2f} s:")
    for index, marble in enumerate(flight.marbles):
        say(f"  marble {index}: {_whereabouts(marble)}")
    if output:
        say(f"Wrote {output}")


def watch_flight(
    launch: Launch, number: int, duration: float | None, output: Path | None, as_json: bool
) -> None:
    target = output or unused_path(Path("murmel-flight.html"))
    flight = _fly(launch, number, duration, target)
    if as_json:
        print_json(flight_data(flight) | written(target))
        return
    say(f"{flight_title(flight)} on {flight.board.name}: {_whereabouts(flight.marbles[0])}")
    show_page(target, open_it=output is None)


def count_stops(
    launch: Launch, flights: int, jobs: int | None, output: Path | None, as_json: bool
) -> None:
    board = _board(launch, Stops, output)
    stops = sample(board, launch, flights, jobs)
    _remark_on_settling(board, launch, stops.resting)
    with saved_after(save, stops, output):
        if not as_json:
            _print_stops(stops)
    if as_json:
        print_json(stops_data(stops) | written(output))
    elif output:
        say(f"Wrote {output}")


def sample(board: Board, launch: Launch, flights: int, jobs: int | None) -> Stops:
    with progress("Flying") as report:
        return sample_stops(
            board,
            flights,
            start=launch.start,
            resting=launch.resting,
            seed=launch.seed,
            journey=launch.journey,
            jobs=jobs,
            progress=report,
        )


def save_animation(flight: Flight, output: Path) -> None:
    with progress("Drawing frames") as report:
        save(flight, output, progress=report)


def _board(launch: Launch, kind: type, output: Path | None) -> Board:
    board = BOARDS.for_work(launch.board, launch.settings, output)
    if output:
        check_output(FORMATS[kind], output)
    return board


def _fly(launch: Launch, number: int, duration: float | None, output: Path | None) -> Flight:
    board = _board(launch, Flight, output)
    flight = fly(
        board,
        start=launch.start,
        resting=launch.resting,
        seed=launch.seed,
        flight=number,
        journey=launch.journey,
        duration=duration,
    )
    _remark_on_settling(board, launch, flight.before[1:])
    if output:
        save_animation(flight, output)
    return flight


def _whereabouts(marble: MarbleState) -> str:
    if marble.place:
        return f"{marble.state} at {marble.place}"
    return f"{marble.state} at {marble.x:.1f},{marble.y:.1f}"


def _remark_on_settling(board: Board, launch: Launch, settled: Sequence[MarbleState]) -> None:
    for wanted, marble in zip(launch.resting or (), settled, strict=True):
        target = place_or_point(places(board), wanted)
        if isinstance(target, str):
            stayed = (
                marble.place == target or math.dist(places(board)[target], (marble.x, marble.y)) < 1
            )
        else:
            stayed = math.dist(target, (marble.x, marble.y)) < 1
        if not stayed:
            remark(
                f"The marble put at {wanted} rolled on before the launch: {_whereabouts(marble)}"
            )


def _print_stops(stops: Stops) -> None:
    board = stops.board
    say(f"{board.name}: {sample_title(stops)}")
    kinds = {name: f"{ramp.color} ramp" for name, ramp in board.ramps.items()}
    kinds |= {name: counted(part.points, "point") for name, part in board.milky_way.items()}
    reached = [(f"{name} ({kinds[name]})", s) for name, s in stops.shares.items() if s.count]
    _print_shares("Stops at", reached, bars=True)
    if board.ramps:
        carried = [(counted(n, "ramp"), share) for n, share in stops.carried_over.items()]
        _print_shares("Carried over", carried, bars=True)
    _print_shares("In all", headline_shares(stops), bars=False)


def _print_shares(heading: str, rows: list[tuple[str, Share]], bars: bool) -> None:
    most = max((share.count for _, share in rows), default=0) or 1
    cells: list[tuple[str, ...]] = [
        (label, f"{share.count:,}", f"{percent(share.value)}%", f"{interval_text(share)}%")
        for label, share in rows
    ]
    lengths = [share.count / most for _, share in rows] if bars else None
    print_table(Table((heading, "count", "share", "95% interval"), cells), lengths)
