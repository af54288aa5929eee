"""What each flight of a game came to."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from murmel_sim.game.actions import Action, Landing, Launch
from murmel_sim.game.state import GameState
from murmel_sim.physics.game_flight import Rest
from murmel_sim.physics.record.events import CarriedOver, Hit, Pushed, Tapped


class LoggedFlight(NamedTuple):
    """``end`` is that of the marble that was started. ``points`` are those of all players."""

    turn: int
    seat: int
    start: str
    end: Rest
    carried_over: int
    pushed: int
    points: int
    taps: int
    hit_seated: bool


def flights_in(steps: Iterable[tuple[GameState, Action, GameState]]) -> Iterator[LoggedFlight]:
    for before, action, after in steps:
        if isinstance(action, Landing):
            yield logged(before, action, after)


def logged(before: GameState, landing: Landing, after: GameState) -> LoggedFlight:
    start = before.flying
    assert start
    m = before.marble_of(start)
    end = next((rest for rest in landing.marbles if rest.marble == m.number), None)
    carried_over = pushed = taps = hits = 0
    for event in landing.events:
        if isinstance(event, CarriedOver):
            carried_over += event.marble == m.number
        elif isinstance(event, Hit):
            hits += event.other != m.number and before.marbles[event.other].state == "seated"
        pushed += isinstance(event, Pushed)
        taps += isinstance(event, Tapped)
    return LoggedFlight(
        before.turn,
        before.seat,
        start.lane if isinstance(start, Launch) else start.ramp,
        end or Rest(m.number, m.state, m.place, m.x, m.y, m.z),
        carried_over,
        pushed,
        sum(after.scores) - sum(before.scores),
        taps,
        bool(hits or pushed),
    )
