"""`fly` and `watch`. Saving is imported only for `-o`, as it brings in all studies and games."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from murmel_sim.board.board import Board
from murmel_sim.board.layout import places
from murmel_sim.cli.boards import BOARDS
from murmel_sim.common.files.safe_write import unused_path
from murmel_sim.common.files.wording import counted
from murmel_sim.common.terminal.console import print_json, progress, remark, say, show_page, written
from murmel_sim.physics.flight import Flight, MarbleState
from murmel_sim.physics.flying import fly
from murmel_sim.physics.placing import EVERY, place_or_point
from murmel_sim.render.tables.flights import flight_data, last_angles, why_data
from murmel_sim.render.wording import flight_title

_MOST_TOLD = 10  # marbles. A larger pour has too many events to read.


@dataclass(frozen=True)
class FlightOptions:
    """The options that say what is flown."""

    board: str
    settings: list[str] | None
    start: str | None
    resting: list[str] | None
    journey: bool
    seed: int | None
    marbles: int = 1
    every: float = EVERY

    @property
    def arguments(self) -> dict[str, Any]:
        """Those that `fly` and the studies take."""
        return {key: getattr(self, key) for key in ("start", "resting", "journey", "seed")}

    @property
    def pour(self) -> dict[str, Any]:
        """Those that only `fly` and `sample_stops` take."""
        return {"marbles": self.marbles, "every": self.every}


def tell_flight(
    options: FlightOptions,
    number: int,
    duration: float | None,
    why: bool,
    output: Path | None,
    as_json: bool,
) -> None:
    flight = _fly(options, number, duration, output)
    reasons = {"why": why_data(flight)} if why else {}
    if as_json:
        print_json(flight_data(flight) | reasons | written(output))
        return
    say(f"{flight_title(flight)} on {flight.board.name}")
    if options.marbles > _MOST_TOLD:
        say(f"{counted(len(flight.events), 'event')}, which --json lists")
        endings = _tally(flight)
    else:
        for event in flight.events:
            say(f"{event.time:7.2f} s  {event}")
        endings = [f"marble {k}: {_whereabouts(marble)}" for k, marble in enumerate(flight.marbles)]
    say(f"After {flight.duration:.2f} s:")
    for ending in endings:
        say(f"  {ending}")
    for name, angle in last_angles(flight).items():
        say(f"  lever {name}: {angle:z.1f}°")
    if why:
        say("Why:" if flight.why else "Why: no marble came to a ramp and then stayed or went on.")
        for encounter in flight.why:
            say(f"{encounter.time:7.2f} s  {encounter}")
    if output:
        say(f"Wrote {output}")


def watch_flight(
    options: FlightOptions, number: int, duration: float | None, output: Path | None, as_json: bool
) -> None:
    target = output or unused_path(Path("murmel-flight.html"))
    flight = _fly(options, number, duration, target)
    if as_json:
        print_json(flight_data(flight) | written(target))
        return
    ending = ", ".join(_tally(flight)) if options.marbles > 1 else _whereabouts(flight.marbles[0])
    say(f"{flight_title(flight)} on {flight.board.name}: {ending}")
    show_page(target, open_it=output is None)


def save_animation(flight: Flight, output: Path) -> None:
    from murmel_sim.render.saving import save

    with progress("Drawing frames") as report:
        save(flight, output, progress=report)


def board_for(options: FlightOptions, kind: type, output: Path | None) -> Board:
    board = BOARDS.for_work(options.board, options.settings, output)
    if output:
        from murmel_sim.render.saving import check_ending

        check_ending(kind, output)
    return board


def _fly(
    options: FlightOptions, number: int, duration: float | None, output: Path | None
) -> Flight:
    board = board_for(options, Flight, output)
    flight = fly(board, **options.arguments, **options.pour, flight=number, duration=duration)
    remark_on_settling(board, options, flight.before[options.marbles :])
    if output:
        save_animation(flight, output)
    return flight


def _whereabouts(marble: MarbleState) -> str:
    if marble.place:
        return f"{marble.state} at {marble.place}"
    return f"{marble.state} at {marble.x:.1f},{marble.y:.1f}"


def _tally(flight: Flight) -> list[str]:
    """How many marbles ended in each state and place, in the board's order of places."""
    order = [*flight.board.ramps, *flight.board.milky_way, None]
    marbles = sorted(flight.marbles, key=lambda m: (order.index(m.place), m.state))
    counts = Counter(f"{m.state} at {m.place}" if m.place else m.state for m in marbles)
    return [f"{count} {ending}" for ending, count in counts.items()]


def remark_on_settling(
    board: Board, options: FlightOptions, settled: Sequence[MarbleState]
) -> None:
    for wanted, marble in zip(options.resting or (), settled, strict=True):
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
