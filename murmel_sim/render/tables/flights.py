"""Flights and stops as JSON-ready data."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from murmel_sim.common.stats.intervals import figure_data
from murmel_sim.physics.flight import Flight

if TYPE_CHECKING:  # A single flight is told without the studies, which are slow to import.
    from murmel_sim.study.ramp_sample import RampSample
    from murmel_sim.study.stops import Stops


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


def why_data(flight: Flight) -> list[dict[str, Any]]:
    return [asdict(encounter) | {"text": str(encounter)} for encounter in flight.why]


def last_angles(flight: Flight) -> dict[str, float]:
    return {name: float(angles[-1]) for name, angles in flight.levers.items()}


def stops_data(stops: "Stops") -> dict[str, Any]:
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


def ramp_data(sample: "RampSample") -> dict[str, Any]:
    endings = [
        {"outcome": outcome, "cause": cause, "count": share.count, "share": figure_data(share)}
        for (outcome, cause), share in sample.shares.items()
    ]
    return {"place": sample.place, "flights": len(sample.encounters), "endings": endings}
