"""What makes events visible in the player and in films: opening ramps, rings and captions."""

from collections.abc import Callable
from statistics import fmean

from murmel_sim.board.layout import Layout, by_name
from murmel_sim.board.primitives import Pocket
from murmel_sim.board.values import XY
from murmel_sim.common.drawing import theme
from murmel_sim.common.drawing.scene import Effect
from murmel_sim.physics.record import events
from murmel_sim.render import palette

_OPEN_SECONDS = 0.55
_RING_SECONDS = 0.7


def ramp_ring(board: Layout, ramp: str, time: float, color: str, label: str) -> Effect:
    pocket = by_name(board, Pocket)[ramp]
    return Effect("ring", time, time + _RING_SECONDS, *pocket.at, pocket.radius, color, label)


def effects_of(
    event: events.Event, board: Layout, where: Callable[[int, float], XY]
) -> list[Effect]:
    """``where`` tells a marble's position at a time."""
    time, radius = event.time, board.marble.diameter / 2

    def ring(marbles: tuple[int, ...], size: float, color: str, label: str) -> Effect:
        x, y = map(fmean, zip(*(where(marble, time) for marble in marbles), strict=True))
        return Effect("ring", time, time + _RING_SECONDS, x, y, size, color, label)

    match event:
        case events.Launched(place=place) if pocket := by_name(board, Pocket).get(place):
            paint = palette.paint_of(pocket.color)
            if pocket.lift:  # Its plunger is seen to rise, and a label would hide its lean.
                return [ramp_ring(board, place, time, paint, "")]
            look = (*pocket.at, pocket.radius, paint, "open", pocket.heading)
            return [Effect("disc", time, time + _OPEN_SECONDS, *look)]
        case events.Launched():
            return [ring((event.marble,), radius, theme.ACCENT, "")]
        case events.Hit(other=other):
            return [ring((event.marble, other), radius / 2, palette.IMPACT, "")]
        case events.Pushed(place=place):
            return [ramp_ring(board, place, time, theme.PINK, "push!")]
        case events.Caught(place=place):
            return [ring((event.marble,), radius, palette.CAUGHT, "caught")]
        case events.CarriedOver(place=place):
            return [ramp_ring(board, place, time, theme.ACCENT, "over")]
        case events.Tapped(marbles=marbles):
            return [ring((marble,), radius, palette.COLORS["yellow"], "tap") for marble in marbles]
        case events.Scored(points=points):
            return [ring((event.marble,), radius, theme.VIOLET, f"{points:+d}" if points else "0")]
    return []
