"""What makes events visible in the player and in films: opening ramps, rings and captions."""

from dataclasses import dataclass

import numpy as np

from murmel_sim.physics import events
from murmel_sim.physics.flight import Flight
from murmel_sim.render import theme

TRAIL_SECONDS = 1.2

_OPEN_SECONDS = 0.55
_RING_SECONDS = 0.7


@dataclass(frozen=True)
class Effect:
    """A "flap" is a ramp's lifted bottom, with an arrow along ``heading``; a "ring" spreads out."""

    kind: str
    start: float
    end: float
    x: float
    y: float
    radius: float
    color: str
    label: str = ""
    heading: float = 0.0


def effects_of(flight: Flight) -> list[Effect]:
    return [effect for event in flight.events for effect in _effects(flight, event)]


def positions_at(flight: Flight, time: float) -> np.ndarray:
    """Each marble's x, y and z in the frame nearest after this time."""
    frame = min(int(np.searchsorted(flight.times, time)), len(flight.times) - 1)
    return np.asarray(flight.positions[frame])


def _effects(flight: Flight, event: events.Event) -> list[Effect]:
    board, time = flight.board, event.time
    where, radius = positions_at(flight, time)[:, :2], board.marble.diameter / 2

    def ring(at: np.ndarray | tuple[float, float], size: float, color: str, label: str) -> Effect:
        x, y = map(float, at)
        return Effect("ring", time, time + _RING_SECONDS, x, y, size, color, label)

    def at_ramp(place: str, color: str, label: str) -> list[Effect]:
        return [ring(board.ramps[place].at.xy, board.ramps[place].diameter / 2, color, label)]

    match event:
        case events.Launched(place=place) if place in board.ramps:
            ramp = board.ramps[place]
            span = (time, time + _OPEN_SECONDS)
            color = theme.COLORS[ramp.color]
            return [
                Effect("flap", *span, *ramp.at.xy, ramp.diameter / 2, color, "open", ramp.heading)
            ]
        case events.Launched():
            return [ring(where[event.marble], radius, theme.ACCENT, "")]
        case events.Hit(other=other):
            return [ring((where[event.marble] + where[other]) / 2, radius / 2, theme.IMPACT, "")]
        case events.Pushed(place=place):
            return at_ramp(place, theme.PUSH, "push!")
        case events.CarriedOver(place=place):
            return at_ramp(place, theme.ACCENT, "over")
        case events.Tapped(marbles=marbles):
            return [
                ring(where[marble], radius, theme.COLORS["yellow"], "tap") for marble in marbles
            ]
        case events.Scored(points=points):
            return [
                ring(where[event.marble], radius, theme.VIOLET, f"{points:+d}" if points else "0")
            ]
    return []
