"""Flights and stops as CSV and as JSON-ready data."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from murmel_sim.common.files.outputs import as_text, write_csv
from murmel_sim.common.stats.intervals import figure_data
from murmel_sim.physics.flight import Flight
from murmel_sim.physics.state import STATE_NAMES
from murmel_sim.study.stops import Stops

_ROWS_AT_A_TIME = 10_000


def write_flight_csv(flight: Flight, path: Path) -> None:
    motion = np.concatenate([flight.positions, flight.velocities[..., :2]], axis=2)
    rows = (
        (round(time, 6), number, *values)
        for time, frame in zip(flight.times.tolist(), motion.round(4) + 0.0, strict=True)
        for number, values in enumerate(frame.tolist())
    )
    write_csv(path, "time_s,marble,x_mm,y_mm,z_mm,vx_mm_s,vy_mm_s", rows)


def write_stops_csv(stops: Stops, path: Path) -> None:
    header = "flight,start,place,state,x_mm,y_mm,seconds,carried_over,pushed_out,taps"
    write_csv(path, header + (",marble" if stops.marbles > 1 else ""), _stop_rows(stops))


def flight_data(flight: Flight) -> dict[str, Any]:
    return {
        "board": flight.board.name,
        "seed": flight.seed,
        "flight": flight.number,
        "duration": round(flight.duration, 6),
        "events": [
            {"type": type(event).__name__, **asdict(event), "text": str(event)}
            for event in flight.events
        ],
        "marbles": [asdict(marble) for marble in flight.marbles],
        "levers": last_angles(flight),
    }


def last_angles(flight: Flight) -> dict[str, float]:
    return {name: float(angles[-1]) for name, angles in flight.levers.items()}


def stops_data(stops: Stops) -> dict[str, Any]:
    names = ("caught_first", "pushed_out", "tapped", "stalled", "escaped", "moving", "unlaunched")
    totals = {name: getattr(stops, name) for name in names}
    shares, carried = stops.shares, {str(n): share for n, share in stops.carried_over.items()}
    return {
        "board": stops.board.name,
        "seed": stops.seed,
        "journey": stops.journey,
        "flights": stops.flights,
        "marbles": stops.marbles,
        "stops": {place: share.count for place, share in shares.items()},
        "carried_over": {ramps: share.count for ramps, share in carried.items()},
        "hit_seated": stops.pushed_out.total,
        **{name: share.count for name, share in totals.items()},
        "shares": {
            "stops": {place: figure_data(share) for place, share in shares.items()},
            "carried_over": {ramps: figure_data(share) for ramps, share in carried.items()},
            **{name: figure_data(share) for name, share in totals.items()},
        },
    }


def _stop_rows(stops: Stops) -> Iterator[Sequence[object]]:
    outcomes = stops._details.outcomes_at_rest()
    names = [*map(as_text, stops._details.place_names), ""]  # -1 is no place
    fields = ["start", "place", "state", "x", "y", "seconds", "carried_over", "pushed_out", "taps"]
    for first in range(0, len(outcomes), _ROWS_AT_A_TIME):
        columns = (outcomes[field][first : first + _ROWS_AT_A_TIME].tolist() for field in fields)
        for number, row in enumerate(zip(*columns, strict=True), first):
            start, place, state, x, y, seconds, carried, pushed, taps = row
            where = (names[start], names[place], STATE_NAMES[state], f"{x:.3f}", f"{y:.3f}")
            flight, marble = divmod(number, stops.marbles)
            cells = (flight, *where, f"{seconds:.4f}", carried, int(pushed), taps)
            yield (*cells, marble) if stops.marbles > 1 else cells
