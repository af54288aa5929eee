"""Flights as JSON-ready data."""

from dataclasses import asdict
from typing import Any

from murmel_sim.physics.flight import Flight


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
