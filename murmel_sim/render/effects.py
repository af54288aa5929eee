"""What makes events visible in the player and in films: opening ramps, rings and captions."""

from collections.abc import Callable
from statistics import fmean

from murmel_sim.board.layout import XY, Layout
from murmel_sim.common.drawing import theme
from murmel_sim.common.drawing.scene import Effect
from murmel_sim.physics import events

_OPEN_SECONDS = 0.55
_RING_SECONDS = 0.7


def ramp_ring(board: Layout, ramp: str, time: float, color: str, label: str) -> Effect:
    at, radius = board.ramps[ramp].at.xy, board.ramps[ramp].diameter / 2
    return Effect("ring", time, time + _RING_SECONDS, *at, radius, color, label)


def effects_of(
    event: events.Event, board: Layout, where: Callable[[int, float], XY]
) -> list[Effect]:
    """``where`` tells a marble's position at a time."""
    time, radius = event.time, board.marble.diameter / 2

    def ring(marbles: tuple[int, ...], size: float, color: str, label: str) -> Effect:
        x, y = map(fmean, zip(*(where(marble, time) for marble in marbles), strict=True))
        return Effect("ring", time, time + _RING_SECONDS, x, y, size, color, label)

    match event:
        case events.Launched(place=place) if place in board.ramps:
            ramp = board.ramps[place]
            span = (time, time + _OPEN_SECONDS)
            color = theme.COLORS[ramp.color]
            return [
                Effect("flap", *span, *ramp.at.xy, ramp.diameter / 2, color, "open", ramp.heading)
            ]
        case events.Launched():
            return [ring((event.marble,), radius, theme.ACCENT, "")]
        case events.Hit(other=other):
            return [ring((event.marble, other), radius / 2, theme.IMPACT, "")]
        case events.Pushed(place=place):
            return [ramp_ring(board, place, time, theme.PUSH, "push!")]
        case events.CarriedOver(place=place):
            return [ramp_ring(board, place, time, theme.ACCENT, "over")]
        case events.Tapped(marbles=marbles):
            return [ring((marble,), radius, theme.COLORS["yellow"], "tap") for marble in marbles]
        case events.Scored(points=points):
            return [ring((event.marble,), radius, theme.VIOLET, f"{points:+d}" if points else "0")]
    return []
