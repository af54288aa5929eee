"""Sentences about results that plots, pages and the terminal share."""

from murmel_sim.common.files.wording import counted
from murmel_sim.common.stats.intervals import Share
from murmel_sim.physics.flight import Flight
from murmel_sim.study.stops import Stops


def flight_title(flight: Flight) -> str:
    return f"Flight {flight.number} of seed {flight.seed}"


def sample_title(stops: Stops) -> str:
    flights = counted(stops.flights, "journey" if stops.journey else "flight")
    if stops.marbles > 1:
        flights = f"{counted(stops.flights, 'pour')} of {stops.marbles} marbles"
    origin = stops.starts[0] if len(stops.starts) == 1 else "Earth"
    among = f" among {counted(len(stops.resting), 'marble')}" if stops.resting else ""
    return f"{flights} from {origin}{among}, seed {stops.seed}"


def headline_shares(stops: Stops) -> list[tuple[str, Share]]:
    """The figures that a designer asks for first. Mishaps are listed only if they occurred."""
    rows = [("Reach the Milky Way", stops.stops_at(*stops.board.milky_way))]
    if stops.board.ramps:
        rows.insert(0, ("Carried over two or more ramps", stops.carried_over_at_least(2)))
        rows.insert(0, ("Caught by the first ramp", stops.caught_first))
    if stops.pushed_out.total:
        rows.append(("Hits that push a marble out", stops.pushed_out))
    rows.append(("Need a tap", stops.tapped))
    mishaps = [
        (
            "Journeys that go round in circles",
            stops.stops_at(*stops.board.ramps if stops.journey else ()),
        ),
        ("Leave the board", stops.escaped),
        ("Stall despite taps", stops.stalled),
        ("Still roll after a minute", stops.moving),
        ("Never launched: start blocked", stops.unlaunched),
    ]
    return rows + [(label, share) for label, share in mishaps if share.count]
